// Each kind of instruction on 64 bits gives on SwiftShader what lavapipe's real types give.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needs } from '../../support/judges.js';
import { dispatch } from './device.js';
import { assertSameBytes, expanded } from './small-tools.js';
import { optimize } from './tools.js';
import { BOTH, compileWide, moderateBytes } from './wide-shaders.js';

const INVOCATIONS = 16;
const GIVEN_BYTES = 8 * 64 * INVOCATIONS;
/** Doubles in each invocation's row of results. */
const ROW = 256;
const INPUT = moderateBytes(7, GIVEN_BYTES + 8 * ROW * INVOCATIONS);

/** An instruction that GLSL cannot say, or not on these types. */
const instruction = (opcode, signature) => `spirv_instruction(id = ${opcode}) ${signature};`;

/** `put` stores the next result. x, y and z are doubles, s and t signed, u and v unsigned. */
const shader = (body, head = '') =>
  compileWide(`${head}
    layout(local_size_x = ${INVOCATIONS}) in;
    struct Given { dvec4 x, y, z; i64vec4 s, t; u64vec4 u, v; dmat4 m; dvec4 spare[5]; };
    layout(binding = 0) buffer Data { Given given[${INVOCATIONS}]; uint64_t results[]; };
    uint next;
    void put(uint64_t bits) { results[next++] = bits; }
    void put(int64_t it) { put(uint64_t(it)); }
    void put(uint it) { put(uint64_t(it)); }
    void put(int it) { put(uint64_t(it)); }
    void put(bool it) { put(uint(it)); }
    void put(double it) { put(doubleBitsToUint64(it)); }
    #define EACH(count, value) { for (int at = 0; at < count; at++) put((value)[at]); }
    void put(dvec2 it) { put(it.x); put(it.y); }
    void put(dvec3 it) { put(it.xy); put(it.z); }
    void put(dvec4 it) { put(it.xy); put(it.zw); }
    void put(u64vec2 it) { put(it.x); put(it.y); }
    void put(i64vec2 it) { put(it.x); put(it.y); }
    void put(bvec2 it) { put(it.x); put(it.y); }
    #define COLUMNS(type, value) { type all = value; EACH(all.length(), all) }
    void main() {
      uint i = gl_GlobalInvocationID.x;
      next = i * ${ROW};
      dvec4 x = given[i].x, y = given[i].y, z = given[i].z;
      i64vec4 s = given[i].s, t = given[i].t;
      u64vec4 u = given[i].u, v = given[i].v;
      dmat4 m = given[i].m;
      ${body}
    }`);

const run = (driver, binary) => dispatch(driver, binary, INPUT, 1).subarray(GIVEN_BYTES);

const SUBGROUPS = ['basic', 'vote', 'ballot', 'shuffle', 'shuffle_relative', 'quad', 'arithmetic']
  .map((name) => `#extension GL_KHR_shader_subgroup_${name} : require`)
  .concat('#extension GL_EXT_shader_subgroup_extended_types_int64 : require')
  .join('\n');

