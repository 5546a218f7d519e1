// Lists a SPIR-V binary, one instruction a line, so that it can be shown and compared as text.
// Enumerants stay numbers, and an opcode that is not named here shows its words.

/**
 * Runs of opcodes: the first one's number, their operands, and their names. Operands are `t` type,
 * `r` result, `i` id, `n` number and `s` string, and the last repeats.
 * @type {[number, string, string][]}
 */
const RUNS = [
  [1, 'tr', 'Undef'],
  [3, 'nnis', 'Source'],
  [4, 's', 'SourceExtension'],
  [5, 'is', 'Name'],
  [6, 'ins', 'MemberName'],
  [7, 'rs', 'String'],
  [8, 'in', 'Line'],
  [10, 's', 'Extension'],
  [11, 'rs', 'ExtInstImport'],
  [12, 'trini', 'ExtInst'],
  [14, 'n', 'MemoryModel'],
  [15, 'nisi', 'EntryPoint'],
  [16, 'in', 'ExecutionMode'],
  [17, 'n', 'Capability'],
  [19, 'rn', 'TypeVoid TypeBool TypeInt TypeFloat'],
  [23, 'rin', 'TypeVector TypeMatrix TypeImage'],
  [26, 'ri', 'TypeSampler TypeSampledImage TypeArray TypeRuntimeArray TypeStruct'],
  [32, 'rni', 'TypePointer'],
  [33, 'ri', 'TypeFunction'],
  [41, 'trn', 'ConstantTrue ConstantFalse Constant'],
  [44, 'tri', 'ConstantComposite'],
  [46, 'tr', 'ConstantNull'],
  [54, 'trni', 'Function FunctionParameter'],
  [56, 'n', 'FunctionEnd'],
  [57, 'tri', 'FunctionCall'],
  [59, 'trni', 'Variable'],
  [61, 'trin', 'Load'],
  [62, 'iin', 'Store'],
  [65, 'tri', 'AccessChain InBoundsAccessChain'],
  [71, 'in', 'Decorate MemberDecorate'],
  [79, 'triin', 'VectorShuffle'],
  [80, 'tri', 'CompositeConstruct'],
  [81, 'trin', 'CompositeExtract'],
  [82, 'triin', 'CompositeInsert'],
  [83, 'tri', 'CopyObject Transpose'],
  [109, 'tri', 'ConvertFToU ConvertFToS ConvertSToF ConvertUToF UConvert SConvert FConvert'],
  [116, 'tri', 'QuantizeToF16'],
  [124, 'tri', 'Bitcast'],
  [126, 'tri', 'SNegate FNegate IAdd FAdd ISub FSub IMul FMul UDiv SDiv FDiv UMod SRem SMod'],
  [140, 'tri', 'FRem FMod VectorTimesScalar MatrixTimesScalar VectorTimesMatrix'],
  [145, 'tri', 'MatrixTimesVector MatrixTimesMatrix OuterProduct Dot'],
  [154, 'tri', 'Any All IsNan IsInf'],
  [164, 'tri', 'LogicalEqual LogicalNotEqual LogicalOr LogicalAnd LogicalNot Select IEqual'],
  [171, 'tri', 'INotEqual UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual'],
  [176, 'tri', 'ULessThan SLessThan ULessThanEqual SLessThanEqual FOrdEqual FUnordEqual'],
  [182, 'tri', 'FOrdNotEqual FUnordNotEqual FOrdLessThan FUnordLessThan FOrdGreaterThan'],
  [187, 'tri', 'FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual'],
  [191, 'tri', 'FUnordGreaterThanEqual'],
  [194, 'tri', 'ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical BitwiseOr BitwiseXor'],
  [199, 'tri', 'BitwiseAnd Not'],
  [245, 'tri', 'Phi'],
  [246, 'iin', 'LoopMerge'],
  [247, 'in', 'SelectionMerge'],
  [248, 'r', 'Label'],
  [249, 'iiin', 'Branch BranchConditional'],
  [252, 'i', 'Kill Return ReturnValue Unreachable'],
];

