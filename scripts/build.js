// Builds pkg/wasm/. With --dev it skips LTO and wasm-opt.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { withLock } from './setup/cache.js';
import { main, probe, root, run, toStderr } from './setup/process.js';
import { useRust, WASM_TARGET } from './setup/rust.js';

const output = join(root, 'pkg/wasm');

async function compile(profile) {
  const crate = ['--lib', '--crate-type', 'cdylib', '--features', 'wasm'];
  const build = ['--quiet', '--profile', profile, '--target', WASM_TARGET];
  await run('cargo', ['rustc', ...crate, ...build], toStderr);
}

async function generateBindings(wasm, folder) {
  // The reset function is how the package gets a fresh instance after a trap.
  const flags = ['--target', 'web', '--experimental-reset-state-function'];
  await run('wasm-bindgen', [...flags, '--out-dir', folder, wasm], toStderr);
}

async function optimize(wasm) {
  const wasmOpt = join(root, 'node_modules/binaryen/bin/wasm-opt');
  await run(process.execPath, [wasmOpt, '-O3', wasm, '-o', wasm], toStderr);
}

/** For pkg/browser-development.js. */
function embed(wasm, module) {
  writeFileSync(module, `export default '${readFileSync(wasm, 'base64')}';\n`);
}

function digest(files) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(existsSync(file) ? readFileSync(file) : 'missing');
  return hash.digest('hex');
}

await main(async () => {
  const { dev } = parseArgs({ options: { dev: { type: 'boolean' } } }).values;
  const profile = dev ? 'quick' : 'release';
  await useRust();
  await compile(profile);

  const metadata = probe('cargo', ['metadata', '--no-deps', '--format-version', '1']);
  const target = JSON.parse(metadata).target_directory;
  const compiled = join(target, WASM_TARGET, profile, 'lowerkit.wasm');
  const staging = join(target, 'package-wasm');
  const stamp = join(target, 'package-wasm.sha256');
  const state = () =>
    digest([
      compiled,
      join(root, 'scripts/build.js'),
      join(root, 'package-lock.json'),
      ...['lowerkit.js', 'lowerkit_bg.wasm', 'base64.js'].map((file) => join(output, file)),
    ]);

  await withLock(staging, async () => {
    if (existsSync(stamp) && readFileSync(stamp, 'utf8') === state()) return;
    rmSync(staging, { recursive: true, force: true });
    await generateBindings(compiled, staging);
    const wasm = join(staging, 'lowerkit_bg.wasm');
    if (!dev) await optimize(wasm);
    embed(wasm, join(staging, 'base64.js'));
    cpSync(staging, output, { recursive: true });
    writeFileSync(stamp, state());
  });
});
