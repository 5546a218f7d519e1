// Doubles and 64-bit integers in words, in LLVM IR that clang made and then compiles for this machine.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower } from 'lowerkit';
import { outputOf } from '../../support/command.js';
import { llvm, needs } from '../../support/judges.js';
import { inputsFor } from '../libm-inputs.js';
import { assertWithin, lowered, needsNative } from '../native/index.js';
import { inputCount, operationsIn } from './operations.js';
import { HERE, runner } from './oracle.js';

const IN_WORDS = { target: 'generic', expand: ['f64', 'i64'] };

const MOVES =
  /^ +(ret|store|\S+ = (bitcast|load|alloca|phi|\w+element|\w+value)) |@lowerkit|@llvm.lifetime/;

/** The instructions on either type that do more than move a value, or call a function of ours. */
const computing = (code) =>
  code.split('\n').filter((line) => /^ .*\b(double|i64)\b/.test(line) && !MOVES.test(line));

const compileC = (input, ...flags) =>
  outputOf(
    llvm('clang'),
    [
      '-x',
      'c',
      '-',
      '-O1',
      '-fno-math-errno',
      '-ffp-contract=off',
      ...flags,
      '-S',
      '-emit-llvm',
      '-o',
      '-',
    ],
    { input },
  );

/** Compiles the operations to IR, lowers that, and runs it beside the host's own. */
function assertSameAsHost(operations, options, count) {
  const functions = operations.map(
    ({ name, type, c }) =>
      `u64 lowered_${name}(u64 u, u64 v, u64 w) { OPERANDS; return of_${type}(${c}); }`,
  );
  const source = compileC(`#include "common.h"\n${functions.join('\n')}`, `-I${HERE}`);
  const { code, warnings } = lower(source, options);
  assert.deepEqual(warnings, []);
  assert.ok(computing(source).length > operations.length);
  assert.equal(computing(code)[0], undefined);
  assert.ok(lower(code, options).code === code);
  const printed = runner(operations, code)('compare', 0, count).toString();
  assert.equal(printed, `compared ${count * operations.length}\n`);
}

test("each operation gives the host's bits", needs('clang'), () =>
  assertSameAsHost(operationsIn('c'), IN_WORDS, inputCount(2 ** 19)),
);

test('fast is exact where a double holds the result', needs('clang'), () => {
  // 26 bits each, and exponents within 16 of each other.
  const [a, b] = ['u', 'v'].map((it) => `AS(f64, (${it} & 0x80FFFFFFF8000000) | 1ull << 62)`);
  const exact = {
    add: `${a} + ${b}`,
    sub: `${a} - ${b}`,
    mul: `${a} * ${b}`,
    div: `${a} * ${b} / ${b}`,
  };
  const operations = Object.entries(exact).map(([name, c]) => ({ name, type: 'f64', c }));
  assertSameAsHost(operations, { ...IN_WORDS, accuracy: 'fast' }, 2 ** 19);
});

describe('libm keeps its bounds', needsNative(), () => {
  for (const [op, bound] of Object.entries({ sin: 3, tan: 4, acos: 2, exp: 2, log: 3, pow: 4 })) {
    test(op, () => {
      const kernel = lowered({ op, type: 'double', options: IN_WORDS });
      assert.equal(computing(kernel.code)[0], undefined);
      assertWithin(kernel.measure(inputsFor(op, 'double', 3000)), bound);
    });
  }
});

test('what llvm-stress makes goes through', needs('llvm-stress', 'llvm-as'), () => {
  const each = (_, seed) => outputOf(llvm('llvm-stress'), [`-seed=${seed + 1}`, '-size=200']);
  const input = Array.from({ length: 12 }, each)
    .join('')
    .replaceAll(/^source_filename.*$/gm, '');
  for (const target of ['generic', 'amdgcn', 'vulkan']) {
    for (const expand of [['f64'], ['i64'], ['f64', 'i64']]) {
      outputOf(llvm('llvm-as'), ['-o', '/dev/null'], {
        input: lower(input, { target, expand }).code,
      });
    }
  }
});
