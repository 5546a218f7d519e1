// Random programs compute the same under lli before and after lowering.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import { outputOf } from '../support/command.js';
import { llvm, needs } from '../support/judges.js';
import { driver, randomModule } from '../support/random-programs.js';

const COUNT = 120;
const SEEDS = [0, 1, 90, 165, 4000000007];
const EXACT = ['abs', 'usub.sat', 'fshl', 'fshr', 'smin', 'smax', 'umin', 'umax'];
const EXACT_FLOAT = ['frem', 'fneg', 'copysign', 'rint', 'is.fpclass'];

const program = randomModule(COUNT);
const run = (code) =>
  outputOf(llvm('lli'), ['-O0'], { input: code + driver(COUNT, SEEDS) }).split('\n');

let expected;
for (const passes of [
  ['scalarizer'],
  ['scalarizer<load-store>', 'scalarizer'],
  ['legalize'],
  ['legalize', 'scalarizer<load-store>'],
]) {
  test(`programs keep their meaning through ${passes.join(', ')}`, needs('lli'), () => {
    expected ??= run(program);
    assert.ok(new Set(expected).size > COUNT);
    const { code } = lower(program, { passes, expand: [...EXACT, ...EXACT_FLOAT] });
    assert.notEqual(code, program);
    assert.deepEqual(run(code), expected);
  });
}
