// What pow and powi do beyond libm.test.js: flags, constant operands and whole exponents.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower } from 'lowerkit';
import { cost } from './cost.js';
import { inputsFor } from './libm-inputs.js';
import {
  assertExact,
  assertWithin,
  compiled,
  lowered,
  needsNative,
  pairs,
  specials,
  times,
} from './native/index.js';

/** A kernel for pow's harness, whose `body` makes %r from %a and %b. */
function custom(type, body, options = { target: 'dxil' }) {
  const source = `define ${type} @subject(${type} %a, ${type} %b) {\n${body}\nret ${type} %r\n}
    declare float @llvm.pow.f32(float, float)
    declare float @llvm.powi.f32.i32(float, i32)
    declare double @llvm.powi.f64.i32(double, i32)`;
  return compiled(lower(source, options).code, { op: 'pow', type });
}

describe('pow', needsNative(), () => {
  test('small whole powers are exact in both modes', () => {
    const landmarks = [...pairs([-2], [2, 3, -1]), ...pairs([0], [0, 2]), [1, 1000]];
    const precise = [...landmarks, [1, Infinity], [1, NaN], [-2, 0.5], [3, 2], [10, 7]];
    assertExact(lowered({ op: 'pow', type: 'float' }).measure(precise));
    assertExact(lowered({ op: 'pow', type: 'float', flags: 'fast' }).measure(landmarks));
  });

  test('a flag drops its own special cases and no others', () => {
    const stillPromised = { nnan: (v) => !Number.isNaN(v), ninf: (v) => Math.abs(v) !== Infinity };
    for (const [flags, isAllowed] of Object.entries(stillPromised)) {
      const where = ({ input, want }) => [...input, want].every(isAllowed);
      const kernel = lowered({ op: 'pow', type: 'float', flags });
      assertWithin(kernel.measure(inputsFor('pow', 'float', 2_000), { where }), 4);
    }
  });

  test('constant exponents', () => {
    const exponents = {
      half: [5, 7, 2.2],
      float: [0.5, -0.5, 5, -2, 2.2, -2.5, -17, 18],
      double: [2.4, 7],
    };
    for (const [type, constants] of Object.entries(exponents)) {
      const bases = inputsFor('log', type, 6_000);
      for (const constant of constants) {
        assertWithin(lowered({ op: 'pow', type, constant }).measure(bases), 4);
      }
    }
  });

  test('constant bases', () => {
    const exponents = inputsFor('exp', 'float', 6_000);
    for (const base of [10, 3, 0.75]) {
      const kernel = custom(
        'float',
        `%r = call float @llvm.pow.f32(float ${base.toFixed(2)}, float %b)`,
      );
      assertWithin(kernel.measure(pairs([base], exponents)), 4);
    }
  });

  test('powi', () => {
    const exponents = [0, 1, -1, 2, -2, 3, -3, 41, -257, 2 ** 24 - 1, -(2 ** 31)];
    for (const [type, suffix] of Object.entries({ float: 'f32', double: 'f64' })) {
      const body = `%n = fptosi ${type} %b to i32
        %r = call ${type} @llvm.powi.${suffix}.i32(${type} %a, i32 %n)`;
      for (const target of ['dxil', 'amdgcn']) {
        assertWithin(custom(type, body, { target }).measure(pairs(specials(type), exponents)), 4);
      }
    }
  });

  test('powi keeps the bits of an exponent that a float cannot hold', () => {
    const kernel = custom(
      'float',
      `%even = fptosi float %b to i32
      %n = add i32 %even, 31
      %r = call float @llvm.powi.f32.i32(float %a, i32 %n)`,
    );
    const exponents = times(8, (i) => (-1) ** i * (2 ** 29 + 64 * i));
    for (const { input, got } of kernel.run(pairs([1 + 2 ** -23, 2 ** -24 - 1], exponents))) {
      const want = input[0] ** (input[1] + 31);
      assert.ok(Math.abs(got / want - 1) < 2 ** -22, `(${input}) gave ${got}, not ${want}`);
    }
  });
});

test('a constant exponent is cheaper', () => {
  const costs = (constant) =>
    ['precise', 'fast'].map((accuracy) =>
      cost({ op: 'pow', type: 'float', constant, options: { accuracy } }),
    );
  assert.deepEqual(costs(undefined), [159, 21]);
  assert.deepEqual(costs(2.2), [44, 3]);
  assert.deepEqual(costs(2), [1, 1]);
});
