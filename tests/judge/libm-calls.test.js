// The functions that only a math library has, called by its names, compiled for this machine and
// compared with long-double libm.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needs } from '../support/judges.js';
import { compileFor, GPU_TARGETS } from './cost.js';
import { inputsFor } from './libm-inputs.js';
import {
  assertExact,
  assertWithin,
  compiled,
  lowered,
  needsNative,
  pairs,
  TYPES,
  times,
} from './native/index.js';
import { summarize } from './native/report.js';

/** Each precise rule's stated bound, in ULP. */
const BOUNDS = {
  ...{ expm1: 3, log1p: 2, cbrt: 1, hypot: 2, powr: 4, pown: 4, rsqrt: 2 },
  ...{ asinh: 3, acosh: 3, atanh: 3, erf: 3, erfc: 5, tgamma: 4, lgamma: 5 },
};
const OPS = Object.keys(BOUNDS);
const SAMPLES = 6_000;

/** With nothing but plain arithmetic and a square root. */
const plain = ({ accuracy, ...subject }) =>
  lowered({
    ...subject,
    options: { target: 'generic', accuracy, expand: [subject.op, 'exp2', 'log2'] },
  });

/** As a GPU runs it: with every multiply-add fused. */
function fused(subject, target) {
  const { code } = lowered({ ...subject, options: { target } });
  const withFma = code.replace(/^declare.*fmuladd.*/gm, '').replaceAll('llvm.fmuladd', 'llvm.fma');
  return compiled(withFma, subject);
}

/** What an error is relative to. Below zero, lgamma's terms may cancel. */
const scaleOf = (op, { input: [x], want }) =>
  Math.max(Math.abs(want), op === 'lgamma' ? -2 * x : 0);

function check(op, type, kernel) {
  const binade = (x) => 2 ** Math.floor(Math.log2(Math.max(x, TYPES[type].minNormal)));
  const samples = kernel.run(inputsFor(op, type, SAMPLES)).map((sample) => {
    const share = binade(Math.abs(sample.want)) / binade(scaleOf(op, sample));
    return share < 1 ? { ...sample, ulp: sample.ulp * share } : sample;
  });
  assertWithin(summarize(samples, 'correct'), BOUNDS[op]);
}

describe('precise', needsNative(), () => {
  for (const op of OPS) {
    test(op, () => {
      check(op, 'half', fused({ op, type: 'half' }, 'nvptx'));
      check(op, 'float', fused({ op, type: 'float' }, 'amdgcn'));
      check(op, 'double', fused({ op, type: 'double', lanes: 2 }, 'amdgcn'));
      check(op, 'float', plain({ op, type: 'float', lanes: 3 }));
      check(op, 'double', lowered({ op, type: 'double' }));
    });
  }

  test('cubes, factorials and other landmarks are exact', () => {
    const landmarks = {
      cbrt: times(200, (i) => (i - 100) ** 3),
      tgamma: times(14, (i) => i + 1),
      hypot: [
        [3, 4],
        [5, -12],
        [0.1, 0],
        [0, 1e-40],
      ],
      erfc: [0],
    };
    for (const [[op, inputs], type] of pairs(Object.entries(landmarks), ['float', 'double'])) {
      assertExact(plain({ op, type }).measure(inputs));
    }
  });
});

describe('fast', needsNative(), () => {
  for (const op of OPS) {
    test(op, () => {
      const { minNormal, max } = TYPES.float;
      const isPromised = ({ input, want }) =>
        input.every(Number.isFinite) &&
        Math.abs(want) >= minNormal &&
        Math.abs(want) < max / 1.0001;
      const kernel = plain({ op, type: 'float', accuracy: 'fast' });
      const samples = kernel.run(inputsFor(op, 'float', SAMPLES)).filter(isPromised);
      assert.ok(samples.length > SAMPLES / 4);
      for (const sample of samples) {
        const { input, got, want } = sample;
        const isNear = Math.abs(got - want) <= 30e-6 * scaleOf(op, sample);
        assert.ok(isNear, `(${input}) gave ${got}, not ${want}`);
      }
    });
  }
});

test('llc compiles them in all three widths', needs('llc'), () => {
  for (const [target, accuracy] of pairs(GPU_TARGETS, ['precise', 'fast'])) {
    compileFor(target, { ops: OPS, types: Object.keys(TYPES), accuracy });
  }
});
