// Shaders that sum up each operation's results on a batch, as runner.c does.
import { operationsIn } from './operations.js';
import { BATCH, BLOCK } from './oracle.js';

const steps = (operations, language) =>
  operations
    .map((it, at) => `sums[${at}] = add(sums[${at}], of_${it.type}(${it[language]}));`)
    .join('\n');

export function wgslShader(operations = operationsIn('wgsl')) {
  return `
    struct Data { inputs: array<u64, ${3 * BATCH}>, sums: array<array<u32, ${operations.length}>> }
    @group(0) @binding(0) var<storage, read_write> data: Data;

    fn of_f64(x: f64) -> u64 { let bits = bitcast<u64>(x); return select(bits, ~0lu, (bits << 1u) > (0xFFElu << 52u)); }
    fn of_f32(x: f32) -> u64 { let bits = bitcast<u32>(x); return select(u64(bits), ~0lu, (bits << 1u) > (0xFFu << 24u)); }
    fn of_u64(x: u64) -> u64 { return x; }
    fn of_i64(x: i64) -> u64 { return bitcast<u64>(x); }
    fn of_u32(x: u32) -> u64 { return u64(x); }
    fn of_i32(x: i32) -> u64 { return u64(bitcast<u32>(x)); }
    fn of_bool(x: bool) -> u64 { return u64(x); }
    fn stir(sum: u32, word: u32) -> u32 { return (sum ^ (sum >> 15u) ^ word) * 0x9E3779B1u; }
    fn add(sum: u32, bits: u64) -> u32 { return stir(stir(sum, u32(bits)), u32(bits >> 32u)); }

    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      var sums: array<u32, ${operations.length}>;
      for (var row = id.x * ${BLOCK}; row < (id.x + 1) * ${BLOCK}; row++) {
        let u = data.inputs[3 * row];
        let v = data.inputs[3 * row + 1];
        let x = bitcast<f64>(u);
        let y = bitcast<f64>(v);
        let z = bitcast<f64>(data.inputs[3 * row + 2]);
        let s = bitcast<i64>(u);
        let t = bitcast<i64>(v);
        let f = bitcast<f32>(u32(u));
        let n = bitcast<i32>(u32(v)) >> 19u;
        ${steps(operations, 'wgsl')}
      }
      data.sums[id.x] = sums;
    }`;
}

export function glslShader(operations = operationsIn('glsl')) {
  return `#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    #define f64 double
    #define f32 float
    #define u64 uint64_t
    #define i64 int64_t
    #define u32 uint
    #define i32 int
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data { u64 inputs[${3 * BATCH}]; u32 sums[][${operations.length}]; } data;

    u64 of_f64(f64 x) { u64 bits = doubleBitsToUint64(x); return bits << 1 > 0xFFEul << 52 ? ~0ul : bits; }
    u64 of_f32(f32 x) { u32 bits = floatBitsToUint(x); return bits << 1 > 0xFFu << 24 ? ~0ul : u64(bits); }
    u64 of_u64(u64 x) { return x; }
    u64 of_i64(i64 x) { return u64(x); }
    u64 of_u32(u32 x) { return u64(x); }
    u64 of_i32(i32 x) { return u64(u32(x)); }
    u64 of_bool(bool x) { return u64(x); }
    f64 fraction_of(f64 x) { int exponent; return frexp(x, exponent); }
    i32 exponent_of(f64 x) { int exponent; frexp(x, exponent); return exponent; }
    u32 stir(u32 sum, u32 word) { return (sum ^ sum >> 15 ^ word) * 0x9E3779B1u; }
    u32 add(u32 sum, u64 bits) { return stir(stir(sum, u32(bits)), u32(bits >> 32)); }

    void main() {
      u32 id = gl_GlobalInvocationID.x, sums[${operations.length}] = { ${operations.map(() => '0')} };
      for (u32 row = id * ${BLOCK}; row < (id + 1) * ${BLOCK}; row++) {
        u64 u = data.inputs[3 * row], v = data.inputs[3 * row + 1];
        f64 x = uint64BitsToDouble(u), y = uint64BitsToDouble(v);
        f64 z = uint64BitsToDouble(data.inputs[3 * row + 2]);
        i64 s = i64(u), t = i64(v);
        f32 f = uintBitsToFloat(u32(u));
        i32 n = i32(v) >> 19;
        ${steps(operations, 'glsl')}
      }
      data.sums[id] = sums;
    }`;
}
