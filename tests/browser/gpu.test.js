// lowerGpu in Chromium, on SwiftShader, which has no f16.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { root } from '../../scripts/setup/process.js';
import { launch, serve } from '../support/browser.js';
import { needs } from '../support/judges.js';
import { PAIRS_OUTPUT, withF16 } from '../support/wgsl/halves.js';

/** Runs in the page, or in a worker. */
async function useProvidedF16(site) {
  const { init, lowerGpu } = await import(`${site}/pkg/wgsl/browser.js`);
  const { readings, runPairs } = await import(`${site}/tests/support/wgsl/halves.js`);
  async function request(requiredFeatures) {
    const adapter = await navigator.gpu.requestAdapter();
    return [adapter, await adapter.requestDevice({ requiredFeatures })];
  }
  const real = (await request(['timestamp-query'])).map((it) => [...it.features]);
  let reports = 0;
  await init();
  lowerGpu(navigator.gpu, { provide: ['shader-f16'], onShader: () => reports++ });
  const [adapter, device] = await request(new Set(['shader-f16', 'timestamp-query']));
  const output = await runPairs(device);
  const features = [adapter, device].map((it) => readings(it.features));
  // A canvas, like much of WebGPU, takes nothing but a true device.
  new OffscreenCanvas(1, 1).getContext('webgpu').configure({ device, format: 'rgba8unorm' });
  return { real, features, output, reports };
}

async function workerOf(page) {
  const started = page.waitForEvent('worker');
  await page.evaluate(() => {
    globalThis.worker = new Worker(URL.createObjectURL(new Blob([], { type: 'text/javascript' })));
  });
  return started;
}

test('lowerGpu provides f16', needs('chromium'), async (t) => {
  const browser = await launch(t, ['--enable-unsafe-webgpu']);
  const site = await serve(t, root);
  const page = await browser.newPage();
  await page.goto(`${site}/tests/browser/blank.html`);

  for (const [name, scope] of Object.entries({ page, worker: await workerOf(page) })) {
    await t.test(`in a ${name}`, async () => {
      const { real, ...seen } = await scope.evaluate(useProvidedF16, site);
      assert.ok(!real[0].includes('shader-f16'));
      assert.deepEqual(seen, { features: real.map(withF16), output: PAIRS_OUTPUT, reports: 1 });
    });
  }
});
