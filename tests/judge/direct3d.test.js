// `precise` on dxil, run natively with every primitive as far off as Direct3D allows.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower, rules } from 'lowerkit';
import {
  assertExact,
  assertWithin,
  compiled,
  DIRECT3D,
  lowered,
  needsNative,
  pairs,
  random,
  specials,
  TYPES,
  times,
} from './native/index.js';
import { subjectModule } from './native/subject.js';

const TIGHT = ['atan', 'atan2', 'log', 'log2', 'log10'];
const OTHERS = 'sin cos tan asin acos sinh cosh tanh exp exp2 exp10 pow'.split(' ');

const statedBound = (op, type) =>
  Number.parseInt(
    rules({ target: 'dxil' }).find((it) => it.operation === op && it.type === type).worstCaseBound,
    10,
  );

/** Numbers of every size, those around 1, and those whose results are barely normal. */
function inputs(op, type) {
  const rng = random(14);
  const { bias, fractionBits, minNormal } = TYPES[type];
  const beside = (x) => x * (1 + rng.whole(-6, 6) * 2 ** -fractionBits);
  const number = (i) =>
    rng.sign() *
    [rng.magnitude(1 - bias, bias), rng.magnitude(-4, 7), 1 + rng.sign() * rng.magnitude(-24, -1)][
      i % 3
    ];
  const barelyNormal = {
    atan2: (x = rng.magnitude(0, bias)) => [beside(x * minNormal), x],
    pow: (x = rng.sign() > 0 ? 2 ** rng.whole(1, 3) : rng.magnitude(1, 9)) => [
      x,
      beside((1 - bias) / Math.log2(x)),
    ],
    exp: () => beside(Math.log(minNormal)),
    exp2: () => beside(1 - bias),
    exp10: () => beside(Math.log10(minNormal)),
  }[op];
  const edges = times(4_000, () => barelyNormal?.() ?? beside(1));
  if (op !== 'atan2' && op !== 'pow') return [...specials(type), ...edges, ...times(9_000, number)];
  const pair = (i) => [number(i), number(Math.floor(i / 3))];
  return [...pairs(specials(type)), ...edges, ...times(9_000, pair)];
}

/** Direct3D flushes subnormal floats. A result at either end may be what its neighbour is. */
function isPromised({ input, got, want, ulp }) {
  const { minNormal, max } = TYPES.float;
  const isSubnormal = (x) => x !== 0 && Math.abs(x) < minNormal;
  const barelyOverflows = Math.abs(got) === Infinity && Math.abs(want) > max * (1 - 2 ** -20);
  const wasRoundedUp = Math.abs(want) === minNormal && got === 0 && ulp < 2 ** 23;
  return ![...input, want].some(isSubnormal) && !barelyOverflows && !wasRoundedUp;
}

describe("under Direct3D's limits", needsNative(), () => {
  for (const op of [...TIGHT, ...OTHERS]) {
    test(`${op} of a float keeps the bound that it states`, () => {
      const bound = statedBound(op, 'float');
      assert.ok(bound <= (TIGHT.includes(op) ? 16 : 256));
      const kernel = lowered({ op, type: 'float' });
      for (const model of DIRECT3D) {
        assertWithin(kernel.measure(inputs(op, 'float'), { model, where: isPromised }), bound);
      }
    });
  }

  for (const op of ['atan', 'atan2', 'pow']) {
    test(`${op} of a half is within 2 ULP`, () => {
      const kernel = lowered({ op, type: 'half' });
      const where = ({ want }) => !(Math.abs(want) > 65000);
      for (const model of DIRECT3D) {
        assertWithin(kernel.measure(inputs(op, 'half'), { model, where }), 2);
      }
    });
  }

  test("the hardware's own atan and log2 are far worse", () => {
    for (const op of ['atan', 'log2']) {
      const subject = { op, type: 'float' };
      const { code } = lower(subjectModule(subject), { target: 'dxil', accuracy: 'fast' });
      const report = compiled(code, subject).measure([1.001, 0.001], { model: DIRECT3D[0] });
      assert.ok(report.worst.ulp > 1000, op);
    }
  });

  test('a subnormal constant exponent gives what libm does', () => {
    const bases = [0, -0, 1, 2, -2, 1e30, Infinity, -Infinity, NaN];
    for (const constant of [2 ** -140, -(2 ** -140), 2 ** -127]) {
      const kernel = lowered({ op: 'pow', type: 'float', constant });
      assertExact(kernel.measure(bases));
      for (const model of DIRECT3D) assertWithin(kernel.measure(bases, { model }), 1);
    }
    assertExact(lowered({ op: 'pow', type: 'double', constant: 2 ** -1060 }).measure(bases));
  });
});
