// `lowerkit check FILE...`
import { ENGINE_FLAGS, ENGINE_HELP, engineOptions, parseFlags } from './flags.js';
import { lowerInput, STDIN } from './input.js';
import { print } from './output.js';
import { UsageError } from './report.js';

/** @import { Place, Rewrite, Warning, WordPlace } from '../index.js' */

const HELP = `\
Says what can go wrong in each operation that lowerkit would lower, worst first, and how many
instructions lowering adds. Also lists what it cannot lower for want of a type. Changes nothing.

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

/** @typedef {{ file: string } & Omit<Rewrite, keyof Place> & (Place | WordPlace)} Site */

/** By rank. */
const HEADINGS = ['can make a NaN', 'can be wrong', 'can lose digits', 'with no fault'];

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/**
 * @param {Site} site
 * @param {boolean} isGlsl There a call goes to overloads, so its type is only the one that was counted.
 */
function detailsOf({ type, function: name, added }, isGlsl) {
  // glslang ends a function's name with its parameters, as in `shade(vf3;`.
  const cost = `in ${name.replace(/\(.*/s, '')}, adds ${added}`;
  return isGlsl ? `${cost} for a ${type}` : `${type}, ${cost}`;
}

/**
 * @param {(Site | Pick<Warning, 'message'>)[]} found
 * @param {Set<string>} glslFiles
 */
function report(found, glslFiles) {
  const sites = found.filter((it) => 'rank' in it).sort((a, b) => a.rank - b.rank);
  const untyped = found.filter((it) => 'message' in it);
  const lines = sites.map((it) => {
    const details = detailsOf(it, glslFiles.has(it.file));
    // A type is emulated throughout the file, and that work is not counted.
    return `${placeOf(it)}: ${it.sourceName}: ${it.risk}${it.function ? ` (${details})` : ''}`;
  });
  const tally = HEADINGS.map((words, at) => [
    sites.filter((it) => it.rank === at + 1).length,
    words,
  ])
    .concat([[untyped.length, 'of unknown type']])
    .filter(([count]) => count !== 0)
    .map((pair) => pair.join(' '));
  const added = sites.reduce((sum, it) => sum + it.added, 0);
  const summary = `${counted(found.length, 'site')}: ${tally.join(', ')}. Lowering adds ${counted(added, 'instruction')}.`;
  return [...lines, ...untyped.map((it) => it.message), summary].join('\n');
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
  const glslFiles = new Set();
  for (const input of positionals.length > 0 ? positionals : [STDIN]) {
    const lowered = await lowerInput(input, engineOptions(flags));
    if (!lowered) continue;
    if (lowered.format === 'glsl') glslFiles.add(lowered.filename);
    const { rewrites, warnings } = lowered.result;
    const untyped = warnings.filter((it) => it.code === 'unknown-type');
    const listed = [...rewrites, ...untyped].sort((a, b) => a.offset - b.offset);
    for (const it of listed) found.push({ file: lowered.filename, ...it });
    if (listed.length + warnings.length > 0) process.exitCode ||= 1;
  }
  if (flags.json) return print(JSON.stringify(found, null, 2));
  if (found.length > 0) print(report(found, glslFiles));
}
