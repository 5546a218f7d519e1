import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needs } from '../support/judges.js';
import { compileFor, cost, GPU_TARGETS } from './cost.js';
import {
  assertExact,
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

const WIDTHS = Object.keys(TYPES);
const SPECIAL_PAIRS = pairs([0, -0, 1, -1, Infinity, -Infinity, NaN]);
const FAST = { accuracy: 'fast' };

/** Edge values, any bits, and slopes near 1 at every scale, which is where errors peak. */
function inputs(type) {
  const rng = random(2);
  const { bias, fractionBits } = TYPES[type];
  const nearDiagonal = () => {
    const x = rng.magnitude(1 - bias - fractionBits, bias + 1);
    return [rng.sign() * x * rng.magnitude(-4, 2), rng.sign() * x];
  };
  return [
    ...pairs(specials(type)),
    ...times(5_000, () => [rng.bits(type), rng.bits(type)]),
    ...times(20_000, nearDiagonal),
  ];
}

const isFinitePair = ({ input }) => input.every(Number.isFinite);

/** Under `nsz`, a zero may count as its opposite, which moves the answer by up to 2π. */
const ignoresZeroSigns = ({ input: [y, x], want }) => y !== 0 && x !== 0 && want !== 0;

/** Flushing makes a zero of a subnormal float, and a sloppy divide can make one of its neighbour. */
function survivesFlushing(type) {
  const least = type === 'float' ? 2 * TYPES.float.minNormal : 0;
  return ({ input, want }) => [...input, want].every((v) => v === 0 || !(Math.abs(v) < least));
}

/** A relative error, in the ULP that it can amount to. */
const relative = (error, type) => Math.max(2, error * 2 ** (TYPES[type].fractionBits + 1));

describe('precise atan2', needsNative(), () => {
  const cases = [
    { type: 'float' },
    { type: 'half', lanes: 4 },
    { type: 'double', lanes: 2 },
    { type: 'float', lanes: 3, options: { target: 'amdgcn' } },
    { type: 'half', options: { target: 'nvptx' } },
  ];
  for (const subject of cases) {
    test(JSON.stringify(subject), () => {
      const { type } = subject;
      const kernel = lowered({ op: 'atan2', ...subject });
      const samples = inputs(type);
      assertExact(kernel.measure(SPECIAL_PAIRS));
      assertWithin(kernel.measure(samples), 2);
      for (const model of WORST_CASES) {
        const some = samples.slice(0, 10_000);
        assertSpecialsRight(kernel.measure(some, { model }));
        // A divide that is 2.5 ULP off can cost the angle 5.
        assertWithin(kernel.measure(some, { model, where: survivesFlushing(type) }), 6);
      }
    });
  }

  for (const type of ['float', 'double']) {
    test(`${type} without Atan, with multiply-adds fused`, () => {
      const subject = { op: 'atan2', type };
      const { code } = lowered({ ...subject, options: { target: 'nvptx' } });
      const fused = code.replaceAll('llvm.fmuladd', 'llvm.fma');
      assert.notEqual(fused, code);
      assertWithin(compiled(fused, subject).measure(inputs(type)), 2);
    });
  }

  test('a flag drops its own special case and no other', () => {
    const stillPromised = {
      ninf: ({ input }) => !input.some((v) => Math.abs(v) === Infinity),
      nsz: ignoresZeroSigns,
    };
    for (const [flags, where] of Object.entries(stillPromised)) {
      const kernel = lowered({ op: 'atan2', type: 'float', flags });
      assertWithin(kernel.measure(inputs('float'), { where }), 2);
    }
  });
});

describe('fast atan2', needsNative(), () => {
  const cases = [
    [{ type: 'float', options: FAST }, 2],
    [{ type: 'half', options: FAST }, 2],
    [{ type: 'double', options: FAST }, relative(6e-6, 'double')],
  ];
  for (const [subject, bound] of cases) {
    test(JSON.stringify(subject), () => {
      const kernel = lowered({ op: 'atan2', ...subject });
      const samples = inputs(subject.type);
      const where = (sample) => isFinitePair(sample) && ignoresZeroSigns(sample);
      assertWithin(kernel.measure(samples, { where }), bound);
      const onAxes = [
        [0, 0],
        [0, 1],
        [0, -1],
        [1, 0],
        [1, -0],
        [-1, 0],
        [-1, -0],
      ];
      assertExact(kernel.measure(onAxes));
      const sloppy = kernel.measure(samples, { model: 'reciprocal', where: isFinitePair });
      assert.deepEqual([...sloppy.wrongNaN, ...sloppy.wrongInfinity], []);
    });
  }
});

describe('atan from plain arithmetic', needsNative(), () => {
  for (const type of WIDTHS) {
    test(type, () => {
      const kernel = lowered({ op: 'atan', type, options: { target: 'amdgcn' } });
      const rng = random(3);
      const ordinary = times(20_000, () => rng.sign() * rng.magnitude(-4, 4));
      const anyBits = times(5_000, () => rng.bits(type));
      assertWithin(kernel.measure([...specials(type), ...ordinary, ...anyBits]), 2);
    });
  }
});

test('atan2 stays short on dxil', () => {
  const costOf = (subject) => cost({ op: 'atan2', type: 'float', ...subject });
  assert.equal(costOf({}), 38);
  assert.equal(costOf({ flags: 'ninf' }), 36);
  assert.equal(costOf({ flags: 'nsz' }), 36);
  assert.equal(costOf({ flags: 'afn' }), 10);
  assert.equal(costOf({ options: FAST }), 10);
  assert.equal(costOf({ options: { accuracy: 'upstream' } }), 16);
});

test('llc compiles atan and atan2', needs('llc'), () => {
  for (const [target, accuracy] of pairs(GPU_TARGETS, ['precise', 'fast'])) {
    compileFor(target, { ops: ['atan', 'atan2'], types: WIDTHS, accuracy });
  }
});
