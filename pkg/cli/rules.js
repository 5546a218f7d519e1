// `lowerkit rules`
import { rules } from '../node.js';
import { ENGINE_FLAGS, ENGINE_HELP, engineOptions, parseFlags } from './flags.js';
import { print } from './output.js';
import { formatTable } from './table.js';
import { worstCaseBoundOf } from './verification.js';

const HELP = `\
Lists what a target lowers, with each rule's error bound and its cost in instructions.

Usage: lowerkit rules --target NAME [options]

Options:
  --json               print JSON in place of the table
${ENGINE_HELP}
  -h, --help           print this`;

const COLUMNS = /** @type {const} */ (['operation', 'type', 'rule', 'accuracy', 'cost', 'bound']);

/** @param {string[]} args */
export function rulesCommand(args) {
  const { values: flags } = parseFlags('lowerkit rules', {
    args,
    options: { ...ENGINE_FLAGS, json: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } },
  });
  if (flags.help) return print(HELP);
  const found = rules(engineOptions(flags));
  if (flags.json) return print(JSON.stringify(found, null, 2));
  const rows = found.map((rule) => [
    ...COLUMNS.map((column) => String(rule[column])),
    worstCaseBoundOf(rule),
  ]);
  print(formatTable([[...COLUMNS, 'at worst'], ...rows]));
}
