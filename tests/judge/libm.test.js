// The libm functions, compiled for this machine and compared with long-double libm.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower } from 'lowerkit';
import { needs } from '../support/judges.js';
import { compileFor, cost, GPU_TARGETS } from './cost.js';
import { inputsFor } from './libm-inputs.js';
import {
  assertExact,
  assertSpecialsRight,
  assertWithin,
  compiled,
  lowered,
  needsNative,
  pairs,
  TYPES,
  WORST_CASES,
} from './native/index.js';
import { subjectModule } from './native/subject.js';

/** Each precise rule's stated bound, in ULP. */
const BOUNDS = {
  ...{ sin: 3, cos: 3, tan: 4, asin: 3, acos: 2, sinh: 3, cosh: 3 },
  ...{ exp: 2, exp2: 2, exp10: 3, log: 3, log2: 3, log10: 3, pow: 4 },
};
const OPS = Object.keys(BOUNDS);
const SAMPLES = 6_000;

/** Nothing but plain arithmetic. */
const PLAIN = { target: 'generic', expand: OPS };

/** Every seventh half, since the halves of one setting are tried in full. */
const some = (op, type) =>
  inputsFor(op, type, SAMPLES).filter((_, i) => type !== 'half' || i % 7 === 0);

/** As a GPU runs it: with every multiply-add fused. */
function fused(subject) {
  const { code } = lower(subjectModule(subject), { target: 'amdgcn', expand: [subject.op] });
  const withFma = code.replace(/^declare.*fmuladd.*/gm, '').replaceAll('llvm.fmuladd', 'llvm.fma');
  return compiled(withFma, subject);
}

const flushing = (name) => `define float @flushing_${name}(float %x) {
  %in = call float @flush(float %x)
  %exact = call float @llvm.${name}.f32(float %in)
  %out = call float @flush(float %exact)
  ret float %out
}`;

describe('precise', needsNative(), () => {
  for (const op of OPS) {
    test(op, () => {
      const check = (kernel, inputs) => assertWithin(kernel.measure(inputs), BOUNDS[op]);
      const dxil = (type) => lowered({ op, type, options: { expand: [op] } });
      check(dxil('half'), inputsFor(op, 'half', SAMPLES));
      for (const type of ['float', 'double']) check(dxil(type), some(op, type));
      check(lowered({ op, type: 'float', lanes: 3, options: PLAIN }), some(op, 'float'));
      check(fused({ op, type: 'double', lanes: 2 }), some(op, 'double'));
    });
  }

  test('fused, on floats and halves', () => {
    for (const [op, type] of pairs(['tan', 'pow'], ['half', 'float'])) {
      assertWithin(fused({ op, type }).measure(some(op, type)), BOUNDS[op]);
    }
  });

  test('without a branch, as for vulkan', () => {
    for (const type of Object.keys(TYPES)) {
      const kernel = lowered({ op: 'cos', type, options: { target: 'vulkan', expand: ['cos'] } });
      assert.doesNotMatch(kernel.code, / br /);
      const where = ({ input }) => Number.isFinite(input[0]);
      assertWithin(kernel.measure(some('cos', type), { where }), BOUNDS.cos);
    }
  });

  test('landmarks are exact', () => {
    const landmarks = {
      cos: [0, 1e-10],
      cosh: [0],
      acos: [1],
      exp2: [-1074, 0, 1023],
      log2: [2 ** -1074, 1, 8],
    };
    for (const [op, inputs] of Object.entries(landmarks)) {
      assertExact(lowered({ op, type: 'double', options: PLAIN }).measure(inputs));
    }
  });
});

describe('on a sloppy GPU', needsNative(), () => {
  const isFlushed = (v) => v !== 0 && Math.abs(v) < 2 * TYPES.float.minNormal;

  for (const op of ['tan', 'sinh', 'exp', 'pow']) {
    test(`${op} has no wrong NaN, infinity or sign of zero`, () => {
      const where = ({ input, want }) => ![...input, want].some(isFlushed);
      const kernel = lowered({ op, type: 'float' });
      for (const model of WORST_CASES) {
        assertSpecialsRight(kernel.measure(some(op, 'float'), { model, where }));
      }
    });
  }

  test('a half overflows, though narrowing rounds toward zero', () => {
    for (const [op, x] of Object.entries({ tan: 177.5, sinh: 11.8, exp10: 4.82 })) {
      const samples = lowered({ op, type: 'half' }).run([x], { model: 'reciprocal' });
      assert.equal(Math.abs(samples[0].got), Infinity, op);
    }
  });

  test('subnormals are right, though exp2 and log2 flush them', () => {
    for (const op of ['exp', 'exp10', 'log', 'log10', 'pow']) {
      const subject = { op, type: 'float' };
      const { code } = lowered({ ...subject, options: { target: 'generic', expand: [op] } });
      const calls = code.replace(/(call [a-z ]*float) @llvm\.(exp2|log2)\.f32/g, '$1 @flushing_$2');
      assert.notEqual(calls, code);
      const module = [calls, 'declare float @flush(float)', flushing('exp2'), flushing('log2')];
      const inputs = some(op, 'float');
      assertWithin(compiled(module.join('\n'), subject).measure(inputs), BOUNDS[op]);
    }
  });
});

