// lowerkit/wgsl in headless Chromium, on SwiftShader.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { root } from '../../scripts/setup/process.js';
import { launch, serve, textShown } from '../support/browser.js';
import { needs } from '../support/judges.js';

/** Runs in the page. */
async function sweepUnderLowerDevice() {
  const { init, lowerDevice } = await import('/pkg/wgsl/browser.js');
  const { GUARDED, WITH_CONSTANTS, allowedError, sweep } = await import(
    '/tests/support/wgsl/sweep.js'
  );
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const asItIs = (code) => code;
  const unlowered = (await sweep(device, asItIs, 'tanh(a)', Math.tanh)).error;
  await init();
  lowerDevice(device);
  const results = [];
  for (const [expression, truth] of Object.entries({ ...GUARDED, ...WITH_CONSTANTS })) {
    for (const lanes of expression in GUARDED ? [1, 4] : [2]) {
      const worst = await sweep(device, asItIs, expression, truth, { lanes });
      results.push({ expression, allowed: allowedError(expression), ...worst });
    }
  }
  return { unlowered, results };
}

/** Runs in the page. */
async function createUnderLaterPatch() {
  const { init, lowerDevice } = await import('/pkg/wgsl/browser.js');
  await init();
  const device = lowerDevice(await (await navigator.gpu.requestAdapter()).requestDevice());
  const { createShaderModule } = GPUDevice.prototype;
  let seen;
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    seen = descriptor.code;
    return createShaderModule.call(this, descriptor);
  };
  const code = new String('fn f(x: f32) -> f32 { return tanh(x); }');
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  return { seen, messages: messages.length };
}

test('in Chromium', needs('chromium'), async (t) => {
  const browser = await launch(t, ['--enable-unsafe-webgpu']);
  const checkout = await serve(t, root);

  await t.test('the guards hold under lowerDevice', async () => {
    const page = await browser.newPage();
    await page.goto(`${checkout}/tests/browser/blank.html`);
    const { unlowered, results } = await page.evaluate(sweepUnderLowerDevice);
    assert.ok(unlowered > 0.1);
    for (const { expression, error, allowed, judged, at } of results) {
      assert.ok(judged > 500 && error <= allowed, `${expression} ${at}`);
    }
  });

  await t.test(
    'a String object is lowered, and a later patch of the prototype sees it',
    async () => {
      const page = await browser.newPage();
      await page.goto(`${checkout}/tests/browser/blank.html`);
      const { seen, messages } = await page.evaluate(createUnderLaterPatch);
      assert.match(seen, /return lk\w+_tanh_f32\(x\)/);
      assert.equal(messages, 0);
    },
  );

  await t.test('three.js draws the same picture, and the right colour', async () => {
    const shown = await textShown(browser, `${checkout}/tests/browser/three.html`, 'pre');
    const { plain, lowered, warnings } = JSON.parse(shown);
    assert.deepEqual(warnings, []);
    assert.ok(new Set(plain.knot).size > 100, 'the knot is lit');
    assert.ok(lowered.knot.every((level, index) => Math.abs(level - plain.knot[index]) <= 1));
    assert.ok(lowered.helpers > 2, "three.js's own shaders are lowered");
    assert.deepEqual(lowered.colour, [255, 255, 0]);
    assert.notDeepEqual(plain.colour, lowered.colour);
  });
});
