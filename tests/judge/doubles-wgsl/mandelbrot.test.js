// The example is sharp at a width of 1e-13, where f32 is a blur.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { lower } from 'lowerkit/wgsl';
import { root } from '../../../scripts/setup/process.js';
import { launch, serve } from '../../support/browser.js';
import { needs } from '../../support/judges.js';
import { runOn } from '../../support/wgsl/run.js';

const SOURCE = readFileSync(join(root, 'examples/mandelbrot.wgsl'), 'utf8');
const [CENTRE, WIDTH, MOST_STEPS] = [[-0.10109636384562216, 0.9562865108091415], 1e-13, 500];

function countsInJavaScript(pixels) {
  return Uint32Array.from({ length: pixels * pixels }, (_, at) => {
    const pixel = [at % pixels, Math.floor(at / pixels)];
    const [re, im] = pixel.map((it, axis) => CENTRE[axis] + (it / pixels - 0.5) * WIDTH);
    let [x, y, steps] = [re, im, 0];
    for (; steps < MOST_STEPS && x * x + y * y <= 4; steps++) {
      [x, y] = [x * x - y * y + re, 2 * x * y + im];
    }
    return steps;
  });
}

for (const driver of ['swiftshader', 'lavapipe']) {
  test(`each escape count on ${driver} is JavaScript's`, needs('dawn', driver), async () => {
    const [pixels, view] = [64, Float64Array.of(...CENTRE, WIDTH, 0)];
    new Uint32Array(view.buffer).set([pixels, MOST_STEPS], 6);
    const jobs = ['f64', 'f32'].map((type) => ({
      code: lower(SOURCE.replace('Real = f64', `Real = ${type}`)).code,
      buffers: [view, new Uint32Array(pixels * pixels)],
      workgroups: (pixels * pixels) / 64,
    }));
    const [[, doubles], [, floats]] = await runOn(driver, jobs);
    assert.deepEqual(doubles, countsInJavaScript(pixels));
    assert.ok(new Set(doubles).size > 20);
    assert.equal(new Set(floats).size, 1);
  });
}

test('the page draws each count in a colour of its own', needs('chromium'), async (t) => {
  const page = await (await launch(t, ['--enable-unsafe-webgpu'])).newPage();
  await page.goto(`${await serve(t, root)}/examples/mandelbrot.html`);
  assert.equal(await page.locator('output:not(:empty)').textContent(), `Width: ${WIDTH}`);
  const [doubles, floats] = await page.$$eval('canvas', (canvases) =>
    canvases.map((it) => [
      ...new Uint32Array(it.getContext('2d').getImageData(0, 0, 256, 256).data.buffer),
    ]),
  );
  const counts = countsInJavaScript(256);
  const pairs = new Set(doubles.map((colour, at) => `${colour} ${counts[at]}`));
  assert.equal(pairs.size, new Set(counts).size);
  assert.ok(new Set(doubles).size > 20);
  assert.equal(new Set(floats).size, 1);
});
