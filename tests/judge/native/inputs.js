// The float types, and the values that tests feed to kernels.

function floatType(bits, fractionBits) {
  const bias = 2 ** (bits - fractionBits - 2) - 1;
  return {
    bits,
    fractionBits,
    bias,
    minSubnormal: 2 ** (1 - bias) / 2 ** fractionBits,
    minNormal: 2 ** (1 - bias),
    max: (2 - 2 ** -fractionBits) * 2 ** bias,
  };
}

export const TYPES = {
  half: floatType(16, 10),
  float: floatType(32, 23),
  double: floatType(64, 52),
};

const scratch = new DataView(new ArrayBuffer(8));

/** The number that `bits`, a bigint, encodes. */
export function fromBits(type, bits) {
  scratch.setBigUint64(0, bits);
  return readScratch(type);
}

function readScratch(type) {
  if (type === 'double') return scratch.getFloat64(0);
  if (type === 'float') return scratch.getFloat32(4);
  const bits = scratch.getUint16(6);
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 0x3ff;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  if (exponent === 0) return sign * fraction * 2 ** -24;
  return sign * (0x400 + fraction) * 2 ** (exponent - 25);
}

/** The value of `type` nearest to `x`, ties to even. */
export function roundTo(type, x) {
  if (type === 'double' || x === 0 || !Number.isFinite(x)) return x;
  if (type === 'float') return Math.fround(x);
  scratch.setFloat64(0, Math.abs(x));
  const exponent = (scratch.getUint16(0) >> 4) - TYPES.double.bias;
  const ulp = 2 ** (Math.max(exponent, -14) - 10);
  const steps = Math.abs(x) / ulp;
  const rounded = (steps % 2 === 0.5 ? Math.floor(steps) : Math.round(steps)) * ulp;
  return Math.sign(x) * (rounded > TYPES.half.max ? Infinity : rounded);
}

/** NaN and, with both signs: zero, infinity, the ends of each range and a few plain numbers. */
export function specials(type) {
  const { minSubnormal, minNormal, max, fractionBits } = TYPES[type];
  const epsilon = 2 ** -fractionBits;
  const tiny = [0, minSubnormal, 3 * minSubnormal, minNormal - minSubnormal, minNormal];
  const plain = [0.5, 1 - epsilon / 2, 1, 1 + epsilon, 2, 3, 7];
  return [NaN, ...[...tiny, ...plain, max / 2, max, Infinity].flatMap((x) => [x, -x])];
}

/** Every pair of one of `first` and one of `second`. */
export const pairs = (first, second = first) => first.flatMap((a) => second.map((b) => [a, b]));

/** `[make(0), make(1), ...]`. */
export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** A seeded source of operands. */
export function random(seed) {
  let counter = seed;
  // A Weyl sequence through a multiply-and-shift hash.
  function word() {
    counter = (counter + 0x9e3779b9) | 0;
    let x = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return (x ^ (x >>> 16)) >>> 0;
  }
  const between = (low, high) =>
    low + (high - low) * (word() / 2 ** 32 + (word() >>> 11) / 2 ** 53);
  return {
    /** Uniform in [low, high). */
    between,
    /** A whole number in [low, high]. */
    whole: (low, high) => Math.floor(between(low, high + 1)),
    /** 1 or -1. */
    sign: () => (word() & 1 ? -1 : 1),
    /** Positive, with every binade from 2^low to 2^high as likely as any other. */
    magnitude: (low, high) => between(1, 2) * 2 ** Math.floor(between(low, high)),
    /** The value of a random bit pattern. */
    bits(type) {
      scratch.setUint32(0, word());
      scratch.setUint32(4, word());
      return readScratch(type);
    },
  };
}
