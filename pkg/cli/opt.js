// `lowerkit opt`, which takes the flags of LLVM's opt.
import { parseArgs } from 'node:util';
import { splitList, version } from './flags.js';
import { lowerFile, STDIN } from './input.js';
import { print, STDOUT, writeOutputs } from './output.js';
import { UsageError } from './report.js';

/** @import { Options } from '../index.js' */

const HELP = `\
Stands in for LLVM's opt, and emits what LLVM emits (accuracy: upstream), faults included.

Usage: lowerkit opt [flags] [FILE]

Flags take one dash or two:
  -S                   write text, which is all that lowerkit writes
  -o OUT               a file, or - for standard output (the default)
  -mtriple=TRIPLE      replace the module's triple
  -mcpu=NAME           such as gfx1030
  -passes=LIST         such as scalarizer,dxil-op-lower
  -PASS                one pass, in the old style, such as -dxil-legalize
  -disable-output      write nothing
  -disable-verify      do not run the verify pass first
  -help, -version`;

const FLAGS = /** @type {const} */ ({
  S: { type: 'boolean' },
  o: { type: 'string' },
  mtriple: { type: 'string' },
  mcpu: { type: 'string' },
  passes: { type: 'string' },
  'disable-output': { type: 'boolean' },
  'disable-verify': { type: 'boolean' },
  h: { type: 'boolean' },
  help: { type: 'boolean' },
  version: { type: 'boolean' },
});

/**
 * LLVM's tools take long flags with one dash, which parseArgs would read as a group of letters.
 * @param {string[]} args
 */
function withTwoDashes(args) {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.map((arg, index) => (index < end ? arg.replace(/^-(?=[^-])/, '--') : arg));
}

/**
 * Nesting, as in `function(scalarizer)`, only tells opt what a pass runs over.
 * @param {string} pipeline
 */
const flattenPipeline = (pipeline) => splitList(pipeline.replace(/\b(function|module)\(|\)/g, ''));

/**
 * The passes that one flag asks for. An unknown switch counts as one, for the engine to check.
 * @param {{ name: string, value?: string, inlineValue?: boolean }} flag
 */
function passesOf({ name, value, inlineValue }) {
  const type = Object.entries(FLAGS).find(([known]) => known === name)?.[1].type;
  if (type !== 'string' && value !== undefined) {
    throw new UsageError(`unknown flag -${name}=${value}; see \`lowerkit opt -help\``);
  }
  if (type === 'string' && (value === undefined || (!inlineValue && value.startsWith('--')))) {
    throw new UsageError(`-${name} needs a value`);
  }
  if (name === 'passes') return flattenPipeline(value ?? '');
  return type ? [] : [name];
}

/**
 * opt prints no comments but its own. Tests rely on that: FileCheck would find each CHECK line in
 * its own echo. Strings are matched only to be skipped; LLVM's have no escaped quotes.
 * @param {string} code
 */
function withoutComments(code) {
  const pieces = /("[^"]*"|; (?:preds =|Function Attrs:|ModuleID =).*)|^[ \t]*;.*\r?\n?|;.*/gm;
  return code.replace(pieces, '$1');
}

/** @param {string[]} args */
export async function optCommand(args) {
  const config = { args: withTwoDashes(args), options: FLAGS };
  const { values, positionals, tokens } = parseArgs({ ...config, strict: false, tokens: true });
  if (values.h || values.help) return print(HELP);
  if (values.version) return print(version());
  if (positionals.length > 1) throw new UsageError('`lowerkit opt` takes one input');

  const passes = tokens.flatMap((token) => (token.kind === 'option' ? passesOf(token) : []));
  if (!values['disable-verify']) passes.unshift('verify');
  const options = { triple: values.mtriple, cpu: values.mcpu, accuracy: 'upstream', passes };
  const text = await lowerFile(positionals[0] ?? STDIN, /** @type {Options} */ (options));
  if (text === undefined || values['disable-output']) return;
  if (text instanceof Uint8Array) {
    throw new UsageError('`lowerkit opt` reads LLVM IR; for SPIR-V, run `lowerkit FILE`');
  }
  await writeOutputs([{ path: String(values.o || STDOUT), text: withoutComments(text) }]);
}
