// Large modules of LLVM IR, of several shapes, to time beside opt.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/setup/process.js';
import { outputOf } from '../tests/support/command.js';
import { judge, llvm } from '../tests/support/judges.js';
import { generateModule } from './generate.js';
import { FORMATS } from './shapes.js';

export const LARGE_BYTES = 10_500_000;
const INSTRUCTIONS = 200_000;
const SHADERS = 600;

/** What clang makes of a library of many copies of one compute shader. */
function fromClang(flags) {
  const source = readFileSync(join(root, 'tests/judge/real/particles.hlsl'), 'utf8');
  const start = source.indexOf('float3 shade');
  const code = source
    .slice(start)
    .replace(/\[numthreads.*\n/, 'export ')
    .replaceAll(/ : SV_\w+/g, '');
  const copy = (_, n) => code.replaceAll(/\b(shade|main)\b/g, `$1${n}`);
  const input = source.slice(0, start) + Array.from({ length: SHADERS }, copy).join('');
  const args = `-cc1 -triple dxil-pc-shadermodel6.3-library -x hlsl ${flags} -emit-llvm -o - -`;
  return outputOf(llvm('clang'), args.split(' '), { input });
}

const shape = (name) => () => FORMATS.ll.shapes[name](INSTRUCTIONS);

/** Each has a triple for DXIL. */
export const SHADER_MODULES = {
  'small functions': () => generateModule(LARGE_BYTES),
  'one block': shape('one block'),
  'one function': shape('one function'),
  'blocks and phis': shape('blocks and phis'),
  'clang -O0': () => fromClang('-O0 -disable-O0-optnone'),
  'clang -O2': () => fromClang('-O2'),
};

export const libclc = () => outputOf(llvm('llvm-dis'), [judge('libclc'), '-o', '-']);
