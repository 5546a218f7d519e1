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
  PARTS,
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

test('what frexp and modf give can be assigned to', JUDGES, (t) => {
  const check = ([written]) => assert.deepEqual([...written.slice(20, 24)], [42, -8, 1.5, 1.1 - 1]);
  return checkOnDrivers(t, [{ name: 'parts', code: PARTS, buffers: [input, input], check }]);
});

test('a matrix keeps its bytes as immediate data, and then as a uniform too', JUDGES, () => {
  const source = `
    struct Given { address: vec2u, tall: mat2x3<f64>, square: mat2x2<f64> }
    @group(0) @binding(0) var<storage, read_write> s: array<f64>;
    @group(0) @binding(1) var<uniform> u: Given;
    var<immediate> p: Given;
    @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) id: u32) {
      let whole = p;
      s[20] = p.tall[id + 1].z; s[21] = p.square[1][id]; s[22] = whole.tall[0].y;
      s[23] = u.tall[1].zx.y; s[24] = u.square[id].y;
    }`;
  const written = new Float64Array(onLavapipe(lower(source).code).buffer).slice(20, 25);
  assert.deepEqual(written, Float64Array.of(input[10], input[14], input[5], input[8], input[13]));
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
