// lowerkit/wgsl in headless Chromium, on SwiftShader.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import lowerkit from 'lowerkit/vite';
import { lower } from 'lowerkit/wgsl';
import { build, createServer } from 'vite';
import { root } from '../../scripts/setup/process.js';
import { launch, serve, textShown } from '../support/browser.js';
import { pack, projectWith } from '../support/install.js';
import { needs } from '../support/judges.js';

const SHADER = 'fn f(x: f32) -> f32 { return tanh(x); }';

const APP = {
  'index.html': '<!doctype html><pre></pre><script type="module" src="./main.js"></script>',
  'a.wgsl': SHADER,
  'main.js': `import { init, lower } from 'lowerkit/wgsl';
    import plain from './a.wgsl';
    import raw from './a.wgsl?raw';
    init().then(() => document.querySelector('pre').append(
      JSON.stringify([plain, raw, lower(${JSON.stringify(SHADER)}).code])));`,
};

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

  const app = projectWith(pack(), APP);
  const config = { root: app, logLevel: 'silent', plugins: [lowerkit()] };
  const expected = JSON.stringify(Array(3).fill(lower(SHADER).code));

  await t.test('a Vite build', async (t) => {
    await build(config);
    const url = `${await serve(t, join(app, 'dist'))}/index.html`;
    assert.equal(await textShown(browser, url, 'pre'), expected);
  });

  await t.test("Vite's dev server, whose overlay shows a shader that an edit breaks", async (t) => {
    const server = await createServer({ ...config, server: { host: '127.0.0.1' } });
    t.after(() => server.close());
    await server.listen();
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    assert.equal(await page.locator('pre:not(:empty)').textContent(), expected);
    writeFileSync(join(app, 'a.wgsl'), SHADER.replace('(x)', '(missing)'));
    const overlay = page.locator('vite-error-overlay');
    assert.match(await overlay.locator('.message-body').textContent(), /a\.wgsl:1:35: .*missing/);
    assert.match(await overlay.locator('.frame').textContent(), /\^{7}/);
  });
});
