// Puts a Rust that can build wasm, and wasm-bindgen, on this process's PATH.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached, isCached } from './cache.js';
import { condaCreate, hasConda } from './conda.js';
import { prependToPath, probe, root, run, toStderr } from './process.js';

export const WASM_TARGET = 'wasm32-unknown-unknown';
const CONDA_RUST_VERSION = '1.96.0';
const CONDA_RUST = `rust-${CONDA_RUST_VERSION}`;

const readFromRoot = (file) => readFileSync(join(root, file), 'utf8');

function machineRustIsNewEnough() {
  const version = probe('rustc', ['--version'])?.split(' ')[1];
  const oldest = /^rust-version\s*=\s*"(.+)"/m.exec(readFromRoot('Cargo.toml'))?.[1] ?? '0';
  return version !== undefined && version.localeCompare(oldest, 'en', { numeric: true }) >= 0;
}

function machineRustHasWasm() {
  return existsSync(probe('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]) ?? '');
}

function canUseMachineRust() {
  if (!machineRustIsNewEnough()) return false;
  if (machineRustHasWasm()) return true;
  // A cached conda Rust means that rustup has been asked before, and asking can be slow.
  if (isCached(CONDA_RUST)) return false;
  console.error(`Asking rustup for ${WASM_TARGET}`);
  probe('rustup', ['target', 'add', WASM_TARGET]);
  return machineRustHasWasm();
}

async function installCondaRust(folder) {
  if (!hasConda()) {
    throw new Error(
      `building lowerkit needs a current Rust with the ${WASM_TARGET} target. ` +
        'Install rustup (https://rustup.rs) or micromamba, and run this again.',
    );
  }
  const packages = ['rust', `rust-std-${WASM_TARGET}`].map((p) => `${p}=${CONDA_RUST_VERSION}`);
  // Build scripts and macros are native programs, which rustc links with `cc`.
  if (!probe('cc', ['--version'])) packages.push('c-compiler');
  await condaCreate(folder, packages);
}

/** Builds a crate's commands, unless they are cached. Gives the folder that has them. */
export async function cargoInstall(crate, version, flags = []) {
  const args = ['install', `${crate}@${version}`, '--quiet', '--locked', ...flags, '--root'];
  const folder = await cached(`${crate.replace(/-cli$/, '')}-${version}`, (folder) =>
    run('cargo', [...args, folder], toStderr),
  );
  return join(folder, 'bin');
}

export async function useRust() {
  if (!canUseMachineRust()) prependToPath(join(await cached(CONDA_RUST, installCondaRust), 'bin'));
}

/** Needs `useRust` first. */
export async function useWasmBindgen() {
  // The command must be the very version of the crate that it generates bindings for.
  const [, version] = /name = "wasm-bindgen"\nversion = "(.+)"/.exec(readFromRoot('Cargo.lock'));
  // Optimizing it takes minutes, and would save seconds.
  const flags = ['--debug', '--config', 'profile.dev.debug=false'];
  const commands = ['--bin', 'wasm-bindgen', '--bin', 'wasm-bindgen-test-runner'];
  prependToPath(await cargoInstall('wasm-bindgen-cli', version, [...flags, ...commands]));
}

/** rustup's minimal profile has neither linter. */
export async function useRustLinters() {
  if (probe('cargo', ['clippy', '--version']) && probe('cargo', ['fmt', '--version'])) return;
  await run('rustup', ['component', 'add', 'clippy', 'rustfmt'], toStderr);
}
