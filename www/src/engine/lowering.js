// Lowers the input, and puts what the engine says in the editors' terms.
import { LowerError } from 'lowerkit';
import { optionsOf } from '../state.js';
import { diffLines } from './diff.js';
import { loadFor } from './load.js';
import { FINDERS } from './results.js';
import { listSpirv } from './spirv-listing.js';

/** @import { State } from '../state.js' */

/**
 * @typedef {{ row: number, from: number, to: number }} Range Row and offsets count from 0.
 * @typedef {{ line?: number, column?: number, word?: number, offset?: number, length?: number }} Place
 * @typedef {{ severity: 'error' | 'warning', message: string, range: Range | undefined }} Problem
 * @typedef {Range & import('./results.js').Result & { operation: string, sourceName: string, type: string, rule: string, risk: string, rank: number, where: string }} Rewrite
 * @typedef {object} Output
 * @property {string | Uint8Array} code
 * @property {string} text The code, or its listing, with plain line ends.
 * @property {import('./diff.js').Hunk[]} hunks
 * @property {Rewrite[]} rewrites
 */

const LINE_END = /\r\n?|\n/;

/** @param {string[]} lines */
function startsOf(lines) {
  const starts = [0];
  for (const line of lines) starts.push(starts[starts.length - 1] + line.length + 1);
  return starts;
}

/**
 * By offsets, since WGSL ends a line at more characters than an editor does.
 * @param {string} text
 */
function readText(text) {
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  /** @type {(start: number, end: number) => string[]} */
  const linesIn = (start, end) => decoder.decode(bytes.subarray(start, end)).split(LINE_END);
  const top = { offset: 0, row: 0, from: 0 };
  // Places mostly come in order.
  let latest = top;
  /** @type {(place: Place) => Range | undefined} */
  const locate = ({ offset, length = 0 }) => {
    if (offset === undefined) return undefined;
    const known = latest.offset <= offset ? latest : top;
    const passed = linesIn(known.offset, offset);
    const [row, from] = [known.row + passed.length - 1, known.from + passed.join('\n').length];
    latest = { offset, row, from };
    return { row, from, to: from + linesIn(offset, offset + length).join('\n').length };
  };
  return { lines: text.split(LINE_END), locate };
}

/** @param {Uint8Array} bytes */
function readBinary(bytes) {
  const { lines, rows } = listSpirv(bytes);
  const starts = startsOf(lines);
  /** @type {(place: Place) => Range | undefined} */
  const locate = ({ word = -1 }) => {
    const row = rows.get(word);
    if (row === undefined) return undefined;
    return { row, from: starts[row] + lines[row].search(/\S/), to: starts[row + 1] - 1 };
  };
  return { lines, locate };
}

/** @param {string | Uint8Array} code */
const read = (code) => (typeof code === 'string' ? readText(code) : readBinary(code));

/**
 * @param {State} state
 * @returns {Promise<{ listing: string | undefined, problems: Problem[], output?: Output }>}
 */
export async function lowerForDisplay(state) {
  const { lower } = await loadFor(state.format);
  const { lines, locate } = read(state.source);
  const listing = state.format === 'spirv' ? lines.join('\n') : undefined;
  /** @type {(severity: Problem['severity'], it: Place & { message: string }) => Problem} */
  const problem = (severity, it) => ({ severity, message: it.message, range: locate(it) });
  try {
    const { code, warnings, rewrites: applied } = lower(state.source, optionsOf(state));
    const after = read(code).lines;
    const hunks = diffLines(lines, after);
    const findResult = FINDERS[state.format](lines, after, hunks);
    const rewrites = [...applied]
      .sort((a, b) => a.offset - b.offset)
      .map((it) => {
        const { operation, sourceName, type, rule, risk, rank } = it;
        const site = {
          operation,
          sourceName,
          type,
          rule,
          ...(locate(it) ?? { row: 0, from: 0, to: 0 }),
        };
        const where = 'word' in it ? `word ${it.word}` : `line ${it.line}`;
        return { ...site, ...findResult(site), risk, rank, where };
      });
    const problems = warnings.map((it) => problem('warning', it));
    return { listing, problems, output: { code, text: after.join('\n'), hunks, rewrites } };
  } catch (error) {
    if (!(error instanceof LowerError)) throw error;
    return { listing, problems: [problem('error', error)] };
  }
}
