// What clang makes of calls to a math library links with none.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import { execute, outputOf } from '../support/command.js';
import { llvm, needs } from '../support/judges.js';

function clang(flags) {
  const headers = `${outputOf(llvm('clang'), ['-print-resource-dir']).trim()}/include`;
  const rest = `${flags} -emit-llvm -o -`.split(' ');
  return outputOf(llvm('clang'), ['-cc1', '-internal-isystem', headers, ...rest]);
}
const declared = (code) => code.match(/(?<=^declare .*@)(?!llvm\.)[^(]+/gm) ?? [];
const OPENCL = '-x cl -cl-std=CL2.0 -finclude-default-header -fdeclare-opencl-builtins';

const GPUS = [
  ['amdgcn-amd-amdhsa', 'gfx1030', 'hip'],
  ['nvptx64-nvidia-cuda', 'sm_80', 'cuda'],
];

for (const [triple, cpu, dialect] of GPUS) {
  const samples = [
    ['shapes.cl', OPENCL, []],
    ['pricing.c', '-x c', []],
    ['rotate.hip', `-x ${dialect} -fcuda-is-device`, ['_Z4stepff']],
  ];
  for (const [file, language, own] of samples) {
    test(`${file} needs no library on ${cpu}`, needs('clang', 'llc'), () => {
      const processor = `-target-cpu ${cpu}${dialect === 'cuda' ? ' -target-feature +ptx70' : ''}`;
      for (const flags of [
        '-O0 -debug-info-kind=limited',
        '-O2',
        '-O2 -ffp-exception-behavior=strict',
      ]) {
        const input = clang(
          `-triple ${triple} ${processor} ${language} ${flags} tests/judge/real/${file}`,
        );
        assert.ok(declared(input).length > own.length);
        const { code, warnings } = lower(input);
        assert.deepEqual([declared(code), warnings], [own, []]);
        const machine = outputOf(llvm('llc'), ['-O1', `-mcpu=${cpu}`], { input: code });
        const called = machine.match(
          /\w+(?=@rel32@lo|@gotpcrel32@lo)|(?<=\.extern \.func.* )\w+$/gm,
        );
        assert.deepEqual(
          [...new Set(called)].filter((it) => !/^(lowerkit|f32|f64)/.test(it)),
          own,
        );
      }
    });
  }
}

test("OpenCL's scalars for vectors, second results and signs", needs('clang', 'lli'), () => {
  const input = clang(`-triple x86_64-unknown-linux-gnu ${OPENCL} tests/judge/real/shapes.cl`);
  for (const target of ['amdgcn', 'nvptx']) {
    const { code } = lower(input, { target, expand: ['log2'] });
    const { status, stderr } = execute(llvm('lli'), ['-entry-function=check'], { input: code });
    assert.deepEqual({ failingLine: status, stderr }, { failingLine: 0, stderr: '' });
  }
});

test('what only a call may carry does not go to an instruction', needs('llvm-as'), () => {
  const input = `define i32 @f(float %x, i32 %n) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %a = call float @fmodf(float %x, float %x), !tbaa !0, !prof !3, !mmra !4
  %b = call float @tanf(float %a) convergent [ "convergencectrl"(token %token) ], !tbaa !0
  %c = call float @_Z13native_divideff(float %b, float %x), !tbaa !0, !prof !3
  %d = call i32 @_Z5mul24ii(i32 %n, i32 %n), !range !5
  ret i32 %d
}
declare float @fmodf(float, float)
declare float @tanf(float)
declare float @_Z13native_divideff(float, float)
declare i32 @_Z5mul24ii(i32, i32)
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{!"branch_weights", i32 5}
!4 = !{!"kind", !"local"}
!5 = !{i32 0, i32 100}`;
  for (const target of ['amdgcn', 'nvptx']) {
    const { code, warnings } = lower(input, { target });
    assert.deepEqual([declared(code), warnings], [[], []]);
    outputOf(llvm('llvm-as'), ['-o', '/dev/null'], { input: code });
  }
});

const CONSTRAINED = {
  'fadd fsub fmul fdiv frem pow atan2': ['T', 'T %x, T %x, R, E'],
  'maxnum minnum maximum minimum': ['T', 'T %x, T %x, E'],
  'fma fmuladd': ['T', 'T %x, T %x, T %x, R, E'],
  'sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 log10 rint nearbyint': [
    'T',
    'T %x, R, E',
  ],
  'ceil floor round roundeven trunc': ['T', 'T %x, E'],
  'powi ldexp': ['T', 'T %x, i32 %n, R, E'],
  'sitofp uitofp': ['T', 'i32 %n, R, E'],
  'fptosi fptoui lround llround': ['i64', 'T %x, E'],
  'lrint llrint': ['i64', 'T %x, R, E'],
  'fcmp fcmps': ['i1', 'T %x, T %x, metadata !"ult", E'],
  fptrunc: ['half', 'T %x, R, E'],
  fpext: ['T', 'half %h, E'],
};

function constrainedCalls(type) {
  const functions = Object.entries(CONSTRAINED).flatMap(([names, [result, operands]]) =>
    names.split(' ').map(
      (name) => `define ${result} @${name}_${type}(T %x, i32 %n, half %h) strictfp {
  %r = call ${result} @llvm.experimental.constrained.${name}(${operands}) strictfp
  ret ${result} %r
}\n`,
    ),
  );
  const spelled = { T: type, R: 'metadata !"round.dynamic"', E: 'metadata !"fpexcept.strict"' };
  return functions.join('').replaceAll(/\b[TRE]\b/g, (letter) => spelled[letter]);
}

for (const [triple, cpu] of GPUS) {
  test(`every constrained intrinsic compiles for ${cpu}`, needs('llc'), () => {
    const { code, warnings } = lower(['float', 'double'].map(constrainedCalls).join(''), {
      triple,
    });
    assert.deepEqual(warnings, []);
    assert.doesNotMatch(code, /constrained/);
    assert.match(code, /%r = fcmp ult double %x, %x/);
    outputOf(llvm('llc'), [`-mcpu=${cpu}`, '-o', '/dev/null'], { input: code });
  });
}
