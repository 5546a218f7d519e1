import { sinhOverX, tanhOverX } from './elementary.js';
import { grades, odd, symmetric } from './tables.js';

const tanh = odd('tanh', tanhOverX, 0.625);
const sinh = odd('sinh', sinhOverX, 1);

export default [
  symmetric('TANH_F16', tanh, 'half', 2),
  symmetric('TANH_F32', tanh, 'float', 5),
  symmetric('TANH_F64', tanh, 'double', 11),
  ...grades(symmetric, 'SINH', sinh, [2, 3, 7]),
];
