// Lowers the input, and puts what the engine says in the editors' terms.
import { LowerError } from 'lowerkit';
import { optionsOf } from '../state.js';
import { countWhile, diffLines } from './diff.js';
import { loadFor } from './load.js';
import { listSpirv } from './spirv-listing.js';

/** @import { Span, Trace } from 'lowerkit' */
/** @import { State } from '../state.js' */

/**
 * @typedef {{ row: number, from: number, to: number }} Range Row and offsets count from 0.
 * @typedef {[from: number, to: number]} Lines From 0, without `to`.
 * @typedef {{ line?: number, column?: number, word?: number, offset?: number, length?: number }} Place
 * @typedef {{ severity: 'error' | 'warning', message: string, range: Range | undefined }} Problem
 * @typedef {object} Result What a rewrite became.
 * @property {string} where
 * @property {Lines[]} lines In the output: the changed place, and then its helpers.
 * @property {Range | undefined} call In a source language, the changed place itself.
 * @typedef {Omit<import('lowerkit').Rewrite, 'line' | 'column'> & Trace & Range & Result} Rewrite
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
  const [CR, LF] = [13, 10];
  const offsets = [0];
  bytes.forEach((byte, at) => {
    if (byte === LF || (byte === CR && bytes[at + 1] !== LF)) offsets.push(at + 1);
  });
  return { lines: text.split(LINE_END), locate, offsets };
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
  return { lines, locate, offsets: [...rows.keys()].map((word) => 4 * word) };
}

/** @param {string | Uint8Array} code */
const read = (code) => (typeof code === 'string' ? readText(code) : readBinary(code));

/**
 * @param {number[]} offsets The first byte of each line.
 * @param {Span} span
 * @returns {Lines}
 */
function linesOf(offsets, { offset, length }) {
  const rowAt = (/** @type {number} */ byte) => countWhile(offsets, (it) => it <= byte) - 1;
  return [rowAt(offset), rowAt(offset + length - 1) + Number(length > 0)];
}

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
    const { code, warnings, traced } = lower(state.source, optionsOf(state));
    const after = read(code);
    const hunks = diffLines(lines, after.lines);
    const isSource = state.format === 'wgsl' || state.format === 'glsl';
    const changed = isSource ? traced.map((it) => it.spans[0]) : [];
    // In order, which is quick. An operator's call opens before those in its left operand.
    changed.sort((a, b) => a.offset - b.offset);
    const calls = new Map(changed.map((span) => [span, after.locate(span)]));
    const rewrites = traced.map((it) => ({
      ...it,
      ...(locate(it) ?? { row: 0, from: 0, to: 0 }),
      where: 'word' in it ? `word ${it.word}` : `line ${it.line}`,
      lines: it.spans.map((span) => linesOf(after.offsets, span)),
      call: calls.get(it.spans[0]),
    }));
    const problems = warnings.map((it) => problem('warning', it));
    return { listing, problems, output: { code, text: after.lines.join('\n'), hunks, rewrites } };
  } catch (error) {
    if (!(error instanceof LowerError)) throw error;
    return { listing, problems: [problem('error', error)] };
  }
}
