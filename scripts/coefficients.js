// Derives every polynomial and split constant that the rules use.
//
//   node scripts/coefficients.js > src/rules/coefficients.rs
//
// The arithmetic is BigInt fixed point, so every host writes the same bits.

const FRACTION = 320n;
const ONE = 1n << FRACTION;
const GRID_POINTS = 1500;

/** Significant bits of each format. */
const PRECISION = { half: 11, float: 24, double: 53 };

const mul = (a, b) => (a * b) / ONE;
const div = (a, b) => (a * ONE) / b;
const abs = (a) => (a < 0n ? -a : a);
const fixed = (number) => BigInt(number * 2 ** Number(FRACTION));
const toNumber = (a) => Number(a) / 2 ** Number(FRACTION);

/** The sum of a series, given its first term and the step from term n - 1 to term n. */
function series(first, next) {
  let sum = 0n;
  for (let n = 1n, term = first; term !== 0n; term = next(term, n++)) sum += term;
  return sum;
}

/** atan(x) / x at z = x * x, by Euler's series, which converges quickly even at 1. */
function atanOverX(z) {
  const ratio = div(z, ONE + z);
  return series(div(ONE, ONE + z), (term, n) => (mul(term, ratio) * 2n * n) / (2n * n + 1n));
}

// Each of these is at z = x * x. A negative z turns a hyperbolic function into a circular one.
const sinhOverX = (z) => series(ONE, (term, n) => mul(term, z) / (2n * n * (2n * n + 1n)));
const cosh = (z) => series(ONE, (term, n) => mul(term, z) / (2n * n * (2n * n - 1n)));
const tanhOverX = (z) => div(sinhOverX(z), cosh(z));
const atanhOverX = (z) => series(ONE, (term, n) => (mul(term, z) * (2n * n - 1n)) / (2n * n + 1n));
const asinOverX = (z) =>
  series(ONE, (term, n) => (mul(term, z) * (2n * n - 1n) ** 2n) / (2n * n * (2n * n + 1n)));

const HALF_PI = 2n * atanOverX(ONE);
const LN_2 = series(ONE / 2n, (term, n) => (term * n) / (2n * (n + 1n)));

/** 10 is 2³ · 5/4, and ln(5/4) is 2·atanh(1/9). */
const LN_10 = 3n * LN_2 + (2n * atanhOverX(ONE / 81n)) / 9n;

/** (2^f - 1) / f. */
const exp2OverF = (f) => series(LN_2, (term, n) => mul(term, mul(f, LN_2)) / (n + 1n));

/** log2(1 + f) / f. */
const log2OverF = (f) => series(div(ONE, LN_2), (term, n) => (-mul(term, f) * n) / (n + 1n));

/** The nearest number to `a` that has `precision` significant bits. */
function round(a, precision) {
  if (a < 0n) return -round(-a, precision);
  const dropped = BigInt(a.toString(2).length - precision);
  return ((a + (1n << (dropped - 1n))) >> dropped) << dropped;
}

/** Solves the linear system whose augmented matrix is `rows`. */
function solve(rows) {
  for (let i = 0; i < rows.length; i++) {
    const pivot = rows[i].map((entry) => div(entry, rows[i][i]));
    rows = rows.map((row, r) =>
      r === i ? pivot : row.map((entry, column) => entry - mul(row[i], pivot[column])),
    );
  }
  return rows.map((row) => row.at(-1));
}

const horner = (coefficients, z) => coefficients.reduceRight((sum, c) => mul(sum, z) + c, 0n);

/** The relative error of a polynomial at each sample. */
const errors = (coefficients, samples) =>
  samples.map(({ z, value }) => div(horner(coefficients, z) - value, value));

/** The index of the largest error in each run of one sign. */
function peaks(curve) {
  const found = [0];
  curve.forEach((error, index) => {
    const last = curve[found.at(-1)];
    if (error < 0n !== last < 0n) found.push(index);
    else if (abs(error) > abs(last)) found[found.length - 1] = index;
  });
  return found;
}

/** Remez exchange: extends `known` by the `count` coefficients of least relative error. */
function minimax(known, count, samples) {
  let nodes = Array.from({ length: count + 1 }, (_, i) =>
    Math.floor(((i + known.length) * (samples.length - 1)) / (count + known.length)),
  );
  for (let step = 0; step < 50; step++) {
    const rows = nodes.map((node, i) => {
      const { z, value } = samples[node];
      const powers = [ONE];
      while (powers.length < known.length + count) powers.push(mul(powers.at(-1), z));
      return [...powers.slice(known.length), i % 2 ? value : -value, value - horner(known, z)];
    });
    const coefficients = [...known, ...solve(rows).slice(0, count)];
    const next = peaks(errors(coefficients, samples)).slice(-nodes.length);
    if (next.join() === nodes.join()) return coefficients;
    nodes = next;
  }
  throw new Error('the exchange did not settle');
}

/** `f` over (start, end]. Smoothstep crowds the points at both ends, where the error turns fastest. */
function sample(f, start, end) {
  return Array.from({ length: GRID_POINTS }, (_, i) => {
    const t = (i + 1) / GRID_POINTS;
    const z = fixed(start + (end - start) * t * t * (3 - 2 * t));
    return { z, value: f(z) };
  });
}

function quality(coefficients, samples, format) {
  const worst = Math.max(...errors(coefficients, samples).map(abs).map(toNumber));
  return `in ${format}, to ${worst.toExponential(1)} relative`;
}

function bits(a) {
  const [word] = new BigUint64Array(Float64Array.of(toNumber(a)).buffer);
  const digits = word.toString(16).toUpperCase().padStart(16, '0');
  return `0x${digits.match(/..../g).join('_')}`;
}

