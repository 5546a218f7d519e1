// Saves the very texts that real programs give to WebGL, for scripts/glsl-corpus.js:
// `node scripts/glsl-capture.js FOLDER` for the libraries' scenes, or with `--khronos CHECKOUT`
// for the pages of KhronosGroup/WebGL's conformance suite that are about GLSL.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { serve, withCleanUp } from '../tests/support/browser.js';
import { launchOn, openPage, servePage } from '../tests/support/glsl/chromium.js';
import { LIBRARY_SCENES } from '../tests/support/glsl/scenes/list.js';
import { installJudges } from './setup/judges.js';
import { main } from './setup/process.js';

const ABOUT_GLSL = [
  /^conformance\/(glsl|ogles)\//,
  /^conformance2\/glsl3\//,
  /^conformance2?\/extensions\/.*(derivatives|frag-depth|lod|draw-buffers|multi-draw|clip-cull|shader)/,
  /^deqp\/data\/gles[23]\/shaders\//,
  /^deqp\/functional\/gles3\/(shader(?!api|statequery)|builtinprecision)/,
];
const PAGE_MILLISECONDS = 180_000;

const seen = new Set();

/** Writes those of `shaders` that are new, as `STEM-1.frag` and so on. */
function save(stem, shaders) {
  mkdirSync(dirname(stem), { recursive: true });
  let count = 0;
  for (const { source, stage } of shaders) {
    if (seen.has(stage + source)) continue;
    seen.add(stage + source);
    writeFileSync(`${stem}-${++count}.${stage}`, source);
  }
  console.log(`${stem}: ${count}`);
}

async function captureScenes(scope, browser, folder) {
  const url = await servePage(scope);
  for (const name of LIBRARY_SCENES) {
    const page = await openPage(browser, url);
    await page.call('stage.js', 'watchDriver');
    await page.call('stage.js', 'createScene', name, [64, 64]);
    await page.call('stage.js', 'drawFrames', 1);
    save(join(folder, name), (await page.call('stage.js', 'driverSaw')).compiled);
    await page.close();
  }
}

/** Runs in the page. It drops the drawing, which takes the time, and so the page's own checks fail. */
function recordShaders() {
  globalThis.recorded = [];
  globalThis.webglTestHarness = {
    reportResults() {},
    notifyFinished: () => Object.assign(globalThis, { isFinished: true }),
  };
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const { createShader, shaderSource } = prototype;
    const stages = new Map();
    prototype.createShader = function (type) {
      const shader = createShader.call(this, type);
      stages.set(shader, type === this.VERTEX_SHADER ? 'vert' : 'frag');
      return shader;
    };
    prototype.shaderSource = function (shader, source) {
      shaderSource.call(this, shader, source);
      globalThis.recorded.push({ source: `${source}`, stage: stages.get(shader) });
    };
    for (const name of ['drawArrays', 'drawElements', 'readPixels']) prototype[name] = () => {};
  }
}

async function captureKhronos(scope, browser, folder, checkout, filters) {
  const tests = join(checkout, 'sdk/tests');
  const address = await serve(scope, tests);
  const pages = readdirSync(tests, { recursive: true })
    .filter((path) => /(?<!template|shader-lib-test)\.html$/.test(path))
    .filter((path) => ABOUT_GLSL.some((it) => it.test(path)))
    .filter((path) => filters.length === 0 || filters.some((it) => path.includes(it)));
  const page = await browser.newPage();
  await page.addInitScript(recordShaders);
  for (const path of pages) {
    const limit = { timeout: PAGE_MILLISECONDS, polling: 50 };
    await page.goto(`${address}/${path}?quiet=1`, { waitUntil: 'commit' });
    await page
      .waitForFunction(() => globalThis.isFinished, null, limit)
      .catch(() => console.error(`warning: ${path} did not finish`));
    save(join(folder, path.replace('.html', '')), await page.evaluate(() => globalThis.recorded));
  }
}

await main(async () => {
  const options = { khronos: { type: 'string' } };
  const { values, positionals } = parseArgs({ allowPositionals: true, options });
  const [folder, ...filters] = positionals;
  if (!folder) throw new Error('name a folder for the shaders');
  await installJudges();
  await withCleanUp(async (scope) => {
    const browser = await launchOn(scope, 'swiftshader');
    if (values.khronos) await captureKhronos(scope, browser, folder, values.khronos, filters);
    else await captureScenes(scope, browser, folder);
  });
});
