// Polynomials of least relative error.

import { abs, div, fixed, mul, ONE, PRECISION, round } from './fixed.js';

const GRID_POINTS = 1500;

/** Solves the linear system whose augmented matrix is `rows`. */
function solve(rows) {
  for (let i = 0; i < rows.length; i++) {
    const pivot = rows[i].map((entry) => div(entry, rows[i][i]));
    rows = rows.map((row, r) =>
      r === i ? pivot : row.map((entry, column) => entry - mul(row[i], pivot[column])),
    );
  }
  return rows.map((row) => row.at(-1));
}

const horner = (coefficients, z) => coefficients.reduceRight((sum, c) => mul(sum, z) + c, 0n);

/** The relative error of a polynomial at each sample. */
export const errors = (coefficients, samples) =>
  samples.map(({ z, value, unit }) => div(horner(coefficients, z) - value, unit));

/** The index of the largest error in each run of one sign. */
function peaks(curve) {
  const found = [0];
  curve.forEach((error, index) => {
    const last = curve[found.at(-1)];
    if (error < 0n !== last < 0n) found.push(index);
    else if (abs(error) > abs(last)) found[found.length - 1] = index;
  });
  return found;
}

/** Remez exchange: extends `known` by the `count` coefficients of least relative error. */
export function minimax(known, count, samples) {
  let nodes = Array.from({ length: count + 1 }, (_, i) =>
    Math.floor(((i + known.length) * (samples.length - 1)) / (count + known.length)),
  );
  for (let step = 0; step < 50; step++) {
    const rows = nodes.map((node, i) => {
      const { z, value, unit } = samples[node];
      const powers = [ONE];
      while (powers.length < known.length + count) powers.push(mul(powers.at(-1), z));
      return [...powers.slice(known.length), i % 2 ? unit : -unit, value - horner(known, z)];
    });
    const coefficients = [...known, ...solve(rows).slice(0, count)];
    const curve = errors(coefficients, samples);
    const next = peaks(curve);
    while (next.length > nodes.length) {
      // A coefficient that is held leaves an error at zero which no exchange can mend.
      if (known.length > 0 || abs(curve[next[0]]) < abs(curve[next.at(-1)])) next.shift();
      else next.pop();
    }
    if (next.join() === nodes.join()) return coefficients;
    nodes = next;
  }
  throw new Error('the exchange did not settle');
}

/**
 * `f` over (start, end]. Smoothstep crowds the points at both ends, where the error turns fastest.
 * An error is relative to the value, or to what `unitOf` makes of that.
 */
export function sample(f, start, end, unitOf = (value) => value) {
  return Array.from({ length: GRID_POINTS }, (_, i) => {
    const t = (i + 1) / GRID_POINTS;
    const z = fixed(start + (end - start) * t * t * (3 - 2 * t));
    const value = f(z);
    return { z, value, unit: unitOf(value) };
  });
}

/** Rounds one coefficient at a time and fits the rest again, so that they make up for it. */
export function fit(given, terms, samples, format) {
  const known = [...given];
  for (let left = terms; left > 0; left--) {
    known.push(round(minimax(known, left, samples)[known.length], PRECISION[format]));
  }
  return known;
}
