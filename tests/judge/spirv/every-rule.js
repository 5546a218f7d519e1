// Modules and options that between them reach every rule of SPIR-V.
import { lower, rules } from 'lowerkit';
import { kernel } from './device.js';

const unary = (names) => names.split(' ').map((name) => `${name}(a)`);
const ORDERING = ['min(a, b)', 'max(a, b)', 'clamp(a, b, c)', 'min(min(a, b), c)'];
const ARITHMETIC = [
  ...unary('round roundEven trunc floor ceil fract sqrt inversesqrt abs normalize'),
  ...ORDERING,
  ...['-a', 'a / b', 'fma(a, b, c)', 'mix(a, b, c)', 'step(a, b)', 'smoothstep(a, b, c)'],
  ...['T(length(a))', 'T(dot(a, b))'],
];
const REMAINDERS = ['mod(a, b)', 'mod(a, T(3))', 'mod(a, T(4))', 'mod(T(5), b)', 'mod(a, T(0))'];
const TRANSCENDENTAL = [
  ...unary('sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 log log2'),
  ...unary('radians degrees'),
  ...['atan(a, b)', 'atan(T(0), b)', 'atan(a, T(0))', 'pow(a, b)'],
  ...['2.2', '0.5', '3', '-2', '40'].map((power) => `pow(a, T(${power}))`),
  ...['0', '2', '-2', '10'].map((base) => `pow(T(${base}), b)`),
  // What is known of these operands is harder to see once they are lowered.
  ...['acos(sin(a))', 'asin(tanh(a))', 'sqrt(pow(abs(a), b))', 'sqrt(sqrt(a))', 'sin(atan(a, b))'],
];
const BITS = [...ORDERING, 'a % b', 'bitfieldReverse(a)', 'T(bitCount(a))'];
const CALLS = {
  half: [...ARITHMETIC, ...REMAINDERS, ...TRANSCENDENTAL],
  float: [
    ...ARITHMETIC,
    ...REMAINDERS,
    ...TRANSCENDENTAL,
    'T(unpackHalf2x16(packHalf2x16(vec2(length(a), length(b)))).y)',
  ],
  double: [...ARITHMETIC, ...REMAINDERS],
  int: [...BITS, 'abs(a)', 'a % T(7)', 'a % T(-8)', 'T(-9) % b'],
  uint: BITS,
};

export const SHAPES = Object.keys(CALLS).flatMap((type) => [1, 3].map((lanes) => [type, lanes]));

export function everyCall(type, lanes, isWanted = (_call) => true) {
  const sums = CALLS[type].filter(isWanted).map((call) => `r += ${call};`);
  return kernel({ type, lanes, body: `r = a; ${sums.join(' ')}` });
}

/** Each operation that `expand` could name, as `rules` lists it once it is named. */
const EXPANDABLE = `round roundeven trunc floor ceil frac sqrt rsqrt fabs fneg fdiv fmod fma minnum
  maxnum nclamp lerp step normalize length fdot sin cos tan asin acos atan sinh cosh tanh asinh acosh
  atanh exp exp2 log log2 radians degrees atan2 pow abs smin smax sclamp umin umax uclamp smod
  bitreverse ctpop packhalf2x16 unpackhalf2x16 f32-to-f16 f16-to-f32`.split(/\s+/);

/** The modes, and then each `expand` that changes what becomes of this module. */
export function* everyOption(binary, type) {
  yield* [{}, { accuracy: 'fast' }, { accuracy: 'upstream' }, { keep: ['outline'] }];
  const irType = type.replace(/u?int/, 'i32');
  for (const accuracy of ['precise', 'fast']) {
    const usual = Buffer.from(lower(binary, { accuracy }).code);
    for (const name of EXPANDABLE) {
      const options = { accuracy, expand: [name] };
      const listed = rules({ ...options, target: 'vulkan' });
      const ownType = name.includes('f32') ? 'float' : irType;
      const hasRule = listed.some((it) => it.operation === name && it.type === ownType);
      if (hasRule && !usual.equals(lower(binary, options).code)) yield options;
    }
  }
}
