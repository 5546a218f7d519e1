// BigInt fixed point, so that every host writes the same bits.

export const FRACTION = 320n;
export const ONE = 1n << FRACTION;

/** Significant bits of each format. */
export const PRECISION = { half: 11, float: 24, double: 53 };

export const mul = (a, b) => (a * b) / ONE;
export const div = (a, b) => (a * ONE) / b;
export const abs = (a) => (a < 0n ? -a : a);
export const fixed = (number) => BigInt(number * 2 ** Number(FRACTION));
export const toNumber = (a) => Number(a) / 2 ** Number(FRACTION);

/** The sum of a series, given its first term and the step from term n - 1 to term n. */
export function series(first, next) {
  let sum = 0n;
  for (let n = 1n, term = first; term !== 0n; term = next(term, n++)) sum += term;
  return sum;
}

/** The nearest number to `a` that has `precision` significant bits. */
export function round(a, precision) {
  if (a < 0n) return -round(-a, precision);
  const dropped = BigInt(a.toString(2).length - precision);
  return ((a + (1n << (dropped - 1n))) >> dropped) << dropped;
}
