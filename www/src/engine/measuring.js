// The jobs behind the accuracy panel.
import { LowerError } from 'lowerkit';
import { scalarOf } from '../numbers.js';
import { optionsOf } from '../state.js';
import { loadCore, loadFor } from './load.js';

/** @import { Argument, Options, RuleReport, Target } from 'lowerkit' */
/** @import { Format, State } from '../state.js' */

/**
 * @typedef {object} Side
 * @property {'lowerkit' | 'upstream'} name
 * @property {Options & { report: number }} rule What `verify` and `evaluate` know it by.
 * @property {RuleReport} report
 * @property {boolean} [isForced] Whether it took `expand` to get this sequence.
 * @property {string} [routine] The library function that it calls.
 * @typedef {{ variants: RuleReport[], report: RuleReport, sides: Side[] }} Measurement
 */

/**
 * @template T
 * @param {() => T} call
 */
function unlessRefused(call) {
  try {
    return call();
  } catch (error) {
    if (error instanceof LowerError) return undefined;
    throw error;
  }
}

/** @type {(a: RuleReport, b: RuleReport) => boolean} */
const isSameRule = (a, b) =>
  a.rule === b.rule && a.operation === b.operation && scalarOf(a.type) === scalarOf(b.type);

/**
 * Measures the report at `index`, or the variant of its rule that the state names, as `lowerkit verify`
 * does. Sets it beside upstream's rule for the same place; or, if it is upstream's, beside ours.
 * @param {{ state: State, index: number }} request
 * @param {(fraction: number) => void} [onProgress]
 * @returns {Promise<Measurement>}
 */
export async function measure({ state, index }, onProgress) {
  const { lower, verify } = await loadFor(state.format);
  const [{ source }, options] = [state, optionsOf(state)];
  /** @type {(rule: Side['rule']) => RuleReport[]} */
  const reportsWith = (rule) => verify(source, { ...rule, onProgress }).rules;
  let reports = reportsWith({ ...options, report: index });
  const places = [...reports.keys()].filter((at) => isSameRule(reports[at], reports[index]));
  // A link's `variant` counts those that resemble an earlier one last.
  const isLate = (/** @type {number} */ at) => Number(reports[at].resembles !== undefined);
  places.sort((a, b) => isLate(a) - isLate(b));
  const chosen = places[state.variant] ?? index;
  if (chosen !== index) reports = reportsWith({ ...options, report: chosen });

  const [report, isUpstream] = [reports[chosen], state.accuracy === 'upstream'];
  const lowered = lower(source, options);
  const site = lowered.traced.find((it) => it.report === chosen);
  /** @type {Side[]} */
  const sides = [
    {
      name: isUpstream ? 'upstream' : 'lowerkit',
      rule: { ...options, report: chosen },
      report,
      routine: routineIn(lowered.code, site),
    },
  ];
  const measurement = { variants: places.map((at) => reports[at]), report, sides };
  if (!site) return measurement;

  const others = new Set(lowered.traced.map((it) => it.operation));
  others.delete(report.operation);
  // Where upstream leaves an operation to the driver, `expand` gets its sequence.
  for (const expand of [state.expand, [...state.expand, report.operation]]) {
    /** @type {Options} */
    const changed = { ...options, expand, accuracy: isUpstream ? 'precise' : 'upstream' };
    const attempt = () => lower(source, changed);
    let other = unlessRefused(attempt);
    // It may be another operation that upstream refuses.
    if (!other) changed.keep = [...state.keep, ...others];
    other ??= unlessRefused(attempt);
    const twin = other?.traced.find(
      (it) =>
        it.offset === site.offset && it.operation === site.operation && it.report !== undefined,
    );
    if (!other || twin?.report === undefined) continue;
    const rule = { ...changed, report: twin.report };
    const found = reportsWith(rule)[twin.report];
    // Both sides are run on the same inputs.
    if (found.reason || found.parameters.length !== report.parameters.length) continue;
    if (found.rule === report.rule && found.cost === report.cost) break;
    sides[isUpstream ? 'unshift' : 'push']({
      name: isUpstream ? 'lowerkit' : 'upstream',
      rule,
      report: found,
      isForced: expand !== state.expand,
      routine: routineIn(other.code, twin),
    });
    break;
  }
  return measurement;
}

/** @type {(code: string | Uint8Array, rewrite?: import('lowerkit').Trace) => string | undefined} */
function routineIn(code, rewrite) {
  const span = rewrite?.spans[0];
  if (!span || typeof code !== 'string') return undefined;
  const bytes = new TextEncoder().encode(code).subarray(span.offset, span.offset + span.length);
  return /@(__\w+)/.exec(new TextDecoder().decode(bytes))?.[1];
}

/**
 * For each rule, its trial on each input.
 * @param {{ state: State, rules: Side['rule'][], inputs: Argument[][] }} request
 */
export async function evaluateAll({ state, rules, inputs }) {
  const { evaluate } = await loadFor(state.format);
  return rules.map((rule) => evaluate(state.source, rule, inputs));
}

/**
 * Every operation that some target lowers in this format, by the format's own names.
 * @param {Format} format
 */
export async function listOperations(format) {
  const { rules } = await loadCore();
  /** @type {Target[]} */
  const targets =
    format === 'llvm' ? ['dxil', 'nvptx', 'vulkan'] : [format === 'glsl' ? 'webgl' : 'vulkan'];
  const field = format === 'llvm' ? 'operation' : /** @type {const} */ (`${format}Name`);
  const names = targets.flatMap((target) => rules({ target })).flatMap((it) => it[field] ?? []);
  return [...new Set(format === 'llvm' || format === 'spirv' ? [...names, 'min3'] : names)].sort();
}
