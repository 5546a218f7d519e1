// Runs other programs from the checkout's root. Loads before node_modules exists.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Runs a command with its output shown, and throws unless it succeeds. */
export async function run(command, args, options = {}) {
  const child = spawn(command, args, { cwd: root, stdio: 'inherit', ...options });
  const [status, signal] = await once(child, 'close');
  if (status !== 0) {
    throw new Error(`\`${[command, ...args].join(' ')}\` failed (${signal ?? `exit ${status}`})`);
  }
}

/** For set-up commands: shows their output on stderr, so that stdout stays the product's. */
export const toStderr = { stdio: ['ignore', 2, 2] };

/** What a command prints, or undefined if it is missing or fails. */
export function probe(command, args) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

export function prependToPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/** Runs a script's body. A failure prints its message, since a stack would bury the tool's own. */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}
