// lowerGpu and lowerDevice on Dawn: lavapipe has f16, and SwiftShader has none.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lowerDevice, lowerGpu } from 'lowerkit/wgsl';
import { needs } from '../support/judges.js';
import { dawnGpu } from '../support/wgsl/dawn.js';
import { PAIRS, PAIRS_OUTPUT, readings, runPairs, withF16 } from '../support/wgsl/halves.js';

const F16 = ['shader-f16'];

async function request(t, gpu, requiredFeatures) {
  const adapter = await gpu.requestAdapter();
  const device = await adapter.requestDevice({ requiredFeatures });
  t.after(() => device.destroy());
  return { adapter, device };
}

/** Runs the shader, and gives the code that Dawn was given for it. */
async function codeThatRuns(t, device) {
  const create = t.mock.method(GPUDevice.prototype, 'createShaderModule');
  assert.deepEqual(await runPairs(device), PAIRS_OUTPUT);
  const { code } = create.mock.calls[0].arguments[0];
  create.mock.restore();
  return code;
}

test(
  'on SwiftShader, f16 is reported only if provided',
  needs('dawn', 'swiftshader'),
  async (t) => {
    const gpu = lowerGpu(await dawnGpu('swiftshader'));
    await assert.rejects(request(t, gpu, F16));
    const plain = await request(t, gpu, ['timestamp-query']);
    assert.ok(!plain.adapter.features.has('shader-f16'));
    assert.deepEqual(await runPairs(plain.device), PAIRS_OUTPUT);

    lowerGpu(gpu, { provide: F16 });
    const { adapter, device } = await request(t, gpu, [...F16, 'timestamp-query']);
    assert.deepEqual(readings(adapter.features), withF16(plain.adapter.features));
    assert.deepEqual(readings(device.features), withF16(plain.device.features));
    assert.deepEqual(await runPairs(device), PAIRS_OUTPUT);
    assert.deepEqual(await runPairs(lowerDevice(device)), PAIRS_OUTPUT);
  },
);

test('on lavapipe, only a device without f16 emulates it', needs('dawn', 'lavapipe'), async (t) => {
  const gpu = await dawnGpu('lavapipe');
  const unasked = lowerDevice((await request(t, gpu, [])).device);
  assert.doesNotMatch(await codeThatRuns(t, unasked), /enable f16/);

  lowerGpu(gpu, { provide: F16 });
  assert.equal(await codeThatRuns(t, (await request(t, gpu, F16)).device), PAIRS);
  const { device } = await request(t, gpu, []);
  assert.ok(!device.features.has('shader-f16'));
  assert.doesNotMatch(await codeThatRuns(t, device), /enable f16/);
});
