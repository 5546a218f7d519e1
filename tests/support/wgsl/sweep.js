// Sweeps a WGSL expression over inputs on a device, and judges it by JavaScript's doubles.
import { compute } from './compute.js';

const FORMATS = {
  f32: { digits: 24, least: 2 ** -126, most: (2 - 2 ** -23) * 2 ** 127 },
  f16: { digits: 11, least: 2 ** -14, most: 65504 },
};

/** In terms of `a` and `b`. The second entry is the true value. */
export const GUARDED = {
  'tanh(a)': Math.tanh,
  'sinh(a)': Math.sinh,
  'cosh(a)': Math.cosh,
  'asinh(a)': Math.asinh,
  'acosh(a)': Math.acosh,
  'atanh(a)': Math.atanh,
  'atan2(a, b)': Math.atan2,
  'pow(a, b)': Math.pow,
  'a % b': (a, b) => a % b,
};

/** Lowered only under `expand`. */
export const EXPANDED = Object.fromEntries(
  'sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 log log2 sqrt'
    .split(' ')
    .map((name) => [`${name}(a)`, Math[name] ?? ((x) => 2 ** x)]),
);

/** Each takes a sequence of its own. The constants are exact as halves. */
export const WITH_CONSTANTS = {
  ...Object.fromEntries(
    [0, 1, 3, -2, 16, 17, 0.5, 2.25, -1.5, 0.375, 15.5, 500.5].map((y) => [
      `pow(a, T(${y}))`,
      (a) => a ** y,
    ]),
  ),
  ...Object.fromEntries([2, 10, 1.0625, -2].map((x) => [`pow(T(${x}), a)`, (a) => x ** a])),
  ...Object.fromEntries([1, 3, -0.375, 256].map((d) => [`a % ${d}`, (a) => a % d])),
};

/** Constants that the compiler rounds. */
export const WITH_ROUNDED_CONSTANTS = {
  'pow(a, T(2.2))': (a) => a ** Math.fround(2.2),
  'pow(a, T(1.0 / 2.4))': (a) => a ** Math.fround(1 / 2.4),
  'pow(a, T(-15.3))': (a) => a ** Math.fround(-15.3),
  'pow(T(1.1), a)': (a) => Math.fround(1.1) ** a,
};

function lastPlace(x, { digits, least }) {
  const size = Math.max(Math.abs(x), least);
  const exponent = Math.floor(Math.log2(size));
  return 2 ** (exponent - (2 ** exponent > size ? 1 : 0) + 1 - digits);
}

const isZeroOrNormal = (x, { least, most }) =>
  x === 0 || (Math.abs(x) >= least && Math.abs(x) <= most);

/** Zeros, the ends of the range, and both sides of every threshold. */
function edges(format) {
  const { least, most } = format;
  const marks = [least, 3 * least, most, Math.sqrt(most), Math.sqrt(least), 2 ** 126, 2 ** 13];
  marks.push(Math.asinh(most), 1e-6, 1 / 16, 0.5, 0.875, 1, 1 + 1 / 32, 1.125, 2, 3, 7, 10);
  marks.push(14, 45, 89, 100, 126, 127, 1e4, 1e10);
  const around = (x) => [-1, 0, 1].map((step) => x + step * lastPlace(x, format));
  return [0, -0, ...marks.flatMap(around).flatMap((x) => [x, -x])];
}

function inputPairs(format, isBinary, samples) {
  let state = 1;
  const random = () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
  const [range, signed] = [Math.log2(format.most), (x) => (random() < 0.5 ? -x : x)];
  const kinds = [
    () => signed(2 ** signed(random() * range)),
    () => signed(2 ** (random() * 14 - 7)),
    () => signed(1 + signed(2 ** (-random() * format.digits))),
    () => signed(Math.floor(random() * 130)),
  ];
  const pick = () => kinds[Math.floor(random() * kinds.length)]();
  const marks = edges(format);
  const pairs = marks.flatMap((a) => (isBinary ? marks : [1]).map((b) => [a, b]));
  for (let index = 0; index < samples; index++) {
    const a = pick();
    // An exponent that spreads pow's results over the whole range.
    const spread = signed(random() * range) / Math.log2(Math.abs(a));
    pairs.push([a, [pick(), spread, Math.round(spread)][index % 3]]);
  }
  if (format === FORMATS.f16 && !isBinary) {
    for (let x = format.least; x <= format.most; x += lastPlace(x, format)) {
      pairs.push([x, 1], [-x, 1]);
    }
  }
  const round = (x) => Math.round(x / lastPlace(x, format)) * lastPlace(x, format);
  return pairs
    .map((pair) => pair.map(round))
    .filter((pair) => pair.every((x) => isZeroOrNormal(x, format)));
}

