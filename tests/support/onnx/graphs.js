// Operators on f16, and what each must give. Odd sizes make neighbours share a word. Unless a graph
// has a `tolerance`, its arithmetic is exact.

const range = (length) => Array.from({ length }, (_, index) => index);
const sum = (values) => values.reduce((a, b) => a + b);
const tensor = (dims, values) => ({ dims, data: Float32Array.from(values) });
const integers = (...values) => ({
  dims: [values.length],
  data: BigInt64Array.from(values, BigInt),
});

/** Quarters from -2 to 2. */
const matrix = (rows, columns) =>
  range(rows).map((i) => range(columns).map((j) => (((i * 5 + j * 7 + i * j) % 17) - 8) / 4));
const tensorOf = (rows) => tensor([rows.length, rows[0].length], rows.flat());
const transposed = (rows) => rows[0].map((_, j) => rows.map((row) => row[j]));
const product = (left, right) =>
  left.flatMap((row) => transposed(right).map((it) => sum(row.map((x, k) => x * it[k]))));

function softmax(row) {
  const powers = row.map(Math.exp);
  return powers.map((power) => power / sum(powers));
}

function normalized(row) {
  const offsets = row.map((x) => x - sum(row) / row.length);
  const variance = sum(offsets.map((x) => x * x)) / row.length;
  return offsets.map((x) => x / Math.sqrt(variance + 1e-5));
}

/** Pairs of an f32 and its nearest f16: ties, subnormals and the ends of the range. */
const ROUNDINGS = [
  [1 + 2 ** -11, 1],
  [1 + 3 * 2 ** -11, 1 + 2 ** -9],
  [1 + 2 ** -11 + 2 ** -20, 1 + 2 ** -10],
  [2 ** -24, 2 ** -24],
  [-3 * 2 ** -25, -(2 ** -23)],
  [65519, 65504],
  [-Infinity, -Infinity],
];

const SMALL = matrix(3, 5);
const LONG = matrix(3, 301);
const MASKED = matrix(3, 7).map((row, i) => row.map((x, j) => (j > i + 2 ? -65504 : x)));
const NIBBLES = range(7).map((n) => range(32).map((k) => (n * 3 + k * 5) % 16));
const SCALES = range(7).map((n) => 2 ** ((n % 3) - 2));
const packed = (row) => range(row.length / 2).map((k) => row[2 * k] | (row[2 * k + 1] << 4));

export const GRAPHS = [
  {
    operator: 'Neg',
    operands: [
      tensor(
        [ROUNDINGS.length],
        ROUNDINGS.map(([wide]) => wide),
      ),
    ],
    expected: ROUNDINGS.map(([, half]) => -half),
  },
  {
    operator: 'Add',
    operands: [tensorOf(SMALL), tensor([5], SMALL[1])],
    expected: SMALL.flatMap((row) => row.map((x, j) => x + SMALL[1][j])),
  },
  { operator: 'Transpose', operands: [tensorOf(LONG)], expected: transposed(LONG).flat() },
  {
    operator: 'Gather',
    operands: [tensorOf(SMALL), integers(2, 0, 2)],
    expected: [SMALL[2], SMALL[0], SMALL[2]].flat(),
  },
  {
    operator: 'Clip',
    operands: [tensorOf(SMALL), tensor([], [-0.75]), tensor([], [1.25])],
    expected: SMALL.flat().map((x) => Math.min(Math.max(x, -0.75), 1.25)),
  },
  { operator: 'ReduceSum', operands: [tensorOf(LONG), integers(1)], expected: LONG.map(sum) },
  {
    operator: 'MatMul',
    operands: [tensorOf(matrix(9, 12)), tensorOf(matrix(12, 16))],
    expected: product(matrix(9, 12), matrix(12, 16)),
  },
  {
    operator: 'MatMulNBits',
    domain: 'com.microsoft',
    attributes: { K: 32, N: 7, bits: 4, block_size: 32 },
    operands: [
      tensorOf(matrix(1, 32)),
      { dims: [7, 1, 16], data: Uint8Array.from(NIBBLES.flatMap(packed)) },
      tensor([7], SCALES),
    ],
    expected: product(
      matrix(1, 32),
      transposed(NIBBLES.map((row, n) => row.map((it) => (it - 8) * SCALES[n]))),
    ),
  },
  {
    operator: 'Softmax',
    operands: [tensorOf(MASKED)],
    expected: MASKED.flatMap(softmax),
    tolerance: 2 ** -9,
  },
  {
    operator: 'LayerNormalization',
    operands: [tensorOf(SMALL), tensor([5], SMALL[2])],
    expected: SMALL.flatMap((row) => normalized(row).map((x, j) => x * SMALL[2][j])),
    tolerance: 2 ** -9,
  },
];
