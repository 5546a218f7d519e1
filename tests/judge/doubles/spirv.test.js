// Each basic operation gives the host's bits on SwiftShader, which has neither type.
import { test } from 'node:test';
import { lower } from 'lowerkit';
import { needs } from '../../support/judges.js';
import { dispatch } from '../spirv/device.js';
import { compile, validate } from '../spirv/tools.js';
import { operationsIn } from './operations.js';
import { assertSameAsHost, BATCH, WORKGROUPS } from './oracle.js';
import { glslShader } from './shaders.js';

test('from SPIR-V', needs('clang', 'vulkan', 'swiftshader'), async () => {
  const { code } = lower(compile(glslShader()), { expand: ['f64', 'i64'] });
  validate(code);
  const run = (buffer) => dispatch('swiftshader', code, buffer, WORKGROUPS).subarray(24 * BATCH);
  await assertSameAsHost(operationsIn('glsl'), run);
});
