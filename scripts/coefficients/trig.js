import { cosh, HALF_PI, sinhOverX, tanhOverX } from './elementary.js';
import { abs, FRACTION, PRECISION, round, series } from './fixed.js';
import { grades, odd, symmetric, table } from './tables.js';

/** π/2 as a sum: a piece that ends at each of these bits after the point, and the rest. */
function halfPiPieces(name, format, cuts) {
  let rest = HALF_PI;
  const pieces = cuts.map((cut) => {
    const piece = round(rest, abs(rest).toString(2).length - Number(FRACTION) + cut);
    rest -= piece;
    return piece;
  });
  const doc = `π/2 in ${format}, cut at bits ${cuts.join(', ')} after the point.`;
  return table(name, doc, [...pieces, round(rest, PRECISION[format])]);
}

/** The bits of 2/π, which outrun the fixed point, so π comes from Machin's formula. */
function twoOverPi(name, format, count) {
  const zeros = PRECISION[format] + 1;
  const one = 1n << BigInt(32 * count + 64);
  const acot = (x) =>
    series(one / x, (term, n) => (-term * (2n * n - 1n)) / ((2n * n + 1n) * x * x));
  const value = (one << BigInt(32 * count - zeros)) / (8n * acot(5n) - 2n * acot(239n));
  const digits = value
    .toString(16)
    .toUpperCase()
    .padStart(8 * count, '0');
  const words = digits.match(/.{8}/g).map((word) => `0x${word.slice(0, 4)}_${word.slice(4)},`);
  const rows = words.map((word, i) => (i % 7 ? ` ${word}` : `\n    ${word}`)).join('');
  const doc = `The bits of 2/π after the point, behind ${zeros} zeros.`;
  return `/// ${doc}\n#[rustfmt::skip]\npub const ${name}: [u32; ${count}] = [${rows}\n];\n`;
}

/** A little past π/4, since the quadrant is picked by a rounded product. */
const OCTANT = 0.795;

const sin = odd('sin', (z) => sinhOverX(-z), OCTANT);
const cos = { form: 'cos(x) = 1 + x²·P(x²)', f: (z) => cosh(-z), end: OCTANT };
const tan = odd('tan', (z) => tanhOverX(-z), 0.79);

export default [
  ...grades(symmetric, 'SIN', sin, [2, 3, 6]),
  ...grades(symmetric, 'COS', cos, [2, 4, 7]),
  ...grades(symmetric, 'TAN', tan, [4, 7, 14]),
  halfPiPieces('HALF_PI_FUSED_F32', 'float', [23, 48]),
  halfPiPieces('HALF_PI_FUSED_F64', 'double', [52, 106]),
  halfPiPieces('HALF_PI_UNFUSED_F16', 'float', [7, 16, 25]),
  halfPiPieces('HALF_PI_UNFUSED_F32', 'float', [13, 24, 39]),
  halfPiPieces('HALF_PI_UNFUSED_F64', 'double', [32, 53, 87]),
  twoOverPi('TWO_OVER_PI_F32', 'float', 7),
  twoOverPi('TWO_OVER_PI_F64', 'double', 38),
];
