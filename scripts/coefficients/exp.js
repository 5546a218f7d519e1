import { exp2OverF } from './elementary.js';
import { acrossZero, grades } from './tables.js';

const exp2 = { form: '2^f = 1 + f·P(f) on [-½, ½]', f: exp2OverF, start: -0.501, end: 0.501 };

export default [...grades(acrossZero, 'EXP2', exp2, [4, 6, 11])];
