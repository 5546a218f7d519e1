import { exp2OverF } from './elementary.js';
import { mul, ONE, series } from './fixed.js';
import { acrossZero, grades } from './tables.js';

const exp2 = { form: '2^f = 1 + f·P(f) on [-½, ½]', f: exp2OverF, start: -0.501, end: 0.501 };
const expm1 = {
  form: 'e^r - 1 = r + r²·P(r) for r up to ln(2)/2 in size',
  f: (r) => series(ONE / 2n, (term, n) => mul(term, r) / (n + 2n)),
  start: -0.347,
  end: 0.347,
};

export default [
  ...grades(acrossZero, 'EXPM1', expm1, [4, 5, 10]),
  ...grades(acrossZero, 'EXP2', exp2, [4, 6, 11]),
];
