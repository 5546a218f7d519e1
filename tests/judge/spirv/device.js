// Runs a GLSL expression over arrays, on a Vulkan driver.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { judge, llvm } from '../../support/judges.js';
import { scratch } from '../../support/scratch.js';
import { fromBits, roundTo } from '../native/inputs.js';
import { compile } from './tools.js';

/** Elements in each array: a multiple of 64 invocations times 1, 2, 3 or 4 lanes. */
export const COUNT = 1536;

function halfBits(number) {
  const size = Math.abs(roundTo('half', number));
  const sign = number < 0 || Object.is(number, -0) ? 0x8000 : 0;
  if (!Number.isFinite(size)) return sign | (size > 0 ? 0x7c00 : 0x7e00);
  const exponent = Math.max(Math.floor(Math.log2(size)), -14);
  return sign | (((exponent + 14) << 10) + size * 2 ** (10 - exponent));
}

const TYPES = {
  half: { scalar: 'float16_t', vector: 'f16vec', array: Uint16Array },
  float: { scalar: 'float', vector: 'vec', array: Float32Array },
  double: { scalar: 'double', vector: 'dvec', array: Float64Array },
  int: { scalar: 'int', vector: 'ivec', array: Int32Array },
  uint: { scalar: 'uint', vector: 'uvec', array: Uint32Array },
  short: { scalar: 'int16_t', vector: 'i16vec', array: Int16Array },
};

/**
 * A kernel that sets `r` from `a`, `b` and `c`, in a `body` or by an `expression`. `T` is their
 * type. With `storesHalves`, the module has no capability to compute with halves.
 */
export function kernel(subject) {
  const { type, result = type, lanes = 1, expression, body = `r = ${expression};` } = subject;
  const shaped = (name) => (lanes > 1 ? `${TYPES[name].vector}${lanes}` : TYPES[name].scalar);
  const offsets = Array.from({ length: lanes }, (_, lane) => `i + ${lane}`);
  const load = (name) => `T ${name} = T(${offsets.map((at) => `${name}s[${at}]`).join(', ')});`;
  const store = (at, lane) => `rs[${at}] = r${lanes > 1 ? `[${lane}]` : ''};`;
  const main = subject.storesHalves
    ? `rs[i] = ${TYPES[result].scalar}(as[i]);`
    : `${['a', 'b', 'c'].map(load).join(' ')} ${shaped(result)} r; ${body} ${offsets.map(store).join(' ')}`;
  const arithmetic = subject.storesHalves ? 'disable' : 'require';
  return compile(`#version 450
    #extension GL_EXT_shader_16bit_storage : require
    #extension GL_EXT_shader_explicit_arithmetic_types : ${arithmetic}
    #extension GL_AMD_shader_trinary_minmax : require
    #define T ${shaped(type)}
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data {
      ${TYPES[type].scalar} as[${COUNT}], bs[${COUNT}], cs[${COUNT}];
      ${TYPES[result].scalar} rs[${COUNT}];
    };
    void main() { uint i = gl_GlobalInvocationID.x * ${lanes}; ${main} }`);
}

let host;

function buildHost() {
  const [prefix, program] = [judge('vulkan'), join(scratch(), 'host')];
  const source = fileURLToPath(new URL('host.c', import.meta.url));
  const paths = [`-I${prefix}/include`, `-L${prefix}/lib`, `-Wl,-rpath,${prefix}/lib`];
  // lavapipe's code for a half's sine or logarithm calls the process's libm.
  const libraries = ['-lvulkan', '-Wl,--no-as-needed', '-lm'];
  execFileSync(llvm('clang'), ['-Wall', '-Werror', ...paths, source, ...libraries, '-o', program]);
  return program;
}

/** The buffer's bytes after the host has run the modules. `rest` follows their paths. */
function runHost(driver, modules, input, rest) {
  const folder = scratch(modules);
  const env = {
    ...process.env,
    VK_DRIVER_FILES: judge(driver),
    XDG_RUNTIME_DIR: folder,
    MESA_SHADER_CACHE_DISABLE: 'true',
  };
  host ??= buildHost();
  const args = [...Object.keys(modules).map((name) => join(folder, name)), ...rest];
  return new Uint8Array(
    execFileSync(host, args, { input, env, timeout: 120_000, maxBuffer: 2 ** 25 }),
  );
}

/** The buffer's bytes after a dispatch. host.c says how it is bound, and what `constants` are. */
export const dispatch = (driver, binary, input, groups, constants = []) =>
  runHost(driver, { 'kernel.spv': binary }, input, [String(groups), ...constants]);

/** The buffer's bytes after one point is drawn, whose attributes are the buffer's start. */
export const draw = (driver, vertex, fragment, input) =>
  runHost(driver, { 'vertex.spv': vertex, 'fragment.spv': fragment }, input, []);

/** The result for each input, which is up to three numbers. `driver` names a judge. */
export function run(driver, binary, { type, result = type, lanes = 1 }, inputs) {
  if (inputs.length > COUNT) throw new Error(`${inputs.length} inputs are too many`);
  const operands = new TYPES[type].array(3 * COUNT);
  for (const [row, input] of inputs.entries()) {
    for (const [column, number] of input.entries()) {
      operands[column * COUNT + row] = type === 'half' ? halfBits(number) : number;
    }
  }
  const arrays = [operands, new TYPES[result].array(COUNT)];
  const input = Buffer.concat(arrays.map((array) => Buffer.from(array.buffer)));
  const output = dispatch(driver, binary, input, COUNT / 64 / lanes);
  const results = [...new TYPES[result].array(output.buffer, operands.byteLength, inputs.length)];
  return result === 'half' ? results.map((bits) => fromBits('half', BigInt(bits))) : results;
}
