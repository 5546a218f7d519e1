// Seeded GLSL shaders that move small types through every kind of memory, in random layouts.
//
// A float is rounded by a store or a conversion after each operation. One sum or product in 32 bits
// that is then rounded to a half equals that of halves, so the results are the same to the bit.
import { random, times } from '../native/inputs.js';
import { compile } from './tools.js';

export const ALL_SMALL = ['f16', 'i16', 'i8'];

const PRELUDE = `#version 460
  #extension GL_EXT_shader_explicit_arithmetic_types : require
  #extension GL_EXT_scalar_block_layout : require
  #extension GL_EXT_buffer_reference : require
  #extension GL_EXT_buffer_reference_uvec2 : require
  #extension GL_EXT_spirv_intrinsics : require
`;

/** Without this mode, a driver may round a half either way. */
export const TO_NEAREST_EVEN = 'spirv_execution_mode(capabilities = [4467], 4462, 16);';

export const compileSmall = (source, ...flags) =>
  compile(PRELUDE + source, ['--target-env', 'vulkan1.2', ...flags]);

/** Any two bytes are a finite half, and any four a finite float. */
export function finiteBytes(seed, count) {
  const rng = random(seed);
  const finite = (byte) => ((byte & 0x7c) === 0x7c ? byte ^ 0x40 : byte);
  return Uint8Array.from(times(count, () => finite(rng.whole(0, 255))));
}

export const scalar = (name, prefix, width, kind) => ({ name, prefix, width, kind });
const HALF = scalar('float16_t', 'f16', 16, 'float');
export const SMALL_INTEGERS = [
  scalar('int8_t', 'i8', 8, 'signed'),
  scalar('uint8_t', 'u8', 8, 'unsigned'),
  scalar('int16_t', 'i16', 16, 'signed'),
  scalar('uint16_t', 'u16', 16, 'unsigned'),
];
export const WORDS = [scalar('int', 'i', 32, 'signed'), scalar('uint', 'u', 32, 'unsigned')];
const SCALARS = [HALF, HALF, HALF, ...SMALL_INTEGERS, ...WORDS, scalar('float', '', 32, 'float')];

export const spell = (element, lanes) =>
  lanes > 1 ? `${element.prefix}vec${lanes}` : element.name;

/** Elements in each array of structs, and invocations in a workgroup. */
const ELEMENTS = 8;
export const GROUPS = 6;
export const BUFFER_BYTES = 1 << 17;

export class Generator {
  constructor(seed) {
    this.rng = random(seed);
    this.structs = [];
  }

  pick = (choices) => choices[this.rng.whole(0, choices.length - 1)];

  /** A member's type, and the numbers in it: each a path, a scalar and a count of lanes. */
  member(depth) {
    const { rng, pick } = this;
    const [form, element, lanes] = [rng.whole(0, 9), pick(SCALARS), pick([1, 1, 1, 2, 3, 4])];
    if (form === 0 && depth > 0) return this.struct(depth - 1);
    if (form > 1) return { name: spell(element, lanes), leaves: [{ path: '', element, lanes }] };
    const [columns, rows] = [rng.whole(2, 3), rng.whole(2, 4)];
    const leaves = times(columns, (at) => ({ path: `[${at}]`, element: HALF, lanes: rows }));
    return { name: `f16mat${columns}x${rows}`, leaves };
  }

  struct(depth) {
    const members = times(this.rng.whole(2, 5), (index) => {
      const { name, leaves } = this.member(depth);
      const count = leaves.length < 4 ? this.pick([0, 0, 0, 1, 2, 3]) : 0;
      const paths = count ? times(count, (at) => `.m${index}[${at}]`) : [`.m${index}`];
      return {
        text: `${name} m${index}${count ? `[${count}]` : ''};`,
        leaves: paths.flatMap((path) => leaves.map((it) => ({ ...it, path: path + it.path }))),
      };
    });
    const name = `S${this.structs.length}`;
    this.structs.push(`struct ${name} { ${members.map((it) => it.text).join(' ')} };`);
    return { name, leaves: members.flatMap((it) => it.leaves) };
  }

  /** Some lane of some number that is a float, or that is not, from any of the `sources`. */
  anyLane(isFloat) {
    const fitting = this.leaves.filter((it) => (it.element.kind === 'float') === isFloat);
    if (fitting.length === 0) return isFloat ? 'float16_t(0.3)' : 'e';
    const { path, lanes } = this.pick(fitting);
    const lane = lanes > 1 ? `[${this.pick([lanes - 1, `e % ${lanes}`])}]` : '';
    return this.pick(this.sources) + path + lane;
  }

