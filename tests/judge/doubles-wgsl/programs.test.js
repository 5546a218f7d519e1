// Lowered, a program writes the bytes that it writes with lavapipe's real 64-bit types, through naga.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit/wgsl';
import { needs } from '../../support/judges.js';
import { compileErrors } from '../../support/wgsl/compute.js';
import { tintDevice } from '../../support/wgsl/dawn.js';
import { random, times } from '../native/inputs.js';
import { dispatch } from '../spirv/device.js';
import { fromWgsl } from '../spirv/translators.js';
import { checkOnDrivers } from './judge.js';
import {
  CONSTANT_DOUBLES,
  CONSTANT_INTEGERS,
  CONSTANTS,
  ONLY_COMPILED,
  PROGRAMS,
} from './programs.js';

const JUDGES = needs('dawn', 'lavapipe', 'swiftshader', 'naga', 'vulkan', 'clang');

const rng = random(1);
const input = Float64Array.from(times(44, () => rng.between(-8, 8)));
const bytes = new Uint8Array(input.buffer);

const onLavapipe = (code) =>
  new BigUint64Array(dispatch('lavapipe', fromWgsl(code), bytes, 1).buffer);

test('programs', JUDGES, (t) => {
  const jobs = Object.entries(PROGRAMS).map(([name, code]) => {
    const [expected, given] = [onLavapipe(code), new BigUint64Array(input.buffer)];
    assert.notDeepEqual(expected, given, `${name} writes nothing`);
    const check = ([written]) => assert.deepEqual(written, expected);
    return { name, code, buffers: [given, given], check };
  });
  return checkOnDrivers(t, jobs);
});

test('a constant keeps all its bits, wherever it is converted', JUDGES, (t) => {
  function check([written]) {
    assert.deepEqual([...written.slice(20, 36)], CONSTANT_DOUBLES);
    assert.deepEqual([...new BigUint64Array(written.slice(36, 42).buffer)], CONSTANT_INTEGERS);
  }
  return checkOnDrivers(t, [
    { name: 'constants', code: CONSTANTS, buffers: [input, input], check },
  ]);
});

test('either type may be real while the other is emulated', JUDGES, () => {
  for (const kept of ['f64', 'i64']) {
    for (const name of ['compound assignments', 'uniforms', 'pointers']) {
      const { code } = lower(PROGRAMS[name], { keep: [kept] });
      assert.deepEqual(onLavapipe(code), onLavapipe(PROGRAMS[name]), `${name}, with ${kept}`);
    }
  }
  const mixed = PROGRAMS.uniforms.replace(
    's.k[1] = u64(calls);',
    's.k[1] = u64(abs(s.d[0]) * 1e17) + bitcast<u64>(f64(s.n[0]) + bitcast<f64>(s.n[1]));',
  );
  assert.deepEqual(onLavapipe(lower(mixed, { keep: ['i64'] }).code), onLavapipe(mixed));
});

test(
  'Tint accepts what naga does not, or what has no result to compare',
  needs('dawn'),
  async (t) => {
    const device = await tintDevice();
    t.after(() => device.destroy());
    for (const source of ONLY_COMPILED) {
      const { code } = lower(source);
      assert.deepEqual(await compileErrors(device, code), [], source);
      assert.equal(lower(code).code, code);
    }
  },
);
