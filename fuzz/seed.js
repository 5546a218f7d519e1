// Fills fuzz/corpus/ with the modules that the tests use. SPIR-V's need glslang: run `npm test` once.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/setup/process.js';
import { kernel } from '../tests/judge/spirv/device.js';
import { module, SHADER } from '../tests/judge/spirv/samples.js';
import { assemble, compile, optimize } from '../tests/judge/spirv/tools.js';
import * as GLSL from '../tests/support/glsl/edits.js';
import { generatePrograms } from '../tests/support/min3-programs.js';
import { randomModule } from '../tests/support/random-programs.js';
import { ASSORTED } from '../tests/support/samples.js';
import { EDITS, shaderOf } from '../tests/support/wgsl/edits.js';
import { EXPANDED, GUARDED, WITH_CONSTANTS } from '../tests/support/wgsl/sweep.js';
import { UNFINISHED } from '../tests/support/wgsl/unfinished.js';

const filesEnding = (ending) =>
  ['tests/ir', 'examples', 'www/examples']
    .flatMap((folder) => readdirSync(join(root, folder)).map((name) => join(root, folder, name)))
    .filter((path) => path.endsWith(ending))
    .map((path) => readFileSync(path));

const llvm = [
  ...filesEnding('.ll').map((file) => String(file).replaceAll(/^\s*;.*\n/gm, '')),
  ...[ASSORTED, randomModule(2), generatePrograms(2, 1)],
];

const CHAIN = 'max(min(a, b), min(max(a, b), c)) + min(min(a, b), c) + mid3(a, b, abs(c))';
const kernels = [
  ...['float', 'half', 'int', 'short'].map((type) => ({ type, lanes: 2, expression: CHAIN })),
  { type: 'half', expression: 'pow(a, T(2)) + atan(b, c) + mod(a, b) + sin(c)' },
  { type: 'double', lanes: 2, expression: 'mod(a, T(3)) * dot(a, b) + T(f16vec2(a))' },
  { type: 'float', lanes: 2, expression: 'unpackHalf2x16(packHalf2x16(normalize(a)))' },
  { type: 'double', lanes: 3, expression: 'dmat3(a, b, c) * normalize(a) + T(u64vec3(b) >> 3)' },
  { type: 'double', result: 'half', storesHalves: true },
];
const body = '%m = OpExtInst %float %glsl FMin %a %b\n%n = OpExtInst %float %glsl FMin %m %c';
const modules = [
  { decorations: 'OpDecorate %r RelaxedPrecision' },
  { decorations: 'OpDecorate %g NoContraction\n%g = OpDecorationGroup\nOpGroupDecorate %g %m %r' },
  ...['SignedZeroInfNanPreserve', 'DenormFlushToZero', 'RoundingModeRTZ'].map((mode) => ({
    modes: `OpExecutionMode %main ${mode} 32`,
  })),
  {
    capabilities: 'OpCapability FloatControls2',
    modes: 'OpExecutionModeId %main FPFastMathDefault %float %mask',
    globals: '%mask = OpConstant %uint 5',
  },
];
const spirv = [
  ...filesEnding('.spv'),
  ...[compile(SHADER), ...kernels.map(kernel)].flatMap((it) => [it, optimize(it, '-O')]),
  ...modules.map((parts) =>
    assemble(module({ ...parts, body: `${body}\n%r = OpFRem %float %n %b` })),
  ),
];

const wgsl = [
  ...filesEnding('.wgsl'),
  ...Object.values({ ...EDITS, ...UNFINISHED }).map(shaderOf),
  readFileSync(join(root, 'src/format/wgsl/tests/assorted.wgsl')),
  ...Object.keys({ ...GUARDED, ...EXPANDED, ...WITH_CONSTANTS }).map((call, index) => {
    const type = ['f32', 'vec2h', 'vec3<f32>', 'f16'][index % 4];
    return `enable f16; fn f(a: ${type}, b: ${type}) -> ${type} { return ${call}; }`;
  }),
];

const glsl = [...GLSL.EDITS.map(({ marked }) => marked), ...Object.values(GLSL.FRAGMENTS)].map(
  GLSL.sourceOf,
);

for (const [target, inputs] of Object.entries({ llvm, spirv, wgsl, glsl })) {
  const folder = join(root, 'fuzz/corpus', target);
  mkdirSync(folder, { recursive: true });
  for (const [index, input] of inputs.entries()) {
    // The last two bytes pick the options, and zeros the defaults.
    for (const choices of [0, 8, 32, 37 * index + 16, 101 * index + 21]) {
      const bytes = Buffer.concat([Buffer.from(input), Uint8Array.of(choices, choices >> 8)]);
      writeFileSync(join(folder, `seed-${index}-${choices}`), bytes);
    }
  }
}
