// Runs SPIR-V through host.c, as a subject of measure.js.
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { lower } from 'lowerkit';
import { judge, llvm } from '../../tests/support/judges.js';
import { scratch } from '../../tests/support/scratch.js';
import { SWIFTSHADER_SETTINGS } from './drivers.js';

let program;

function buildHost() {
  const [prefix, output] = [judge('vulkan'), join(scratch(), 'host')];
  const source = fileURLToPath(new URL('host.c', import.meta.url));
  const paths = [`-I${prefix}/include`, `-L${prefix}/lib`, `-Wl,-rpath,${prefix}/lib`];
  execFileSync(llvm('clang') ?? 'cc', ['-Wall', ...paths, source, '-lvulkan', '-o', output]);
  return output;
}

/** `stages` maps `vert` and `frag`, or `comp`, to SPIR-V. host.c explains the rest. */
export function vulkanSubject(
  { stages, bindings, size, uniforms, push = '', texture = '' },
  clock,
) {
  program ??= buildHost();
  const folder = scratch({ uniforms, push, texture, ...SWIFTSHADER_SETTINGS });
  const options = { cwd: folder, stdio: ['pipe', 'pipe', 'inherit'] };
  const host = spawn(program, [bindings, ...size, clock], options);
  const answers = createInterface(host.stdout)[Symbol.asyncIterator]();

  async function ask(command) {
    host.stdin.write(`${command}\n`);
    const { done, value } = await answers.next();
    if (done) throw new Error(`the driver stopped at \`${command}\``);
    return Number(value);
  }

  let count = 0;
  function variant(lowering) {
    const number = count++;
    for (const [stage, code] of Object.entries(stages)) {
      const path = join(folder, `${number}.${stage}`);
      writeFileSync(path, lowering ? lower(code, lowering).code : code);
    }
    return {
      create: () => ask(`create ${number}`),
      run: (times) => ask(`run ${number} ${times}`),
      async picture() {
        await ask(`save ${number}`);
        const bytes = readFileSync(join(folder, `${number}.picture`));
        return new Float32Array(new Uint8Array(bytes).buffer);
      },
    };
  }
  return { variant, close: () => host.stdin.end() };
}
