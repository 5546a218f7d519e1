// Builds pkg/wasm/. With --dev it skips LTO and wasm-opt; with `core` or `wgsl`, just that file.
// With --names it keeps the functions' names, for a profiler.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { withLock } from './setup/cache.js';
import { main, probe, root, run, toStderr } from './setup/process.js';
import { useRust, WASM_TARGET } from './setup/rust.js';

const output = join(root, 'pkg/wasm');

/** What cargo calls each wasm file, and how it is asked for it. */
const ENGINES = {
  core: { name: 'lowerkit', flags: ['--lib', '--crate-type', 'cdylib', '--features', 'wasm'] },
  wgsl: { name: 'lowerkit_wgsl', flags: ['--package', 'lowerkit-wgsl'] },
};

async function generateBindings(wasm, folder) {
  // The reset function is how the package gets a fresh instance after a trap.
  const flags = ['--target', 'web', '--experimental-reset-state-function'];
  await run('wasm-bindgen', [...flags, '--out-dir', folder, wasm], toStderr);
}

/** In a process of its own, since binaryen is slow to load and most builds have nothing to do. */
const optimize = (wasm, flags) =>
  run(process.execPath, [join(root, 'scripts/optimize.js'), ...flags, wasm], toStderr);

/** For the *-embedded.js entries. */
function embed(wasm, module) {
  writeFileSync(module, `export default '${readFileSync(wasm, 'base64')}';\n`);
}

function digest(files) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(existsSync(file) ? readFileSync(file) : 'missing');
  return hash.digest('hex');
}

async function build({ name, flags }, target, { dev, names }) {
  const profile = dev ? 'quick' : 'release';
  const common = ['--quiet', '--profile', profile, '--target', WASM_TARGET];
  await run('cargo', ['rustc', ...flags, ...common], toStderr);

  const compiled = join(target, WASM_TARGET, profile, `${name}.wasm`);
  const staging = join(target, `package-${name}`);
  const stamp = `${staging}.sha256`;
  const state = () =>
    digest([
      compiled,
      join(root, 'scripts/build.js'),
      join(root, 'scripts/optimize.js'),
      join(root, 'package-lock.json'),
      ...['.js', '_bg.wasm', '_base64.js'].map((ending) => join(output, name + ending)),
    ]) + (names ? ' with names' : '');

  await withLock(staging, async () => {
    if (existsSync(stamp) && readFileSync(stamp, 'utf8') === state()) return;
    rmSync(staging, { recursive: true, force: true });
    await generateBindings(compiled, staging);
    const wasm = join(staging, `${name}_bg.wasm`);
    if (!dev) await optimize(wasm, names ? ['--keep-names'] : []);
    embed(wasm, join(staging, `${name}_base64.js`));
    cpSync(staging, output, { recursive: true });
    writeFileSync(stamp, state());
  });
}

await main(async () => {
  const options = { dev: { type: 'boolean' }, names: { type: 'boolean' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const unknown = positionals.find((name) => !Object.hasOwn(ENGINES, name));
  if (unknown)
    throw new Error(`no engine ${unknown}; there are ${Object.keys(ENGINES).join(', ')}`);

  await useRust();
  const metadata = probe('cargo', ['metadata', '--no-deps', '--format-version', '1']);
  const target = JSON.parse(metadata).target_directory;
  for (const name of positionals.length > 0 ? positionals : Object.keys(ENGINES)) {
    await build(ENGINES[name], target, values);
  }
});
