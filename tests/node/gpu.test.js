// lowerGpu and onShader, on a stand-in for WebGPU. tests/judge and tests/browser use the real one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LowerError, lower, lowerDevice, lowerGpu } from 'lowerkit/wgsl';
import { PAIRS } from '../support/wgsl/halves.js';

const SHADER = 'fn f(x: f32) -> f32 { return tanh(x) + pow(x, x); }\n';
const OVERRIDE = 'override a = 2.0;\noverride b = pow(a, a);\n';
const BROKEN = 'fn f() -> f32 {\n  return tanh(return);\n}\n';
const provide = ['shader-f16'];

class Device {
  constructor(descriptor) {
    this.descriptor = descriptor;
    this.features = new Set(descriptor?.requiredFeatures);
  }
  createShaderModule = ({ code }) => code;
}

class Adapter {
  features = new Set(['subgroups']);
  async requestDevice(descriptor) {
    return new Device(descriptor);
  }
}

class Gpu {
  async requestAdapter(options) {
    return options?.forceFallbackAdapter ? null : new Adapter();
  }
}

const deviceOf = async (gpu, descriptor) => (await gpu.requestAdapter()).requestDevice(descriptor);

test('lowerGpu changes the GPU in place, and passes on a request that finds no adapter', async () => {
  const gpu = new Gpu();
  assert.equal(lowerGpu(gpu, { provide }), gpu);
  assert.equal(await gpu.requestAdapter({ forceFallbackAdapter: true }), null);
  assert.equal((await deviceOf(gpu)).createShaderModule({ code: SHADER }), lower(SHADER).code);
});

test('a provided feature leaves a copy of the descriptor, whatever iterable held it', async () => {
  const gpu = lowerGpu(new Gpu(), { provide });
  const names = ['shader-f16', 'subgroups', 'shader-f16'];
  const others = { label: 'main', requiredLimits: { maxBindGroups: 4 }, defaultQueue: {} };
  for (const requiredFeatures of [Object.freeze(names), new Set(names), names.values()]) {
    const inheriting = Object.create(Object.freeze({ ...others, requiredFeatures }));
    const { descriptor, features } = await deviceOf(gpu, inheriting);
    assert.deepEqual(descriptor, { ...others, requiredFeatures: ['subgroups'] });
    assert.deepEqual([...features], ['subgroups', 'shader-f16']);
  }
  await assert.rejects(deviceOf(gpu, { requiredFeatures: 1 }), TypeError);
});

test('f16 is emulated beside what `expand` names, unless the device has it', () => {
  const code = `${PAIRS}\nfn g(x: f32) -> f32 { return sin(x); }`;
  const given = (requiredFeatures, expand) =>
    lowerDevice(new Device({ requiredFeatures }), { expand }).createShaderModule({ code });
  assert.equal(given([], ['sin']), lower(code, { expand: ['sin', 'f16'] }).code);
  assert.equal(given(provide, []), lower(code).code);
  assert.doesNotMatch(given(provide, ['f16']), /enable f16/);
});

test('a later lowerGpu replaces the options, for earlier adapters and devices too', async (t) => {
  const gpu = lowerGpu(new Gpu(), { provide });
  const [adapter, device] = [await gpu.requestAdapter(), await deviceOf(gpu)];
  const apart = lowerDevice(await deviceOf(gpu), { keep: ['pow'] });
  const create = (it) => it.createShaderModule({ code: SHADER });
  assert.equal(create(device), lower(SHADER).code);

  const otherTool = t.mock.method(gpu, 'requestAdapter');
  const onShader = t.mock.fn();
  lowerGpu(gpu, { keep: ['tanh'], onShader });
  const devices = [
    device,
    await adapter.requestDevice({ requiredFeatures: provide }),
    await deviceOf(gpu),
  ];
  assert.deepEqual(devices.map(create), Array(3).fill(lower(SHADER, { keep: ['tanh'] }).code));
  assert.equal(create(apart), lower(SHADER, { keep: ['pow'] }).code);
  assert.deepEqual([onShader.mock.callCount(), otherTool.mock.callCount()], [3, 1]);
  assert.deepEqual(
    devices.map((it) => it.features.has('shader-f16')),
    [true, true, false],
  );
  assert.doesNotMatch(devices[1].createShaderModule({ code: PAIRS }), /enable f16/);
});

test('onShader hears once of each shader, in place of the console', async (t) => {
  const warn = t.mock.method(console, 'warn', () => {});
  const reports = [];
  const options = { onShader: (report) => reports.push(report) };
  const devices = [
    lowerDevice(new Device(), options),
    await deviceOf(lowerGpu(new Gpu(), options)),
  ];
  for (const device of devices) {
    for (const code of [SHADER + OVERRIDE, BROKEN, SHADER + OVERRIDE]) {
      device.createShaderModule({ code, label: 'sky' });
    }
    device.createShaderModule({ code: 'fn f() {}' });
    const [lowered, broken, plain, ...more] = reports.splice(0).map(({ milliseconds, ...rest }) => {
      assert.ok(milliseconds > 0);
      return rest;
    });
    const { rewrites, warnings } = lower(SHADER + OVERRIDE, { filename: 'sky' });
    assert.deepEqual([rewrites.length, warnings.length], [2, 1]);
    assert.deepEqual(lowered, { label: 'sky', rewrites, warnings });
    assert.ok(broken.error instanceof LowerError);
    assert.match(broken.error.message, /^sky:2:15: /);
    assert.deepEqual([plain, more], [{ label: '', rewrites: [], warnings: [] }, []]);
  }
  assert.equal(warn.mock.callCount(), 0);
});

test('a wrong option or GPU is refused at once, and the earlier options hold', async () => {
  const gpu = lowerGpu(new Gpu(), { provide });
  for (const [options, message] of [
    [{ provide: 'shader-f16' }, /'provide' must be an array/],
    [{ provide: ['f16'] }, /cannot provide 'f16', only 'shader-f16'/],
    [{ onShader: true }, /'onShader' must be a function/],
    [{ provide, acuracy: 'fast' }, /did you mean 'accuracy'/],
    ['fast', /must be an object/],
  ]) {
    assert.throws(() => lowerGpu(gpu, options), { code: 'invalid-option', message });
  }
  assert.ok((await gpu.requestAdapter()).features.has('shader-f16'));
  assert.throws(() => lowerDevice(new Device(), { provide }), /unknown option 'provide'/);
  assert.throws(() => lowerGpu(undefined), /needs a GPU/);
});
