// Reads and shows numbers as their own type has them.

/** @type {Record<string, { digits: number, least: number, most: number }>} */
const FLOATS = {
  half: { digits: 11, least: 2 ** -14, most: 65504 },
  float: { digits: 24, least: 2 ** -126, most: (2 - 2 ** -23) * 2 ** 127 },
  double: { digits: 53, least: 2 ** -1022, most: Number.MAX_VALUE },
};

/** @type {Record<string, string>} */
const SHORT_NAMES = { f16: 'half', f32: 'float', f64: 'double', u32: 'i32', u64: 'i64' };

/** The type of one lane, as LLVM spells it. */
export function scalarOf(/** @type {string} */ type) {
  const scalar = /(\w+)>?$/.exec(type)?.[1] ?? type;
  return SHORT_NAMES[scalar] ?? scalar;
}

export const isFloat = (/** @type {string} */ type) => Object.hasOwn(FLOATS, type);

/** @type {(x: number, type: string) => number} */
function lastPlace(x, type) {
  const { digits, least } = FLOATS[type];
  const size = Math.max(Math.abs(x), least);
  const exponent = Math.floor(Math.log2(size));
  return 2 ** (exponent - Number(2 ** exponent > size) + 1 - digits);
}

/** @type {(x: number, type: string) => boolean} */
export const isZeroOrNormal = (x, type) =>
  x === 0 || (Math.abs(x) >= FLOATS[type].least && Math.abs(x) <= FLOATS[type].most);

/** @type {(x: number, type: string) => number} */
export function roundTo(x, type) {
  if (type === 'float') return Math.fround(x);
  if (type !== 'half' || !Number.isFinite(x)) return x;
  // Adding this pushes the surplus digits out of a double, which rounds them to even.
  const push = lastPlace(x, type) * 2 ** 52;
  const size = Math.abs(x) >= 65520 ? Infinity : Math.abs(x) + push - push;
  return size * Math.sign(x);
}

/**
 * The fewest digits that name `x` in its type.
 * @param {number} x
 */
export function show(x, type = 'double') {
  if (Number.isNaN(x)) return 'NaN';
  if (x < 0 || Object.is(x, -0)) return /** @type {string} */ (`-${showSize(-x, type)}`);
  return showSize(x, type);
}

/** @type {(x: number, type: string) => string} */
function showSize(x, type) {
  if (x === Infinity) return 'inf';
  if (!isFloat(type)) return String(x);
  let short = x;
  for (let digits = 17; digits > 0; digits--) {
    const candidate = Number(x.toPrecision(digits));
    if (roundTo(candidate, type) === x) short = candidate;
  }
  if (Number.isInteger(x) && x < 1e5) return String(x);
  const isPlain = short >= 1e-3 && short < 1e6;
  return (isPlain ? String(short) : short.toExponential()).replace('e+', 'e');
}

/** A number to a few digits, where its size is all that matters. */
export const roughly = (/** @type {number} */ x, digits = 3) => show(Number(x.toPrecision(digits)));

/** @param {string} word In lower case. */
function parseNumber(word) {
  const [, sign, hex] = /^([-+]?)(0x[\da-f]+)l?[iu]?$/.exec(word) ?? [];
  if (hex) return sign === '-' ? -Number(hex) : Number(hex);
  return Number(
    word.replace(/(?<=[\d.])(l?[fiu]|hf?)$/, '').replace(/(inf(inity)?|∞)$/, 'Infinity'),
  );
}

/** Whether an integer type such as `i32` holds `x`, with a sign or without. */
export function isWholeIn(/** @type {number} */ x, /** @type {string} */ type) {
  const values = 2 ** Number(type.slice(1));
  return Number.isInteger(x) && !Object.is(x, -0) && x >= -values / 2 && x < values;
}

/** @type {(x: number, type: string) => number} */
export const unsigned = (x, type) => (x < 0 ? x + 2 ** Number(type.slice(1)) : x);

/**
 * Reads numbers such as `1e-8, -inf`, or as a shader has them: `1.0f`, `7u`. Undefined if any is not one.
 * @param {string} text
 */
export function parseNumbers(text) {
  const words = text
    .replaceAll('−', '-')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const numbers = words.map(parseNumber);
  const isRead = numbers.every((x, at) => !Number.isNaN(x) || /^[-+]?nan$/.test(words[at]));
  return isRead ? numbers : undefined;
}

/** @type {(amount: number, noun: string) => string} */
export const count = (amount, noun) =>
  `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
