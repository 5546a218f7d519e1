// OpFRem and OpFMod on lavapipe and SwiftShader, at the inputs where an estimated quotient is wrong.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needs } from '../../support/judges.js';
import { random, TYPES, times } from '../native/inputs.js';
import { COUNT, kernel, run } from './device.js';
import { disassemble, lowered, needsTools, withOpcode } from './tools.js';

const [OP_FREM, OP_FMOD] = [140, 141];
const { minNormal, max } = TYPES.float;
const isPlain = (x) => x === 0 || (Math.abs(x) >= minNormal && Math.abs(x) <= max);

const truncated = (a, d) => a % d;
const floored = (a, d) => Math.fround(a % d !== 0 && a < 0 !== d < 0 ? (a % d) + d : a % d);

const WITHOUT_A_LOOP = [1, 2, -8, 0.5, 3, -3, 0.75, 7, 100, 255, 360];
const WITH_A_LOOP = [289, -1000, 6.2831, 0.1].map(Math.fround);
const SHAPE = { type: 'float', lanes: 3 };

/** Both remainders, each with its reference. Without a constant, the divisor is `b`. */
function modules(constant, options) {
  const binary = kernel({ ...SHAPE, expression: `mod(a, T(${constant ?? 'b'}))` });
  return [
    { code: lowered(binary, options), reference: floored },
    { code: lowered(withOpcode(binary, OP_FMOD, OP_FREM), options), reference: truncated },
  ];
}

/** Dividends at and beside whole and half multiples, for quotients of every size. */
function hardPairs(constant) {
  const rng = random(16);
  const pair = (index) => {
    const spread = index % 2 ? 4 : 126;
    const d = constant ?? Math.fround(rng.sign() * rng.magnitude(-spread, spread));
    const quotient = Math.round(2 * rng.magnitude(-1, [4, 26, 26, 127, 253][index % 5])) / 2;
    const near = Math.fround(rng.sign() * quotient * d) * (1 + rng.whole(-2, 2) * 2 ** -23);
    const edge = [0, max, -max, minNormal, -minNormal][index % 64];
    return [edge ?? Math.fround(Math.min(Math.max(near, -max), max)), d];
  };
  return times(COUNT, pair);
}

function assertExact(driver, { code, reference }, inputs) {
  const results = run(driver, code, SHAPE, inputs);
  const all = inputs.map(([a, d], i) => ({ a, d, got: results[i], want: reference(a, d) }));
  const promised = all.filter(({ a, d, want }) => [a, d, want].every(isPlain));
  assert.ok(promised.length > 1000, `only ${promised.length} inputs are in range`);
  assert.deepEqual(promised.filter(({ got, want }) => got !== want).slice(0, 3), []);
}

test('common constant divisors, and all in fast, need no loop', needsTools, () => {
  const loops = (...how) => modules(...how).map(({ code }) => /OpLoop/.test(disassemble(code)));
  for (const d of WITHOUT_A_LOOP) assert.deepEqual(loops(d), [false, false], String(d));
  for (const d of [undefined, ...WITH_A_LOOP]) {
    assert.deepEqual(loops(d), [true, true], String(d));
    assert.deepEqual(loops(d, { accuracy: 'fast' }), [false, false], String(d));
  }
});

for (const driver of ['lavapipe', 'swiftshader']) {
  describe(driver, needs('vulkan', 'clang', driver), () => {
    for (const d of [undefined, ...WITHOUT_A_LOOP, ...WITH_A_LOOP]) {
      test(`exact by ${d ?? 'a variable'}`, () => {
        for (const module of modules(d)) assertExact(driver, module, hardPairs(d));
      });
    }

    test('NaN by zero, and of a NaN or an infinity', () => {
      const dividends = [NaN, Infinity, -Infinity].map((a) => [a, 3]);
      for (const d of [undefined, 2, 0.5, 3, 289]) {
        const divisors = d ? [] : [0, -0, NaN].flatMap((b) => [0, 1, -1e30].map((a) => [a, b]));
        const inputs = [...dividends, ...divisors];
        for (const { code } of modules(d)) {
          assert.deepEqual(
            run(driver, code, SHAPE, inputs),
            inputs.map(() => NaN),
          );
        }
      }
    });

    test('fast mod is exact on whole numbers, and else from zero to the divisor', () => {
      const [rng, [fast]] = [random(17), modules(undefined, { accuracy: 'fast' })];
      const whole = (index) => {
        const d = rng.whole(1, index % 2 ? 50 : 50_000);
        const a = d * rng.whole(0, Math.floor(2 ** 20 / d) - 1) + rng.whole(-1, 1);
        return [rng.sign() * a, rng.sign() * d];
      };
      assertExact(driver, fast, times(COUNT, whole));
      const inputs = hardPairs();
      const results = run(driver, fast.code, SHAPE, inputs);
      const isInRange = ([, d], i) => results[i] / d >= 0 && results[i] / d <= 1;
      assert.deepEqual(inputs.filter((pair, i) => !isInRange(pair, i)).slice(0, 3), []);
    });
  });
}
