import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower } from 'lowerkit';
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
} from './native/index.js';

const FAST = { accuracy: 'fast' };
const EVERY_HALF = times(2 ** 16, BigInt);

/** The worst case that flushes subnormals and narrows toward zero. */
const SLOPPY = { model: 'reciprocal' };

function floats(ordinary) {
  const rng = random(5);
  const anyBits = times(5_000, () => rng.bits('float'));
  return [...specials('float'), ...anyBits, ...times(20_000, () => ordinary(rng))];
}

/** What `fast` promises leaves out NaNs, infinities and the signs of zeros. */
const isOrdinary = ({ input, want }) =>
  [...input, want].every((v) => Number.isFinite(v) && v !== 0);

describe('exp', needsNative(), () => {
  const overflowEdge = [0x42b17217n, 0x42b17218n];
  const inputs = [...overflowEdge, ...floats((rng) => rng.between(-106, 90))];

  test('float', () => {
    const kernel = lowered({ op: 'exp', type: 'float', lanes: 2 });
    assertWithin(kernel.measure(inputs), 2);
    assertSpecialsRight(kernel.measure(inputs, SLOPPY));
  });

  test('half', () => {
    const kernel = lowered({ op: 'exp', type: 'half' });
    assertWithin(kernel.measure(EVERY_HALF), 1);
    assertSpecialsRight(kernel.measure([11.08, 11.1, 65504], SLOPPY));
  });

  test('fast', () => {
    const kernel = lowered({ op: 'exp', type: 'float', options: FAST });
    assertWithin(kernel.measure(inputs, { where: isOrdinary }), 65);
  });
});

describe('logarithms', needsNative(), () => {
  const inputs = floats((rng) => rng.magnitude(-2, 2));
  const cases = [
    { op: 'log', type: 'half' },
    { op: 'log10', type: 'half', options: { target: 'nvptx' } },
    { op: 'log10', type: 'float', lanes: 4 },
    { op: 'log', type: 'float', options: { target: 'nvptx' } },
    { op: 'log2', type: 'float', lanes: 2, options: { target: 'nvptx' } },
  ];
  for (const subject of cases) {
    test(JSON.stringify(subject), () => {
      assertWithin(lowered(subject).measure(subject.type === 'half' ? EVERY_HALF : inputs), 4);
    });
  }

  test('a subnormal is right even if log2 reads it as zero', () => {
    const subject = { op: 'log', type: 'float' };
    const { code } = lowered({ ...subject, options: { target: 'generic', expand: ['log'] } });
    const flushing = `${code.replace(/(call [a-z ]*float) @llvm.log2.f32/, '$1 @flushing')}
      declare float @flush(float)
      define float @flushing(float %x) {
        %flushed = call float @flush(float %x)
        %log2 = call float @llvm.log2.f32(float %flushed)
        ret float %log2
      }`;
    assert.match(flushing, /call .*@flushing/);
    assertWithin(compiled(flushing, subject).measure(inputs), 4);
  });
});

