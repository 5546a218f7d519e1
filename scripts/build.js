// Builds pkg/wasm/. With --dev it skips LTO and wasm-opt; with an engine's name, just that one.
// With --names it keeps the functions' names, for a profiler.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { bundleAuto } from './bundle-auto.js';
import { withLock } from './setup/cache.js';
import { main, probe, root, run, toStderr } from './setup/process.js';
import { useRust, useWasmBindgen, WASM_TARGET } from './setup/rust.js';

const output = join(root, 'pkg/wasm');

/** Each crate in engines/, and the name of its files in the package. */
const ENGINES = {
  core: 'lowerkit',
  wgsl: 'lowerkit_wgsl',
  glsl: 'lowerkit_glsl',
  auto: 'lowerkit_auto',
};

/** A panic's place names its source file. These flags keep this machine's folders out of it. */
function hidingPaths({ packages, workspace_members, target_directory }) {
  const dependencies = packages.filter(({ id }) => !workspace_members.includes(id));
  const registries = dependencies.map(({ manifest_path }) => dirname(dirname(manifest_path)));
  const folders = new Set([
    probe('rustc', ['--print', 'sysroot']),
    target_directory,
    ...registries,
  ]);
  const flags = [...folders].map((folder) => `--remap-path-prefix=${folder}=`);
  // Cargo adds these to those in .cargo/config.toml.
  return ['--config', `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`];
}

async function generateBindings(wasm, folder, name) {
  // The reset function is how the package gets a fresh instance after a trap.
  const flags = ['--target', 'web', '--experimental-reset-state-function'];
  if (name === ENGINES.auto) flags.push('--omit-default-module-path');
  await run('wasm-bindgen', [...flags, '--out-dir', folder, '--out-name', name, wasm], toStderr);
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

const profileOf = ({ dev }) => (dev ? 'quick' : 'release');

async function compile(engines, metadata, options) {
  console.error(`Compiling ${engines.join(', ')}`);
  const packages = engines.flatMap((engine) => ['--package', `lowerkit-${engine}`]);
  const flags = ['--quiet', '--profile', profileOf(options), '--target', WASM_TARGET];
  await run('cargo', ['build', ...packages, ...flags, ...hidingPaths(metadata)], toStderr);
}

/** Turns a compiled engine into the package's files, unless they are up to date. */
async function pack(engine, metadata, { dev, names }) {
  const [name, target, profile] = [ENGINES[engine], metadata.target_directory, profileOf({ dev })];
  const compiled = join(target, WASM_TARGET, profile, `lowerkit_${engine}.wasm`);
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
    console.error(`${dev ? 'Binding' : 'Binding and shrinking'} ${engine}`);
    rmSync(staging, { recursive: true, force: true });
    await generateBindings(compiled, staging, name);
    const wasm = join(staging, `${name}_bg.wasm`);
    const wishes = [names && '--keep-names', engine === 'auto' && '--thorough'];
    if (!dev) await optimize(wasm, wishes.filter(Boolean));
    if (engine !== 'auto') embed(wasm, join(staging, `${name}_base64.js`));
    cpSync(staging, output, { recursive: true });
    writeFileSync(stamp, state());
  });
  // Every time, since any file of the package may be in it.
  if (engine === 'auto') await withLock(staging, () => bundleAuto(output));
}

await main(async () => {
  const options = { dev: { type: 'boolean' }, names: { type: 'boolean' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const unknown = positionals.find((name) => !Object.hasOwn(ENGINES, name));
  if (unknown)
    throw new Error(`no engine ${unknown}; there are ${Object.keys(ENGINES).join(', ')}`);

  await useRust();
  const query = ['metadata', '--format-version', '1', '--filter-platform', WASM_TARGET];
  // Cargo fetches the crates to answer, and may have a failure to explain.
  const stdio = ['ignore', 'pipe', 'inherit'];
  const answer = execFileSync('cargo', query, { cwd: root, stdio, maxBuffer: Infinity });
  const metadata = JSON.parse(String(answer));
  const wanted = positionals.length > 0 ? positionals : Object.keys(ENGINES);
  // Compiled with the others, auto would get their features, and with those Rust's std.
  const groups = [wanted.filter((it) => it !== 'auto'), wanted.filter((it) => it === 'auto')];

  // Most steps use one core, so each starts as soon as what it needs is there.
  const hasBindgen = useWasmBindgen();
  const steps = [hasBindgen];
  let compiled = Promise.resolve();
  for (const group of groups.filter((it) => it.length > 0)) {
    compiled = compiled.then(() => compile(group, metadata, values));
    const isReady = Promise.all([compiled, hasBindgen]);
    steps.push(...group.map((engine) => isReady.then(() => pack(engine, metadata, values))));
  }
  await Promise.all(steps);
});
