// Runs programs as a user would, and reports how they ended.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../../scripts/setup/process.js';

// In a terminal, Node's test runner sets this, and every program would colour what we read from it.
delete process.env.FORCE_COLOR;

export const COMMAND = join(root, 'pkg/cli/main.js');

export function execute(program, args, options) {
  const defaults = { cwd: root, encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY };
  const { status, stdout, stderr, error } = spawnSync(program, args, { ...defaults, ...options });
  if (error) throw error;
  return { status, stdout, stderr };
}

/** What a program prints. Throws unless it succeeds. */
export function outputOf(program, args, options) {
  const { status, stdout, stderr } = execute(program, args, options);
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`);
  return stdout;
}

export const lowerkit = (args, options) => execute(process.execPath, [COMMAND, ...args], options);
