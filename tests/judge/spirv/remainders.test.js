// OpFRem and OpFMod on lavapipe and SwiftShader.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needs } from '../../support/judges.js';
import {
  floored,
  judgeRemainders,
  truncated,
  WITH_A_LOOP,
  WITHOUT_A_LOOP,
} from '../guards/remainders.js';
import { kernel, run } from './device.js';
import { disassemble, lowered, needsTools, withOpcode } from './tools.js';

const [OP_FREM, OP_FMOD] = [140, 141];
const SHAPE = { type: 'float', lanes: 3 };

/** Both remainders, each with its reference. Without a constant, the divisor is `b`. */
function modules(constant, options) {
  const binary = kernel({ ...SHAPE, expression: `mod(a, T(${constant ?? 'b'}))` });
  return [
    { code: lowered(binary, options), reference: floored },
    { code: lowered(withOpcode(binary, OP_FMOD, OP_FREM), options), reference: truncated },
  ];
}

test('common constant divisors, and all in fast, need no loop', needsTools, () => {
  const loops = (...how) => modules(...how).map(({ code }) => /OpLoop/.test(disassemble(code)));
  for (const d of WITHOUT_A_LOOP) assert.deepEqual(loops(d), [false, false], String(d));
  for (const d of [undefined, ...WITH_A_LOOP]) {
    assert.deepEqual(loops(d), [true, true], String(d));
    assert.deepEqual(loops(d, { accuracy: 'fast' }), [false, false], String(d));
  }
});

for (const driver of ['lavapipe', 'swiftshader']) {
  const remainders = (...how) =>
    modules(...how).map(({ code, reference }) => ({
      run: (inputs) => run(driver, code, SHAPE, inputs),
      reference,
    }));
  test(driver, needs('vulkan', 'clang', driver), (t) => judgeRemainders(t, remainders));
}
