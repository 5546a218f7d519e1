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

/** tanh(x) / x at z = x * x. */
function tanhOverX(z) {
  const sinhOverX = series(ONE, (term, n) => mul(term, z) / (2n * n * (2n * n + 1n)));
  const cosh = series(ONE, (term, n) => mul(term, z) / (2n * n * (2n * n - 1n)));
  return div(sinhOverX, cosh);
}

const HALF_PI = 2n * atanOverX(ONE);
const LN_2 = series(ONE / 2n, (term, n) => (term * n) / (2n * (n + 1n)));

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
function odd(name, { of, overX, end }, format, terms) {
  const samples = sample(overX, 0, end * end);
  const known = [ONE];
  for (let left = terms; left > 0; left--) {
    known.push(round(minimax(known, left, samples)[known.length], PRECISION[format]));
  }
  const doc = `${of}(x) = x + x³·P(x²) on [0, ${end}] ${quality(known, samples, format)}.`;
  return table(name, doc, known.slice(1));
}

/** Rounds all at once: across zero, the exchange cannot hold a coefficient fixed. */
function log2(name, format, terms) {
  const samples = sample(log2OverF, Math.SQRT1_2 - 1, Math.SQRT2 - 1);
  const coefficients = minimax([], terms, samples).map((c) => round(c, PRECISION[format]));
  const doc = `log2(1 + f) = f·P(f) for 1 + f in [√½, √2] ${quality(coefficients, samples, format)}.`;
  return table(name, doc, coefficients);
}

function split(name, of, value, format, leadingBits = PRECISION[format]) {
  const high = round(value, leadingBits);
  const doc = `${of} in ${format}: its first ${leadingBits} bits, and the rest.`;
  return table(name, doc, [high, round(value - high, PRECISION[format])]);
}

const atan = { of: 'atan', overX: atanOverX, end: 1 };
const tanh = { of: 'tanh', overX: tanhOverX, end: 0.625 };

const header = `//! Written by \`scripts/coefficients.js\`; change that, not this.
//!
//! Each number is exact in the format named above it. Polynomials start at the constant term.
`;

const tables = [
  odd('ATAN_COARSE', atan, 'float', 5),
  odd('ATAN_F32', atan, 'float', 8),
  odd('ATAN_F64', atan, 'double', 20),
  odd('TANH_F16', tanh, 'half', 2),
  odd('TANH_F32', tanh, 'float', 5),
  odd('TANH_F64', tanh, 'double', 11),
  log2('LOG2_COARSE', 'float', 5),
  log2('LOG2_F32', 'float', 10),
  split('HALF_PI_F32', 'π/2', HALF_PI, 'float'),
  split('HALF_PI_F64', 'π/2', HALF_PI, 'double'),
  split('LN_2_F32', 'ln 2', LN_2, 'float', 16),
];

process.stdout.write([header, ...tables].join('\n'));
