// `lowerkit rules`
import { ENGINE_FLAGS, ENGINE_HELP, engineOptions, parseFlags } from './flags.js';
import { print } from './output.js';
import { formatTable } from './table.js';
import { worstCaseBoundOf } from './verification.js';

/** @import { RuleInfo } from '../index.js' */

const HELP = `\
Lists what a target lowers, with each rule's error bound and its cost in instructions.

Usage: lowerkit rules --target NAME [options]

Options:
  --json               print JSON in place of the table
${ENGINE_HELP}
  -h, --help           print this`;

/** @type {Record<string, (rule: RuleInfo) => unknown>} */
const COLUMNS = {
  operation: (it) => it.operation,
  'SPIR-V': (it) => it.spirvName ?? '-',
  WGSL: (it) => it.wgslName ?? '-',
  GLSL: (it) => it.glslName ?? '-',
  type: (it) => it.type,
  rule: (it) => it.rule,
  accuracy: (it) => it.accuracy,
  cost: (it) => it.cost,
  bound: (it) => it.bound,
  'at worst': worstCaseBoundOf,
};

/**
 * The other columns are for every target.
 * @type {Record<string, string[] | undefined>}
 */
const TARGETS_OF_COLUMN = {
  'SPIR-V': ['vulkan', 'webgpu'],
  WGSL: ['vulkan', 'webgpu'],
  GLSL: ['webgl'],
};

/** @param {string[]} args */
export async function rulesCommand(args) {
  const { values: flags } = parseFlags('lowerkit rules', {
    args,
    options: { ...ENGINE_FLAGS, json: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } },
  });
  if (flags.help) return print(HELP);
  const { rules } = await import('../node.js');
  const found = rules(engineOptions(flags));
  if (flags.json) return print(JSON.stringify(found, null, 2));
  const headings = Object.keys(COLUMNS).filter(
    (it) => TARGETS_OF_COLUMN[it]?.includes(`${flags.target}`) ?? true,
  );
  const rows = found.map((rule) => headings.map((it) => String(COLUMNS[it](rule))));
  print(formatTable([headings, ...rows]));
}
