// The basic operations on doubles and 64-bit integers, in C, WGSL and GLSL.
//
// Each takes the same three inputs: as doubles `x`, `y`, `z`, as unsigned `u`, `v`, and as signed
// `s`, `t`. `f` is the float in u's low word, and `n` a small int from v. A row is a name, the
// result's type, and the expression in C. Then come other languages' where they differ, and `host`,
// which says in C what the result is where C's own expression leaves that open. Out of range,
// all three give what WGSL defines.
const SAME = (name, type, c, others = {}) => ({ name, type, c, wgsl: c, glsl: c, ...others });
const call = (name, c, wgsl, glsl = wgsl) => ({ name, type: 'f64', c, wgsl, glsl });
const cast = (name, type, operand, host) => ({
  name,
  type,
  host,
  ...Object.fromEntries(
    ['c', 'wgsl', 'glsl'].map((it) => [it, `${it === 'c' ? `(${type})` : type}(${operand})`]),
  ),
});
const comparisons = (prefix, a, b) =>
  Object.entries({ eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' }).map(([name, sign]) =>
    SAME(`${prefix}${name}`, 'bool', `${a} ${sign} ${b}`),
  );
const shift = (name, type, value, sign) =>
  SAME(name, type, `${value} ${sign} (v & 63)`, {
    wgsl: `${value} ${sign} u32(v)`,
    glsl: `${value} ${sign} (u32(v) & 63u)`,
  });

export const OPERATIONS = [
  SAME('fadd', 'f64', 'x + y'),
  SAME('fsub', 'f64', 'x - y'),
  SAME('fmul', 'f64', 'x * y'),
  SAME('fdiv', 'f64', 'x / y'),
  SAME('sqrt', 'f64', 'sqrt(x)'),
  SAME('fma', 'f64', 'fma(x, y, z)'),
  SAME('fneg', 'f64', '-x'),
  SAME('quarter', 'f64', 'x * -0.25', { glsl: 'x * -0.25lf' }),
  // GLSL has only the floored remainder.
  { name: 'frem', type: 'f64', c: 'fmod(x, y)', wgsl: 'x % y' },
  { name: 'fmod', type: 'f64', host: 'floored_remainder(x, y)', glsl: 'mod(x, y)' },
  { ...call('min', 'fmin(x, y)', 'min(x, y)'), host: 'least(x, y)' },
  { ...call('max', 'fmax(x, y)', 'max(x, y)'), host: '-least(-x, -y)' },
  SAME('floor', 'f64', 'floor(x)'),
  SAME('ceil', 'f64', 'ceil(x)'),
  SAME('trunc', 'f64', 'trunc(x)'),
  call('roundeven', 'rint(x)', 'round(x)', 'roundEven(x)'),
  { name: 'round', type: 'f64', c: 'round(x)' },
  { ...call('ldexp', '__builtin_elementwise_ldexp(x, n)', 'ldexp(x, n)'), host: 'ldexp(x, n)' },
  call('fraction', 'fraction_of(x)', 'frexp(x).fract', 'fraction_of(x)'),
  { ...call('exponent', 'exponent_of(x)', 'frexp(x).exp', 'exponent_of(x)'), type: 'i32' },
  ...comparisons('f', 'x', 'y'),

  cast('f64_to_f32', 'f32', 'x'),
  cast('f32_to_f64', 'f64', 'f'),
  cast('i32_to_f64', 'f64', 'n'),
  { ...cast('u32_to_f64', 'f64', 'u32(u)'), c: '(f64)(u32)u' },
  cast('i64_to_f64', 'f64', 's'),
  cast('u64_to_f64', 'f64', 'u'),
  cast('i64_to_f32', 'f32', 's'),
  cast('u64_to_f32', 'f32', 'u'),
  cast('f64_to_i32', 'i32', 'x', '(i32)within(x, -0x1p31, 0x1p31 - 1)'),
  cast('f64_to_u32', 'u32', 'x', '(u32)within(x, 0, 0x1p32 - 1)'),
  cast('f64_to_i64', 'i64', 'x', '(i64)within(x, -0x1p63, 0x1p63 - 0x1p10)'),
  cast('f64_to_u64', 'u64', 'x', '(u64)within(x, 0, 0x1p64 - 0x1p11)'),
  cast('f32_to_i64', 'i64', 'f', '(i64)within(f, -0x1p63, 0x1p63 - 0x1p39)'),
  cast('f32_to_u64', 'u64', 'f', '(u64)within(f, 0, 0x1p64 - 0x1p40)'),
  { name: 'f64_to_f16', type: 'f32', c: '(f32)(_Float16)x' },

  SAME('add', 'u64', 'u + v'),
  SAME('sub', 'u64', 'u - v'),
  SAME('mul', 'u64', 'u * v'),
  SAME('udiv', 'u64', 'u / v', { host: 'v ? u / v : u' }),
  SAME('urem', 'u64', 'u % v', { host: 'v ? u % v : 0' }),
  SAME('sdiv', 'i64', 's / t', { host: 't == -1 ? -u : t ? s / t : s' }),
  // GLSL's has the divisor's sign.
  SAME('srem', 'i64', 's % t', { host: 't == -1 || !t ? 0 : s % t', glsl: undefined }),
  SAME('by_ten', 'u64', 'u / 10'),
  SAME('by_prime', 'u64', 'u % 1000000007'),
  SAME('by_minus_seven', 'i64', 's / -7'),
  SAME('logic', 'u64', '(u & v) ^ (~u | (v >> 7))'),
  shift('shl', 'u64', 'u', '<<'),
  shift('lshr', 'u64', 'u', '>>'),
  shift('ashr', 'i64', 's', '>>'),
  ...comparisons('u', 'u', 'v'),
  ...comparisons('s', 's', 't').slice(2),
  SAME('umin', 'u64', 'u < v ? u : v', { wgsl: 'min(u, v)', glsl: 'min(u, v)' }),
  SAME('smax', 'i64', 's > t ? s : t', { wgsl: 'max(s, t)', glsl: 'max(s, t)' }),
  SAME('abs', 'i64', 's < 0 ? -u : u', { wgsl: 'abs(s)', glsl: 'abs(s)' }),
  { name: 'ctlz', type: 'u64', c: '__builtin_clzg(u, 64)', wgsl: 'countLeadingZeros(u)' },
  { name: 'cttz', type: 'u64', c: '__builtin_ctzg(u, 64)', wgsl: 'countTrailingZeros(u)' },
  { name: 'ctpop', type: 'u64', c: '__builtin_popcountg(u)', wgsl: 'countOneBits(u)' },
  { name: 'reverse', type: 'u64', c: '__builtin_bitreverse64(u)', wgsl: 'reverseBits(u)' },
];

/** Those that a language can say. */
export const operationsIn = (language) => OPERATIONS.filter((it) => it[language]);

/** How many inputs each operation gets. `LOWERKIT_INPUTS=1e8` makes it the long run. */
export const inputCount = (quick) => Number(process.env.LOWERKIT_INPUTS ?? quick);
