// Times lowerkit in Node beside native spirv-opt: `node bench/spirv.js [ROUNDS]`, after a build.
import { cpus } from 'node:os';
import { join } from 'node:path';
import { lower } from 'lowerkit';
import { installJudges } from '../scripts/setup/judges.js';
import { main } from '../scripts/setup/process.js';
import { compile, TRINARY, toolPath, validate } from '../tests/judge/spirv/tools.js';
import { outputOf } from '../tests/support/command.js';
import { judge } from '../tests/support/judges.js';
import { scratch } from '../tests/support/scratch.js';
import { median, timed } from './timing.js';

const FUNCTIONS = 2500;
const GUARDED = ['tanh', 'pow', 'atan2', 'fmod', 'normalize'];

/** Each function has a loop, a branch, four trinary instructions, a chain and five guards. */
function generateShader() {
  const shade = (n) => `
    vec4 shade${n}(vec4 p, ivec2 cell) {
      vec4 q = points[cell.x + ${n}], sum = vec4(0.0);
      for (int i = 0; i < min3(cell.x, cell.y, ${n}); i++) {
        sum += mid3(p, q, sum) * ${n}.5 + max3(p.wzyx, q, vec4(dot(p, q)));
        if (sum.x > min3(q.y, q.z, p.x)) q = normalize(q - sum) * max(max(p.x, p.y), p.z);
        p = mix(p, q.yzwx, clamp(length(sum), 0.0, 1.0));
      }
      return tanh(sum) + pow(abs(p), vec4(2.2)) + atan(q.y, q.x) + mod(q, p.w);
    }`;
  const numbers = Array.from({ length: FUNCTIONS }, (_, n) => n);
  return `#version 450
    #extension GL_AMD_shader_trinary_minmax : require
    layout(binding = 0) buffer Data { vec4 points[]; };
    ${numbers.map(shade).join('')}
    void main() {
      vec4 p = points[0];
      ${numbers.map((n) => `p = shade${n}(p, ivec2(gl_GlobalInvocationID));`).join('\n')}
      points[0] = p;
    }`;
}

const megabytes = (bytes) => `${(bytes.length / 1e6).toFixed(1)} MB`;

await main(async () => {
  const rounds = Number(process.argv[2] ?? 5);
  if (!Number.isInteger(rounds) || rounds < 1) throw new Error('ROUNDS is a whole number');
  await installJudges();
  if (!judge('vulkan')) throw new Error('missing judge: vulkan');
  const binary = compile(generateShader());
  const file = join(scratch({ 'input.spv': binary }), 'input.spv');
  const flags = ['--skip-validation', '--amd-ext-to-khr', file, '-o', '-'];
  const theirs = () => outputOf(toolPath('spirv-opt'), flags, { stdio: 'ignore' });
  console.log(
    `${cpus()[0]?.model}, Node ${process.version}, ${megabytes(binary)}, medians of ${rounds}`,
  );

  const CASES = {
    "spirv-opt's work: expand Min3, Max3, Mid3": { keep: GUARDED },
    'defaults: that, and the guards': {},
    'the fold, and the guards': TRINARY,
  };
  for (const [label, options] of Object.entries(CASES)) {
    const ours = () => lower(binary, options).code;
    const first = timed(ours);
    // In turns, so that a change in the machine's load falls on both.
    const turns = Array.from({ length: rounds }, () => [timed(ours), timed(theirs)]);
    const [ourTime, theirTime] = [0, 1].map((side) => median(turns.map((turn) => turn[side])));
    validate(ours());
    const figures = [
      `${ourTime.toFixed(0)} ms (first call ${first.toFixed(0)} ms, ${megabytes(ours())} out)`,
      `spirv-opt ${theirTime.toFixed(0)} ms`,
      `${(theirTime / ourTime).toFixed(1)}x`,
    ];
    console.log(`${label.padEnd(44)} ${figures.join(', ')}`);
  }
});
