// Runs the models in Chromium on SwiftShader, which has no f16, each in a new page.
import { root } from '../../scripts/setup/process.js';
import { launch, serveTogether } from '../../tests/support/browser.js';
import { judge } from '../../tests/support/judges.js';

/** Runs in the page, as do the next two. */
async function provideF16() {
  const { init, lowerGpu } = await import('/root/pkg/wgsl/browser.js');
  const adapter = await navigator.gpu.requestAdapter();
  if (adapter.features.has('shader-f16')) throw new Error("Chromium's adapter has real f16");
  globalThis.shaders = [];
  const onShader = ({ milliseconds, error }) =>
    globalThis.shaders.push({ milliseconds, error: error?.message });
  await init();
  lowerGpu(navigator.gpu, { provide: ['shader-f16'], onShader });
}

async function inOnnxruntime({ build, task }) {
  const { loadBuild, sessionOf } = await import('/root/tests/support/onnx/builds.js');
  const { FILES, perform } = await import('/root/bench/f16/models.js');
  const ort = await loadBuild('/dist', build);
  return perform(ort, await sessionOf(ort, `/models/${FILES[task.model]}`), task);
}

async function inTransformers(text) {
  const library = '/modules/@huggingface/transformers/dist/transformers.min.js';
  const { env, pipeline } = await import(library);
  // Every file comes from our server.
  Object.assign(env, {
    allowRemoteModels: false,
    allowLocalModels: true,
    localModelPath: '/models/',
  });
  const runtime = `${location.origin}/modules/onnxruntime-web/dist/ort-wasm-simd-threaded.asyncify`;
  env.backends.onnx.wasm.wasmPaths = { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` };
  const extract = await pipeline('feature-extraction', 'minilm', {
    device: 'webgpu',
    dtype: 'fp16',
  });
  return [...(await extract(text, { pooling: 'mean' })).data];
}

/** Each method but `close` gives the model's `result`, and the `shaders` that were lowered for it. */
export async function openChromium(folders) {
  const closers = [];
  const scope = { after: (close) => closers.push(close) };
  const browser = await launch(scope, ['--enable-unsafe-webgpu']);
  const site = await serveTogether(scope, { root, dist: judge('onnxruntime'), ...folders });

  async function inNewPage(work, argument) {
    const page = await browser.newPage();
    await page.goto(`${site}/root/tests/browser/blank.html`);
    await page.evaluate(provideF16);
    const result = await page.evaluate(work, argument);
    const shaders = await page.evaluate(() => globalThis.shaders);
    await page.close();
    const refused = shaders.find((it) => it.error);
    if (refused) throw new Error(refused.error);
    return { result, shaders };
  }

  return {
    onnxruntime: (build, task) => inNewPage(inOnnxruntime, { build, task }),
    transformers: (text) => inNewPage(inTransformers, text),
    close: () => Promise.all(closers.map((close) => close())),
  };
}
