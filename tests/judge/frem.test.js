// frem, compiled and run against fmod.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  assertExact,
  describeSample,
  lowered,
  needsNative,
  pairs,
  random,
  roundTo,
  specials,
  TYPES,
  times,
  WORST_CASES,
} from './native/index.js';

const MODELS = ['correct', ...WORST_CASES];
const GENERIC = { target: 'generic', expand: ['frem'] };

const frem = (type, rest) => lowered({ op: 'frem', type, ...rest });

/** Shuffled together, so that the lanes of a vector finish at different times. */
function operands(type, count) {
  const rng = random(1);
  const { bias, fractionBits, minSubnormal } = TYPES[type];
  const signed = (low, high) => rng.sign() * rng.magnitude(low, high);
  const subnormal = () => signed(0, fractionBits) * minSubnormal;
  // Where a sloppy quotient lands on the wrong side of a whole number, or of a half.
  function nearMultiple(step) {
    const b = roundTo(type, signed(1 - bias, bias));
    const multiple = Math.ceil(rng.magnitude(0, fractionBits)) * step;
    return [b * multiple * (1 + rng.whole(-2, 2) * 2 ** -fractionBits), b];
  }
  const kinds = [
    () => [rng.bits(type), rng.bits(type)],
    () => [signed(-6, 14), signed(-6, 6)],
    () => [rng.bits(type), subnormal()],
    () => [subnormal(), subnormal()],
    () => [subnormal() * 2 ** fractionBits, subnormal() * 8],
    () => [signed(bias - 3, bias + 1), signed(bias - 3, bias + 1)],
    () => nearMultiple(1),
    () => nearMultiple(0.5),
  ];
  const anyKind = () => kinds[rng.whole(0, kinds.length - 1)]();
  return [[7, 3], [1e10, 3], ...pairs(specials(type)), ...times(count, anyKind)];
}

/** Up to 2^20, and mostly a step away from a multiple, where the quotient has least room. */
function wholeNumbers(type, count, divisor) {
  const rng = random(2);
  const limit = Math.min(2 ** 20, TYPES[type].max);
  return times(count, () => {
    const b = divisor ?? Math.min(Math.floor(rng.magnitude(0, 20)), limit);
    const a = rng.whole(0, limit);
    const near = a - (a % b) + rng.whole(-1, 1);
    return [rng.sign() * Math.min(rng.whole(0, 3) ? near : a, limit), rng.sign() * b];
  });
}

function assertAlwaysExact(kernel, inputs, { models = MODELS, where } = {}) {
  for (const model of models) assertExact(kernel.measure(inputs, { model, where }));
}

function assertFastPromise(kernel, type, { models = MODELS, divisor } = {}) {
  assert.doesNotMatch(kernel.code, /\bbr\b/);
  const [whole, any] = [wholeNumbers(type, 5000, divisor), operands(type, 5000)];
  for (const model of models) {
    for (const sample of kernel.run([[7, 3], ...whole], { model })) {
      if (sample.got !== sample.want) assert.fail(`${model}: ${describeSample(sample)}`);
    }
    for (const sample of kernel.run(any, { model })) {
      const [a, b] = sample.input;
      if (!Number.isFinite(a) || !Number.isFinite(b) || b === 0) continue;
      const onSideOfA = sample.got === 0 || Math.sign(sample.got) === Math.sign(a);
      if (onSideOfA && Math.abs(sample.got) <= Math.abs(b)) continue;
      assert.fail(`${model}: ${describeSample(sample)}`);
    }
  }
}

for (const type of Object.keys(TYPES)) {
  describe(`frem on ${type}`, needsNative(), () => {
    const inputs = operands(type, 15_000);

    test('precise is exact on dxil, however sloppy the primitives', () => {
      const kernel = frem(type);
      assert.doesNotMatch(kernel.code, /\bi(16|64)\b|= frem/);
      assertAlwaysExact(kernel, inputs);
    });

    test('precise is exact on vectors, whose lanes share a loop', () => {
      const kernel = frem(type, { lanes: 3, options: GENERIC });
      assertAlwaysExact(kernel, inputs, { models: ['correct', 'divide-high'] });
      assertAlwaysExact(frem(type, { lanes: 2 }), inputs, { models: ['correct'] });
    });

    test('nnan, ninf and nsz drop only their own cases', () => {
      const isNumber = ({ input, want }) => ![...input, want].some(Number.isNaN);
      const allowed = {
        nnan: isNumber,
        ninf: ({ input }) => !input.some((x) => Math.abs(x) === Infinity),
        nsz: ({ got, want }) => got !== 0 || want !== 0,
      };
      for (const [flags, where] of Object.entries(allowed)) {
        const few = inputs.slice(0, 6000);
        assertAlwaysExact(frem(type, { flags }), few, { models: ['reciprocal'], where });
      }
    });

    test('precise is exact for constant divisors', () => {
      const { max, minSubnormal } = TYPES[type];
      const rare = type === 'float' ? [1, 2 ** -100, max, minSubnormal, 0] : [];
      for (const constant of [-8, 0.1, 360, ...rare]) {
        const kernel = frem(type, { constant });
        assertAlwaysExact(kernel, inputs.slice(0, 6000), { models: ['reciprocal'] });
      }
    });

    test('fast keeps its promise', () => {
      assertFastPromise(frem(type, { options: { accuracy: 'fast' } }), type);
      const vector = frem(type, { flags: 'afn', lanes: 4, options: GENERIC });
      assertFastPromise(vector, type, { models: ['divide-low'] });
    });

    test('fast keeps its promise for constant divisors', () => {
      for (const divisor of [4, 41]) {
        const kernel = frem(type, { flags: 'fast', constant: divisor });
        assertFastPromise(kernel, type, { models: ['reciprocal'], divisor });
      }
    });
  });
}

test("upstream's frem has upstream's faults", needsNative(), () => {
  for (const options of [{ target: 'dxil' }, { target: 'nvptx' }, GENERIC]) {
    const kernel = frem('float', { options: { ...options, accuracy: 'upstream' } });
    const report = kernel.measure(pairs([7, 1e10], [3, Infinity]));
    const results = report.inexact.map(({ got }) => got);
    assert.deepEqual(results, [Math.fround(0.99999976), 0]);
    assert.equal(report.wrongNaN.length, 2);
    assert.throws(() => assertExact(report));
  }
});

test('a double is exact without fma', needsNative(), () => {
  const options = { target: 'generic', expand: ['frem', 'fma'] };
  const kernel = lowered({ op: 'frem', type: 'double', lanes: 2, options });
  assert.doesNotMatch(kernel.code, /llvm\.fma/);
  const rng = random(11);
  const anyBits = times(20_000, () => [rng.bits('double'), rng.bits('double')]);
  assertExact(kernel.measure([...pairs(specials('double')), ...anyBits]));
});
