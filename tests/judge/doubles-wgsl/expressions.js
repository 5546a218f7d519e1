// Expressions on `a`, `b` and `c`, and what JavaScript makes of each.
// A row is the result's scalar, the WGSL, the function, and perhaps the relative error allowed.

const { abs, ceil, floor, fround, max, min, sqrt, trunc } = Math;

const dot = (u, v) => u.map((x, at) => x * v[at]).reduce((sum, x) => sum + x);
const sorted = (a, b) => (a < b ? [a, b] : [b, a]);
const clamp = (x, low, high) => sorted(sorted(x, low)[1], high)[0];
const whole = (x, low, high) => BigInt(clamp(trunc(x), low, high));
const roundEven = (x) => (abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
const exponentOf = (x) => floor(Math.log2(abs(x))) + 1;
const NEAR = 1e-15;
/** For a sum whose terms may cancel. */
const SUM = 1e-11;

const LIBM = 'sin cos tan atan sinh cosh tanh asinh exp'.split(' ');

const comparisons = (type) =>
  Object.entries({
    '<': (a, b) => a < b,
    '<=': (a, b) => a <= b,
    '>': (a, b) => a > b,
    '>=': (a, b) => a >= b,
    '==': (a, b) => a === b,
    '!=': (a, b) => a !== b,
  }).flatMap(([sign, holds]) => [
    ['bool', `(a ${sign} b)`, holds],
    ['bool', `(vec2(c, a) ${sign} vec2<${type}>(a)).y`, (a) => holds(a, a)],
  ]);

const arithmetic = [
  ['f64', 'a + b * c', (a, b, c) => a + b * c],
  ['f64', '-(a - b) / c', (a, b, c) => -(a - b) / c],
  ['f64', 'a % b', (a, b) => a % b],
  ['f64', '0.1 * a + 1.0 / 3.0', (a) => 0.1 * a + 1 / 3],
  ['f64', 'a / 4 + 2 * b - c % 3', (a, b, c) => a / 4 + 2 * b - (c % 3)],
  ['f64', 'a * 0x1.921fb54442d18p+1lf + 9007199254740991', (a) => a * Math.PI + (2 ** 53 - 1)],
  ['f64', 'a * acos(-1.0) + sqrt(2.0)', (a) => a * Math.PI + Math.SQRT2],
  ['f64', 'select(0.1, a, b < c)', (a, b, c) => (b < c ? a : 0.1)],
  ['f64', 'select(vec2(a), vec2(b, c), vec2(true, (a > b))).y', (a, b, c) => (a > b ? c : a)],
  ['f64', 'select(vec3(a), vec3(b), (a > c)).z', (a, b, c) => (a > c ? b : a)],
  ['f64', '(c / vec3(a, b, 0.7) + b).zyx.x', (_, b, c) => c / 0.7 + b],
  ['f64', '(-vec4(vec2(a, b).yx, c, 1) * vec4<f64>(0.3))[1]', (a) => -a * 0.3],
  ['f64', 'vec3<f64>().y + f64() + array(a, 0.1)[1]', () => 0.1],
  ...comparisons('f64'),
];

const builtIns = [
  ['f64', 'abs(a) + sign(b) + sqrt(abs(c))', (a, b, c) => abs(a) + Math.sign(b) + sqrt(abs(c))],
  ['f64', 'floor(a) * ceil(b) + trunc(c)', (a, b, c) => floor(a) * ceil(b) + trunc(c)],
  ['f64', 'round(a) + fract(b)', (a, b) => roundEven(a) + (b - floor(b))],
  ['f64', 'min(a, b) - max(c, 0.1)', (a, b, c) => min(a, b) - max(c, 0.1)],
  ['f64', 'clamp(a, -0.3, 2.7) + saturate(b)', (a, b) => clamp(a, -0.3, 2.7) + clamp(b, 0, 1)],
  ['f64', 'step(a, b)', (a, b) => Number(a <= b)],
  ['f64', 'fma(a, b, c)', (a, b, c) => a * b + c, SUM],
  ['f64', 'mix(vec2(a), vec2(b), c).y', (a, b, c) => a * (1 - c) + b * c, SUM],
  ['f64', 'smoothstep(-9, 9, a)', (a) => ((a + 9) / 18) ** 2 * (3 - (a + 9) / 9), SUM],
  ['f64', 'inverseSqrt(abs(a))', (a) => 1 / sqrt(abs(a)), NEAR],
  ['f64', 'degrees(a) * radians(b)', (a, b) => a * b, NEAR],
  ['f64', 'ldexp(a, 900) * ldexp(vec2(b), vec2(1, -950)).y', (a, b) => a * b * 2 ** -50],
  ['f64', 'frexp(vec3(a, b, c)).fract.y', (_, b) => b / 2 ** exponentOf(b)],
  ['i32', 'frexp(vec2(a, b)).exp.y + frexp(c).exp', (_, b, c) => exponentOf(b) + exponentOf(c)],
  ['f64', 'modf(a).whole - modf(vec2(b, c)).fract.y', (a, _, c) => trunc(a) - (c - trunc(c))],
];

const geometry = [
  ['f64', 'dot(vec3(a, b, c), vec3(c, 0.1, a))', (a, b, c) => a * c + b * 0.1 + c * a, SUM],
  ['f64', 'cross(vec3(a, b, c), vec3(c, a, 2)).x', (a, b, c) => b * 2 - c * a, SUM],
  ['f64', 'length(vec2(a, b)) + length(c)', (a, b, c) => Math.hypot(a, b) + abs(c), NEAR],
  ['f64', 'distance(vec2(a, b), vec2(c))', (a, b, c) => Math.hypot(a - c, b - c), NEAR],
  ['f64', 'distance(a, b)', (a, b) => abs(a - b)],
  ['f64', 'normalize(vec3(a, b, c)).z', (a, b, c) => c / Math.hypot(a, b, c), NEAR],
  ['f64', 'reflect(vec2(a, b), vec2(c, 1)).y', (a, b, c) => b - 2 * (a * c + b), SUM],
  ['f64', 'refract(vec2(a, -0.8), vec2(0, 1), 0.5).x', (a) => a / 2, SUM],
  [
    'f64',
    'faceForward(vec2(a), vec2(b, 1), vec2(1, c)).x',
    (a, b, c) => (dot([b, 1], [1, c]) < 0 ? a : -a),
  ],
  ['f64', 'determinant(mat2x2(a, b, c, 3))', (a, b, c) => a * 3 - b * c, SUM],
  ['f64', 'determinant(mat3x3(a, 1, 2, 0, b, 3, 0, 0, c))', (a, b, c) => a * b * c, SUM],
  [
    'f64',
    'determinant(mat4x4(0, a, 0, 0, b, 1, 0, 0, 2, 3, c, 0, 4, 5, 6, 7))',
    (a, b, c) => -7 * a * b * c,
    SUM,
  ],
  ['f64', '(mat2x3(1, 2, a, 4, 5, b) * vec2(c, 7)).z', (a, b, c) => a * c + b * 7],
  ['f64', '(vec3(c, 1, 7) * mat2x3(1, 2, 3, a, 5, b)).y', (a, b, c) => c * a + 5 + 7 * b, SUM],
  [
    'f64',
    '(mat2x3(1, 2, a, 4, 5, b) * mat3x2(vec2(a), vec2(c, 3), vec2(b)))[1].z',
    (a, b, c) => a * c + b * 3,
  ],
  ['f64', 'transpose(c * mat2x3(1, 2, a, 4, b, 6) * 3)[2][0]', (a, _, c) => c * a * 3],
  ['f64', '(mat2x2(a, 1, 2, b) - mat2x2<f64>() + mat2x2(1, 2, 3, c))[1].y', (_, b, c) => b + c],
  ['f32', 'mat2x3f(mat2x3(1, 2, 3, 4, a, 6))[1].y', fround],
  ['f64', 'mat2x2<f64>(mat2x2(1, 2, f32(a), 4))[1].x', fround],
];

const transcendentals = [
  ...LIBM.map((name) => ['f64', `${name}(a)`, Math[name], NEAR]),
  ...['log', 'log2'].map((name) => ['f64', `${name}(abs(a))`, (a) => Math[name](abs(a)), NEAR]),
  ...['asin', 'acos', 'atanh'].map((it) => ['f64', `${it}(a / 9)`, (a) => Math[it](a / 9), NEAR]),
  ['f64', 'acosh(abs(a) + 1)', (a) => Math.acosh(abs(a) + 1), NEAR],
  ['f64', 'exp2(a)', (a) => 2 ** a, NEAR],
  ['f64', 'atan2(a, b)', Math.atan2, NEAR],
  ['f64', 'pow(abs(a), b)', (a, b) => abs(a) ** b, NEAR],
  ['f64', 'pow(vec2(a, b), vec2(3)).y', (_, b) => b ** 3, NEAR],
];

const conversions = [
  ['f32', 'f32(a)', fround],
  ['f64', 'vec2<f64>(vec2f(vec2(a, b))).y', (_, b) => fround(b)],
  ['i32', 'i32(a * 1e9)', (a) => whole(a * 1e9, -(2 ** 31), 2 ** 31 - 1)],
  ['u32', 'u32(a * 1e9)', (a) => whole(a * 1e9, 0, 2 ** 32 - 1)],
  ['i64', 'i64(a * 3e18)', (a) => whole(a * 3e18, -(2 ** 63), 2 ** 63 - 1024)],
  ['u64', 'vec2<u64>(vec2(a * 5e18)).x', (a) => whole(a * 5e18, 0, 2 ** 64 - 2048)],
  ['i64', 'i64(f32(a * 1e15))', (a) => BigInt(fround(a * 1e15))],
  ['f64', 'f64(i32(a)) + f64(u32(abs(b))) + 0.5', (a, b) => trunc(a) + trunc(abs(b)) + 0.5],
  ['f64', 'f64(bool(trunc(a))) + f64(b > c)', (a, b, c) => Number(trunc(a) !== 0) + Number(b > c)],
  ['f64', 'bitcast<f64>(bitcast<u64>(a) ^ (1lu << 63))', (a) => -a],
  ['f64', 'bitcast<f64>(bitcast<vec2u>(a) ^ vec2(0, 1u << 31))', (a) => -a],
  ['f64', 'bitcast<vec2<f64>>(bitcast<vec4i>(vec2(a, b)).zwxy).x', (_, b) => b],
];

function integers(type) {
  const isSigned = type === 'i64';
  const wrap = (x) => (isSigned ? BigInt.asIntN(64, x) : BigInt.asUintN(64, x));
  const digits = (x) => BigInt.asUintN(64, x).toString(2).padStart(64, '0');
  const [count, leading] = [(b) => b & 63n, (x) => BigInt(`${digits(x)}1`.indexOf('1'))];
  const reversed = (x) => BigInt(`0b${[...digits(x)].reverse().join('')}`);
  const field = 0xffffffffffn << 9n;
  const own = [
    ['a + b * c - 5000000000', (a, b, c) => a + b * c - 5000000000n],
    ['(a / (b | 1)) ^ (c % (b | 1))', (a, b, c) => (a / (b | 1n)) ^ (c % (b | 1n))],
    ['a / 10 + b % 7 + 8 * c', (a, b, c) => a / 10n + (b % 7n) + 8n * c],
    ['(~a & b) | (c & 0x7123456789abcdef)', (a, b, c) => (~a & b) | (c & 0x7123456789abcdefn)],
    ['(a << (u32(b) & 63)) + (c >> (u32(b) & 63))', (a, b, c) => (a << count(b)) + (c >> count(b))],
    ['(vec2(a, b) >> vec2(3, 40)).y + (c << 33)', (_, b, c) => (b >> 40n) + (c << 33n)],
    ['(3 * vec3(a, b, c) - a).z', (a, _, c) => 3n * c - a],
    ['min(a, b) ^ max(b, c)', (a, b, c) => sorted(a, b)[0] ^ sorted(b, c)[1]],
    ['clamp(a, 77, 1 << 50) + abs(b)', (a, b) => clamp(a, 77n, 1n << 50n) + (b < 0n ? -b : b)],
    ['dot(vec2(a, b), vec2(c, 3))', (a, b, c) => a * c + b * 3n],
    ['countOneBits(a)', (a) => BigInt(digits(a).replaceAll('0', '').length)],
    ['countLeadingZeros(a) * 100', (a) => leading(a) * 100n],
    ['countTrailingZeros(a)', (a) => leading(reversed(a))],
    ['reverseBits(vec2(a, b)).y', (_, b) => reversed(b)],
    ['firstLeadingBit(a)', (a) => 63n - leading(a < 0n ? ~a : a)],
    ['firstTrailingBit(a)', (a) => (a === 0n ? -1n : leading(reversed(a)))],
    ['extractBits(a, 9, 40)', (a) => wrap(a << 15n) >> 24n],
    ['insertBits(vec2(a), vec2(b), 9, 40).y', (a, b) => (a & ~field) | ((b << 9n) & field)],
    [`${type}(i32(a)) + ${type}(u32(b))`, (a, b) => BigInt.asIntN(32, a) + BigInt.asUintN(32, b)],
    [`${type}(bool(a)) + ${type}(i64(u64(b)))`, (a, b) => BigInt(a !== 0n) + b],
    ['array(a, b, c)[a & 1]', (a, b) => (a & 1n ? b : a)],
    ...(isSigned ? [['-a + sign(b)', (a, b) => -a + clamp(b, -1n, 1n)]] : []),
  ];
  return [...own.map((row) => [type, ...row]), ['f64', 'f64(a)', Number], ...comparisons(type)];
}

/** By the operands' type, in groups that each make one shader. */
export const EXPRESSIONS = [
  ...Object.entries({ arithmetic, builtIns, geometry, transcendentals, conversions }).map(
    ([name, rows]) => ({ name, type: 'f64', rows }),
  ),
  ...['i64', 'u64'].map((type) => ({ name: type, type, rows: integers(type) })),
];