describe('pow', needsNative(), () => {
  /** Edge values, and results all over the type's range, from bases of both signs. */
  function inputs(type) {
    const rng = random(6);
    const { bias, fractionBits } = TYPES[type];
    const edges = [...specials(type), 1.5, -1.5, 2 ** (fractionBits + 1) - 1];
    const ordinary = (i) => {
      const x = i % 3 ? rng.magnitude(-3, 3) : rng.magnitude(1 - bias - fractionBits, bias);
      const y = rng.between(-bias - fractionBits, bias) / Math.log2(x);
      return [rng.sign() * x, i % 2 ? y : Math.round(y)];
    };
    return [...pairs(edges), ...times(20_000, ordinary)];
  }
  const landmarks = [
    [-2, 2],
    [-2, 3],
    [-2, -1],
    [0, 0],
    [0, 2],
    [1, 1000],
  ];

  const cases = [
    [{ type: 'float' }, 180],
    [{ type: 'half', lanes: 4 }, 1],
    [{ type: 'float', lanes: 2, options: { target: 'amdgcn' } }, 180],
  ];
  for (const [subject, bound] of cases) {
    test(JSON.stringify(subject), () => {
      const kernel = lowered({ op: 'pow', ...subject });
      assertExact(kernel.measure([...landmarks, [1, Infinity], [1, NaN], [-2, 0.5]]));
      assertWithin(kernel.measure(inputs(subject.type)), bound);
    });
  }

  test('fast', () => {
    const kernel = lowered({ op: 'pow', type: 'float', options: FAST });
    const where = (sample) => isOrdinary(sample) && Math.abs(sample.want) < 2 ** 127;
    assertExact(kernel.measure(landmarks));
    assertWithin(kernel.measure(inputs('float'), { where }), 180);
  });

  test('a flag drops its own special cases and no others', () => {
    const stillPromised = { nnan: (v) => !Number.isNaN(v), ninf: (v) => Math.abs(v) !== Infinity };
    for (const [flags, isAllowed] of Object.entries(stillPromised)) {
      const where = ({ input, want }) => [...input, want].every(isAllowed);
      const kernel = lowered({ op: 'pow', type: 'float', flags });
      assertWithin(kernel.measure(inputs('float'), { where }), 180);
    }
  });

  test('constant exponents', () => {
    const bases = floats((rng) => rng.sign() * rng.magnitude(-4, 4)).slice(0, 8_000);
    const bounds = [
      [0.5, 0.5],
      [5, 4],
      [-2, 3],
      [2.2, 180],
      [-0.75, 180],
      [-17, 180],
      [18, 180],
    ];
    for (const [constant, bound] of bounds) {
      assertWithin(lowered({ op: 'pow', type: 'float', constant }).measure(bases), bound);
    }
  });

  test('constant exponents of every half', () => {
    for (const constant of [5, 7, 2.2]) {
      assertWithin(lowered({ op: 'pow', type: 'half', constant }).measure(EVERY_HALF), 4);
    }
  });

  /** A kernel for pow's harness, whose `body` makes %r from %a and %b. */
  function custom(body) {
    const source = `define float @subject(float %a, float %b) {\n${body}\nret float %r\n}
      declare float @llvm.pow.f32(float, float)
      declare float @llvm.powi.f32.i32(float, i32)`;
    return compiled(lower(source, { target: 'dxil' }).code, { op: 'pow', type: 'float' });
  }

  test('a constant base', () => {
    const kernel = custom('%r = call float @llvm.pow.f32(float 10.0, float %b)');
    assertWithin(kernel.measure(pairs([10], specials('float'))), 180);
  });

  test('powi', () => {
    const kernel = custom(`%n = fptosi float %b to i32
      %r = call float @llvm.powi.f32.i32(float %a, i32 %n)`);
    const exponents = [0, 1, -1, 2, -2, 3, -3, 41, 2 ** 24 - 1, -(2 ** 31)];
    assertWithin(kernel.measure(pairs(specials('float'), exponents)), 180);
  });
});

test('exp, log and pow stay short on dxil', () => {
  const costs = (subject) =>
    ['precise', 'fast'].map((accuracy) =>
      cost({ type: 'float', ...subject, options: { accuracy } }),
    );
  assert.deepEqual(costs({ op: 'exp' }), [10, 2]);
  assert.deepEqual(costs({ op: 'log' }), [6, 2]);
  assert.deepEqual(costs({ op: 'pow' }), [29, 13]);
  assert.deepEqual(costs({ op: 'pow', constant: 2 }), [1, 1]);
  assert.deepEqual(costs({ op: 'pow', constant: 2.2 }), [5, 3]);
});

test('llc compiles exp, log and pow', needs('llc'), () => {
  const ops = ['exp', 'log', 'log2', 'log10', 'pow'];
  for (const [target, accuracy] of pairs(GPU_TARGETS, ['precise', 'fast'])) {
    compileFor(target, { ops, types: ['half', 'float'], accuracy });
  }
});
