// The jobs behind the accuracy panel.
import { LowerError } from 'lowerkit';
import { optionsOf, targetOf, tripleOf } from '../state.js';
import { loadCore, loadFor } from './load.js';
import { candidatesFor } from './probe.js';

/** @import { Options, RuleReport, Target } from 'lowerkit' */
/** @import { Format, State } from '../state.js' */

/**
 * @typedef {{ name: 'lowerkit' | 'upstream', report: RuleReport, code?: string, isForced?: boolean }} Side
 * @typedef {{ sides: Side[], probe?: import('./probe.js').Probe }} Comparison
 */

/** Few enough to keep up with typing. Special values and the curve come on top of these. */
const SAMPLES = 4096;

/** `verify` also runs each function on as many inputs, so a large module gets fewer. */
const LARGE = { length: 2 ** 16, samples: 1 };

/**
 * @param {State} state
 * @param {(fraction: number) => void} onProgress
 */
export async function measure(state, onProgress) {
  const { verify } = await loadFor(state.format);
  const samples = state.source.length > LARGE.length ? LARGE.samples : SAMPLES;
  return verify(state.source, { ...optionsOf(state), samples, onProgress }).rules;
}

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

/** LLVM IR, which a probe is in, cannot do without these. */
const SMALL_TYPES = ['f16', 'i16', 'i8'];

/**
 * Options under which a probe is lowered as the input was.
 * @param {State} state
 * @returns {Options}
 */
function probeOptions(state) {
  const text = state.format === 'llvm' ? String(state.source) : '';
  return {
    cpu: /"target-cpu"="([^"\n]*)"/.exec(text)?.[1],
    triple: tripleOf(state),
    ...optionsOf(state),
    expand: state.expand.filter((it) => !SMALL_TYPES.includes(it)),
    // `webgl` takes only GLSL, and `webgpu` has the same guards.
    target: /** @type {Target} */ (targetOf(state).replace('webgl', 'webgpu')) || undefined,
  };
}

/**
 * Sets a rule beside upstream's for the same operation; or, if it is upstream's, beside ours.
 * @param {{ state: State, report: RuleReport }} request
 * @returns {Promise<Comparison>}
 */
export async function compare({ state, report }) {
  const { lower, verify } = await loadCore();
  const options = probeOptions(state);
  const isUpstream = state.accuracy === 'upstream';
  /** @type {Side} */
  const own = { name: isUpstream ? 'upstream' : 'lowerkit', report };
  const probe = candidatesFor(report).find(({ source }) =>
    unlessRefused(() => lower(source, options).rewrites.some((it) => it.rule === report.rule)),
  );
  if (!probe) return { sides: [own] };
  own.code = lower(probe.source, options).code;

  // Where upstream leaves an operation to the driver, `expand` gets its sequence.
  const asked = options.expand ?? [];
  for (const expand of [asked, [...asked, report.operation]]) {
    /** @type {Options} */
    const changed = { ...options, expand, accuracy: isUpstream ? 'precise' : 'upstream' };
    const rules = unlessRefused(() => verify(probe.source, { ...changed, samples: SAMPLES }).rules);
    const found = rules?.find((it) => it.operation === report.operation && !it.reason);
    if (!found) continue;
    const { code } = lower(probe.source, changed);
    if (code === own.code) break;
    /** @type {Side} */
    const other = { name: isUpstream ? 'lowerkit' : 'upstream', report: found, code };
    other.isForced = expand !== asked;
    return { probe, sides: isUpstream ? [other, own] : [own, other] };
  }
  return { probe, sides: [own] };
}

/**
 * For each input, what each module's probe gives. Undefined where it cannot run.
 * @param {{ modules: string[], inputs: number[][] }} request
 */
export async function evaluateAll({ modules, inputs }) {
  const { evaluate } = await loadCore();
  return inputs.map((input) =>
    modules.map((it) => unlessRefused(() => Number(evaluate(it, 'probe', input)))),
  );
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
