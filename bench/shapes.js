// Inputs that each stress one thing, in every format. A shape maps a count to a module.
import { assemble } from '../tests/judge/spirv/tools.js';
import { generateModule } from './generate.js';

const repeat = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');

const DXIL = 'target triple = "dxil-pc-shadermodel6.3-library"';
const AMDGCN = 'target triple = "amdgcn-amd-amdhsa"';
const V4 = '<4 x float>';

/** One step in sixteen needs a rule, and the others only splitting. */
const step = (n, x, y) =>
  n % 16 === 0 ? `call ${V4} @llvm.tanh.v4f32(${V4} ${x})` : `fmul ${V4} ${x}, ${y}`;

/** Each `@f` takes one float, so that `evaluate` can run it. */
const vectorFunction = (body, result) => `${DXIL}
define float @f(float %x) {
b0:
  %v0 = insertelement ${V4} splat (float 0.5), float %x, i32 0
${body}
  %r = extractelement ${V4} ${result}, i32 0
  ret float %r
}`;

const llvm = {
  'small functions': (count) =>
    generateModule(count * 60) + vectorFunction('', '%v0').replace(DXIL, ''),
  'one block': (count) =>
    vectorFunction(
      repeat(count, (n) => `  %v${n + 1} = ${step(n, `%v${n}`, `%v${n >> 1}`)}`),
      `%v${count}`,
    ),
  'one function': (count) => {
    const diamond = (n) => `  %c${n} = fcmp olt float %x, ${n}.0
  br i1 %c${n}, label %t${n}, label %b${n + 1}
t${n}:
  %w${n} = ${step(n, `%v${n}`, '%v0')}
  br label %b${n + 1}
b${n + 1}:
  %v${n + 1} = phi ${V4} [ %v${n}, %b${n} ], [ %w${n}, %t${n} ]`;
    return vectorFunction(repeat(count / 4, diamond), `%v${count / 4}`);
  },
  'blocks and phis': (count) => {
    const cases = count / 4;
    const arm = (n) =>
      `t${n}:\n  %w${n} = ${step(n, '%v0', `splat (float ${n}.0)`)}\n  br label %end`;
    const phi = (name) =>
      `  ${name} = phi ${V4} [ %v0, %b0 ]${repeat(cases, (n) => `, [ %w${n}, %t${n} ]`)}`;
    const body = `  %i = fptosi float %x to i32
  switch i32 %i, label %end [\n${repeat(cases, (n) => `    i32 ${n}, label %t${n}`)}\n  ]
${repeat(cases, arm)}
end:\n${phi('%p')}\n${phi('%q')}`;
    return vectorFunction(body, '%p');
  },
  'min chain': (count) => {
    const link = (n) => `  %a${n} = xor i32 %m0, ${n}
  %m${n + 1} = call i32 @llvm.smin.i32(i32 %m${n}, i32 %a${n})`;
    return `${AMDGCN}
define i32 @f(i32 %m0) "target-cpu"="gfx1030" {
${repeat(count / 2, link)}
  ret i32 %m${count / 2}
}`;
  },
  metadata: (count) => `${vectorFunction(`  %v1 = ${step(0, '%v0')}, !note !0`, '%v1')}
${repeat(count, (n) => `!${n} = !{!${n + 1}, !"member ${n}", i64 ${n * 8}, float 1.000000e+00}`)}
!${count} = !{}`,
};

const spirvModule = (functions, names = '') =>
  assemble(`OpCapability Shader
OpCapability Linkage
%std = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
${names}
%bool = OpTypeBool
%float = OpTypeFloat 32
%type = OpTypeFunction %float %float
${functions}`);

const spirvFunction = (body, result, id = '') => `%f${id} = OpFunction %float None %type
%v${id}0 = OpFunctionParameter %float
%b${id}0 = OpLabel
${body}
OpReturnValue ${result}
OpFunctionEnd`;

const spirvStep = (n, x, y) =>
  n % 16 === 0 ? `OpExtInst %float %std Tanh ${x}` : `OpFMul %float ${x} ${y}`;

