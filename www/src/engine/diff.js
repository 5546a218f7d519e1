// A diff of lines that stays quick when a megabyte becomes five, which a shortest-edit search
// does not. It anchors on lines that occur once on each side, and recurs between them.

/** @typedef {[from: number, to: number, newFrom: number, newTo: number]} Hunk Lines, from 0. */

/** @type {(lines: string[], from: number, to: number) => Map<string, number>} */
function placesOfUnique(lines, from, to) {
  const places = new Map();
  for (let at = from; at < to; at++) places.set(lines[at], places.has(lines[at]) ? -1 : at);
  return places;
}

/**
 * The most pairs whose second members ascend.
 * @param {number[][]} pairs
 */
function longestAscent(pairs) {
  /** @type {number[]} For each length, the pair that ends the lowest ascent of it. */
  const ends = [];
  const previous = pairs.map(([, place], index) => {
    const low = countWhile(ends, (end) => pairs[end][1] < place);
    ends[low] = index;
    return ends[low - 1];
  });
  const ascent = [];
  for (let at = ends.at(-1); at !== undefined; at = previous[at]) ascent.push(pairs[at]);
  return ascent.reverse();
}

/** @type {(before: string[], after: string[]) => Hunk[]} */
export function diffLines(before, after) {
  /** @type {Hunk[]} */
  const hunks = [];
  /** @type {Hunk[]} */
  const pending = [[0, before.length, 0, after.length]];
  for (let range = pending.pop(); range; range = pending.pop()) {
    let [from, to, newFrom, newTo] = range;
    const haveLines = () => from < to && newFrom < newTo;
    while (haveLines() && before[from] === after[newFrom])
      [from, newFrom] = [from + 1, newFrom + 1];
    while (haveLines() && before[to - 1] === after[newTo - 1]) [to, newTo] = [to - 1, newTo - 1];
    if (from === to && newFrom === newTo) continue;

    const newPlaces = placesOfUnique(after, newFrom, newTo);
    const pairs = [...placesOfUnique(before, from, to)]
      .map(([line, at]) => [at, newPlaces.get(line) ?? -1])
      .filter(([at, newAt]) => at >= 0 && newAt >= 0);
    if (pairs.length === 0) {
      hunks.push([from, to, newFrom, newTo]);
      continue;
    }
    for (const [at, newAt] of longestAscent(pairs).reverse()) {
      pending.push([at + 1, to, newAt + 1, newTo]);
      [to, newTo] = [at, newAt];
    }
    pending.push([from, to, newFrom, newTo]);
  }
  return hunks;
}

/**
 * The last hunk that starts at or before a line of the input.
 * @param {Hunk[]} hunks
 * @param {number} line
 * @returns {Hunk | undefined}
 */
export const hunkBefore = (hunks, line) => hunks[countWhile(hunks, ([from]) => from <= line) - 1];

/**
 * How many items pass a test that is true of only the first ones.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} passes
 */
export function countWhile(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
