// The IR around the operation under test: `@subject`, which is lowered, and `@apply`, which is not.
import { roundTo, TYPES } from './inputs.js';

const BINARY = new Set(['frem', 'atan2', 'pow', 'powr', 'pown', 'hypot']);

/** These have no intrinsic, so they are called by C's names, or else by OpenCL's. */
const IN_C = 'asinh acosh atanh expm1 log1p cbrt hypot erf erfc tgamma lgamma'.split(' ');
const IN_OPENCL = [...IN_C, 'rsqrt', 'powr', 'pown'];

const shaped = (type, lanes) => (lanes ? `<${lanes} x ${type}>` : type);
const suffix = (type, lanes) => `${lanes ? `v${lanes}` : ''}f${TYPES[type].bits}`;

function signature({ op, type, result = type, lanes, constant }) {
  return {
    operand: shaped(op === 'convert.from.fp16' ? 'i16' : type, lanes),
    returned: shaped(op === 'convert.to.fp16' ? 'i16' : result, lanes),
    names: BINARY.has(op) && constant === undefined ? ['a', 'b'] : ['a'],
  };
}

function literal({ type, lanes, constant }) {
  const [bits] = new BigUint64Array(Float64Array.of(roundTo(type, constant)).buffer);
  const scalar = `0x${bits.toString(16).toUpperCase().padStart(16, '0')}`;
  return lanes ? `splat (${type} ${scalar})` : scalar;
}

function libraryName({ op, type, lanes }) {
  if (IN_C.includes(op) && !lanes) return op + { half: 'f16', float: 'f', double: '' }[type];
  const mangled = (code) => (lanes ? `Dv${lanes}_${code}` : code);
  const first = mangled({ half: 'Dh', float: 'f', double: 'd' }[type]);
  const second = op === 'pown' ? mangled('i') : lanes ? 'S_' : first;
  return `_Z${op.length}${op}${first}${BINARY.has(op) ? second : ''}`;
}

function operation(subject) {
  const { op, type, result, lanes, flags = '', constant } = subject;
  const { operand, returned } = signature(subject);
  const second = constant === undefined ? '%b' : literal(subject);
  if (op === 'frem') return { instruction: `frem ${flags} ${operand} %a, ${second}` };
  if (op === 'fptrunc' || op === 'fpext') {
    return { instruction: `${op} ${flags} ${operand} %a to ${returned}` };
  }
  const callee = IN_OPENCL.includes(op)
    ? `@${libraryName(subject)}`
    : `@llvm.${op}.${suffix(op === 'convert.from.fp16' ? result : type, lanes)}`;
  if (op === 'pown') {
    const count = shaped('i32', lanes);
    return {
      before: `%n = fptosi ${operand} ${second} to ${count}\n  `,
      instruction: `call ${flags} ${returned} ${callee}(${operand} %a, ${count} %n)`,
      declaration: `declare ${returned} ${callee}(${operand}, ${count})`,
    };
  }
  const values = BINARY.has(op) ? ['%a', second] : ['%a'];
  return {
    instruction: `call ${flags} ${returned} ${callee}(${values.map((v) => `${operand} ${v}`)})`,
    declaration: `declare ${returned} ${callee}(${values.map(() => operand)})`,
  };
}

/** A module whose `@subject` is the one operation. */
export function subjectModule(subject) {
  const { operand, returned, names } = signature(subject);
  const { before = '', instruction, declaration = '' } = operation(subject);
  return `define ${returned} @subject(${names.map((name) => `${operand} %${name}`)}) {
entry:
  ${before}%result = ${instruction}
  ret ${returned} %result
}
${declaration}
`;
}

/** Calls `@subject` through pointers, so that one C prototype serves every type. */
export function applyFunction(subject) {
  const { operand, returned, names } = signature(subject);
  return `
define void @apply(ptr %a.at, ptr %b.at, ptr %result.at) {
${names.map((name) => `  %${name} = load ${operand}, ptr %${name}.at, align 1`).join('\n')}
  %result = call ${returned} @subject(${names.map((name) => `${operand} %${name}`)})
  store ${returned} %result, ptr %result.at, align 1
  ret void
}
`;
}
