// Compiles the playground's HLSL and GLSL examples. The results are checked in.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { judge, llvm } from '../tests/support/judges.js';
import { installJudges } from './setup/judges.js';
import { main, probe, root, run } from './setup/process.js';

const HEADER = '; What clang makes of www/examples/vortex.hlsl. HLSL allows fast math everywhere.';
const CLANG = '-cc1 -triple dxil-pc-shadermodel6.3-compute -x hlsl -hlsl-entry main -O2 -emit-llvm';

await main(async () => {
  await installJudges();
  const flags = [...CLANG.split(' '), '-fno-ident', '-o', '-', 'www/examples/vortex.hlsl'];
  const compiled = probe(llvm('clang'), flags);
  if (!compiled) throw new Error(`\`clang ${flags.join(' ')}\` failed`);
  writeFileSync(join(root, 'www/examples/vortex.ll'), `${HEADER}\n${compiled}\n`);

  const files = ['www/examples/tonemap.comp', '-o', 'www/examples/tonemap.spv'];
  await run(join(judge('vulkan'), 'bin/glslang'), ['-V', '--target-env', 'vulkan1.1', ...files]);
});