function kernel(expression, element, lanes) {
  const each = (make) => Array.from({ length: lanes }, (_, lane) => make(lane));
  const load = (half) => `T(${each((lane) => `${element}(data[at + ${lane}].${half})`)})`;
  // A half leaves as bits, since a driver may skip a conversion that is undone at once.
  const keep = (x) => (element === 'f16' ? `bitcast<f32>(vec2h(${x}, 1))` : x);
  const store = (lane) =>
    `data[at + ${lane}].x = ${keep(lanes > 1 ? `result[${lane}]` : 'result')};`;
  return `${element === 'f16' ? 'enable f16;' : ''}
alias T = ${lanes > 1 ? `vec${lanes}<${element}>` : element};
@group(0) @binding(0) var<storage, read_write> data: array<vec4f>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = id.x * ${lanes};
  let a = ${load('x')};
  let b = ${load('y')};
  let c = ${load('z')};
  let result = ${expression};
  ${each(store).join(' ')}
}`;
}

function halfOf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const finite = (exponent > 0 ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
  const size = exponent < 31 ? finite : fraction ? Number.NaN : Number.POSITIVE_INFINITY;
  return bits >> 15 ? -size : size;
}

/** The value of `expression` after `transform`, for each row of up to three operands. */
export async function evaluate(device, transform, expression, { element, lanes }, rows) {
  const workgroups = Math.ceil(rows.length / (64 * lanes));
  const input = new Float32Array(workgroups * 64 * lanes * 4).fill(1);
  for (const [index, row] of rows.entries()) input.set(row, index * 4);
  const code = transform(kernel(expression, element, lanes));
  const output = await compute(device, code, input, workgroups);
  const halves = new Uint16Array(output.buffer);
  return rows.map((_, at) => (element === 'f16' ? halfOf(halves[at * 8]) : output[at * 4]));
}

const inputsByShape = new Map();

/**
 * The worst error of what `run(pairs)` gives for `expression`, over inputs and true results that
 * are zero or normal: relative for f32, in ULP for f16.
 */
export async function worstError(
  run,
  expression,
  truth,
  { element = 'f32', samples = 30000 } = {},
) {
  const [format, isBinary] = [FORMATS[element], /\bb\b/.test(expression)];
  const key = [element, isBinary, samples].join();
  if (!inputsByShape.has(key)) inputsByShape.set(key, inputPairs(format, isBinary, samples));
  const pairs = inputsByShape.get(key);
  const results = await run(pairs);
  const worst = { error: 0, judged: 0, at: '' };
  for (const [index, [a, b]] of pairs.entries()) {
    const wanted = truth(a, b);
    const got = results[index];
    // A power that underflows even a double is not a true zero.
    const underflows = wanted === 0 && a !== 0 && expression.match(/pow|exp/);
    if (!isZeroOrNormal(wanted, format) || underflows) continue;
    const unit = element === 'f16' ? lastPlace(wanted, format) : Math.abs(wanted);
    const error = got === wanted ? 0 : Math.abs(got - wanted) / unit || Number.POSITIVE_INFINITY;
    if (error > worst.error)
      Object.assign(worst, { error, at: `(${a}, ${b}): ${got}, not ${wanted}` });
    worst.judged++;
  }
  return worst;
}

/** The worst error of WGSL's `expression` after `transform`. */
export function sweep(device, transform, expression, truth, shape = {}) {
  const { element = 'f32', lanes = 1 } = shape;
  const run = (pairs) => evaluate(device, transform, expression, { element, lanes }, pairs);
  return worstError(run, expression, truth, shape);
}

/** What `precise` promises, in the units of `sweep`. */
export function allowedError(expression, element = 'f32') {
  if (expression.includes('%')) return 0;
  return element === 'f16' ? 2 : 1e-3;
}
