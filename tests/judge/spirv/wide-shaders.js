// Seeded GLSL shaders that move doubles and 64-bit integers through every kind of memory, in random
// layouts. A double is stored after one operation, so no driver can fuse two.
import { random, times } from '../native/inputs.js';
import { Generator, SMALL_INTEGERS, scalar, spell, WORDS } from './small-shaders.js';
import { compile } from './tools.js';

export const BOTH = ['f64', 'i64'];

const PRELUDE = `#version 460
  #extension GL_EXT_shader_explicit_arithmetic_types : require
  #extension GL_EXT_scalar_block_layout : require
  #extension GL_EXT_buffer_reference2 : require
  #extension GL_EXT_shader_64bit_indexing : require
  #extension GL_EXT_spirv_intrinsics : require
`;

export const compileWide = (source, flags = [], stage = 'comp') =>
  compile(PRELUDE + source, ['--target-env', 'vulkan1.2', ...flags], stage);

/** Each eight bytes are a double between 1/256 and 256 in size, since lavapipe flushes subnormals. */
export function moderateBytes(seed, count) {
  const rng = random(seed);
  const words = times(count / 8, () => [
    rng.whole(0, 2 ** 32 - 1),
    rng.whole(0x3f70_0000, 0x406f_ffff) + rng.whole(0, 1) * 2 ** 31,
  ]);
  return new Uint8Array(Uint32Array.from(words.flat()).buffer);
}

const DOUBLE = scalar('double', 'd', 64, 'float');
const LONGS = [scalar('int64_t', 'i64', 64, 'signed'), scalar('uint64_t', 'u64', 64, 'unsigned')];

/** Elements in each array of structs, and invocations in a workgroup. */
const ELEMENTS = 4;
export const GROUPS = 3;
export const BUFFER_BYTES = 1 << 17;

class WideGenerator extends Generator {
  /** With only scalars of 64 bits, a block keeps its members. */
  constructor(seed, { hasVectors, others }) {
    super(seed);
    this.hasVectors = hasVectors;
    this.scalars = [DOUBLE, DOUBLE, DOUBLE, ...LONGS, ...others];
  }

  member(depth) {
    const { rng, pick } = this;
    const [form, element] = [rng.whole(0, 6), pick(this.scalars)];
    const lanes = this.hasVectors || element.width < 64 ? pick([1, 1, 2, 3, 3, 4]) : 1;
    if (form === 0 && depth > 0) return this.struct(depth - 1);
    if (form > 1 || !this.hasVectors) {
      return { name: spell(element, lanes), leaves: [{ path: '', element, lanes }] };
    }
    const [columns, rows] = [rng.whole(2, 4), rng.whole(2, 4)];
    const leaves = times(columns, (at) => ({ path: `[${at}]`, element: DOUBLE, lanes: rows }));
    return { name: `dmat${columns}x${rows}`, leaves };
  }

  integer(element, lanes, depth) {
    const type = spell(element, lanes);
    if (depth === 0) {
      return `${type}(${times(lanes, () => `${element.name}(${this.anyLane(false)})`)})`;
    }
    const operand = (of = element) => this.integer(of, lanes, depth - 1);
    const count = () => `(${operand(this.pick([...LONGS, ...WORDS]))} & ${element.width - 1})`;
    const divisor = () => `(${operand()} & ${type}(0x7f007f7f7fl) | ${type}(2))`;
    const forms = [
      () => `${operand()} ${this.pick(['+', '-', '*', '&', '|', '^'])} ${operand()}`,
      () => `${operand()} ${this.pick(['*', '/'])} ${type}(${this.pick([8, 10, 77])})`,
      () => `${this.pick(['-', '~'])}${operand()}`,
      () => `${operand()} ${this.pick(['<<', '>>'])} ${this.pick([count(), 5])}`,
      () => `${operand()} ${this.pick(['/', '%'])} ${divisor()}`,
      () => `${this.pick(['min', 'max'])}(${operand()}, ${operand()})`,
      () => operand(this.pick([...LONGS, ...WORDS])),
      () =>
        `${this.integer(element, 1, 0)} ${this.pick(['<', '>='])} ${this.integer(element, 1, 0)}`,
      () => `doubleBitsTo${this.pick(['Int', 'Uint'])}64(${this.double(lanes)})`,
      () => `${spell(LONGS[0], lanes)}(double(${this.anyLane(true)}) * 1e9)`,
      () => `unpack32(${this.integer(this.pick(LONGS), 1, 0)})[e % 2]`,
    ];
    return `${type}(${this.pick(forms)()})`;
  }

