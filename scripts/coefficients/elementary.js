// The elementary functions and their constants, in fixed point.

import { div, FRACTION, mul, ONE, series } from './fixed.js';

/** atan(x) / x at z = x * x, by Euler's series, which converges quickly even at 1. */
export function atanOverX(z) {
  const ratio = div(z, ONE + z);
  return series(div(ONE, ONE + z), (term, n) => (mul(term, ratio) * 2n * n) / (2n * n + 1n));
}

// Each of these is at z = x * x. A negative z turns a hyperbolic function into a circular one.
export const sinhOverX = (z) => series(ONE, (term, n) => mul(term, z) / (2n * n * (2n * n + 1n)));
export const cosh = (z) => series(ONE, (term, n) => mul(term, z) / (2n * n * (2n * n - 1n)));
export const tanhOverX = (z) => div(sinhOverX(z), cosh(z));
export const atanhOverX = (z) =>
  series(ONE, (term, n) => (mul(term, z) * (2n * n - 1n)) / (2n * n + 1n));
export const asinOverX = (z) =>
  series(ONE, (term, n) => (mul(term, z) * (2n * n - 1n) ** 2n) / (2n * n * (2n * n + 1n)));

export const HALF_PI = 2n * atanOverX(ONE);
export const LN_2 = series(ONE / 2n, (term, n) => (term * n) / (2n * (n + 1n)));

/** 10 is 2³ · 5/4, and ln(5/4) is 2·atanh(1/9). */
export const LN_10 = 3n * LN_2 + (2n * atanhOverX(ONE / 81n)) / 9n;

/** (2^f - 1) / f. */
export const exp2OverF = (f) => series(LN_2, (term, n) => mul(term, mul(f, LN_2)) / (n + 1n));

/** log2(1 + f) / f. */
export const log2OverF = (f) => series(div(ONE, LN_2), (term, n) => (-mul(term, f) * n) / (n + 1n));

export function exp(x) {
  return x < 0n ? div(ONE, exp(-x)) : series(ONE, (term, n) => mul(term, x) / n);
}

export function ln(x) {
  const k = BigInt(((x * 3n) / 4n).toString(2).length) - FRACTION;
  const s = div(x - (ONE << k), x + (ONE << k));
  return k * LN_2 + 2n * mul(s, atanhOverX(mul(s, s)));
}

/** `f`, for one that is slow, and is sampled again for each grade. */
export function remembered(f) {
  const known = new Map();
  return (x) => known.get(x) ?? known.set(x, f(x)).get(x);
}