const EXACT = {
  'arithmetic on doubles': {
    body: `put(x.xy + y.xy); put(x.z - y.z); put(x.xy * y.x); put(x.w / y.w); put(-x.xy);
      put(sqrt(abs(x.x))); put(x.xy * 4.0); put(0.5 * x.z); put(x.zw / 8.0); put(x.xy / dvec2(2, 0.25));`,
  },
  // No -0 and no tie: GLSL leaves both to the driver, and lavapipe's vary with the processor.
  'rounding, signs and limits': {
    body: `dvec4 far = x + sign(x);
      put(floor(x.xy)); put(ceil(far.x)); put(trunc(far.y)); put(roundEven(far.z)); put(round(far.w));
      put(fract(abs(x.w))); put(sign(x.xy)); put(min(x.xy, y.xy)); put(max(x.z, y.z));
      put(clamp(x.xy, -1.5, 2.5)); put(step(x.xy, y.xy));`,
  },
  'modf, frexp and ldexp': {
    body: `dvec2 whole; ivec2 exponent;
      put(modf(x.xy, whole)); put(whole); put(frexp(y.xy, exponent)); EACH(2, exponent)
      put(modf(z.x, given[i].spare[1].y)); put(given[i].spare[1]); put(ldexp(z.xy, ivec2(i, -9 * int(i))));`,
  },
  comparisons: {
    body: `double nan = uint64BitsToDouble(i % 2 == 0 ? ~0ul : u.x), big = uint64BitsToDouble(uint64_t(0x7ff - i % 2) << 52);
      put(lessThan(x.xy, y.xy)); put(x.x >= y.x); put(x.x <= nan); put(x.y > y.y); put(x == x.xyzz);
      put(x.x != nan); put(isnan(dvec2(nan, big))); put(isinf(dvec2(nan, big)));
      put(lessThan(s.xy, t.xy)); put(greaterThanEqual(u.xy, v.xy)); put(s.z > t.z); put(u.z <= v.z);
      put(u.x == (u.x ^ uint64_t(i % 2) << 40)); put(s.x != s.x + i % 2); put(unorderedLess(nan, x.x));`,
    head: instruction(185, 'bool unorderedLess(double a, double b)'),
  },
  'arithmetic on integers': {
    body: `put(u.xy + v.xy); put(s.xy - t.xy); put(u.z * v.z); put(u.x / (v.x >> 3 * i)); put(u.y % (v.y >> 3 * i));
      put(s.x / (t.x >> 3 * i)); put(s.y % (abs(t.y) >> 3 * i)); put(-s.xy); put(~u.xy); put(u.x * 16); put(u.y / 10);
      put(abs(s.xy)); put(sign(i64vec2(s.x, 0))); put(min(s.xy, t.xy)); put(max(u.xy, v.xy));
      put(clamp(s.z, -(1l << 62), 5l)); put(u.x & v.x | u.y ^ v.y);`,
  },
  'shifts by counts of any width': {
    body: `put(u.xy << 4 * i); put(s.xy >> ivec2(i, 63 - i)); put(u.x >> (v.x & 63)); put(s.z << 33); put(s.w >> 7l);
      put(i * 0x1010101u << (v.y & 31)); EACH(2, ivec2(-9999, 77777) >> (t.xy & 7))`,
  },
  conversions: {
    body: `put(dvec2(s.xy)); put(double(u.x)); put(double(int(s.z))); put(double(uint(u.z))); put(floatBitsToUint(float(x.x)));
      put(double(uintBitsToFloat(uint(u.y >> 32))));
      put(i64vec2(x.xy * 1e15)); put(uint64_t(abs(x.z) * 1e16)); put(int(x.w)); put(uint(abs(y.x)));
      put(floatBitsToUint(float(s.w))); put(floatBitsToUint(float(u.w))); put(int64_t(float(y.y) * 1024.0));
      put(i64vec2(ivec2(s.xy))); put(double(x.x < y.x)); put(bool(u.x & 1));`,
  },
  bitcasts: {
    body: `put(doubleBitsToInt64(x.xy)); put(uint64BitsToDouble(u.xyz)); EACH(2, unpackDouble2x32(x.z))
      put(packDouble2x32(unpack32(u.w))); put(pack64(ivec2(i, -5))); EACH(4, words(x.zw)) put(doubles(words(y.xy).zwxy));`,
    head: instruction(124, 'uvec4 words(dvec2 it)') + instruction(124, 'dvec2 doubles(uvec4 it)'),
  },
  'lanes, selects and phis': {
    body: `put(x.wzy); put(dvec4(x.yx, y.zw)); put((x + y)[i % 4]); z[i % 4] = x.x; z.wy = y.xy; put(z);
      put(mix(x.xy, y.xy, bvec2(i & 1, i & 2))); put(i % 3 == 0 ? u.xy : v.zw); put(inserted(x.xyz, y.x, uint64_t(i % 3)));
      put(vec4(1, 2, 3, 4)[u.x & 3] > 2); put(double[](1.5, 2.5, 1e300lf)[v.x % 3]);
      dvec2 sum = dvec2(0); for (uint64_t n = 0; n < i; n++) sum += x.xy; put(sum);`,
    head: instruction(78, 'dvec3 inserted(dvec3 all, double one, uint64_t at)'),
  },
  'subgroups, within each four invocations': {
    body: `uint own = gl_SubgroupInvocationID;
      put(subgroupShuffle(x.xyz, own ^ 3)); put(subgroupShuffleXor(u.xy, 1)); put(subgroupQuadBroadcast(s.x, 2));
      put(subgroupQuadSwapDiagonal(y.x)); put(subgroupBroadcastFirst(given[0].x.xy)); put(subgroupBroadcast(given[1].u.x, 1));
      put(subgroupAllEqual(x.xy)); put(subgroupAllEqual(given[0].u.xy)); put(subgroupOr(1ul << 20 * (own % 4)));
      put(subgroupAllEqual(uint64BitsToDouble(uint64_t(own % 2) << 63)));`,
    head: SUBGROUPS,
  },
  'transposes and products of one term': {
    body: `COLUMNS(dmat2x3, transpose(dmat3x2(m))) COLUMNS(dmat3x2, outerProduct(x.xy, y.xyz))
      COLUMNS(dmat2, dmat2(m) * z.x) COLUMNS(dmat2, matrixCompMult(dmat2(m), dmat2(x)))`,
  },
};