  double(lanes) {
    const forms = [
      () => this.anyLane(true),
      () => this.anyLane(true),
      () => this.integer(this.pick([...LONGS, ...WORDS]), 1, 0),
    ];
    return `${spell(DOUBLE, lanes)}(${times(lanes, () => `double(${this.pick(forms)()})`)})`;
  }

  value({ element, lanes, path }) {
    if (this.rng.whole(0, 2) === 0) return this.pick(this.sources) + path;
    if (element !== DOUBLE) return this.integer(element, lanes, 1);
    return `${this.double(lanes)} ${this.pick(['+', '-', '*'])} ${this.double(this.pick([1, lanes]))}`;
  }
}

/** Workgroups share out the members of `raced`. Whole structs go through each kind of memory. */
export function randomShader(seed) {
  const others = seed % 3 === 0 ? SMALL_INTEGERS : WORDS;
  const generator = new WideGenerator(seed, { hasVectors: seed % 4 !== 0, others });
  const { pick } = generator;
  const { name: S, leaves } = generator.struct(1);
  const order = () => pick(['row_major', 'column_major']);
  const layout = () => `${pick(['std140', 'std430', 'scalar'])}, ${order()}`;
  const index = pick(['uint', 'uint64_t', 'int64_t']);
  const rest = spell(pick([DOUBLE, ...LONGS]), pick([1, 3]));
  const sources = ['given[e]', 'given[3 - e]', 'uniforms[e % 2]', 'far.items[at]', 'local'];
  Object.assign(generator, { leaves, sources });
  return `${generator.structs.join('\n')}
    layout(local_size_x = ${ELEMENTS}) in;
    layout(binding = 0, ${layout()}) buffer Data {
      ${S} given[${ELEMENTS}], raced[${ELEMENTS}], whole[${ELEMENTS}];
      double pushed[${ELEMENTS}];
      ${rest} rest[];
    };
    layout(binding = 1, ${pick(['std140', 'scalar'])}, ${order()}) uniform Uniforms { ${S} uniforms[2]; };
    layout(buffer_reference, ${layout()}) buffer Far { ${S} items[]; };
    layout(push_constant, ${layout()}) uniform Pushed { uint64_t address; dvec3 a; double b; dmat2 c; };
    shared ${S} tile[${ELEMENTS}];
    void main() {
      uint e = gl_LocalInvocationID.x, group = gl_WorkGroupID.x;
      ${index} at = e;
      Far far = Far(address + ${BUFFER_BYTES / 2});
      ${S} local = given[(e + 3) % ${ELEMENTS}];
      ${generator.racing('raced[at]', 'group', GROUPS, (leaf) => generator.value(leaf))}
      tile[e] = uniforms[e / 2];
      barrier();
      if (group == 0) whole[e] = tile[3 - at];
      if (group == 1) far.items[${ELEMENTS} + e] = local;
      ${generator.racing(`far.items[${2 * ELEMENTS} + at]`, 'group', GROUPS, (leaf) => `local${leaf.path}`)}
      if (group == 2) pushed[e] = double[](a.z, b, c[0][1], rest.length())[e];
      rest[e * ${GROUPS} + group] += ${rest}(e);
    }`;
}
