// Writes the smallest module that meets a rule again, so that the rule can be run on its own.
import { isFloat, scalarOf } from '../numbers.js';

/** @import { Datum, RuleReport } from 'lowerkit' */

/** @typedef {{ source: string, parameter: string, result: string, arity: number }} Probe */

/** @type {Record<string, string>} */
const SUFFIXES = { half: 'f16', float: 'f32', double: 'f64' };
const DIRECTX = /^(frac|rsqrt|saturate|lerp|step|radians|degrees|[nsu]clamp|[iu]mad)$/;

/** @type {(value: Datum, type: string) => string} */
function literal(value, type) {
  if (!isFloat(type)) return String(value);
  const [bits] = new BigUint64Array(Float64Array.of(Number(value)).buffer);
  return `0x${bits.toString(16).padStart(16, '0')}`;
}

/** @type {(parameter: string, result: string, arity: number, body: string[], declaration?: string) => Probe} */
function probe(parameter, result, arity, body, declaration = '') {
  const parameters = Array.from({ length: arity }, (_, index) => `${parameter} %x${index}`);
  const head = `define ${result} @probe(${parameters.join(', ')}) {`;
  const source = [head, ...body, `ret ${result} %y`, '}', declaration].join('\n');
  return { source, parameter, result, arity };
}

/** A report does not say whether its half travelled as a half or as an i16, so there are both. */
function conversions(/** @type {string} */ type, /** @type {boolean} */ narrows) {
  const callee = `@llvm.convert.${narrows ? 'to' : 'from'}.fp16.${SUFFIXES[type]}`;
  if (narrows) {
    const asBits = [`%b = call i16 ${callee}(${type} %x0)`, '%y = bitcast i16 %b to half'];
    return [
      probe(type, 'half', 1, [`%y = fptrunc ${type} %x0 to half`]),
      probe(type, 'half', 1, asBits, `declare i16 ${callee}(${type})`),
    ];
  }
  const asBits = ['%b = bitcast half %x0 to i16', `%y = call ${type} ${callee}(i16 %b)`];
  return [
    probe('half', type, 1, [`%y = fpext half %x0 to ${type}`]),
    probe('half', type, 1, asBits, `declare ${type} ${callee}(i16)`),
  ];
}

/**
 * Modules that may meet the rule. Only the engine can say whether one does.
 * @param {RuleReport} report
 * @returns {Probe[]}
 */
export function candidatesFor({ operation, type: spelt, rule, flags, constants }) {
  const type = scalarOf(spelt);
  if (spelt.includes('<') || type === 'i64') return [];
  if (/^f16-to-|-to-f16$/.test(operation)) return conversions(type, operation.endsWith('f16'));

  const prefix = DIRECTX.test(operation) ? 'llvm.dx' : 'llvm';
  const callee = `@${prefix}.${operation}.${SUFFIXES[type] ?? type}`;
  const declaration = `declare ${type} ${callee}(${constants.map(() => type).join(', ')})`;
  /** @param {string[]} operands */
  const call = (operands) =>
    `call ${flags} ${type} ${callee}(${operands.map((it) => `${type} ${it}`).join(', ')})`;
  if (/^(min|max)3/.test(rule)) {
    const nested = [`%m = ${call(['%x0', '%x1'])}`, `%y = ${call(['%m', '%x2'])}`];
    return [probe(type, type, 3, nested, declaration)];
  }

  let arity = 0;
  const operands = constants.map((it) => (it === undefined ? `%x${arity++}` : literal(it, type)));
  if (arity === 0) return [];
  if (operation === 'frem' || operation === 'fneg') {
    return [probe(type, type, arity, [`%y = ${operation} ${flags} ${type} ${operands.join()}`])];
  }
  return [probe(type, type, arity, [`%y = ${call(operands)}`], declaration)];
}
