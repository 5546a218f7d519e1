// Operands for each libm function: its edges, its hard cases, and a seeded spread of the rest.
import { pairs, random, specials, TYPES, times } from './native/index.js';

/** The float and the double that come nearest to a multiple of π/2. */
const NEAREST_TO_A_QUARTER_TURN = [16367173 * 2 ** 72, 6381956970095103 * 2 ** 797];

/** x, and the numbers on each side of it. */
const around = (type, x) =>
  times(17, (i) => x * (1 + (i - 8) * 2 ** -(TYPES[type].fractionBits + 1)));

const quarterTurns = (rng) => Math.floor(rng.magnitude(0, 32)) * (Math.PI / 2);
const angles = {
  edges: () => [...NEAREST_TO_A_QUARTER_TURN, Math.PI / 4, 1, 1600, 2 ** 15, 2 ** 20, 2 ** 30],
  spreads: [(rng) => rng.between(0, 7), (rng) => rng.magnitude(-14, 32), quarterTurns],
};
const nearOne = (rng, type) => 1 + rng.sign() * rng.magnitude(-TYPES[type].fractionBits, -1);
const small = (rng) => rng.magnitude(-30, 0);
const ratios = { edges: () => [0.5, 1], spreads: [(rng) => rng.between(0, 1), nearOne, small] };
const logarithms = {
  edges: () => [Math.SQRT1_2, 1, Math.SQRT2, 2 ** 54],
  spreads: [(rng) => rng.magnitude(-3, 3), nearOne, (rng) => rng.magnitude(-30, 60)],
};

/** For a function that grows as 2^(rate·x). */
function growth(rate) {
  const edges = ({ bias, fractionBits }) =>
    [bias + 1, bias + 2, bias - 1, bias + fractionBits].map((power) => power / rate);
  const anywhere = (rng, type) => rng.between(0, 1.01 * edges(TYPES[type])[3]);
  return {
    edges: (type) => [1, ...edges(TYPES[type])],
    spreads: [anywhere, (rng) => rng.between(0, 3), small],
  };
}

const errorFunction = {
  edges: () => [1, 2, 4.25, 6.25, 9.2, 10.05, 26.55, 27.2, 27.5],
  spreads: [
    (rng) => rng.between(0, 2),
    (rng) => rng.between(0, 7),
    (rng) => rng.between(0, 28),
    small,
  ],
};

const nearWhole = (most) => (rng, type) => rng.whole(1, most) * nearOne(rng, type);
const gamma = {
  edges: () => [
    0.5,
    1,
    1.5,
    2,
    2.457,
    4,
    16.5,
    35.04,
    44,
    171.62,
    186,
    2 ** 22 + 0.5,
    2 ** 51 + 0.5,
  ],
  spreads: [
    ...[4, 46, 190].map((most) => (rng) => rng.between(0, most)),
    ...[4, 46, 190].map(nearWhole),
    (rng) => rng.magnitude(-30, 30),
  ],
};

const DOMAINS = {
  sin: angles,
  cos: angles,
  tan: angles,
  asin: ratios,
  acos: ratios,
  sinh: growth(Math.LOG2E),
  cosh: growth(Math.LOG2E),
  exp: growth(Math.LOG2E),
  exp2: growth(1),
  exp10: growth(Math.log2(10)),
  log: logarithms,
  log2: logarithms,
  log10: logarithms,
  asinh: logarithms,
  acosh: logarithms,
  atanh: ratios,
  expm1: {
    ...growth(Math.LOG2E),
    edges: (type) => [2 ** -60, Math.LN2 / 2, 40, ...growth(Math.LOG2E).edges(type)],
  },
  log1p: {
    edges: () => [Math.SQRT2 - 1, 1 - Math.SQRT1_2, 0.5, 1],
    spreads: [...ratios.spreads, ...logarithms.spreads],
  },
  cbrt: logarithms,
  rsqrt: logarithms,
  erf: errorFunction,
  erfc: errorFunction,
  tgamma: gamma,
  lgamma: gamma,
};

/** Results all over the type's range, from bases of both signs. */
function powers(type, count, rng) {
  const { bias, fractionBits } = TYPES[type];
  const edges = [...specials(type), 1.5, -1.5, 2 ** (fractionBits + 1) - 1];
  const bases = [
    () => rng.magnitude(-1, 1),
    () => nearOne(rng, type),
    () => rng.magnitude(1 - bias - fractionBits, bias),
  ];
  const ordinary = (i) => {
    const x = bases[i % 3]();
    const y = rng.between(-bias - fractionBits, bias + 1) / Math.log2(x);
    return i % 2 ? [x, y] : [rng.sign() * x, Math.round(y)];
  };
  return [...pairs(edges), ...times(count, ordinary)];
}

/** Sides of every size, most of them near enough to each other for both to count. */
function sides(type, count, rng) {
  const ordinary = (i) => {
    const x = rng.bits(type);
    return [x, i % 4 ? x * rng.magnitude(-(4 ** (i % 4)), 1) : rng.bits(type)];
  };
  return [...pairs(specials(type)), ...times(count, ordinary)];
}

/** About `count` inputs; for one half, all of them. */
export function inputsFor(op, type, count) {
  const rng = random(7);
  if (op === 'pow' || op === 'powr') return powers(type, count, rng);
  if (op === 'pown') {
    const most = Math.min(2 ** 30, TYPES[type].max);
    return powers(type, count, rng).filter(([, n]) => Number.isInteger(n) && Math.abs(n) <= most);
  }
  if (op === 'hypot') return sides(type, count, rng);
  if (type === 'half') return times(2 ** 16, BigInt);
  const { edges, spreads } = DOMAINS[op];
  const makers = [...spreads, () => rng.bits(type)];
  return [
    ...specials(type),
    ...edges(type).flatMap((edge) => [...around(type, edge), ...around(type, -edge)]),
    ...times(count, (i) => rng.sign() * makers[i % makers.length](rng, type)),
  ];
}
