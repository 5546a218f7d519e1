// Runs every check, or the steps named: `npm test -- lint node`. With --dev, on a quick build.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { judge, needs } from '../tests/support/judges.js';
import { installJudges, installNaga } from './setup/judges.js';
import { main, root, run } from './setup/process.js';
import { useRust, useRustLinters, useWasmBindgen, WASM_TARGET } from './setup/rust.js';

const NO_STD = ['--manifest-path', 'tests/no_std/Cargo.toml'];
const FUZZ = ['--manifest-path', 'fuzz/Cargo.toml'];
const WASM = ['--target', WASM_TARGET];

const cargo = (...args) => run('cargo', args);
const node = (...args) => run(process.execPath, args);
const clippy = (...args) => cargo('clippy', '--quiet', '--locked', ...args, '--', '-D', 'warnings');

function nodeTests(folder) {
  const names = readdirSync(join(root, folder), { recursive: true }).sort();
  const files = names.filter((name) => name.endsWith('.test.js')).map((n) => join(folder, n));
  if (files.length === 0) throw new Error(`no *.test.js in ${folder}`);
  return node('--test', '--test-reporter=spec', ...files);
}

async function rustInChromium() {
  const { skip } = needs('chromium', 'chromedriver');
  if (skip) return `skipped (${skip})`;
  const env = {
    ...process.env,
    WASM_BINDGEN_USE_BROWSER: '1',
    CHROMEDRIVER: judge('chromedriver'),
  };
  await run('cargo', ['test', '--locked', '--tests', ...WASM], { env });
}

const STEPS = {
  async lint() {
    await useRustLinters();
    await cargo('fmt', '--check', '--all');
    await cargo('fmt', '--check', ...NO_STD);
    await cargo('fmt', '--check', ...FUZZ);
    await clippy();
    await clippy('--all-targets', '--features', 'glsl,wgsl');
    await clippy('--all-targets', '--workspace', ...WASM);
    await clippy(...NO_STD);
    await clippy(...FUZZ, '--no-default-features', '--target-dir', 'target');
    await run('biome', ['check', '--error-on-warnings']);
    await run('tsc', []);
    await run('tsc', ['--project', 'www']);
  },
  rust: () => cargo('test', '--quiet', '--locked', '--features', 'glsl,wgsl'),
  'rust-node': () => cargo('test', '--locked', '--tests', ...WASM),
  'rust-chromium': rustInChromium,
  'no-std': () => cargo('build', '--quiet', '--locked', ...NO_STD),
  ir: () => node('scripts/lit.js', join(root, 'tests/ir')),
  node: () => nodeTests('tests/node'),
  judge: () => installNaga().then(() => nodeTests('tests/judge')),
  browser: () => nodeTests('tests/browser'),
  playground: () => nodeTests('tests/playground'),
  install: () => nodeTests('tests/install'),
};

await main(async () => {
  const options = { dev: { type: 'boolean' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const unknown = positionals.find((name) => !Object.hasOwn(STEPS, name));
  if (unknown) throw new Error(`no step ${unknown}; there are ${Object.keys(STEPS).join(', ')}`);

  await useRust();
  await installJudges();
  await node('scripts/build.js', ...(values.dev ? ['--dev'] : []));
  await useWasmBindgen();
  // The runner's default of 20 seconds for all of a file's tests is too short for a busy machine.
  process.env.WASM_BINDGEN_TEST_TIMEOUT ??= '600';

  const summary = [];
  for (const name of positionals.length > 0 ? positionals : Object.keys(STEPS)) {
    console.log(`\n== ${name}`);
    const outcome = await STEPS[name]().catch((error) => {
      process.exitCode = 1;
      return `FAILED: ${error.message}`;
    });
    summary.push(`${name.padEnd(14)} ${outcome ?? 'ok'}`);
  }
  console.log(`\n== summary\n${summary.join('\n')}`);
});