function table(name, doc, values) {
  const rows = values.map((value) => `    f64::from_bits(${bits(value)}),\n`).join('');
  return `/// ${doc}\n#[rustfmt::skip]\npub const ${name}: [f64; ${values.length}] = [\n${rows}];\n`;
}

/** Rounds one coefficient at a time and fits the rest again, so that they make up for it. */
function fit(given, terms, samples, format) {
  const known = [...given];
  for (let left = terms; left > 0; left--) {
    known.push(round(minimax(known, left, samples)[known.length], PRECISION[format]));
  }
  return known;
}

/** A polynomial in x² for an odd or even function, less the terms that are `given`. */
function symmetric(name, { form, f, end, given = [ONE] }, format, terms) {
  const samples = sample(f, 0, end * end);
  const all = fit(given, terms, samples, format);
  const doc = `${form} on [0, ${end}] ${quality(all, samples, format)}.`;
  return table(name, doc, all.slice(given.length));
}

/** Rounds all at once: across zero, the exchange cannot hold a coefficient fixed. */
function acrossZero(name, { form, f, start, end }, format, terms) {
  const samples = sample(f, start, end);
  const coefficients = minimax([], terms, samples).map((c) => round(c, PRECISION[format]));
  return table(name, `${form} ${quality(coefficients, samples, format)}.`, coefficients);
}

/** The three grades that `numeric::graded` picks from, with this many terms each. */
const grades = (derive, name, subject, [coarse, single, double]) => [
  derive(`${name}_COARSE`, subject, 'float', coarse),
  derive(`${name}_F32`, subject, 'float', single),
  derive(`${name}_F64`, subject, 'double', double),
];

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

function split(name, of, value, format, leadingBits = PRECISION[format]) {
  const high = round(value, leadingBits);
  const doc = `${of} in ${format}: its first ${leadingBits} bits, and the rest.`;
  return table(name, doc, [high, round(value - high, PRECISION[format])]);
}

const odd = (of, f, end) => ({ form: `${of}(x) = x + x³·P(x²)`, f, end });

/** A little past π/4, since the quadrant is picked by a rounded product. */
const OCTANT = 0.795;

const atan = odd('atan', atanOverX, 1);
const tanh = odd('tanh', tanhOverX, 0.625);
const sin = odd('sin', (z) => sinhOverX(-z), OCTANT);
const cos = { form: 'cos(x) = 1 + x²·P(x²)', f: (z) => cosh(-z), end: OCTANT };
const tan = odd('tan', (z) => tanhOverX(-z), 0.79);
const asin = odd('asin', asinOverX, 0.5);
const sinh = odd('sinh', sinhOverX, 1);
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
const exp2 = { form: '2^f = 1 + f·P(f) on [-½, ½]', f: exp2OverF, start: -0.501, end: 0.501 };

const header = `//! Written by \`scripts/coefficients.js\`; change that, not this.
//!
//! Each number is exact in the format named above it. Polynomials start at the constant term.
`;

const tables = [
  ...grades(symmetric, 'ATAN', atan, [5, 8, 20]),
  symmetric('TANH_F16', tanh, 'half', 2),
  symmetric('TANH_F32', tanh, 'float', 5),
  symmetric('TANH_F64', tanh, 'double', 11),
  ...grades(symmetric, 'SIN', sin, [2, 3, 6]),
  ...grades(symmetric, 'COS', cos, [2, 4, 7]),
  ...grades(symmetric, 'TAN', tan, [4, 7, 14]),
  ...grades(symmetric, 'ASIN', asin, [3, 5, 12]),
  ...grades(symmetric, 'SINH', sinh, [2, 3, 7]),
  ...grades(symmetric, 'ATANH', atanh, [2, 3, 7]),
  ...grades(acrossZero, 'EXP2', exp2, [4, 6, 11]),
  acrossZero('LOG2_COARSE', log2, 'float', 6),
  acrossZero('LOG2_F32', log2, 'float', 10),
  symmetric('LOG2_TAIL_F32', log2Tail, 'float', 3),
  symmetric('LOG2_TAIL_F64', log2Tail, 'double', 7),
  split('HALF_PI_F32', 'π/2', HALF_PI, 'float'),
  split('HALF_PI_F64', 'π/2', HALF_PI, 'double'),
  split('LN_2_F32', 'ln 2', LN_2, 'float', 16),
  split('LN_2_F64', 'ln 2', LN_2, 'double', 42),
  split('LOG10_2_F32', 'log10(2)', div(LN_2, LN_10), 'float', 16),
  split('LOG10_2_F64', 'log10(2)', div(LN_2, LN_10), 'double', 42),
  split('LOG2_LINEAR_F32', '2·log2(e)', TWO_LOG2_E, 'float'),
  split('LOG2_LINEAR_F64', '2·log2(e)', TWO_LOG2_E, 'double'),
  split('LOG2_CUBIC_F32', '2·log2(e) / 3', TWO_LOG2_E / 3n, 'float'),
  split('LOG2_CUBIC_F64', '2·log2(e) / 3', TWO_LOG2_E / 3n, 'double'),
  halfPiPieces('HALF_PI_FUSED_F32', 'float', [23, 48]),
  halfPiPieces('HALF_PI_FUSED_F64', 'double', [52, 106]),
  halfPiPieces('HALF_PI_UNFUSED_F16', 'float', [7, 16, 25]),
  halfPiPieces('HALF_PI_UNFUSED_F32', 'float', [13, 24, 39]),
  halfPiPieces('HALF_PI_UNFUSED_F64', 'double', [32, 53, 87]),
  twoOverPi('TWO_OVER_PI_F32', 'float', 7),
  twoOverPi('TWO_OVER_PI_F64', 'double', 38),
];

process.stdout.write([header, ...tables].join('\n'));
