// Shows what `verify` found.
import { formatTable } from './table.js';

/** @import { Datum, Measure, RuleReport, Verification, Witness } from '../index.js' */

/**
 * JSON has no NaN, infinity, -0 or bigint, so those become strings. Curves are left out.
 * @param {Verification} found
 */
export function toJson(found) {
  /** @type {(key: string, value: any) => unknown} */
  const replacer = (key, value) => {
    const isOddNumber =
      typeof value === 'number' && (!Number.isFinite(value) || Object.is(value, -0));
    if (key === 'curve') return undefined;
    return isOddNumber || typeof value === 'bigint' ? show(value) : value;
  };
  return JSON.stringify(found, replacer, 2);
}

/**
 * A float gets the nine digits that tell it from its neighbours.
 * @param {Datum} datum
 * @returns {string}
 */
function show(datum) {
  if (Array.isArray(datum)) return `<${datum.map(show).join(', ')}>`;
  if (Object.is(datum, -0)) return '-0';
  const isFloat = typeof datum === 'number' && Math.fround(datum) === datum;
  return String(isFloat && !Number.isSafeInteger(datum) ? Number(datum.toPrecision(9)) : datum);
}

/** @param {number} ulp */
const showUlp = (ulp) => `${ulp < 1000 ? Number(ulp.toFixed(2)) : ulp.toExponential(1)} ULP`;

/** @param {Witness} witness */
const showInput = ({ input }) => `(${input.map(show).join(', ')})`;

/** @param {Witness} witness */
const showWitness = (witness) =>
  `${showInput(witness)} gives ${show(witness.actual)}, not ${show(witness.expected)}`;

/** @param {Measure} measure */
const talliesOf = ({ wrongNaNs, wrongInfinities, wrongZeros }) =>
  Object.entries({ NaNs: wrongNaNs, infinities: wrongInfinities, zeros: wrongZeros }).filter(
    ([, tally]) => tally.count > 0,
  );

/** @param {Measure} measure */
function summarize(measure) {
  const wrong = talliesOf(measure).map(([what, { count }]) => `${count} wrong ${what}`);
  return [showUlp(measure.worst?.ulp ?? 0), ...wrong].join(', ');
}

/** @param {{ bound: string, worstCaseBound: string }} rule */
export const worstCaseBoundOf = ({ bound, worstCaseBound }) =>
  worstCaseBound === bound ? 'the same' : worstCaseBound;

/** @param {RuleReport} report */
function nameOf({ operation, sourceName, rule, type, flags, constants }) {
  const operands = constants.map((it) => (it === undefined ? '_' : show(it)));
  const fixed = constants.some((it) => it !== undefined) ? `(${operands.join(', ')})` : '';
  const source = sourceName === operation ? '' : ` for ${sourceName} on`;
  return `${rule}${fixed}${source} ${type} ${flags}`.trim();
}

/** @param {RuleReport} report */
function explainFailure(report) {
  const isRounded = report.rounded.failure !== undefined;
  const measure = isRounded ? report.rounded : report.worstCase;
  const model = isRounded ? 'correctly rounded' : "the target's worst";
  const witnesses = [measure.failure, ...talliesOf(measure).map(([, tally]) => tally.first)];
  const lines = new Set(witnesses.flatMap((it) => (it ? `  ${showWitness(it)}` : [])));
  return [`${nameOf(report)} fails with ${model} primitives:`, ...lines].join('\n');
}

const RULE_HEADINGS = [
  'rule',
  'status',
  'bound',
  'rounded',
  'bound at worst',
  'worst case',
  'inputs',
  'worst input',
];

/** @param {Verification} found */
export function toText({ summary, rules, functions }) {
  const ruleRows = rules.map((report) => {
    const { status, reason, bound, rounded, worstCase, samples, exhaustive } = report;
    if (reason) return [nameOf(report), status, bound, '', '', '', '', reason];
    const at = rounded.worst?.ulp ? showInput(rounded.worst) : '';
    const errors = [summarize(rounded), worstCaseBoundOf(report), summarize(worstCase)];
    return [nameOf(report), status, bound, ...errors, `${exhaustive ? 'all ' : ''}${samples}`, at];
  });
  const functionRows = functions.map(({ name, status, reason, samples, worst }) => {
    const detail = reason ?? (worst ? `${showUlp(worst.ulp)}: ${showWitness(worst)}` : '');
    return [name.replace(/\p{Cc}/gu, '?'), status, reason ? '' : String(samples), detail];
  });
  const parts = [
    rules.length > 0 ? formatTable([RULE_HEADINGS, ...ruleRows]) : 'No rule was applied.',
    functions.length > 0 &&
      formatTable([['function', 'status', 'inputs', 'detail'], ...functionRows]),
    ...rules.filter((report) => report.status === 'failed').map(explainFailure),
    summary,
  ];
  return parts.filter(Boolean).join('\n\n');
}
