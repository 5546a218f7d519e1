// The table of special values, headed by the visitor's own.
import { byId, fill, html, table } from '../dom.js';
import {
  count,
  isFloat,
  isWholeIn,
  parseNumbers,
  roughly,
  scalarOf,
  show,
  unsigned,
} from '../numbers.js';

/** @import { Argument, Datum, NumberType, Outcome, RuleReport, Trial } from 'lowerkit' */
/** @import { Side } from '../engine/measuring.js' */
/** @import { State } from '../state.js' */

/** @typedef {{ report: RuleReport, sides: Side[], names: string[] }} Subject */

/** Inputs at which sequences tend to go wrong: by operation and arity, or else by arity. */
const SPECIAL = new Map([
  ['1', '100; 1e-8; -0; inf; -100; 0; 0.5; 1; -2; 1e10; 1e-40; -inf; nan'],
  [
    '2',
    '0 0; -0 -1; inf inf; 0 -0; 1 -0; -inf -inf; 1 inf; -1 -1; 1e-30 1e30; 1 1; 0 -2; 3 0; 3 -4; nan 1',
  ],
  ['3', '1 2 3; 3 -2 1; -1 0.5 -7; 0 0 1; inf 1 -inf; nan 1 2; 1 2 nan'],
  ['frem 2', '7 3; 1e10 3; 1 inf; -6 3; 5.5 -2; 1000 7; 1e30 1e-30; -0 1; 1 0; inf 1; nan 1'],
  ['pow 2', '-2 2; 0 0; -2 3; 1 inf; 10 30; 2 0.5; -0 -1; -1 inf; -2 0.5; inf 0; nan 0'],
  [
    'f64-to-f16 1',
    `${1 + 2 ** -11 + 2 ** -30}; ${1 + 2 ** -11}; 65519.99; 65520; 3e-8; 0.1; -0; inf; nan`,
  ],
  ['f32-to-f16 1', `${1 + 2 ** -11}; ${1 + 3 * 2 ** -11}; 65519; 65520; 3e-8; 0.1; -0; inf; nan`],
]);

/** The type of each number that the rule takes. */
const lanesOf = (/** @type {RuleReport} */ { parameters }) =>
  parameters.flatMap(({ element, lanes }) => Array(lanes || 1).fill(scalarOf(element)));

/**
 * The numbers as the rule's operands, if they fit them.
 * @type {(numbers: number[] | undefined, report: RuleReport) => Argument[] | undefined}
 */
function operandsOf(numbers, report) {
  const types = lanesOf(report);
  if (numbers?.length !== types.length) return undefined;
  if (!numbers.every((x, at) => isFloat(types[at]) || isWholeIn(x, types[at]))) return undefined;
  const left = numbers.map((x, at) => (types[at] === 'i64' ? BigInt(x) : x));
  return report.parameters.map(({ lanes }) =>
    lanes ? left.splice(0, lanes) : left.splice(0, 1)[0],
  );
}

/** @param {RuleReport} report */
function specialInputs(report) {
  const { length } = lanesOf(report);
  const listed =
    SPECIAL.get(`${report.operation} ${length}`) ?? SPECIAL.get(String(Math.min(length, 3)));
  return (listed ?? '').split(';').flatMap((text) => {
    const given = parseNumbers(text) ?? [];
    const operands = operandsOf(
      Array.from({ length }, (_, at) => given[at % given.length]),
      report,
    );
    return operands ? [operands] : [];
  });
}

/** An input as it would be typed, with all its digits. */
export const typed = (/** @type {number[]} */ input, /** @type {RuleReport} */ report) =>
  input.map((x, at) => show(x, lanesOf(report)[at])).join(', ');

/** @type {(datum: Datum, type: NumberType | undefined, report: RuleReport) => string[]} */
function textsOf(datum, type, { operation }) {
  const scalar = scalarOf(type?.element ?? '');
  const isUnsigned = !isFloat(scalar) && /^u|toui/.test(operation);
  return [datum].flat().map((x) => {
    if (typeof x === 'bigint') return String(isUnsigned ? BigInt.asUintN(64, x) : x);
    return show(isUnsigned ? unsigned(x, scalar) : x, scalar);
  });
}

/** A line may break between these, and never inside one. */
const numbers = (/** @type {string[]} */ texts) =>
  texts.flatMap((text, at) => [at > 0 && ', ', html('span', { class: 'number' }, text)]);

/** @type {(outcome: Outcome, correct: string[], report: RuleReport, isTyped: boolean) => Element} */
function resultCell({ actual, ulp, promised, broken }, correct, report, isTyped) {
  if (actual === undefined) return html('td', { class: 'muted' }, 'cannot run');
  const texts = textsOf(actual, report.result, report);
  const isOff = !broken && String(texts) !== String(correct);
  const showsError = promised && ulp > 0 && ulp < Infinity && (isTyped || isOff);
  return html(
    'td',
    { class: broken ? 'wrong' : undefined },
    ...numbers(texts),
    showsError && html('small', {}, ` ${roughly(ulp, 2)}\u00a0ULP`),
    broken && html('span', { role: 'img', 'aria-label': 'wrong' }, '\u00a0✗'),
  );
}

/**
 * @param {import('../engine/client.js').Engine} engine
 * @param {State} state
 * @param {Subject} subject
 * @param {() => boolean} isCurrent
 */
export async function showValues(engine, state, { report, sides, names }, isCurrent) {
  const own = operandsOf(parseNumbers(state.attempt), report);
  const inputs = [...(own ? [own] : []), ...specialInputs(report)];
  const trials = await engine.call('evaluate', {
    state,
    rules: sides.map((it) => it.rule),
    inputs,
  });
  if (!isCurrent()) return;

  /** @param {Trial} trial */
  const inputOf = ({ input }) =>
    input.flatMap((it, at) => textsOf(it, report.parameters[at], report));
  const types = lanesOf(report);
  const wanted = count(types.length, types.some(isFloat) ? 'number' : 'whole number');
  const sample = trials[0][0] ? `, such as ${inputOf(trials[0][0]).join(', ')}` : '';
  let help = !own && state.attempt.trim() ? `Type ${wanted}${sample}.` : '';
  // Two special inputs may round to one.
  const seen = new Set();
  const rows = trials[0].flatMap((trial, at) => {
    const [input, isTyped] = [inputOf(trial), inputs[at] === own];
    const { promised } = trial[state.primitives];
    if (!isTyped && (!promised || seen.has(String(input)))) return [];
    if (!isTyped) seen.add(String(input));
    if (!promised)
      help = 'With these flags, accuracy and target, nothing is promised for this input.';
    const correct = textsOf(trial.expected, report.result, report);
    return html(
      'tr',
      { class: isTyped ? 'attempt' : undefined },
      html('th', { scope: 'row' }, ...numbers(input)),
      html('td', {}, ...numbers(correct)),
      ...trials.map((side) => resultCell(side[at][state.primitives], correct, report, isTyped)),
    );
  });
  const headings = sides.map(({ name }) => html('span', { class: name }, name));
  fill(byId('values'), table([names.join(', '), 'correct', ...headings], rows));
  fill(byId('attempt-help'), help);
}
