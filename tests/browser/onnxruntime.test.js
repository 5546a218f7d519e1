// Both WebGPU builds of onnxruntime-web run f16 graphs on SwiftShader, which has no f16.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { root } from '../../scripts/setup/process.js';
import { launch, serveTogether } from '../support/browser.js';
import { judge, needs } from '../support/judges.js';
import { BUILDS } from '../support/onnx/builds.js';
import { GRAPHS } from '../support/onnx/graphs.js';

/** Runs in the page. Gives each graph's values, and the shaders that the device was given for it. */
async function runGraphs(build) {
  const { init, lowerGpu } = await import('/root/pkg/wgsl/browser.js');
  const { loadBuild, sessionOf } = await import('/root/tests/support/onnx/builds.js');
  const { GRAPHS } = await import('/root/tests/support/onnx/graphs.js');
  const { halfModel } = await import('/root/tests/support/onnx/model.js');
  const hasF16 = (await navigator.gpu.requestAdapter()).features.has('shader-f16');
  const shaders = [];
  const onShader = ({ label, warnings, error }) =>
    shaders.push({ label, problems: [...warnings, error ?? []].flat().map((it) => it.message) });
  await init();
  lowerGpu(navigator.gpu, { provide: ['shader-f16'], onShader });
  const ort = await loadBuild('/dist', build);
  const results = [];
  for (const graph of GRAPHS) {
    const session = await sessionOf(ort, halfModel(graph));
    const [{ data, dims }] = graph.operands;
    const { y } = await session.run({ x0: new ort.Tensor(data, dims) });
    results.push({ values: [...y.data], shaders: shaders.splice(0) });
    await session.release();
  }
  return { hasF16, results };
}

test('onnxruntime-web under lowerGpu', needs('chromium', 'onnxruntime'), async (t) => {
  const browser = await launch(t, ['--enable-unsafe-webgpu']);
  const site = await serveTogether(t, { root, dist: judge('onnxruntime') });

  for (const build of Object.keys(BUILDS)) {
    const page = await browser.newPage();
    await page.goto(`${site}/root/tests/browser/blank.html`);
    const { hasF16, results } = await page.evaluate(runGraphs, build);
    await page.close();
    assert.equal(hasF16, false);

    for (const [index, { operator, expected, tolerance = 0 }] of GRAPHS.entries()) {
      await t.test(`${operator} in the ${build} build`, () => {
        const { values, shaders } = results[index];
        assert.deepEqual(
          shaders.flatMap((it) => it.problems),
          [],
        );
        // The library would run an operator on the CPU without a word.
        const labels = shaders.map((it) => it.label);
        assert.ok(
          labels.some((it) => it.includes(operator.slice(0, 6))),
          `only ${labels} ran`,
        );
        const isClose = (value, truth) => Math.abs(value - truth) <= tolerance * Math.abs(truth);
        const snapped = values.map((it, at) => (isClose(it, expected[at]) ? expected[at] : it));
        assert.deepEqual(snapped, expected);
      });
    }
  }
});
