// The f16 conversions, compiled and run against exact rounding.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  assertExact,
  compiled,
  fromBits,
  lowered,
  needsNative,
  random,
  specials,
  TYPES,
  times,
} from './native/index.js';

// Every worst case flushes and truncates, and no conversion divides.
const WORST = 'reciprocal';

const SOFTWARE = {
  target: 'generic',
  expand: ['f32-to-f16', 'f64-to-f16', 'f16-to-f32', 'f16-to-f64'],
};
const ROUNDS_TWICE = 1 + 2 ** -11 + 2 ** -30;
const EVERY_HALF = times(2 ** 16, BigInt);

const NAN_BITS = {
  float: [0x7f800001n, 0xff800001n, 0x7fffffffn, 0xffffffffn],
  double: [0x7ff0000000000001n, 0xfff0000100000000n, 0xffffffffffffffffn],
};

/** Special values, and a random value of each sign in every binade. */
function assorted(type) {
  const rng = random(1);
  const { bias } = TYPES[type];
  const binades = times(2 * bias, (i) => rng.magnitude(i + 1 - bias, i + 2 - bias));
  const edges = [ROUNDS_TWICE, ...specials(type), ...specials('half'), ...NAN_BITS[type]];
  return [...edges, ...binades.flatMap((x) => [x, -x]), ...times(2000, () => rng.bits('half'))];
}

/** Every point halfway between two halves, overflow included, and its nearest neighbours. */
function ties(type) {
  const rng = random(2);
  const size = (bits) => Math.min(fromBits('half', BigInt(bits)), 2 ** 16);
  return times(0x7c00, (bits) => {
    const tie = (size(bits) + size(bits + 1)) / 2;
    const ulp = 2 ** (Math.floor(Math.log2(tie)) - TYPES[type].fractionBits);
    const below = Number.isInteger(Math.log2(tie)) ? ulp / 2 : ulp;
    return [tie - below, tie, tie + ulp].map((x) => rng.sign() * x);
  }).flat();
}

for (const type of ['float', 'double']) {
  describe(`${type} to half`, needsNative(), () => {
    const few = assorted(type);
    const all = [...few, ...ties(type)];
    const narrow = (op, rest) => lowered({ op, type, result: 'half', ...rest });

    for (const op of ['fptrunc', 'convert.to.fp16']) {
      test(`${op} rounds once on dxil, whose own conversion truncates`, () => {
        const kernel = narrow(op);
        assert.doesNotMatch(kernel.code, op === 'fptrunc' ? /\bi(16|64)\b/ : /\bhalf\b|\bi64\b/);
        assertExact(kernel.measure(all, { model: WORST }));
        assertExact(kernel.measure(few));
      });
    }

    test('rounds once in software, in vectors', () => {
      const kernel = narrow('fptrunc', { lanes: 3, options: SOFTWARE });
      assert.doesNotMatch(kernel.code, /fptrunc .* x half>|@__/);
      assertExact(kernel.measure(all, { model: WORST }));
      assertExact(kernel.measure(few));
      assertExact(narrow('convert.to.fp16', { options: SOFTWARE }).measure(few));
    });

    test('fast rounds to nearest too', () => {
      const kernel = narrow('convert.to.fp16', { options: { accuracy: 'fast' } });
      // Fast promises neither an infinity nor the sign of a zero.
      const where = ({ want }) => Number.isFinite(want) && want !== 0;
      assertExact(kernel.measure(few, { where }));
    });

    test('upstream calls the library', () => {
      const options = { ...SOFTWARE, accuracy: 'upstream' };
      assertExact(narrow('fptrunc', { lanes: 2, options }).measure(few));
    });
  });

  describe(`half to ${type}`, needsNative(), () => {
    const widen = (op, rest) => lowered({ op, type: 'half', result: type, ...rest });

    test('every half widens exactly in software', () => {
      const kernel = widen('fpext', { lanes: 4, options: SOFTWARE });
      assert.doesNotMatch(kernel.code, /fpext <4 x half>|@__/);
      for (const model of ['correct', WORST]) assertExact(kernel.measure(EVERY_HALF, { model }));
    });

    test('convert.from.fp16 widens exactly on dxil, in software and by a call', () => {
      assertExact(widen('convert.from.fp16').measure(EVERY_HALF, { model: WORST }));
      for (const options of [SOFTWARE, { ...SOFTWARE, accuracy: 'upstream' }]) {
        assertExact(widen('convert.from.fp16', { options }).measure(specials('half')));
      }
    });
  });
}

test('ninf and nsz drop only their own cases', needsNative(), () => {
  const inputs = [...assorted('float'), ...ties('float').filter((_, i) => i % 7 === 0)];
  const isNotInfinite = ({ want }) => Math.abs(want) !== Infinity;
  const allowed = {
    ninf: isNotInfinite,
    'ninf nsz': (sample) => isNotInfinite(sample) && (sample.got !== 0 || sample.want !== 0),
  };
  for (const [flags, where] of Object.entries(allowed)) {
    const kernel = lowered({ op: 'fptrunc', type: 'float', result: 'half', flags });
    assertExact(kernel.measure(inputs, { model: WORST, where }));
  }
});

test('these inputs catch a narrowing that rounds twice', needsNative(), () => {
  const kernel = compiled(
    `define half @subject(double %a) {
      %single = fptrunc double %a to float
      %r = fptrunc float %single to half
      ret half %r
    }`,
    { op: 'fptrunc', type: 'double', result: 'half' },
  );
  assert.equal(kernel.run([ROUNDS_TWICE])[0].got, 1);
  const { inexact, wrongInfinity } = kernel.measure(ties('double'));
  assert.equal(inexact.length + wrongInfinity.length, 0x7c00);
});
