// Emulated halves are rounded to nearest even. A compiler's own may not be, so JavaScript is the judge.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit/wgsl';
import { needs } from '../../support/judges.js';
import { runOn } from '../../support/wgsl/run.js';
import { fromBits, roundTo, times } from '../native/inputs.js';

const ALL_BITS = Uint16Array.from(times(0x10000, (bits) => bits));
const halfOf = (bits) => fromBits('half', BigInt(bits));
const nearest = (x) => roundTo('half', x);

/** Each finite half, the point halfway to the next, and the floats on both sides of that. */
const EDGES = Float32Array.from(
  times(0x7c00, (bits) => {
    const middle = (halfOf(bits) + Math.min(halfOf(bits + 1), 65536)) / 2;
    return [halfOf(bits), middle, -middle * (1 - 2 ** -23), middle * (1 + 2 ** -23)];
  })
    .flat()
    .with(0, Infinity)
    .with(4, -1e30),
);

/** Each expression, of `one` and the declarations in `CONSTANTS`, and the number that it rounds. */
const EXPRESSIONS = {
  '0.3h': 0.3,
  '-0.3 * one': -0.3,
  'one * 2051': 2051,
  'f16(0.3f)': Math.fround(0.3),
  'f16(2051u)': 2051,
  '1e-7h': 1e-7,
  '65519.0h': 65519,
  '0x1.0031p0h': 1 + 0x31 / 0x10000,
  'min(one, tenth * 3)': 0.1 * 3,
  '5h / 3h': 5 / 3,
  typed: 0.3,
  'table[u32(one)]': 0.3,
  '(vec2(0.1, 0.3) * one).y': 0.3,
  'Pair(1, 0.3).second': 0.3,
  'same(0.3)': 0.3,
  'given()': 0.3,
  'mat2x2h(0.1, 0.2, 0.3, 0.4)[1].x': 0.3,
  setting: 0.3,
  'f16(u32(one) + 2050)': 2051,
  'f16(stepped())': 2051,
  'f16(through_pointer())': 2051,
};

const CONSTANTS = `
const tenth = 0.1;
const typed: f16 = 0.3;
const table: array<f16, 2> = array(0.1, 0.3);
override setting: f16 = 0.3;
struct Pair { first: f32, second: f16 }
fn same(x: f16) -> f16 { return x; }
fn given() -> f16 { return 0.3; }
fn stepped() -> u32 { var n = 2050u; n++; return n; }
fn through_pointer() -> u32 { var n = 1u; let p = &n; *p = 2051; return n; }`;

function job(types, buffers, body, invocations = 64) {
  const declare = (type, at) =>
    `@group(0) @binding(${at}) var<storage, read_write> b${at}: ${type};`;
  const source = `enable f16; ${types.map(declare).join('\n')} ${CONSTANTS}
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { let i = id.x; ${body} }`;
  return { code: lower(source, { expand: ['f16'] }).code, buffers, workgroups: invocations / 64 };
}

function assertSame(actual, expected, label) {
  const at = expected.findIndex((value, index) => !Object.is(value, actual[index]));
  assert.equal(at, -1, `${label}: ${actual[at]} is not ${expected[at]}`);
}

for (const driver of ['lavapipe', 'swiftshader']) {
  test(`on ${driver}`, needs('dawn', driver), async () => {
    const [count, expressions] = [EDGES.length, Object.keys(EXPRESSIONS)];
    const stores = expressions.map((text, at) => `b0[${at}] = f32(${text});`).join('\n');
    const results = await runOn(driver, [
      job(
        ['array<f16>', 'array<f32>'],
        [ALL_BITS, new Float32Array(0x10000)],
        'b1[i] = f32(b0[i]);',
        0x10000,
      ),
      job(
        ['array<f32>', 'array<f16>'],
        [EDGES, new Uint16Array(count)],
        'b1[i] = f16(b0[i]); b0[i] = f32(f16(b0[i]));',
        count,
      ),
      job(
        ['array<vec4f>', 'array<vec4h>'],
        [EDGES, new Uint16Array(count)],
        'b1[i] = vec4h(b0[i]); b0[i] = vec4f(b1[i]);',
        count / 4,
      ),
      job(
        ['array<f32>'],
        [new Float32Array(64)],
        `if (i == 0) { let one = f16(i + 1); ${stores} }`,
      ),
    ]);
    for (const result of results) assert.ok(Array.isArray(result), result);
    const [loaded, scalars, vectors, [constants]] = results;
    assertSame(loaded[1], Array.from(ALL_BITS, halfOf), 'a load');
    for (const [floats, bits] of [scalars, vectors]) {
      assertSame(floats, Array.from(EDGES, nearest), 'a conversion');
      assertSame(Array.from(bits, halfOf), Array.from(EDGES, nearest), 'a store');
    }
    assert.deepEqual(
      Object.fromEntries(expressions.map((text, at) => [text, constants[at]])),
      Object.fromEntries(expressions.map((text) => [text, nearest(EXPRESSIONS[text])])),
    );
  });
}
