// The harness must see the faults that it exists to find. These kernels are written by hand.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { assertExact, assertWithin, compiled, needsNative, pairs, specials } from './index.js';

const binary = (body) =>
  compiled(
    `define float @subject(float %a, float %b) {\n${body}\nret float %r\n}
    declare float @dx.op.unary.f32(i32, float)`,
    { op: 'frem', type: 'float' },
  );
const got = (kernel, input, model) => kernel.run([input], { model })[0].got;

describe('the native harness', needsNative(), () => {
  test("passes the host's own frem, and fails a wrong one by kind", () => {
    const inputs = pairs(specials('float'));
    assertExact(binary('%r = frem float %a, %b').measure(inputs));

    const report = binary('%r = fsub float %a, %b').measure([
      [1, 0],
      [1, Infinity],
      [-1, -1],
      [3, 2],
      [5, 2],
    ]);
    const inputsOf = (samples) => samples.map(({ input }) => input);
    assert.deepEqual(inputsOf(report.wrongNaN), [[1, 0]]);
    assert.deepEqual(inputsOf(report.wrongInfinity), [[1, Infinity]]);
    assert.deepEqual(inputsOf(report.wrongZeroSign), [[-1, -1]]);
    assert.deepEqual(report.inexact, [{ input: [5, 2], got: 3, want: 1, ulp: 2 ** 24 }]);
    assert.equal(report.worst, report.inexact[0]);
    assert.throws(() => assertWithin(report, Infinity), /wrongNaN on 1 of 5/);
  });

  test('the worst cases divide sloppily', () => {
    const divide = binary('%r = fdiv float %a, %b');
    assert.equal(got(divide, [3, 2], 'correct'), 1.5);
    assert.equal(got(divide, [3, 2], 'divide-high'), 1.5 + 2 ** -22);
    assert.equal(got(divide, [3, 2], 'divide-low'), 1.5 - 2 ** -22);
    assert.equal(got(divide, [41, 41], 'reciprocal'), 1 - 2 ** -24);
    assert.equal(got(divide, [2 ** 127, 2 ** 127], 'reciprocal'), 0);
  });

  test('the worst cases flush operands and results, but not moves', () => {
    const tiny = 2 ** -130;
    const cases = [
      ['%r = fmul float %a, %b', [tiny, 2 ** 30], 2 ** -100, 0],
      ['%r = fmul float %a, %b', [-(2 ** -100), 2 ** -30], -tiny, -0],
      ['%r = call float @dx.op.unary.f32(i32 28, float %a)', [tiny, 0], 1, 0],
      ['%c = fcmp ogt float %a, 0.0\n%r = select i1 %c, float 1.0, float %a', [tiny, 0], 1, tiny],
    ];
    for (const [body, input, correct, flushed] of cases) {
      const kernel = binary(body);
      assert.equal(got(kernel, input, 'correct'), correct);
      assert.equal(got(kernel, input, 'reciprocal'), flushed);
    }
  });

  test('the worst cases narrow toward zero, in every lane', () => {
    const kernel = compiled(
      `define <3 x half> @subject(<3 x float> %a) {
        %r = fptrunc <3 x float> %a to <3 x half>
        ret <3 x half> %r
      }`,
      { op: 'fptrunc', type: 'float', result: 'half', lanes: 3 },
    );
    const inputs = [1e6, -2051, 0x3f800000n, 1.9999];
    const results = (model) => kernel.run(inputs, { model }).map((sample) => sample.got);
    assertExact(kernel.measure(inputs));
    assert.deepEqual(results('correct'), [Infinity, -2052, 1, 2]);
    assert.deepEqual(results('reciprocal'), [65504, -2050, 1, 2 - 2 ** -10]);
  });
});
