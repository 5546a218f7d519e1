// The shaders that the benchmark of doubles times. In each, `T` is the type under test.

/** Each takes `x` to its next value, which stays normal. `y` and `z` differ between invocations. */
export const OF_FLOATS = {
  add: 'x + y',
  multiply: 'x * y',
  divide: 'x / y',
  sqrt: 'sqrt(x)',
  fma: 'fma(x, y, z)',
  remainder: 'z % x',
  min: 'min(x, y)',
  compare: 'select(y, z, x < z)',
  floor: 'floor(x)',
  'to i32 and back': 'T(i32(x))',
  exp: 'exp(-x)',
  log: 'log(x + 2)',
  sin: 'sin(x)',
  pow: 'pow(x, y)',
};

export const OF_INTEGERS = {
  add: 'x + y',
  multiply: 'x * y',
  divide: '~x / y',
  'divide by 10': '~x / 10',
  shift: '~x >> (u32(y) & 7)',
};

export const [INVOCATIONS, STEPS] = [4096, 64];

const entry = (type, body) => `
alias T = ${type};
@group(0) @binding(0) var<storage, read_write> data: array<T>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  var x = data[3 * id.x];
  let y = data[3 * id.x + 1];
  let z = data[3 * id.x + 2];
  ${body}
  data[3 * id.x] = x;
}`;

/**
 * `trips` times `STEPS` of the step. Each result passes through bits that the driver cannot see
 * through, so that it cannot merge or hoist steps.
 */
export function repeated(type, step, trips) {
  const [bits, wide] = type.endsWith('64') ? ['u64', 'u64(id.y)'] : ['u32', 'id.y'];
  const once = `x = bitcast<T>(bitcast<${bits}>(${step}) ^ ${wide});`;
  // A short step is repeated in line, so that the loop's own time is lost among them.
  const isLong = type === 'f64' || step.endsWith('/ y');
  const steps = /^(exp|log|sin|pow)/.test(step) ? 1 : isLong ? 8 : STEPS;
  const loop = `for (var trip = 0u; trip < ${(trips * STEPS) / steps} + id.z; trip++)`;
  return entry(type, `${loop} { ${once.repeat(steps)} }`);
}

/** 200 operations in a row: 90 sums, 90 products, and 10 each of quotients and roots. */
export function long(type) {
  const sums = 'x = x * y + z; x = x * z - y; x = x * x + y;'.repeat(3);
  return entry(type, `${sums} x = sqrt(x / z);`.repeat(10));
}

/** The buffer that either starts from. */
export function operands(type) {
  const make = { f32: Float32Array, f64: Float64Array, u32: Uint32Array, u64: BigUint64Array }[
    type
  ];
  return make.from({ length: 3 * INVOCATIONS }, (_, at) => {
    const number = (Math.imul(at + 1, 0x9e3779b1) >>> 8) + 1;
    if (type === 'u64') return BigInt(number) * 0x10001n;
    return type === 'u32'
      ? number
      : [1, 1 - 1e-6, 100][at % 3] + number * 2 ** (at % 3 === 1 ? -44 : -24);
  });
}
