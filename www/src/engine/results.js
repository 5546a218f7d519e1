// Finds the lines of the output that each rewrite became.
import { hunkBefore } from './diff.js';

/** @import { Hunk } from './diff.js' */

/**
 * @typedef {[from: number, to: number]} Lines From 0, without `to`.
 * @typedef {{ row: number, operation: string, rule: string }} Site
 * @typedef {object} Result
 * @property {Lines[]} lines
 * @property {string} shape Shared by rewrites whose flags and constants are alike.
 * @typedef {(before: string[], after: string[], hunks: Hunk[]) => (site: Site) => Result} Finder
 */

const LLVM_NAME = /%(?:"[^"]*"|[-\w$.]+)/g;
const STEP = /\.[ti]\d+$/;

/**
 * The value or label that a line defines.
 * @param {string} line
 * @returns {string | undefined}
 */
function nameDefined(line) {
  const [, value, label] = /^\s*(?:%("[^"]*"|[-\w$.]+)\s*=|("[^"]*"|[-\w$.]+):)/.exec(line) ?? [];
  return (value ?? label)?.replaceAll('"', '');
}

/** For each line, the function that it is in. */
function functionsOf(/** @type {string[]} */ lines) {
  let name = '';
  return lines.map((line) => {
    if (/^\s*define\b/.test(line)) name = /@("[^"]*"|[-\w$.]+)/.exec(line)?.[1] ?? '';
    return name;
  });
}

/** @type {(hunks: Hunk[], row: number) => Lines[]} */
function wholeHunk(hunks, row) {
  const hunk = hunkBefore(hunks, row);
  return hunk && row < hunk[1] && hunk[2] < hunk[3] ? [[hunk[2], hunk[3]]] : [];
}

/**
 * A replacement keeps its value's name, and its steps are `%name.t0`, or `%v5.t0` for `%5`.
 * @type {Finder}
 */
function inLlvm(before, after, hunks) {
  /** @type {Map<string, Lines>} */
  const spans = new Map();
  const [owners, newOwners] = [functionsOf(before), functionsOf(after)];
  after.forEach((line, row) => {
    let name = nameDefined(line);
    while (name !== undefined) {
      const key = `${newOwners[row]} ${name}`;
      spans.set(key, [spans.get(key)?.[0] ?? row, row + 1]);
      name = STEP.test(name) ? name.replace(STEP, '').replace(/^v(?=\d+$)/, '') : undefined;
    }
  });
  return ({ row }) => {
    const name = nameDefined(before[row]);
    const span = spans.get(`${owners[row]} ${name}`);
    const shape = before[row].replace(LLVM_NAME, '').replace(/(, !|;| #).*|\btail /g, '');
    if (name === undefined) return { lines: wholeHunk(hunks, row), shape };
    return { lines: span ? [span] : [], shape };
  };
}

/**
 * A call stays on its line, and goes to a helper that is appended under its rule's name.
 * @type {Finder}
 */
function inWgsl(before, after) {
  /** @type {Map<string, { rule: string, lines: Lines }>} */
  const helpers = new Map();
  for (let row = before.length; row < after.length; row++) {
    const name = /^fn (\w+)/.exec(after[row])?.[1];
    const rule = after[row - 1].split(' ').at(-1) ?? '';
    if (name) helpers.set(name, { rule, lines: [row - 1, after.indexOf('}', row) + 1] });
  }
  /** @type {Map<string, { names: string[], seen: number }>} */
  const calls = new Map();
  return ({ row, operation, rule }) => {
    const key = `${row} ${rule}`;
    const onLine = calls.get(key) ?? {
      names: (after[row].match(/\w+/g) ?? []).filter((it) => helpers.get(it)?.rule === rule),
      seen: 0,
    };
    calls.set(key, onLine);
    const inOrder = onLine.names.slice(onLine.seen, ++onLine.seen);
    // An operator's call opens before its left operand, and so may be out of order.
    const names = operation === 'frem' ? [...new Set(onLine.names)] : inOrder;
    const lines = names.flatMap((name) => helpers.get(name) ?? []).map((it) => it.lines);
    return { lines: [[row, row + 1], ...lines], shape: names.join() };
  };
}

/**
 * A call stays on its line, which the helpers above it have moved down.
 * @type {Finder}
 */
function inGlsl(before, after) {
  /** @type {Map<number, number>} */
  const seen = new Map();
  return ({ row }) => {
    const newRow = row + after.length - before.length;
    const nth = seen.get(row) ?? 0;
    seen.set(row, nth + 1);
    const shape = after[newRow]?.match(/\blk[\da-f]{6}_\w+/g)?.[nth] ?? '';
    return { lines: [[newRow, newRow + 1]], shape };
  };
}

/**
 * A replacement ends in the instruction that takes over the id, and its steps have new ids.
 * @type {Finder}
 */
function inSpirv(before, after, hunks) {
  const oldIds = new Set(before.map(nameDefined).filter(Boolean));
  const rows = new Map(after.map((line, row) => [nameDefined(line), row]));
  return ({ row }) => {
    const id = nameDefined(before[row]);
    const [last, shape] = [id && rows.get(id), String(row)];
    if (!last) return { lines: wholeHunk(hunks, row), shape };
    const start = hunkBefore(hunks, row)?.[2] ?? last;
    let first = last;
    while (first > start && !oldIds.has(nameDefined(after[first - 1]))) first--;
    return { lines: [[first, last + 1]], shape };
  };
}

export const FINDERS = { llvm: inLlvm, wgsl: inWgsl, glsl: inGlsl, spirv: inSpirv };