function spirvChain(count, id = '') {
  const line = (n) => `%v${id}${n + 1} = ${spirvStep(n, `%v${id}${n}`, `%v${id}${n >> 1}`)}`;
  return spirvFunction(repeat(count, line), `%v${id}${count}`, id);
}

const spirv = {
  'small functions': (count) => spirvModule(repeat(count / 20, (n) => spirvChain(16, `${n}_`))),
  'one block': (count) => spirvModule(spirvChain(count)),
  'blocks and phis': (count) => {
    const diamond = (n) => `%c${n} = OpFOrdLessThan %bool %v${n} %v0
OpSelectionMerge %b${n + 1} None
OpBranchConditional %c${n} %t${n} %b${n + 1}
%t${n} = OpLabel
%w${n} = ${spirvStep(n, `%v${n}`, '%v0')}
OpBranch %b${n + 1}
%b${n + 1} = OpLabel
%v${n + 1} = OpPhi %float %v${n} %b${n} %w${n} %t${n}`;
    return spirvModule(spirvFunction(repeat(count / 8, diamond), `%v${count / 8}`));
  },
  'min chain': (count) => {
    const link = (n) => `%a${n} = OpFMul %float %v0 %v0
%v${n + 1} = OpExtInst %float %std FMin %v${n} %a${n}`;
    return spirvModule(spirvFunction(repeat(count / 2, link), `%v${count / 2}`));
  },
  metadata: (count) =>
    spirvModule(
      spirvChain(16),
      repeat(count, (n) => `%s${n} = OpString "file ${n}"`),
    ),
};

const sourceStep = (n, x) => (n % 16 === 0 ? `tanh(${x})` : `${x} * v0`);

const comments = (count) => repeat(count, (n) => `// Line ${n} of the licence.`);

const wgslChain = (count, name = 'f') => `fn ${name}(v0: f32) -> f32 {
${repeat(count, (n) => `  let v${n + 1} = ${sourceStep(n, `v${n}`)};`)}
  return v${count};
}`;

const wgsl = {
  'small functions': (count) => repeat(count / 20, (n) => wgslChain(16, `shade${n}`)),
  'one block': (count) => wgslChain(count),
  'one function': (count) => `fn f(v0: f32) -> f32 {
  var x = v0;
${repeat(count / 4, (n) => `  if x < ${n}.0 { x = ${sourceStep(n, 'x')}; }`)}
  return x;
}`,
  doubles: (count) =>
    repeat(count / 20, (n) => wgslChain(16, `shade${n}`)).replaceAll('f32', 'f64'),
  metadata: (count) => `${comments(count)}\n${wgslChain(16)}`,
};

const glslShader = (...parts) => ['#version 300 es', 'precision highp float;', ...parts].join('\n');

const glslChain = (count, name = 'f', step = sourceStep) => `float ${name}(float v0) {
${repeat(count, (n) => `  float v${n + 1} = ${step(n, `v${n}`)};`)}
  return v${count};
}`;

const glsl = {
  'small functions': (count) => glslShader(repeat(count / 20, (n) => glslChain(16, `shade${n}`))),
  'one block': (count) => glslShader(glslChain(count)),
  'one function': (count) =>
    glslShader(`float f(float v0) {
  float x = v0;
${repeat(count / 4, (n) => `  if (x < ${n}.0) { x = ${sourceStep(n, 'x')}; }`)}
  return x;
}`),
  macros: (count) =>
    glslShader(
      repeat(
        count / 4,
        (n) => `#ifndef STEP${n}\n#define STEP${n}(x) ${sourceStep(n, 'x')}\n#endif`,
      ),
      glslChain(count / 4, 'f', (n, x) => `STEP${n}(${x})`),
      // Without it, other files might use the macros, which would then stay as they are.
      'void main() {}',
    ),
  metadata: (count) => glslShader(comments(count), glslChain(16)),
};

/** By file ending. `count` is the smaller size to try, in about as many instructions. */
export const FORMATS = {
  ll: { shapes: llvm, count: 20_000 },
  spv: { shapes: spirv, count: 20_000, options: { features: ['trinary-minmax'] } },
  wgsl: { shapes: wgsl, count: 20_000 },
  glsl: { shapes: glsl, count: 20_000 },
};
