// What a remainder must give on a real driver, at the inputs where an estimated quotient is wrong.
import assert from 'node:assert/strict';
import { random, TYPES, times } from '../native/inputs.js';

const COUNT = 1536;
const { minNormal, max } = TYPES.float;
const isPlain = (x) => x === 0 || (Math.abs(x) >= minNormal && Math.abs(x) <= max);

export const truncated = (a, d) => a % d;
export const floored = (a, d) => Math.fround(a % d !== 0 && a < 0 !== d < 0 ? (a % d) + d : a % d);

export const WITHOUT_A_LOOP = [1, 2, -8, 0.5, 3, -3, 0.75, 7, 100, 255, 360];
export const WITH_A_LOOP = [289, -1000, 6.2831, 0.1].map(Math.fround);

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

/**
 * `remainders(constant, options)` lists the format's remainders by that divisor, or else by a
 * variable. Each has `run(pairs)` and its `reference`; the first is floored. `isPromised(a, d)`
 * may narrow the range, and `hasNan` says whether the format promises anything of a NaN.
 */
export async function judgeRemainders(
  t,
  remainders,
  { isPromised = () => true, hasNan = true } = {},
) {
  async function assertExact({ run, reference }, inputs) {
    const results = await run(inputs);
    const all = inputs.map(([a, d], i) => ({ a, d, got: results[i], want: reference(a, d) }));
    const plain = all.filter(({ a, d, want }) => [a, d, want].every(isPlain));
    assert.ok(plain.length > 1000, `only ${plain.length} inputs are in range`);
    const promised = plain.filter(({ a, d }) => isPromised(a, d));
    assert.ok(promised.length > plain.length / 2, `only ${promised.length} inputs are promised`);
    assert.deepEqual(promised.filter(({ got, want }) => got !== want).slice(0, 3), []);
  }

  for (const d of [undefined, ...WITHOUT_A_LOOP, ...WITH_A_LOOP]) {
    await t.test(`exact by ${d ?? 'a variable'}`, async () => {
      for (const remainder of remainders(d)) await assertExact(remainder, hardPairs(d));
    });
  }

  await t.test(
    'fast mod is exact on whole numbers, and else from zero to the divisor',
    async () => {
      const [rng, [fast]] = [random(17), remainders(undefined, { accuracy: 'fast' })];
      const whole = (index) => {
        const d = rng.whole(1, index % 2 ? 50 : 50_000);
        const a = d * rng.whole(0, Math.floor(2 ** 20 / d) - 1) + rng.whole(-1, 1);
        return [rng.sign() * a, rng.sign() * d];
      };
      await assertExact(fast, times(COUNT, whole));
      const inputs = hardPairs().filter((pair) => isPromised(...pair));
      const results = await fast.run(inputs);
      const isInRange = ([, d], i) => results[i] / d >= 0 && results[i] / d <= 1;
      assert.deepEqual(inputs.filter((pair, i) => !isInRange(pair, i)).slice(0, 3), []);
    },
  );

  if (!hasNan) return;
  await t.test('NaN by zero, and of a NaN or an infinity', async () => {
    const dividends = [NaN, Infinity, -Infinity].map((a) => [a, 3]);
    for (const d of [undefined, 2, 0.5, 3, 289]) {
      const divisors = d ? [] : [0, -0, NaN].flatMap((b) => [0, 1, -1e30].map((a) => [a, b]));
      const inputs = [...dividends, ...divisors];
      for (const { run } of remainders(d)) {
        assert.deepEqual(
          await run(inputs),
          inputs.map(() => NaN),
        );
      }
    }
  });
}