  integer(element, lanes, depth) {
    const type = spell(element, lanes);
    if (depth === 0)
      return `${type}(${times(lanes, () => `${element.name}(${this.anyLane(false)})`)})`;
    const operand = (of = element) => this.integer(of, lanes, depth - 1);
    const count = () => `(${operand(this.pick(SMALL_INTEGERS))} & int8_t(7))`;
    // Positive and above 1, so that no quotient overflows.
    const divisor = () => `(${operand()} & ${type}(63) | ${type}(2))`;
    const test = () => this.pick(['<', '>=', '==']);
    const forms = [
      () => `${operand()} ${this.pick(['+', '-', '*', '&', '|', '^'])} ${operand()}`,
      () => `${operand()} ${this.pick(['+', '-', '*'])} ${operand()}`,
      () => `${this.pick(['-', '~'])}${operand()}`,
      () => `${operand()} ${this.pick(['<<', '>>'])} ${count()}`,
      () => `${operand()} / ${divisor()}`,
      () => `${operand()} % ${divisor()}`,
      () => `${this.pick(['min', 'max'])}(${operand()}, ${operand()})`,
      () => (element.kind === 'signed' ? `abs(${operand()})` : operand()),
      () => operand(this.pick([...SMALL_INTEGERS, ...WORDS])),
      () => `${this.integer(element, 1, 0)} ${test()} ${this.integer(element, 1, depth - 1)}`,
      () => `float16BitsTo${this.pick(['Int', 'Uint'])}16(${this.half(lanes)})`,
      () => `pack16(${this.integer(this.pick(SMALL_INTEGERS.slice(0, 2)), 2, depth - 1)})`,
      () => `pack32(${this.integer(this.pick(SMALL_INTEGERS.slice(2)), 2, depth - 1)})`,
      () => `unpack8(${this.integer(this.pick(WORDS), 1, depth - 1)})[e % 4]`,
      () => `packFloat2x16(${this.half(2)})`,
    ];
    return `${type}(${this.pick(forms)()})`;
  }

  halfByBits() {
    return `uint16BitsToFloat16(uint16_t(${this.anyLane(false)}) & uint16_t(0xBFFF))`;
  }

  /** Halves that need no rounding. */
  half(lanes) {
    const forms = [
      // A float may be too large for a half, and an infinity can lead to a NaN.
      () => `float16_t(clamp(float(${this.anyLane(true)}), -6e4, 6e4) * 0.7)`,
      () => `float16_t(${this.integer(this.pick(SMALL_INTEGERS.slice(0, 3)), 1, 0)})`,
      () => this.halfByBits(),
    ];
    return `${spell(HALF, lanes)}(${times(lanes, () => this.pick(forms)())})`;
  }

  value({ element, lanes, path }) {
    if (this.rng.whole(0, 3) === 0) return this.pick(this.sources) + path;
    if (element.kind !== 'float') return this.integer(element, lanes, 2);
    // lavapipe would drop a rounding to a half that is widened at once.
    if (element !== HALF) return `${spell(element, lanes)}(${this.halfByBits()})`;
    return `${this.half(lanes)} ${this.pick(['+', '-', '*'])} ${this.half(lanes)}`;
  }

  /** Shares out the numbers of `target`, or their lanes, among so many `writers`. */
  racing(target, writer, writers, value) {
    const stores = this.leaves.flatMap((leaf) => {
      const byLane = leaf.lanes > 1 && this.rng.whole(0, 2) === 0;
      const lanes = times(leaf.lanes, (at) => ({ ...leaf, lanes: 1, path: `${leaf.path}[${at}]` }));
      return byLane ? lanes : [leaf];
    });
    const store = (leaf, at) =>
      `if (${writer} == ${at % writers}) ${target}${leaf.path} = ${value(leaf)};`;
    return stores.map(store).join('\n');
  }
}

/**
 * Each workgroup writes some members of every struct in `raced`, so neighbours in a word are written
 * from different workgroups. Whole structs go through workgroup memory, and through an address.
 */
export function randomShader(seed) {
  const generator = new Generator(seed);
  const { pick } = generator;
  const { name: S, leaves } = generator.struct(1);
  const layout = () => `${pick(['std430', 'scalar'])}, ${pick(['row_major', 'column_major'])}`;
  const tile = pick(['const uint', 'layout(constant_id = 0) const uint']);
  const rest = pick([HALF, ...SMALL_INTEGERS]).name;
  const sources = ['given[e]', 'given[7 - e]', 'uniforms[e % 2]', 'far.items[e]', 'local'];
  Object.assign(generator, { leaves, sources });
  return `${generator.structs.join('\n')}
    layout(local_size_x = ${ELEMENTS}) in;
    layout(binding = 0, ${layout()}) buffer Data {
      ${S} given[${ELEMENTS}], raced[${ELEMENTS}], whole[${ELEMENTS}];
      uint lengths[${ELEMENTS}];
      ${rest} rest[];
    };
    layout(binding = 1, ${pick(['std140', 'scalar'])}) uniform Uniforms { ${S} uniforms[2]; };
    layout(buffer_reference, ${layout()}) buffer Far { ${S} items[]; };
    layout(push_constant, ${layout()}) uniform Pushed { uvec2 address; int8_t a; f16vec3 b; uint16_t c; };
    ${tile} ROWS = 2;
    shared ${S} tile[${ELEMENTS / 2}][ROWS];
    ${TO_NEAREST_EVEN}
    void main() {
      uint e = gl_LocalInvocationID.x, group = gl_WorkGroupID.x;
      Far far = Far(address + uvec2(${BUFFER_BYTES / 2}, 0));
      ${S} local = given[(e + 3) % ${ELEMENTS}];
      ${generator.racing('raced[e]', 'group', GROUPS, (leaf) => generator.value(leaf))}
      for (uint i = 0; i < ${ELEMENTS}; i++) {
        ${generator.racing('tile[i / 2][i % 2]', 'e', ELEMENTS, (leaf) => `given[i]${leaf.path}`)}
      }
      barrier();
      if (group == 0) whole[e] = tile[e % 4][e / 4];
      if (group == 1) far.items[${ELEMENTS} + e] = local;
      ${generator.racing(`far.items[${2 * ELEMENTS} + e]`, 'group', GROUPS, (leaf) => `local${leaf.path}`)}
      if (group == 2) lengths[e] = rest.length() + uint(a) + c + float16BitsToUint16(b[e % 3]);
      rest[e * ${GROUPS} + group] += ${rest}(e);
    }`;
}
