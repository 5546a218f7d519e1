import { asinOverX, atanOverX, HALF_PI } from './elementary.js';
import { grades, odd, split, symmetric } from './tables.js';

const atan = odd('atan', atanOverX, 1);
const asin = odd('asin', asinOverX, 0.5);

export default [
  ...grades(symmetric, 'ATAN', atan, [5, 8, 20]),
  ...grades(symmetric, 'ASIN', asin, [3, 5, 12]),
  split('HALF_PI_F32', 'π/2', HALF_PI, 'float'),
  split('HALF_PI_F64', 'π/2', HALF_PI, 'double'),
];
