// The guards in SPIR-V, on lavapipe and SwiftShader.
import { test } from 'node:test';
import { inGlsl } from '../../support/glsl/kernel.js';
import { needs } from '../../support/judges.js';
import { kernel, run } from '../spirv/device.js';
import { lowered } from '../spirv/tools.js';
import { judgeGuards } from './suite.js';

const kernels = new Map();

for (const [driver, types] of [
  ['lavapipe', ['float', 'half']],
  ['swiftshader', ['float']],
]) {
  function evaluate(expression, shape, rows, options) {
    const key = [expression, shape.type, shape.lanes].join();
    if (!kernels.has(key)) {
      kernels.set(key, kernel({ ...shape, expression: inGlsl(expression, shape.lanes) }));
    }
    return run(
      driver,
      options ? lowered(kernels.get(key), options) : kernels.get(key),
      shape,
      rows,
    );
  }
  test(`on ${driver}`, needs('vulkan', 'clang', driver), (t) => judgeGuards(t, evaluate, types));
}
