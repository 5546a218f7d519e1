import { exp, HALF_PI, LN_2, ln, remembered } from './elementary.js';
import { div, fixed, mul, ONE, series } from './fixed.js';
import { acrossZero, grades, symmetric } from './tables.js';

const ROOT_PI = exp(ln(2n * HALF_PI) / 2n);

/** e^(x²)·erf(x) / x, at z = x * x. */
const grownErfOverX = (z) =>
  series(div(2n * ONE, ROOT_PI), (term, n) => (2n * mul(term, z)) / (2n * n + 1n));

/** e^(x²)·erfc(x). Where the series would cancel, it is Laplace's continued fraction. */
function grownErfc(x) {
  const z = mul(x, x);
  if (x < 7n * ONE) return exp(z) - mul(x, grownErfOverX(z));
  let rest = x;
  for (let n = 60n; n > 0n; n--) rest = x + div((n * ONE) / 2n, rest);
  return div(ONE, mul(ROOT_PI, rest));
}

const near = {
  form: 'erf(x) = x·P(x²)',
  f: remembered((z) => div(grownErfOverX(z), exp(z))),
  end: 1,
  given: [],
};

const log2Erfc = remembered((d) => div(ln(grownErfc(ONE + d)) - mul(ONE + d, ONE + d), LN_2));

/** An error in the exponent counts for as much as erfc does, but for no less than `least`. */
const far = (end, least) => ({
  form: `erf(1 + d) = 1 - 2^P(d) on [0, ${end}]`,
  f: log2Erfc,
  start: 0,
  end,
  unitOf: (value) => div(ONE, mul(LN_2, exp(mul(value, LN_2))) + fixed(least)),
});

const erfc = {
  form: 'erfc(x) = e^(-x²) / (1 + x·P((x - 2) / (x + 2))) on [0, 27.5]',
  f: remembered((t) => {
    const x = div(2n * (ONE + t), ONE - t);
    return div(div(ONE, grownErfc(x)) - ONE, x);
  }),
  start: -1,
  end: 25.5 / 29.5,
};

export default [
  ...grades(symmetric, 'ERF', near, [5, 7, 12]),
  acrossZero('ERF_FAR_COARSE', far(3.25, 1e-5), 'float', 4),
  acrossZero('ERF_FAR_F32', far(3.25, 1e-8), 'float', 7),
  acrossZero('ERF_FAR_F64', far(5.25, 1e-16), 'double', 17),
  ...grades(acrossZero, 'ERFC', erfc, [8, 11, 26]),
];
