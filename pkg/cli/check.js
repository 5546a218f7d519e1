// `lowerkit check FILE...`
import { ENGINE_FLAGS, ENGINE_HELP, engineOptions, parseFlags } from './flags.js';
import { lowerInput, STDIN } from './input.js';
import { print } from './output.js';
import { UsageError } from './report.js';

/** @import { Place, WordPlace } from '../index.js' */

const HELP = `\
Lists the operations that lowerkit would lower, and those that it cannot for want of a type.
Changes nothing.

Usage: lowerkit check [FILE...] [--json] [options]

Options:
  --json               print an array of rewrites and unknown-type warnings, each with its file
${ENGINE_HELP}
  -h, --help           print this

Exit codes: 0 nothing is at risk, 1 something is or an input failed, 2 wrong usage.`;

/** @param {{ file: string } & (Place | WordPlace)} it */
function placeOf(it) {
  if (!('word' in it)) return `${it.file}:${it.line}:${it.column}`;
  const inBinary = `${it.file}: word ${it.word}`;
  if (!it.source) return inBinary;
  const { file, line, column } = it.source;
  // A terminal would act on a control character.
  return `${file.replace(/\p{Cc}/gu, '\uFFFD')}:${line}${column ? `:${column}` : ''}: ${inBinary}`;
}

/** @param {string[]} args */
export async function checkCommand(args) {
  const { values: flags, positionals } = parseFlags('lowerkit check', {
    args,
    allowPositionals: true,
    options: { ...ENGINE_FLAGS, json: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } },
  });
  if (flags.help) return print(HELP);
  if (positionals.length === 0 && process.stdin.isTTY) {
    throw new UsageError('no input file; see `lowerkit check --help`');
  }

  const found = [];
  for (const input of positionals.length > 0 ? positionals : [STDIN]) {
    const lowered = await lowerInput(input, engineOptions(flags));
    if (!lowered) continue;
    const { rewrites, warnings } = lowered.result;
    const untyped = warnings.filter((it) => it.code === 'unknown-type');
    const listed = [...rewrites, ...untyped].sort((a, b) => a.offset - b.offset);
    for (const it of listed) found.push({ file: lowered.filename, ...it });
    if (listed.length + warnings.length > 0) process.exitCode ||= 1;
  }
  if (flags.json) return print(JSON.stringify(found, null, 2));
  for (const it of found) {
    if ('message' in it) print(it.message);
    else print(`${placeOf(it)}: ${it.sourceName} on ${it.type}, in ${it.function} (${it.rule})`);
  }
}
