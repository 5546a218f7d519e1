// Memory that DXIL cannot reach as it stands keeps its contents, even after LLVM's optimizer has
// believed all the metadata and attributes that the lowering left.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import { outputOf } from '../support/command.js';
import { llvm, needs } from '../support/judges.js';
import { memoryModule } from '../support/memory-programs.js';
import { picker } from '../support/picker.js';
import { withStandIns } from './differential/stand-ins.js';

const JUDGES = needs('clang', 'opt', 'lli');
const BYTES = /call void @llvm\.mem|(load|store|alloca) [^,%]*\bi(8|24|48)\b/;

const tool = (name, flags, input) => outputOf(llvm(name), flags.split(' '), { input });
const dxil = (input) => lower(input, { target: 'dxil' }).code;

/** Prints what each `@f<id>` gives for some inputs. */
function driver(count, rounds) {
  const calls = Array.from({ length: count * rounds }, (_, i) => [
    `%r${i} = call i64 @f${i % count}(i32 ${Math.imul(i, 2654435761) >>> 8})`,
    `call i32 (ptr, ...) @printf(ptr @line, i32 ${i % count}, i64 %r${i})`,
  ]);
  return `@line = constant [10 x i8] c"f%d %llx\\0A\\00"
    declare i32 @printf(ptr, ...)
    define i32 @main() {\n${calls.flat().join('\n')}\nret i32 0\n}\n`;
}

function assertKeepsMeaning(input, main) {
  const run = (module) => tool('lli', '-O0', module + main).split('\n');
  const [expected, code] = [run(input), dxil(input)];
  assert.ok(new Set(expected).size > expected.length / 2);
  assert.doesNotMatch(code, BYTES);
  assert.doesNotMatch(code, /getelementptr [a-z ]*\(?i8,/);
  assert.doesNotMatch(code, / to i(8|24|48)\b/);
  assert.equal(dxil(code), code);
  assert.deepEqual(run(withStandIns(code)), expected);
  assert.deepEqual(run(tool('opt', '-O2 -S', withStandIns(code))), expected);
}

test('any access to a variable gives the same bytes', JUDGES, () => {
  const [layout] = tool('clang', '-x c -S -emit-llvm -o - -', '').match(/^target datalayout.*\n/m);
  assertKeepsMeaning(layout + memoryModule(150, picker(1)), driver(150, 3));
});

for (const flags of ['-O0', '-O0 -g', '-O2', '-O2 -g']) {
  test(`C's bools and bytes, compiled with ${flags}`, JUDGES, () => {
    const plain = '-fno-vectorize -fno-slp-vectorize -fno-pic';
    const input = tool('clang', `${flags} ${plain} -S -emit-llvm -o - tests/judge/real/flags.c`);
    assertKeepsMeaning(input, driver(1, 60));
  });
}

for (const file of ['lights', 'halves']) {
  for (const level of ['-O0', '-O2']) {
    test(`the copies in ${file}.hlsl, compiled with ${level}`, needs('clang', 'llvm-as'), () => {
      const target = '-triple dxil-pc-shadermodel6.6-compute -x hlsl -hlsl-entry main';
      const flags = `-cc1 ${target} -fnative-half-type -fnative-int16-type ${level} -emit-llvm`;
      const input = tool('clang', `${flags} -o - tests/judge/real/${file}.hlsl`);
      assert.match(input, BYTES);
      for (const accuracy of ['precise', 'upstream']) {
        const { code, warnings } = lower(input, { accuracy });
        tool('llvm-as', '-o /dev/null', code);
        assert.doesNotMatch(code, BYTES);
        assert.doesNotMatch(code, /^ *unreachable/m);
        assert.deepEqual(warnings, []);
      }
    });
  }
}
