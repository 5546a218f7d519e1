import { exp, HALF_PI, ln, remembered, sinhOverX } from './elementary.js';
import { div, mul, ONE } from './fixed.js';
import { acrossZero, grades, odd, symmetric, table } from './tables.js';

/** Each is what makes the sum of C(m + 1, k)·B(k), up to k = m, zero. */
const BERNOULLI = [ONE];
for (let m = 1n; m <= 24n; m++) {
  let [sum, choices] = [0n, 1n];
  for (let k = 0n; k < m; k++) {
    sum += choices * BERNOULLI[k];
    choices = (choices * (m + 1n - k)) / (k + 1n);
  }
  BERNOULLI.push(-sum / (m + 1n));
}

/** ln √(2π) - ½. */
const CONSTANT = (ln(4n * HALF_PI) - ONE) / 2n;

const stirling = (x) => mul(x - ONE / 2n, ln(x) - ONE) + CONSTANT;

/** Stirling's series, after enough steps up to make it good to 2^-110. */
function lnGamma(x) {
  let product = ONE;
  for (; x < 40n * ONE; x += ONE) product = mul(product, x);
  const z = div(ONE, mul(x, x));
  let tail = 0n;
  for (let n = 24n; n > 0n; n -= 2n) tail = mul(tail, z) + BERNOULLI[n] / (n * (n - 1n));
  return stirling(x) + div(tail, x) - ln(product);
}

const reciprocal = {
  form: '1 / Γ(1 + f) = 1 + f·P(f) on [-½, ½]',
  f: remembered((f) => div(exp(-lnGamma(ONE + f)) - ONE, f)),
  start: -0.5,
  end: 0.501,
};

const near = {
  form: 'ln Γ(x) = (x - 1)·(x - 2)·P((x - 1.5) / (x + 1.5)) on [½, 4]',
  f: remembered((t) => {
    const x = div(3n * (ONE + t), 2n * (ONE - t));
    return div(lnGamma(x), mul(x - ONE, x - 2n * ONE));
  }),
  start: -0.5,
  end: 2.5 / 5.5,
};

const far = {
  form: 'ln Γ(x) = (x - ½)·(ln(x) - 1) + ln √(2π) - ½ + P(1 / x²) / x from 4 up',
  f: remembered((z) => {
    const x = exp(-ln(z) / 2n);
    return mul(lnGamma(x) - stirling(x), x);
  }),
  start: 0,
  end: 1 / 16,
};

const PI_SQUARED = 4n * mul(HALF_PI, HALF_PI);
const sine = {
  ...odd('sin', (z) => sinhOverX(-mul(PI_SQUARED, z)), 0.5),
  form: 'sin(πx) / π = x + x³·P(x²)',
};

export default [
  ...grades(acrossZero, 'GAMMA', reciprocal, [6, 8, 15]),
  ...grades(acrossZero, 'LGAMMA', near, [7, 11, 26]),
  ...grades(acrossZero, 'LGAMMA_FAR', far, [2, 3, 9]),
  ...grades(symmetric, 'LGAMMA_SINE', sine, [3, 4, 7]),
  table('STIRLING', 'ln √(2π) - ½ in double.', [CONSTANT]),
];
