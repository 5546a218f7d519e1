// Makes the tables that src/format/spirv/retype/ needs from Khronos's grammar of SPIR-V.
//
//   node scripts/spirv-grammar.js SPIRV-Headers/include/spirv/unified1
//
// It writes a constant for each name that the folder uses, such as `op::LOAD` or `class::UNIFORM`.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * @typedef {{ kind: string }} Operand
 * @typedef {{ opname: string, opcode: number, class: string, operands?: Operand[], capabilities?: string[] }} Instruction
 * @typedef {{ enumerant: string, value: number | string, parameters?: Operand[] }} Enumerant
 */

const folder = new URL('../src/format/spirv/retype/', import.meta.url);
const OUTPUT = 'grammar.rs';

/** @param {string} name */
const read = (name) => JSON.parse(readFileSync(join(process.argv[2], name), 'utf8'));
const core = read('spirv.core.grammar.json');
/** @type {Instruction[]} */
const instructions = core.instructions.toSorted((a, b) => a.opcode - b.opcode);
/** @type {Instruction[]} */
const glsl = read('extinst.glsl.std.450.grammar.json').instructions;
/** @type {(kind: string) => Enumerant[]} */
const enumerants = (kind) => core.operand_kinds.find((it) => it.kind === kind).enumerants ?? [];

const MOVES = ['Composite', 'Constant-Creation', 'Control-Flow', 'Function', 'Miscellaneous'];
const COMPUTES = ['Arithmetic', 'Bit', 'Conversion', 'Derivative', 'Relational_and_Logical'];
const ACROSS_INVOCATIONS = ['Group', 'Non-Uniform'];
const ALL_IDS = 7;

/** @param {Operand} operand */
const isId = ({ kind }) => kind.startsWith('Id') || kind === 'PairIdRefIdRef';

/** One byte, which operands.rs takes apart. @param {Instruction} instruction */
function shape({ operands = [], class: family }) {
  const rest = operands.filter(({ kind }) => !kind.startsWith('IdResult'));
  const literal = rest.findIndex((it) => !isId(it));
  const parameters = () => enumerants(rest[literal].kind).flatMap((it) => it.parameters ?? []);
  const idsFollow =
    literal >= 0 &&
    !/^(Pair|LiteralString|LiteralContext)/.test(rest[literal].kind) &&
    !(/** @type {any} */ (rest[literal].quantifier === '*')) &&
    [...parameters(), ...rest.slice(literal + 1)].every(isId);
  const computes = [...COMPUTES, ...ACROSS_INVOCATIONS].includes(family);
  const role = MOVES.includes(family) ? 1 : computes ? 2 : 0;
  const leadingIds = literal < 0 ? ALL_IDS : Math.min(literal, ALL_IDS);
  return (operands.length - rest.length) | (leadingIds << 2) | (+idsFollow << 5) | (role << 6);
}

/** Where the shape changes. An opcode that is not assigned has the shape 255. */
function runs() {
  const shapes = new Map(instructions.map((it) => [it.opcode, shape(it)]));
  const of = (/** @type {number} */ opcode) => shapes.get(opcode) ?? 255;
  const starts = Array.from({ length: 2 ** 16 }, (_, opcode) => opcode).filter(
    (opcode) => opcode === 0 || of(opcode) !== of(opcode - 1),
  );
  return [starts, starts.map(of)];
}

/** Those whose name says how they read an integer. @param {Instruction[]} all @param {string} sign */
function reading(all, sign) {
  const pattern = new RegExp(`^(Op)?(Group(NonUniform)?|Convert)?${sign}[A-Z]`);
  return all.filter((it) => pattern.test(it.opname)).map((it) => it.opcode);
}

/** @param {string} name */
const constantName = (name) =>
  name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_').toUpperCase();

const sources = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.rs') && name !== OUTPUT)
  .map((name) => readFileSync(new URL(name, folder), 'utf8'))
  .join('');

/** @param {string} module @param {string} type @param {[string, number | string][]} entries */
function constants(module, type, entries) {
  const used = new Set(sources.match(new RegExp(`(?<=\\b${module}::)\\w+`, 'g')));
  const lines = entries
    .filter(([name]) => used.has(constantName(name)))
    .map(([name, value]) => `    pub const ${constantName(name)}: ${type} = ${Number(value)};\n`);
  return `pub mod ${module} {\n${lines.join('')}}\n`;
}

/** @param {string} module @param {string} kind */
const enumeration = (module, kind) =>
  constants(
    module,
    'u32',
    enumerants(kind).map((it) => [it.enumerant, it.value]),
  );

/** @param {string} module @param {string} type @param {Instruction[]} all */
const opcodes = (module, type, all) =>
  constants(
    module,
    type,
    all.map((it) => [it.opname.replace(/^Op/, ''), it.opcode]),
  );

/** @param {string} name @param {string} type @param {number[]} numbers */
function table(name, type, numbers) {
  const lines = `${numbers.join(', ')},`.replace(/(.{1,95},)( |$)/g, '    $1\n');
  return `#[rustfmt::skip]\npub static ${name}: [${type}; ${numbers.length}] = [\n${lines}];\n`;
}

/** The instructions that a shader can have on 64 bits, and the code that names.rs knows each by. */
function names() {
  const families = [...COMPUTES.filter((it) => it !== 'Derivative'), 'Atomic', 'Non-Uniform'];
  const notOn64Bits =
    /OpLogical|Ballot|Elect|Flag|Generic|Half|norm|Interpolate|(NV|INTEL|EXT|QCOM)$/;
  /** @param {Instruction} it */
  const isWanted = ({ opname, capabilities = [] }) =>
    opname.startsWith('OpAtomicF')
      ? !opname.includes('Flag')
      : !notOn64Bits.test(opname) && `${capabilities}` !== 'Kernel';
  const named = [
    ...instructions.filter((it) => families.includes(it.class)),
    ...glsl.map((it) => ({ ...it, opcode: 0x8000 + it.opcode })),
  ].filter(isWanted);
  const lines = named
    .map((it) => it.opname)
    .join(' ')
    .replace(/(.{1,95})( |$)/g, '$1\n');
  const codes = table(
    'NAMED',
    'u16',
    named.map((it) => it.opcode),
  );
  return `${codes}\npub static NAMES: &str = "\\\n${lines}";\n`;
}

const [starts, shapes] = runs();
const version = `${core.major_version}.${core.minor_version}, revision ${core.revision}`;
const sections = [
  `//! Made by \`scripts/spirv-grammar.js\` from the grammar of SPIR-V ${version}. Do not edit.\n`,
  opcodes('op', 'u16', instructions),
  opcodes('glsl', 'u32', glsl),
  enumeration('capability', 'Capability'),
  enumeration('class', 'StorageClass'),
  enumeration('decoration', 'Decoration'),
  enumeration('mode', 'ExecutionMode'),
  enumeration('model', 'ExecutionModel'),
  enumeration('access', 'MemoryAccess'),
  enumeration('memory_model', 'MemoryModel'),
  enumeration('rounding', 'FPRoundingMode'),
  enumeration('scope', 'Scope'),
  table('READS_SIGNED', 'u16', reading(instructions, 'S')),
  table('READS_UNSIGNED', 'u16', reading(instructions, 'U')),
  table('GLSL_READS_SIGNED', 'u8', reading(glsl, 'S')),
  table('GLSL_READS_UNSIGNED', 'u8', reading(glsl, 'U')),
  table('RUN_STARTS', 'u16', starts),
  table('RUN_SHAPES', 'u8', shapes),
  names(),
];
writeFileSync(new URL(OUTPUT, folder), sections.join('\n'));
