// What the guards must give on a real driver, in every shader format.
import assert from 'node:assert/strict';
import { random, roundTo, TYPES, times } from '../native/inputs.js';

const { PI, abs } = Math;

/** A multiple of every number of lanes. */
const ROWS = 1500;

function lastPlace(type, x) {
  const size = Math.max(abs(x), TYPES[type].minNormal);
  return 2 ** (Math.floor(Math.log2(size)) - (type === 'half' ? 10 : 23));
}

export function smoothstep(from, to, x) {
  if (from === to) return x < from ? 0 : 1;
  const t = Math.min(Math.max((x - from) / (to - from), 0), 1);
  return t * t * (3 - 2 * t);
}

/** Each row's lane of its vector, made a unit long. */
function normalized(rows, lanes) {
  return rows.map(([x], at) => {
    const start = at - (at % lanes);
    return x === 0 ? 0 : x / Math.hypot(...rows.slice(start, start + lanes).flat());
  });
}

/** Every whole power of a whole number that fits in `bits`, or for a square a sample of them. */
function wholePowers(bits) {
  const rows = [0, 1, 2, 3, 1000, 1001].flatMap((y) => [0, 1, -1].map((x) => [x, y]));
  for (let y = 2; y <= bits; y++) {
    const most = Math.floor(2 ** (bits / y) + 1e-9);
    for (let x = most; x >= 2; x -= y === 2 && x > 50 ? 7 : 1) rows.push([y % 4 > 1 ? -x : x, y]);
  }
  return rows;
}

/** Ranges of ordinary operands, and the true function. */
const ORDINARY = [
  ['tanh(a)', Math.tanh, [[-0.1, 0.1]], [[-4, 4]], [[4, 30]]],
  ['sinh(a)', Math.sinh, [[-0.1, 0.1]], [[-2, 2]], [[2, 10]]],
  ['cosh(a)', Math.cosh, [[-2, 2]], [[2, 10]]],
  ['asinh(a)', Math.asinh, [[-0.1, 0.1]], [[0.1, 4]], [[-4, -0.1]], [[4, 200]]],
  ['acosh(a)', Math.acosh, [[1, 1.04]], [[1.02, 1.04]], [[1.04, 4]], [[4, 200]]],
  ['atanh(a)', Math.atanh, [[-0.1, 0.1]], [[-0.99, 0.99]]],
  ['sqrt(a)', Math.sqrt, [[0, 1]], [[1, 1000]]],
  ['asin(a)', Math.asin, [[-1, 1]]],
  ['acos(a)', Math.acos, [[-1, 1]]],
  ['sin(a)', Math.sin, [[-10, 10]], [[-1000, 1000]]],
  ['cos(a)', Math.cos, [[-10, 10]], [[-1000, 1000]]],
  ['tan(a)', Math.tan, [[-10, 10]], [[-1000, 1000]]],
  ['atan2(a, b)', Math.atan2, times(2, () => [0.9, 1.1]), times(2, () => [-10, 10])],
  ['pow(a, b)', Math.pow, times(2, () => [0.8, 1.2]), times(2, () => [0.01, 4])],
  ['pow(a, floor(b))', (a, b) => a ** Math.floor(b), times(2, () => [0.5, 4])],
  ['pow(a, T(2.25))', (a) => a ** 2.25, [[0.02, 1]], [[1, 100]]],
  ['pow(a, T(5))', (a) => a ** 5, [[0.2, 1]], [[1, 8]]],
  ['pow(a, T(32))', (a) => a ** 32, [[0.8, 1.2]]],
  ['pow(T(10), a)', (a) => 10 ** a, [[-3, 3]]],
  ['smoothstep(a, a + T(2), b)', (a, b) => smoothstep(a, a + 2, b), times(2, () => [-1, 1])],
  ['a % b', (a, b) => a % b, times(2, () => [0.1, 100])],
];

