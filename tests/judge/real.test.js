// What compilers really print goes through, and LLVM accepts the result.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import { execute, outputOf } from '../support/command.js';
import { judge, llvm, needs } from '../support/judges.js';

function assemble(code) {
  // Bad debug information is only a warning, so any message counts.
  const { status, stderr } = execute(llvm('llvm-as'), ['-o', '/dev/null'], { input: code });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
}

const clang = (flags) => outputOf(llvm('clang'), flags.split(' '));
const VECTOR_ARITHMETIC = /= (f?(add|sub|mul|rem|cmp)|fdiv|select|phi|shufflevector) [a-z ]*</;

for (const flags of ['-O0', '-O2', '-O2 -debug-info-kind=limited -discard-value-names']) {
  test(`HLSL compiled with ${flags} becomes scalar DXIL`, needs('clang', 'llvm-as'), () => {
    const input = clang(
      `-cc1 -triple dxil-pc-shadermodel6.3-compute -x hlsl -hlsl-entry main ${flags} -emit-llvm -o - tests/judge/real/particles.hlsl`,
    );
    assert.match(input, VECTOR_ARITHMETIC);
    for (const accuracy of ['precise', 'fast']) {
      const { code } = lower(input, { accuracy });
      assemble(code);
      assert.doesNotMatch(code, VECTOR_ARITHMETIC);
      assert.doesNotMatch(code, /= (frem|fneg|freeze) /);
      const called = new Set(code.match(/(?<=call .*@llvm\.)(dx\.)?[a-z]+/g));
      for (const left of ['dx.resource', 'lifetime', 'experimental']) called.delete(left);
      assert.deepEqual([...called], []);
      assert.equal(lower(code, { accuracy }).code, code);
    }
  });
}

for (const [triple, cpu, format, features] of [
  ['amdgcn-amd-amdhsa', 'gfx1030', 'obj', ''],
  ['nvptx64-nvidia-nvcl', 'sm_80', 'asm', ' -Xclang -target-feature -Xclang +ptx70'],
]) {
  for (const flags of ['-O0', '-O2 -g']) {
    test(`OpenCL C compiled with ${flags} compiles for ${cpu}`, needs('clang', 'llc'), () => {
      const input = clang(
        `-x cl -cl-std=CL2.0 -target ${triple} -Xclang -target-cpu -Xclang ${cpu} -Xclang -cl-ext=+cl_khr_fp16${features} -nogpulib ${flags} -S -emit-llvm -o - tests/judge/real/erode.cl`,
      );
      const llc = [`-mcpu=${cpu}`, `-filetype=${format}`, '-o', '/dev/null'];
      assert.notEqual(execute(llvm('llc'), llc, { input }).status, 0);
      outputOf(llvm('llc'), llc, { input: lower(input).code });
    });
  }
}

test('libclc goes through', needs('libclc', 'llvm-dis', 'llvm-as'), () => {
  const input = outputOf(llvm('llvm-dis'), [judge('libclc'), '-o', '-']);
  assert.ok(lower(Buffer.from(input), { target: 'generic' }).code === input);
  assemble(lower(input, { passes: ['legalize', 'min3', 'scalarizer<load-store>'] }).code);
});

test('llvm-stress output goes through', needs('llvm-stress', 'llvm-as'), () => {
  const functions = Array.from({ length: 30 }, (_, seed) =>
    outputOf(llvm('llvm-stress'), [`-seed=${seed + 1}`, '-size=200']),
  );
  const input = functions.join('').replaceAll(/^source_filename.*$/gm, '');
  assert.equal(lower(input, { target: 'generic' }).code, input);
  for (const target of ['amdgcn', 'nvptx']) assemble(lower(input, { target }).code);
  // It stores bytes through parameters, which the whole dxil pipeline refuses.
  const passes = ['legalize', 'scalarizer<load-store>', 'dxil-legalize', 'dxil-op-lower'];
  const { code } = lower(input, { passes });
  assemble(code);
  assert.doesNotMatch(code, VECTOR_ARITHMETIC);
});
