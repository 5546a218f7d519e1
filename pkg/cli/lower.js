// `lowerkit FILE...`
import { basename } from 'node:path';
import { ENGINE_FLAGS, ENGINE_HELP, engineOptions, parseFlags, version } from './flags.js';
import { lowerFile, STDIN } from './input.js';
import { inFolder, namesFolder, print, STDOUT, writeOutputs } from './output.js';
import { UsageError } from './report.js';

const HELP = `\
Lowers the shader math that a GPU target lacks, in LLVM IR text, SPIR-V, WGSL or WebGL's GLSL.

Usage:
  lowerkit [FILE...] [-o OUT] [options]   with no FILE, or with -, read standard input
  lowerkit check [FILE...] [options]      say what can go wrong, and change nothing
  lowerkit verify [FILE] [options]        measure the lowering's error
  lowerkit rules [--json] [options]       list what a target lowers
  lowerkit opt [opt's flags] [FILE]       stand in for LLVM's opt

Options:
  -o, --output OUT     a file, or a folder for several inputs (default: standard output)
${ENGINE_HELP}
  -h, --help           print this
  -v, --version        print the version

A LIST is separated by commas, and its flag may be repeated.
Exit codes: 0 success, 1 an input or a file failed, 2 wrong usage, 3 a fault in lowerkit.`;

/**
 * @param {string[]} inputs
 * @param {string} folder
 */
function destinationsInFolder(inputs, folder) {
  /** @type {Map<string, string>} */
  const inputByName = new Map();
  return inputs.map((input) => {
    if (input === STDIN) throw new UsageError(`standard input has no name to take in ${folder}`);
    const destination = inFolder(folder, basename(input));
    // Names that differ only in case are one file on macOS and Windows.
    const name = basename(input).toLowerCase();
    const rival = inputByName.get(name);
    if (rival)
      throw new UsageError(`${rival} and ${input} would both be written to ${destination}`);
    inputByName.set(name, input);
    return destination;
  });
}

/** @param {string[]} args */
export async function lowerCommand(args) {
  const { values: flags, positionals } = parseFlags('lowerkit', {
    args,
    allowPositionals: true,
    options: {
      ...ENGINE_FLAGS,
      output: { type: 'string', short: 'o' },
      help: { type: 'boolean', short: 'h' },
      version: { type: 'boolean', short: 'v' },
    },
  });
  if (flags.help) return print(HELP);
  if (flags.version) return print(version());
  if (positionals.length === 0 && process.stdin.isTTY) {
    throw new UsageError('no input file; see `lowerkit --help`');
  }

  const inputs = positionals.length > 0 ? positionals : [STDIN];
  const { output = STDOUT } = flags;
  if (output === '') throw new UsageError('-o needs a path');
  if (output === STDOUT && inputs.length > 1) {
    throw new UsageError('several inputs need a folder to go into: add -o FOLDER');
  }
  const folder =
    output !== STDOUT && (inputs.length > 1 || namesFolder(output)) ? output : undefined;
  const destinations = folder ? destinationsInFolder(inputs, folder) : [output];

  const options = engineOptions(flags);
  const outputs = [];
  for (const [index, input] of inputs.entries()) {
    const text = await lowerFile(input, options);
    if (text instanceof Uint8Array && output === STDOUT && process.stdout.isTTY) {
      throw new UsageError('SPIR-V is binary, and this is a terminal: add -o FILE');
    }
    if (text !== undefined) outputs.push({ path: destinations[index], text });
  }
  if (outputs.length === inputs.length) await writeOutputs(outputs, folder);
}
