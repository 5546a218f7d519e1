import { atanhOverX, LN_2, LN_10, log2OverF } from './elementary.js';
import { div, mul, ONE } from './fixed.js';
import { acrossZero, grades, odd, split, symmetric } from './tables.js';

// (√2 - 1) / (√2 + 1), where the logarithms' s ends.
const atanh = odd('atanh', atanhOverX, 0.1716);

const TWO_LOG2_E = div(2n * ONE, LN_2);
const log2Tail = {
  form: 'log2((1 + x) / (1 - x)) = 2·log2(e)·(x + x³/3) + x⁵·P(x²)',
  f: (z) => mul(TWO_LOG2_E, atanhOverX(z)),
  end: atanh.end,
  given: [TWO_LOG2_E, TWO_LOG2_E / 3n],
};
const log2 = {
  form: 'log2(1 + f) = f·P(f) for 1 + f in [√½, √2]',
  f: log2OverF,
  start: Math.SQRT1_2 - 1,
  end: Math.SQRT2 - 1,
};

export default [
  ...grades(symmetric, 'ATANH', atanh, [2, 3, 7]),
  acrossZero('LOG2_COARSE', log2, 'float', 6),
  acrossZero('LOG2_F32', log2, 'float', 10),
  symmetric('LOG2_TAIL_F32', log2Tail, 'float', 3),
  symmetric('LOG2_TAIL_F64', log2Tail, 'double', 7),
  split('LN_2_F32', 'ln 2', LN_2, 'float', 16),
  split('LN_2_F64', 'ln 2', LN_2, 'double', 42),
  split('LOG10_2_F32', 'log10(2)', div(LN_2, LN_10), 'float', 16),
  split('LOG10_2_F64', 'log10(2)', div(LN_2, LN_10), 'double', 42),
  split('LOG2_LINEAR_F32', '2·log2(e)', TWO_LOG2_E, 'float'),
  split('LOG2_LINEAR_F64', '2·log2(e)', TWO_LOG2_E, 'double'),
  split('LOG2_CUBIC_F32', '2·log2(e) / 3', TWO_LOG2_E / 3n, 'float'),
  split('LOG2_CUBIC_F64', '2·log2(e) / 3', TWO_LOG2_E / 3n, 'double'),
];
