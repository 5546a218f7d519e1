// The table of special values, headed by the visitor's own.
import { byId, fill, html, placeholder, table } from '../dom.js';
import {
  count,
  isFloat,
  isWholeIn,
  isZeroOrNormal,
  lastPlace,
  parseNumbers,
  roughly,
  roundTo,
  scalarOf,
  show,
  unsigned,
} from '../numbers.js';
import { targetOf } from '../state.js';

/** @import { RuleReport } from 'lowerkit' */
/** @import { Comparison } from '../engine/measuring.js' */
/** @import { State } from '../state.js' */

/** @typedef {Required<Comparison> & { report: RuleReport, names: string[] }} Subject */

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

/** @param {Subject} subject */
function specialInputs({ report, probe }) {
  const { arity, parameter } = probe;
  const listed = SPECIAL.get(`${report.operation} ${arity}`) ?? SPECIAL.get(String(arity)) ?? '';
  const inputs = listed
    .split(';')
    .map((it) => (parseNumbers(it) ?? []).map((x) => roundTo(x, parameter)));
  const distinct = new Map(inputs.map((input) => [input.map((x) => show(x)).join(), input]));
  return [...distinct.values()].filter((input) => isInputFor(probe, input));
}

/** @type {(probe: Subject['probe'], input: number[]) => boolean} */
const isInputFor = ({ arity, parameter }, input) =>
  input.length === arity && (isFloat(parameter) || input.every((x) => isWholeIn(x, parameter)));

/** A line may break between these, and never inside one. */
const numbers = (/** @type {string[]} */ texts) =>
  texts.flatMap((text, at) => [at > 0 && ', ', html('span', { class: 'number' }, text)]);

/**
 * Whether the rule promises anything here. Flags, `fast` and the shading languages each rule out
 * special values.
 * @type {(state: State, subject: Subject, input: number[], expected: number) => boolean}
 */
function isPromised(state, { report, probe }, input, expected) {
  if (!isFloat(probe.parameter)) return true;
  const needsNormal = ['vulkan', 'webgpu', 'webgl'].includes(targetOf(state));
  const isFast = needsNormal || state.accuracy === 'fast' || report.flags.includes('afn');
  const assumes = (/** @type {string} */ flag) => isFast || report.flags.includes(flag);
  const all = [...input, expected];
  const areNormal =
    input.every((x) => isZeroOrNormal(x, probe.parameter)) &&
    isZeroOrNormal(expected, probe.result);
  return !(
    (assumes('nnan') && all.some(Number.isNaN)) ||
    (assumes('ninf') && all.some((x) => Math.abs(x) === Infinity)) ||
    (assumes('nsz') && all.some((x) => Object.is(x, -0))) ||
    (needsNormal && !areNormal)
  );
}

/** @type {(actual: number | undefined, expected: number, subject: Subject, isJudged: boolean) => Element} */
function resultCell(actual, expected, { report, probe: { result } }, isJudged) {
  if (actual === undefined) return html('td', { class: 'muted' }, 'cannot run');
  const text = html('span', { class: 'number' }, show(actual, result));
  if (Object.is(actual, expected) || !isJudged) return html('td', {}, text);
  const error = Math.abs(actual - expected);
  const ulp = isFloat(result) ? error / lastPlace(expected, result) : Number.NaN;
  const mustBeExact = report.bound === 'exact' || report.bound === 'exact on normal numbers';
  const isNear = !mustBeExact && ulp > 0 && (ulp <= 4 || error <= 1e-3 * Math.abs(expected));
  if (isNear) return html('td', {}, text, html('small', {}, ` ${roughly(ulp, 2)}\u00a0ULP`));
  return html(
    'td',
    { class: 'wrong' },
    text,
    html('span', { role: 'img', 'aria-label': 'wrong' }, '\u00a0✗'),
  );
}

/**
 * @param {import('../engine/client.js').Engine} engine
 * @param {State} state
 * @param {Subject} subject
 * @param {() => boolean} isCurrent
 */
export async function showValues(engine, state, subject, isCurrent) {
  const { probe, sides, names } = subject;
  const typed = parseNumbers(state.attempt)?.map((x) => roundTo(x, probe.parameter));
  const fits = typed !== undefined && isInputFor(probe, typed);
  const inputs = [...(fits ? [typed] : []), ...specialInputs(subject)];
  const modules = [probe.source, ...sides.map((it) => it.code ?? '')];
  const results = await engine.call('evaluate', { modules, inputs });
  if (!isCurrent()) return;

  const wanted = count(probe.arity, isFloat(probe.parameter) ? 'number' : 'whole number');
  const sample = inputs[0]?.map((x) => show(x, probe.parameter)).join(', ');
  let help = !fits && state.attempt.trim() ? `Type ${wanted}, such as ${sample}.` : '';
  const isUnsigned = !isFloat(probe.result) && subject.report.operation.startsWith('u');
  const rows = inputs.flatMap((input, at) => {
    const [expected, ...actuals] = results[at].map((x) =>
      isUnsigned && x ? unsigned(x, probe.result) : x,
    );
    if (expected === undefined) return [];
    const [isTyped, isJudged] = [input === typed, isPromised(state, subject, input, expected)];
    if (!isJudged && !isTyped) return [];
    if (!isJudged)
      help = 'With these flags, accuracy and target, nothing is promised for this input.';
    return html(
      'tr',
      { class: isTyped ? 'attempt' : undefined },
      html('th', { scope: 'row' }, ...numbers(input.map((x) => show(x, probe.parameter)))),
      html('td', {}, ...numbers([show(expected, probe.result)])),
      ...actuals.map((it) => resultCell(it, expected, subject, isJudged)),
    );
  });
  const headings = sides.map(({ name }) => html('span', { class: name }, name));
  fill(byId('values'), table([names.join(', '), 'correct', ...headings], rows));
  fill(byId('attempt-help'), help);
}

/**
 * For a rule that cannot be run on its own: the input that `verify` found worst.
 * @param {string} type
 * @param {import('lowerkit').Witness | undefined} worst
 * @param {string[]} names
 */
export function showWitness(type, worst, names) {
  fill(byId('attempt-help'), 'This rule cannot be run on a typed input.');
  if (!worst?.ulp) return fill(byId('values'), placeholder('No input had an error.'));
  /** @param {number | bigint} x */
  const text = (x) => (typeof x === 'bigint' ? String(x) : show(x, scalarOf(type)));
  const data = [worst.input.flat(), [worst.expected].flat(), [worst.actual].flat()];
  const row = html('tr', {}, ...data.map((it) => html('td', {}, ...numbers(it.map(text)))));
  fill(byId('values'), table([`worst ${names.join(', ')}`, 'correct', 'lowered'], [row]));
}
