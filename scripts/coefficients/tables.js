// Fits and constants, printed as Rust.

import { abs, ONE, PRECISION, round, toNumber } from './fixed.js';
import { errors, fit, minimax, sample } from './remez.js';

function quality(coefficients, samples, format) {
  const worst = Math.max(...errors(coefficients, samples).map(abs).map(toNumber));
  return `in ${format}, to ${worst.toExponential(1)} relative`;
}

function bits(a) {
  const [word] = new BigUint64Array(Float64Array.of(toNumber(a)).buffer);
  const digits = word.toString(16).toUpperCase().padStart(16, '0');
  return `0x${digits.match(/..../g).join('_')}`;
}

export function table(name, doc, values) {
  const rows = values.map((value) => `    f64::from_bits(${bits(value)}),\n`).join('');
  return `/// ${doc}\n#[rustfmt::skip]\npub const ${name}: [f64; ${values.length}] = [\n${rows}];\n`;
}

/** A polynomial in x² for an odd or even function, less the terms that are `given`. */
export function symmetric(name, { form, f, end, given = [ONE] }, format, terms) {
  const samples = sample(f, 0, end * end);
  const all = fit(given, terms, samples, format);
  const doc = `${form} on [0, ${end}] ${quality(all, samples, format)}.`;
  return table(name, doc, all.slice(given.length));
}

/** Rounds all at once: across zero, the exchange cannot hold a coefficient fixed. */
export function acrossZero(name, { form, f, start, end, unitOf }, format, terms) {
  const samples = sample(f, start, end, unitOf);
  const coefficients = minimax([], terms, samples).map((c) => round(c, PRECISION[format]));
  return table(name, `${form} ${quality(coefficients, samples, format)}.`, coefficients);
}

/** The three grades that `numeric::graded` picks from, with this many terms each. */
export const grades = (derive, name, subject, [coarse, single, double]) => [
  derive(`${name}_COARSE`, subject, 'float', coarse),
  derive(`${name}_F32`, subject, 'float', single),
  derive(`${name}_F64`, subject, 'double', double),
];

export function split(name, of, value, format, leadingBits = PRECISION[format]) {
  const high = round(value, leadingBits);
  const doc = `${of} in ${format}: its first ${leadingBits} bits, and the rest.`;
  return table(name, doc, [high, round(value - high, PRECISION[format])]);
}

export const odd = (of, f, end) => ({ form: `${of}(x) = x + x³·P(x²)`, f, end });