test("subnormals are right around DXIL's own exp2 and log2", needsNative(), () => {
  const CALLS = {
    'exp2.f32(float %x)': 'exp2',
    'log2.f32(float %x)': 'log2',
    'pow.f32(float 2.0, float %x)': 'exp2',
  };
  for (const [call, op] of Object.entries(CALLS)) {
    const source = `define float @subject(float %x) {\n%r = call float @llvm.${call}\nret float %r\n}`;
    const { code } = lower(source, { target: 'dxil' });
    const calls = code.replace(/@dx\.op\.unary\.f32\(i32 2[13], /, `@flushing_${op}(`);
    assert.notEqual(calls, code);
    const module = [calls, 'declare float @flush(float)', flushing(op)].join('\n');
    const inputs = [...some(op, 'float'), ...(op === 'exp2' ? [-126.5, -149] : [2 ** -149])];
    // Near 1, a logarithm does without the target's.
    const where = ({ input: [x] }) => op === 'exp2' || !(x > 0.7 && x < 1.42);
    assertWithin(compiled(module, { op, type: 'float' }).measure(inputs, { where }), 1);
    assert.equal(lower(source.replace('call', 'call afn'), { target: 'dxil' }).warnings.length, 0);
  }
});

describe('fast', needsNative(), () => {
  for (const op of OPS) {
    test(op, () => {
      const { minNormal, max } = TYPES.float;
      const kernel = lowered({ op, type: 'float', options: { ...PLAIN, accuracy: 'fast' } });
      const isPromised = ({ input, want }) =>
        input.every(Number.isFinite) &&
        Math.abs(want) >= minNormal &&
        Math.abs(want) < max / 1.0001;
      const samples = kernel.run(some(op, 'float')).filter(isPromised);
      assert.ok(samples.length > SAMPLES / 4);
      for (const { input, got, want } of samples) {
        assert.ok(Math.abs(got / want - 1) <= 30e-6, `(${input}) gave ${got}, not ${want}`);
      }
    });
  }
});

test("on dxil, precise avoids the unbounded operations and fast uses those that can't overflow", () => {
  const opcodes = { cos: 12, sin: 13, tan: 14, acos: 15, asin: 16, cosh: 18, sinh: 19 };
  for (const [op, opcode] of Object.entries(opcodes)) {
    const uses = (accuracy) =>
      lowered({ op, type: 'float', options: { accuracy } }).code.includes(
        `unary.f32(i32 ${opcode},`,
      );
    assert.deepEqual([uses('precise'), uses('fast')], [false, opcode < 18], op);
  }
});

test('on dxil, a rule widens nothing that a device may lack', () => {
  const lacking = {
    half: /\b(i8|i16|i64|double)\b/,
    float: /\b(i8|i16|i64|half|double)\b/,
    double: /\b(i8|i16|i64|half)\b/,
  };
  for (const [op, type] of pairs(OPS, Object.keys(TYPES))) {
    assert.doesNotMatch(lowered({ op, type }).code, lacking[type], `${op} on ${type}`);
  }
});

test('exp and log stay short on dxil', () => {
  const costs = (op) =>
    ['precise', 'fast'].map((accuracy) => cost({ op, type: 'float', options: { accuracy } }));
  assert.deepEqual(costs('exp'), [13, 2]);
  assert.deepEqual(costs('log'), [22, 2]);
  assert.deepEqual(costs('exp2'), [6, 1]);
  assert.deepEqual(costs('log2'), [21, 1]);
});

test('llc compiles all 17 functions in all three widths', needs('llc'), () => {
  const ops = [...OPS, 'atan', 'atan2', 'tanh'];
  for (const [target, accuracy] of pairs(GPU_TARGETS, ['precise', 'fast'])) {
    compileFor(target, { ops, types: Object.keys(TYPES), accuracy });
  }
});
