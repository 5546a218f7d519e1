// Runs lowered code on this CPU and compares it with long-double libm.
//
//   test('atan2', needsNative(), () => {
//     const kernel = lowered({ op: 'atan2', type: 'float', lanes: 4, options: { target: 'dxil' } });
//     const rng = random(1);
//     const inputs = [...pairs(specials('float')), ...times(1e5, () => [rng.bits('float'), 1])];
//     assertWithin(kernel.measure(inputs), 2);
//     for (const model of WORST_CASES) assertSpecialsRight(kernel.measure(inputs, { model }));
//   });
//
// `lowered` takes
//   op        'frem', 'fptrunc', 'fpext', 'convert.to.fp16', 'convert.from.fp16', or an
//             intrinsic or library function that runner.c has a reference for: 'atan2', 'erf'...
//   type      of the operands: 'half', 'float' or 'double'
//   result    the result's type, where it differs
//   lanes     makes operands and result vectors; successive inputs fill the lanes
//   flags     fast-math flags, such as 'nnan ninf'
//   constant  a number, written into the IR as the second operand; inputs then give only the first
//   options   for `lower`; the target is dxil unless they name one
// and gives a kernel with
//   code                             the lowered IR
//   run(inputs, { model })           a { input, got, want, ulp } for each input
//   measure(inputs, { model, where })  a report (report.js) on the samples that `where` accepts
//
// An input is an operand or an array of them. An operand is a number, which is rounded to the
// type, or a bigint, which is its bits. inputs.js makes them. A model (models.js) says how the
// target's primitives behave; the default is 'correct'. A kernel costs about 0.3 s to compile for
// 'correct' and as much again for all of WORST_CASES, and then runs 300,000 inputs a second.
import assert from 'node:assert/strict';
import { lower } from 'lowerkit';
import { needs } from '../../support/judges.js';
import { hostProgram } from './host.js';
import { summarize } from './report.js';
import { subjectModule } from './subject.js';

export { fromBits, pairs, random, roundTo, specials, TYPES, times } from './inputs.js';
export { DIRECT3D, WORST_CASES } from './models.js';
export { assertExact, assertSpecialsRight, assertWithin, describeSample } from './report.js';

/** Options for node:test that skip a test when the harness's tools are missing. */
export const needsNative = () => needs('clang', 'opt');

/** Lowers one operation and makes it runnable. */
export function lowered({ options, ...subject }) {
  const source = subjectModule(subject);
  const { code } = lower(source, { target: 'dxil', ...options });
  assert.notEqual(code, source, 'nothing was lowered, so this would only measure the host');
  return compiled(code, subject);
}

/** Makes a kernel of IR that defines `@subject` with the signature that `subject` implies. */
export function compiled(code, subject) {
  const run = hostProgram(code, subject);
  return {
    code,
    run: (inputs, { model = 'correct' } = {}) => run(inputs, model),
    measure: (inputs, { model = 'correct', where = () => true } = {}) =>
      summarize(run(inputs, model).filter(where), model),
  };
}