/** Here a driver may fuse and regroup. */
const CLOSE = {
  geometry: `put(dot(x, y)); put(length(x.xyz)); put(length(x.w)); put(distance(x.xy, y.xy)); put(cross(x.xyz, y.xyz));
    put(normalize(z.xyz)); put(reflect(x.xy, y.xy)); put(faceforward(x.xy, y.xy, z.xy));
    put(refract(normalize(x.xy), normalize(y.xy), 1.25lf));`,
  formulas: `put(mix(x.xy, y.xy, z.x)); put(smoothstep(-4.0lf, 9.0lf, x.z)); put(fma(x.xy, y.xy, z.xy));
    put(inversesqrt(abs(x.w))); put(mod(x.xy, y.xy));`,
  'products of matrices': `put(dmat3x2(m) * x.xyz); put(x.xy * dmat3x2(m)); COLUMNS(dmat4x2, dmat3x2(m) * dmat4x3(m))`,
  determinants: 'put(determinant(dmat2(m))); put(determinant(dmat3(m))); put(determinant(m));',
  'small inverses': 'COLUMNS(dmat2, inverse(dmat2(m))) COLUMNS(dmat3, inverse(dmat3(m)))',
  'an inverse of four columns': 'COLUMNS(dmat4, inverse(m))',
};

describe('instructions on 64 bits', needs('vulkan', 'clang', 'lavapipe', 'swiftshader'), () => {
  for (const [name, { body, head }] of Object.entries(EXACT)) {
    test(name, () => {
      const binary = shader(body, head);
      const want = run('lavapipe', binary);
      assert.notDeepEqual(want, INPUT.subarray(GIVEN_BYTES));
      assertSameBytes(run('swiftshader', expanded(binary, BOTH)), want, 'SwiftShader');
      for (const alone of BOTH) {
        const code = expanded(alone === 'f64' ? optimize(binary, '-O') : binary, [alone]);
        assertSameBytes(run('lavapipe', code), want, `${alone} alone`);
      }
    });
  }

  for (const [name, body] of Object.entries(CLOSE)) {
    test(name, () => {
      const binary = shader(body);
      const doubles = (bytes) => new Float64Array(bytes.slice().buffer);
      const want = doubles(run('lavapipe', binary));
      assert.notDeepEqual(want, doubles(INPUT.subarray(GIVEN_BYTES)));
      for (const [at, got] of doubles(run('swiftshader', expanded(binary, BOTH))).entries()) {
        const isClose = Math.abs(got - want[at]) <= 1e-11 * Math.abs(want[at]);
        assert.ok(isClose, `result ${at % ROW}: ${got}, and not ${want[at]}`);
      }
    });
  }
});
