// `lowerkit verify`
import { ENGINE_FLAGS, ENGINE_HELP, engineOptions, parseFlags } from './flags.js';
import { STDIN, useInput } from './input.js';
import { print } from './output.js';
import { show, UsageError } from './report.js';
import { toJson, toText } from './verification.js';

const HELP = `\
Measures the error of each rule that lowering applies, and of each function that can run alone.

Usage: lowerkit verify [FILE] [options]

Options:
  --json               print JSON in place of the tables
  --samples N          random inputs for each rule; all of them, if it has no more than N
  --seed N             for the random inputs (default: 0)
${ENGINE_HELP}
  -h, --help           print this

Exits with 1 if a check fails, or if there are rewrites and none can be checked.`;

const QUIET_MS = 1000;

/** Shows progress on standard error, once a run has proved long. */
function progressMeter() {
  const { stderr } = process;
  let shown = { at: performance.now(), percent: -1 };
  return {
    /** @param {number} fraction */
    onProgress(fraction) {
      const percent = Math.floor(100 * fraction);
      if (percent === shown.percent || performance.now() < shown.at + QUIET_MS) return;
      shown = { at: performance.now(), percent };
      stderr.write(`verifying: ${percent}%${stderr.isTTY ? '\r' : '\n'}`);
    },
    clear: () => stderr.isTTY && stderr.clearLine(0),
  };
}

/** @param {string[]} args */
export async function verifyCommand(args) {
  const { values: flags, positionals } = parseFlags('lowerkit verify', {
    args,
    allowPositionals: true,
    options: {
      ...ENGINE_FLAGS,
      json: { type: 'boolean' },
      samples: { type: 'string' },
      seed: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (flags.help) return print(HELP);
  if (positionals.length > 1 || (positionals.length === 0 && process.stdin.isTTY)) {
    throw new UsageError('give one input file; see `lowerkit verify --help`');
  }

  const [samples, seed] = [flags.samples, flags.seed].map((it) => (it ? Number(it) : undefined));
  const { onProgress, clear } = progressMeter();
  const options = { ...engineOptions(flags), samples, seed, onProgress };
  const found = await useInput(positionals[0] ?? STDIN, (engine, bytes, filename) =>
    engine.verify(bytes, { ...options, filename }),
  );
  clear();
  if (!found) return;
  for (const warning of found.warnings) show('warning', warning);
  print(flags.json ? toJson(found) : toText(found));
  if (!found.ok) process.exitCode = 1;
}