const OPCODES = new Map(
  RUNS.flatMap(([first, kinds, names]) =>
    names.split(' ').map((name, index) => [first + index, { name, kinds }]),
  ),
);

/** GLSL.std.450's instructions, from 1. */
const GLSL = `Round RoundEven Trunc FAbs SAbs FSign SSign Floor Ceil Fract Radians Degrees Sin Cos
  Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Pow Exp Log Exp2 Log2 Sqrt InverseSqrt
  Determinant MatrixInverse Modf ModfStruct FMin UMin SMin FMax UMax SMax FClamp UClamp SClamp FMix
  IMix Step SmoothStep Fma Frexp FrexpStruct Ldexp PackSnorm4x8 PackUnorm4x8 PackSnorm2x16
  PackUnorm2x16 PackHalf2x16 PackDouble2x32 UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16
  UnpackSnorm4x8 UnpackUnorm4x8 UnpackDouble2x32 Length Distance Cross Normalize FaceForward Reflect
  Refract FindILsb FindSMsb FindUMsb InterpolateAtCentroid InterpolateAtSample InterpolateAtOffset
  NMin NMax NClamp`.split(/\s+/);

/** @param {number[]} words Loses the string's words. */
function takeString(words) {
  const length = words.findIndex((word) => word >>> 24 === 0) + 1 || words.length;
  const bytes = new Uint8Array(Uint32Array.from(words.splice(0, length)).buffer);
  return JSON.stringify(new TextDecoder().decode(bytes).replace(/\0+$/, ''));
}

/** @type {(opcode: number, words: number[]) => { result: string, parts: string[] }} */
function decode(opcode, words) {
  const { name, kinds } = OPCODES.get(opcode) ?? { name: String(opcode), kinds: 'n' };
  const parts = [`Op${name}`];
  let result = '';
  for (let index = 0; words.length > 0; index++) {
    const kind = kinds[Math.min(index, kinds.length - 1)];
    if (kind === 's') parts.push(takeString(words));
    else if (kind === 'r') result = `%${words.shift()}`;
    else parts.push(`${kind === 'n' ? '' : '%'}${words.shift()}`);
  }
  return { result, parts };
}

/**
 * Stops at the first instruction that cannot be whole; the engine says what is wrong with it.
 * @param {Uint8Array} bytes
 */
export function listSpirv(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const wordAt = (/** @type {number} */ at) => view.getUint32(at * 4, bytes[0] === 3);
  const total = bytes.length >> 2;
  const version = total > 1 ? ` ${(wordAt(1) >> 16) & 255}.${(wordAt(1) >> 8) & 255}` : '';
  const lines = [`; A listing of a SPIR-V${version} binary`];
  /** For the first word of each instruction, its line, from 0. */
  const rows = new Map([[0, 0]]);
  const meanings = new Map();
  for (let at = 5, size = 1; at < total; at += size) {
    size = wordAt(at) >>> 16;
    if (size === 0 || at + size > total) break;
    const words = Array.from({ length: size - 1 }, (_, index) => wordAt(at + 1 + index));
    const { result, parts } = decode(wordAt(at) & 0xffff, words);
    const [name, first, second, third] = parts;
    if (name === 'OpTypeFloat' || name === 'OpExtInstImport') meanings.set(result, first);
    if (name === 'OpConstant' && meanings.get(first) === '32' && size === 4) {
      parts[2] = String(Number(view.getFloat32((at + 3) * 4, bytes[0] === 3).toPrecision(9)));
    }
    if (name === 'OpExtInst' && meanings.get(second) === '"GLSL.std.450"') {
      parts[3] = GLSL[Number(third) - 1] ?? third;
    }
    rows.set(at, lines.length);
    lines.push(`${(result && `${result} = `).padStart(7)}${parts.join(' ')}`);
  }
  return { lines, rows };
}
