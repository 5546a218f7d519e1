import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needs } from '../support/judges.js';
import { compileFor, cost, GPU_TARGETS } from './cost.js';
import {
  assertSpecialsRight,
  assertWithin,
  compiled,
  lowered,
  needsNative,
  pairs,
  random,
  specials,
  TYPES,
  times,
  WORST_CASES,
} from './native/index.js';

/** Every half. Of the wider types: edge values, any bits, and each side of the thresholds. */
function inputs(type) {
  if (type === 'half') return times(2 ** 16, BigInt);
  const rng = random(4);
  return [
    ...specials(type),
    ...[1e-8, 2 ** -7, 0.625, 10, 20, 45, 89, 100, 710].flatMap((x) => [x, -x]),
    ...times(5_000, () => rng.bits(type)),
    ...times(10_000, () => rng.sign() * rng.magnitude(-12, 5)),
    ...times(20_000, () => rng.sign() * rng.between(0.4, 1.3)),
  ];
}

describe('precise tanh', needsNative(), () => {
  const cases = [
    { type: 'half' },
    { type: 'float' },
    { type: 'double', lanes: 2 },
    { type: 'float', lanes: 3, options: { target: 'amdgcn' } },
    { type: 'half', lanes: 4, options: { target: 'generic', expand: ['tanh', 'exp2'] } },
  ];
  for (const subject of cases) {
    test(JSON.stringify(subject), () => {
      const kernel = lowered({ op: 'tanh', ...subject });
      const samples = inputs(subject.type);
      assertWithin(kernel.measure(samples), 2);
      const some = [...specials(subject.type), ...samples.filter((_, i) => i % 16 === 0)];
      for (const model of WORST_CASES) assertSpecialsRight(kernel.measure(some, { model }));
    });
  }

  for (const type of ['float', 'double']) {
    test(`${type} without exp2, with multiply-adds fused`, () => {
      const subject = { op: 'tanh', type };
      const { code } = lowered({ ...subject, options: { target: 'nvptx', expand: ['exp2'] } });
      const fused = code.replaceAll('llvm.fmuladd', 'llvm.fma');
      assert.notEqual(fused, code);
      assertWithin(compiled(fused, subject).measure(inputs(type)), 2);
    });
  }
});

describe('fast tanh', needsNative(), () => {
  const cases = [
    ['dxil', 'half', 1],
    ['dxil', 'float', 1],
    ['dxil', 'double', 3e-5 * 2 ** 53],
    ['nvptx', 'half', 1],
    ['amdgcn', 'float', 3e-5 * 2 ** 24],
  ];
  for (const [target, type, bound] of cases) {
    test(`${type} on ${target}`, () => {
      const kernel = lowered({ op: 'tanh', type, options: { target, accuracy: 'fast' } });
      const where = ({ input: [x] }) => Number.isFinite(x);
      assertWithin(kernel.measure(inputs(type), { where }), bound);
      assert.equal(kernel.run([100])[0].got, 1);
    });
  }
});

test("upstream tanh has LLPC's faults", needsNative(), () => {
  const options = { accuracy: 'upstream', expand: ['tanh'] };
  const kernel = lowered({ op: 'tanh', type: 'float', options });
  const results = kernel.run([Infinity, -Infinity, 88, 89, 1e-8]).map(({ got }) => got);
  assert.deepEqual(results, [1, -1, 1, NaN, 0]);
});

test('tanh stays short on dxil', () => {
  const costs = (accuracy) =>
    Object.keys(TYPES).map((type) => cost({ op: 'tanh', type, options: { accuracy } }));
  assert.deepEqual(costs('precise'), [14, 17, 34]);
  assert.deepEqual(costs('fast'), [3, 3, 10]);
});

test('llc compiles tanh', needs('llc'), () => {
  for (const [target, accuracy] of pairs(GPU_TARGETS, ['precise', 'fast'])) {
    compileFor(target, { ops: ['tanh'], types: Object.keys(TYPES), accuracy });
  }
});
