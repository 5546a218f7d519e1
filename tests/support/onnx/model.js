// Writes ONNX models of one operator. The numbers of fields and types are those of onnx.proto.

const TYPES = { Float32Array: 1, Uint8Array: 2, BigInt64Array: 7 };
const FLOAT16 = 10;
const INTEGER_ATTRIBUTE = 2;

const varint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >>> 7)]);

/** A field of a protocol buffer: a whole number, or else a string or bytes. */
function field(number, value) {
  if (typeof value === 'number') return [number << 3, value].flatMap(varint);
  const bytes = typeof value === 'string' ? new TextEncoder().encode(value) : value;
  return [...varint((number << 3) | 2), ...varint(bytes.length), ...bytes];
}

/** From fields by number. An array is a repeated field. */
const message = (fields) =>
  Uint8Array.from(
    Object.entries(fields).flatMap(([number, value]) =>
      [value].flat().flatMap((it) => field(number, it)),
    ),
  );

const attribute = ([name, value]) => message({ 1: name, 3: value, 20: INTEGER_ATTRIBUTE });

const node = (operator, inputs, output, attributes = {}, domain = '') =>
  message({
    1: inputs,
    2: output,
    4: operator,
    5: Object.entries(attributes).map(attribute),
    7: domain,
  });

const initializer = (name, { dims, data }) =>
  message({ 1: dims, 2: TYPES[data.constructor.name], 8: name, 9: new Uint8Array(data.buffer) });

const floats = (name) =>
  message({ 1: name, 2: message({ 1: message({ 1: TYPES.Float32Array }) }) });

/**
 * A model that casts its floats to f16, applies the operator, and casts the result to the f32 `y`.
 * The first operand is the input `x0`, and the others are constants.
 */
export function halfModel({ operator, operands, attributes, domain }) {
  const isFloat = (index) => operands[index].data instanceof Float32Array;
  const indices = [...operands.keys()];
  const names = indices.map((index) => (isFloat(index) ? `half${index}` : `x${index}`));
  const nodes = [
    ...indices.filter(isFloat).map((it) => node('Cast', `x${it}`, names[it], { to: FLOAT16 })),
    node(operator, names, 'result', attributes, domain),
    node('Cast', 'result', 'y', { to: TYPES.Float32Array }),
  ];
  const constants = indices.slice(1).map((index) => initializer(`x${index}`, operands[index]));
  const graph = message({ 1: nodes, 2: operator, 5: constants, 11: floats('x0'), 12: floats('y') });
  const operatorSets = [message({ 1: '', 2: 20 }), message({ 1: 'com.microsoft', 2: 1 })];
  return message({ 1: 9, 7: graph, 8: operatorSets });
}