/** These are bounded absolutely, so that an error counts in the last places of 1. */
const ABSOLUTE = /^(sin|cos|smoothstep)\(/;

/**
 * `run(expression, shape, rows, options)` gives the result for each row of operands, after lowering
 * unless `options` is null. The expression is WGSL, where `T` is the type.
 *
 * Of `traits`, `has(expression, lanes)` is false for what the language lacks, `floatSlack` is that
 * at the edge of a domain, and `losesNan` says that the driver's own pow makes a number of a NaN.
 */
export async function judgeGuards(t, run, types, traits = {}) {
  for (const type of types) {
    for (const lanes of [1, 3]) {
      await t.test(`${lanes} x ${type}`, (t) => judgeShape(t, run, { type, lanes }, traits));
    }
  }
}

async function judgeShape(t, runAny, shape, traits) {
  const { has: hasAny = () => true, floatSlack = 2 ** -13, losesNan = false } = traits;
  const { type, lanes } = shape;
  const has = ([call]) => hasAny(call, lanes);
  const canNormalize = hasAny('normalize(a)', lanes);
  const [isHalf, rng] = [type === 'half', random(14)];
  const rounded = (rows) => rows.map((row) => row.map((x) => roundTo(type, x)));
  const uniform = (ranges) =>
    rounded(times(ROWS, () => ranges.map(([low, high]) => rng.between(low, high))));
  const run = (expression, rows, options = {}) => runAny(expression, shape, rows, options);
  const unlowered = (expression, rows) => run(expression, rows, null);
  const column = (...values) => values.map((x) => [x]);
  const positive = (values) => values.map((x) => x + 0);

  await t.test('a whole power is exact', async () => {
    const rows = wholePowers(isHalf ? 11 : 24);
    const powers = rows.map(([x, y]) => x ** y);
    assert.deepEqual(await run('pow(a, b)', rows), powers);
    if (!isHalf) assert.notDeepEqual(await unlowered('pow(a, b)', rows), powers);
    for (const y of [15, 17, 24].filter(() => !isHalf)) {
      assert.deepEqual(await run(`pow(a, T(${y}))`, column(2, -1)), [2 ** y, (-1) ** y]);
    }
    const any = uniform([[-100, 100]]).map(([x]) => [x, 1]);
    any.push([TYPES[type].max, 1], [TYPES[type].minNormal, 1], [Infinity, 1]);
    assert.deepEqual(
      await run('pow(a, b)', any),
      any.map(([x]) => x),
    );
  });

  for (const options of [{}, { accuracy: 'fast' }]) {
    const mode = options.accuracy ?? 'precise';

    await t.test(`${mode}: just out of a domain is its edge, and no further`, async () => {
      const slack = isHalf ? 2 ** -8 : floatSlack;
      const cases = [
        ['sqrt(a)', 0, -1],
        ['pow(a, b)', 0, -1],
        ['pow(a, T(2.625))', 0, -1],
        ['pow(a, T(0.125))', 0, -1],
        ['acosh(a)', 1, -1],
        ...['asin(a)', 'acos(a)'].flatMap((call) => [1, -1].map((edge) => [call, edge, edge])),
      ];
      for (const [call, edge, outward] of cases.filter(has)) {
        const beyond = (...distances) => distances.map((it) => [edge + outward * it, 2.625]);
        const near = beyond(0, isHalf ? 2 ** -10 : 2 ** -23, slack);
        const [atEdge] = edge === 0 ? [0] : await unlowered(call, near);
        const wanted = times(3, () => (call === 'acosh(a)' ? 0 : atEdge));
        assert.deepEqual(positive(await run(call, near, options)), wanted, call);
        const far = beyond(2 * slack, 1, losesNan && call.startsWith('pow') ? 2 : Number.NaN);
        assert.deepEqual(await run(call, far, options), await unlowered(call, far), call);
      }
    });

    await t.test(`${mode}: smoothstep falls between swapped edges, and steps`, async () => {
      const edges = [0, 1, -2, 0.5].flatMap((from) => [0, 1, -2].map((to) => [from, to]));
      const rows = edges.flatMap((pair) => times(13, (step) => [...pair, step / 4 - 2]));
      const calls = {
        'smoothstep(a, b, c)': smoothstep,
        'smoothstep(T(1), T(0), c)': (_from, _to, x) => smoothstep(1, 0, x),
      };
      for (const [call, truth] of Object.entries(calls)) {
        for (const [at, got] of (await run(call, rows, options)).entries()) {
          assert.ok(abs(got - truth(...rows[at])) <= 2 * lastPlace(type, 1), `${rows[at]}: ${got}`);
        }
      }
    });

    if (!hasAny('T(a != a)', lanes)) continue;
    await t.test(`${mode}: a NaN is seen`, async () => {
      const values = [Number.NaN, 1, Infinity, -Infinity, 0, Number.NaN, TYPES[type].max];
      const tests = {
        'T(a != a)': Number.isNaN,
        'T(a == a)': (x) => !Number.isNaN(x),
        'T(isnan(a))': Number.isNaN,
        'T(isinf(a))': (x) => abs(x) === Infinity,
      };
      for (const [call, truth] of Object.entries(tests).filter(has)) {
        const wanted = values.map((x) => Number(truth(x)));
        assert.deepEqual(await run(call, column(...values), options), wanted, call);
      }
    });
  }

  if (canNormalize) {
    await t.test('normalize holds for zero, and for a vector of any size', async () => {
      const zeros = column(...times(lanes, () => 0));
      for (const accuracy of ['precise', 'fast']) {
        assert.deepEqual(positive(await run('normalize(a)', zeros, { accuracy })), zeros.flat());
      }
      const axes = rounded(times(400, (n) => times(lanes, (lane) => [lane ? 0 : n + 1])).flat());
      const [ours, its] = [await run('normalize(a)', axes), await unlowered('normalize(a)', axes)];
      assert.ok(its.every((x, at) => x !== 1 || ours[at] === 1));
      const { bias } = TYPES[type];
      const vector = (size) => times(lanes, () => [rng.sign() * size * rng.between(1, 1.5)]);
      const rows = rounded(times(500, (at) => vector(2 ** ((at % (2 * bias)) + 1 - bias))).flat());
      const wanted = normalized(rows, lanes);
      for (const [at, got] of (await run('normalize(a)', rows)).entries()) {
        assert.ok(abs(got - wanted[at]) <= 2 * lastPlace(type, 1), `${rows[at]}: ${got}`);
      }
    });
  }

  for (const name of ['sin', 'cos', 'tan']) {
    await t.test(`${name} is unchanged within ±π, and holds beyond`, async () => {
      const small = [...uniform([[-PI, PI]]), ...rounded(column(PI, -PI, 0, 1e-4, Number.NaN))];
      assert.deepEqual(await run(`${name}(a)`, small), await unlowered(`${name}(a)`, small));
      const exponents = isHalf ? [15] : [15, 25, 127];
      for (const most of exponents) {
        const halfTurns = times(ROWS / 2, () => [rng.whole(1, 10430) * PI]);
        const rows = rounded([
          ...times(ROWS / 2, () => [rng.magnitude(1, most - 1)]),
          ...halfTurns,
        ]);
        for (const [at, got] of (await run(`${name}(a)`, rows)).entries()) {
          const [x, truth] = [rows[at][0], Math[name](rows[at][0])];
          const apart = abs(Math.atan(got) - Math.atan(truth));
          const error = name === 'tan' ? Math.min(apart, PI - apart) : abs(got - truth);
          const allowed = (isHalf ? 2 ** -7 : 2 ** -11) + (x > 2 ** 15 ? lastPlace(type, x) : 0);
          const isInRange = name === 'tan' || abs(got) <= 1 + 2 ** -11;
          assert.ok(error <= allowed && isInRange, `${name}(${x}) is ${got}, not ${truth}`);
        }
      }
    });
  }

  await t.test('atan2 is exact on the diagonals', async () => {
    const rows = [1, 3, 0.125].flatMap((x) =>
      [1, -1].flatMap((up) => [
        [up * x, x],
        [up * x, -x],
      ]),
    );
    const wanted = rows.map((row) => roundTo(type, Math.atan2(...row)));
    assert.deepEqual(await run('atan2(a, b)', rows), wanted);
  });

  await t.test('no guard is over twice as far off as the built-in, or else 2 ULP', async () => {
    async function compare(call, rows, truths) {
      const unit = (truth) => lastPlace(type, ABSOLUTE.test(call) ? 1 : truth);
      const worst = (results) =>
        Math.max(...truths.map((it, at) => abs(results[at] - it) / unit(it)));
      const [ours, its] = [worst(await run(call, rows)), worst(await unlowered(call, rows))];
      assert.ok(ours <= 2 || ours <= 2 * its, `${call} near ${rows[0]}: ${ours} ULP, from ${its}`);
    }
    for (const [call, truth, ...regions] of ORDINARY.filter(has)) {
      for (const rows of regions.map(uniform)) {
        await compare(
          call,
          rows,
          rows.map((row) => truth(...row)),
        );
      }
    }
    const rows = uniform([[-10, 10]]);
    if (canNormalize) await compare('normalize(a)', rows, normalized(rows, lanes));
  });
}
