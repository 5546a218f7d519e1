// What each rewrite became: its report, and its spans in the output.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as core from 'lowerkit';
import * as glsl from 'lowerkit/glsl';
import * as wgsl from 'lowerkit/wgsl';
import { root } from '../../scripts/setup/process.js';
import { compile, needsTools } from '../judge/spirv/tools.js';
import { ASSORTED, SKY_FRAG } from '../support/samples.js';

const DXIL = { target: 'dxil' };
const example = (name) => readFileSync(join(root, 'www/examples', name));
const bytesOf = (code, { offset, length }) => Buffer.from(code).subarray(offset, offset + length);

/** For each rewrite, its spans' text, less the helpers' prefix. */
function textsOf({ code, traced }) {
  const text = (span) => String(bytesOf(code, span)).replace(/\blk[\da-f]{6}_/g, '');
  return traced.map(({ spans }) => spans.map(text));
}

function reportsOf(engine, input, options) {
  const { rules } = engine.verify(input, { ...options, report: 0, samples: 1 });
  return engine.lower(input, options).traced.map((it) => rules[it.report]);
}

const POWERS = {
  wgsl: 'fn f(x: f32, v: vec3f) -> f32 { return pow(x, 2.0) + pow(v, vec3f(2.2)).x + pow(x, 2.2) + pow(x, v.y); }',
  glsl: 'float f(float x, vec3 v) { return pow(x, 2.0) + pow(v, vec3(2.2)).x + pow(x, 2.2) + pow(x, v.y); }',
  llvm: `define void @f(float %x, <2 x float> %v) {
    %a = call float @llvm.pow.f32(float %x, float 2.0)
    %b = call <2 x float> @llvm.pow.v2f32(<2 x float> %v, <2 x float> splat (float 0x40019999A0000000))
    %c = call float @llvm.pow.f32(float %x, float 0x40019999A0000000)
    %d = call float @llvm.pow.f32(float %x, float %c)
    ret void
  }`,
};
const EXPONENTS = [2, Math.fround(2.2), Math.fround(2.2), undefined];
const exponentsOf = (...args) => reportsOf(...args).flatMap((it) => (it ? [it.constants[1]] : []));

test('each pow names the report of its own exponent', () => {
  assert.deepEqual(exponentsOf(wgsl, POWERS.wgsl), EXPONENTS);
  assert.deepEqual(exponentsOf(glsl, POWERS.glsl), EXPONENTS);
  assert.deepEqual(exponentsOf(core, POWERS.llvm, DXIL), EXPONENTS);
});

test("a report's cost is that of the rewrite's own helper", () => {
  const costs = reportsOf(wgsl, POWERS.wgsl).map((it) => it.cost);
  assert.deepEqual(
    costs,
    wgsl.lower(POWERS.wgsl).rewrites.map((it) => it.added + 1),
  );
  assert.notEqual(costs[2], costs[3]);
});

test('a rewrite has the report of its rule, and spans within the output', () => {
  const doubles = 'fn f(a: f64, b: vec2<f64>) -> f64 { return sqrt(a * b.x) + dot(b, b); }';
  const halves = 'enable f16;\nfn f(a: f16, b: f16) -> f16 { return tanh(a) % b; }';
  const modules = readdirSync(join(root, 'www/examples')).filter((it) => /\.(ll|spv)$/.test(it));
  for (const [engine, input, options] of [
    ...modules.map((it) => [core, example(it), { expand: ['tanh'], cpu: 'gfx1030' }]),
    [core, ASSORTED, DXIL],
    [wgsl, doubles],
    [wgsl, halves, { expand: ['f16'] }],
    [glsl, SKY_FRAG],
  ]) {
    const { code, rewrites, traced } = engine.lower(input, options);
    const reports = reportsOf(engine, input, options);
    assert.ok(reports.some(Boolean));
    traced.forEach(({ report, spans, ...rewrite }, at) => {
      assert.deepEqual(rewrite, rewrites[at]);
      if (report !== undefined) assert.equal(reports[at].rule, rewrite.rule);
      else assert.match(rewrite.rule, /^(scalarize|dx\.op|i32-index|\w+\.emulate)$/);
      assert.ok(spans.length > 0, rewrite.rule);
      for (const span of spans) assert.equal(bytesOf(code, span).length, span.length);
    });
  }
});

test('each remainder in a line of WGSL has its own call and its own helper', () => {
  const source =
    '// é (\nfn f(x: f32, y: f32, v: vec2f) -> f32 { return (x % 1.0) % y + (v % v).x; }';
  const [inner, outer, vector] = textsOf(wgsl.lower(source));
  assert.match(inner[0], /^frem_f32_\d\(x, 1\.0\)$/);
  assert.equal(outer[0], `frem_f32((${inner[0]}), y)`);
  assert.equal(vector[0], 'frem_vec2f32(v, v)');
  for (const [call, helper, ...others] of [inner, outer, vector]) {
    const [name] = call.split('(');
    assert.match(helper, new RegExp(`^// lowerkit-keep: .*\nfn ${name}\\([^]*\n}$`));
    assert.deepEqual(
      others.filter((it) => !it.includes('\nfn shared_')),
      [],
    );
  }
});

test('spans follow the steps that take types out, and the helpers that helpers call', () => {
  const source =
    'enable f16;\nfn f(a: f16, b: f64) -> f32 { return f32(tanh(a)) + f32(sin(b * b)); }';
  const result = wgsl.lower(source, { expand: ['f16'] });
  const of = (name) => textsOf(result)[result.traced.findIndex((it) => it.operation === name)];
  assert.match(of('tanh')[0], /^tanh_f16\w*\(a\)$/);
  assert.equal(of('fmul')[0], 'fmul_f64(b, b)');
  assert.equal(of('sin')[0], 'sin_f64(fmul_f64(b, b))');
  const helpers = of('sin').slice(1).join('\n');
  const namesIn = (pattern) => new Set(helpers.match(pattern));
  assert.ok(of('sin').length > 2);
  assert.deepEqual(namesIn(/(?<=fn )shared_\w+/g), namesIn(/(?<!fn )shared_\w+/g));
  assert.doesNotMatch(helpers, /tanh/);
});

test("in GLSL a call has its helper's overloads, also from a macro", () => {
  const source = `#version 300 es\r\n#define WRAP(x) mod(x, 3.0)\r\nprecision highp float;\r
vec2 f(vec2 v) { return tanh(WRAP(v)); }\r\n`;
  const [mod, tanh] = textsOf(glsl.lower(source));
  assert.match(mod[0], /^fmod_\d \( v , 3\.0 \)$/);
  assert.equal(tanh[0], `tanh( ${mod[0]} )`);
  const results = tanh.slice(1).map((it) => /^highp (\w+) tanh\(.*{[\s\S]*}$/m.exec(it)[1]);
  assert.deepEqual(results, ['float', 'vec2', 'vec3', 'vec4']);
  assert.doesNotMatch(mod.join(), /tanh/);
});

test("in LLVM IR the changed place is the instruction's own lines, whatever else moves", () => {
  const result = core.lower(example('vortex.ll'), { triple: 'dxil-pc-shadermodel6.10-library' });
  const lines = result.code.split('\n');
  const names = { atan2: /^ {2}%(6|v6\.t\d+) /, frem: /^ {2}%rem\.i/, exp: /^ {2}%(7|v7\.t\d+) / };
  for (const [operation, name] of Object.entries(names)) {
    const texts = textsOf(result)[result.traced.findIndex((it) => it.operation === operation)];
    assert.deepEqual(texts, [
      lines
        .filter((it) => name.test(it))
        .join('\n')
        .trim(),
    ]);
  }
});

test('in LLVM IR a call is followed by its shared function, and by no other', () => {
  const calls = ['sin', 'atan'].flatMap((name) =>
    Array.from({ length: 20 }, (_, at) => `%${name}${at} = call float @llvm.${name}.f32(float %x)`),
  );
  const source = `define void @f(float %x) {\n${calls.join('\n')}\nret void\n}`;
  const texts = textsOf(core.lower(source, { target: 'nvptx' }));
  assert.match(texts[3][0], /^%sin3 = call float @lowerkit\.sin\.f32\(float %x\)$/);
  assert.match(texts[3][1], /^define internal float @lowerkit\.sin\.f32\([^}]*}$/);
  assert.doesNotMatch(texts[3].join(), /atan/);
});

test('in SPIR-V a rewrite ends in its id, and has its shared function', needsTools, () => {
  const binary = compile(`#version 450
    layout(binding = 0) buffer Data { vec4 v; double d; };
    void main() { v = vec4(pow(v.x, 2.0), pow(v.y, 2.2), mod(v.z, v.w), float(d * d)); }`);
  const wordsOf = (code, span) => new Uint32Array(new Uint8Array(bytesOf(code, span)).buffer);
  const options = { expand: ['f64'] };
  const { code, traced } = core.lower(binary, options);
  const ruled = traced.filter((it) => it.report !== undefined);
  assert.deepEqual(
    ruled.map((it) => it.operation),
    ['pow', 'pow', 'fmod', 'fmul', 'fptrunc'],
  );
  assert.deepEqual(exponentsOf(core, binary, options).slice(0, 2), EXPONENTS.slice(0, 2));
  let end = 0;
  for (const { spans, ...rewrite } of ruled) {
    const [place, ...functions] = spans.map((it) => wordsOf(code, it));
    const [FUNCTION, FUNCTION_END, FUNCTION_CALL] = [54, 56, 57];
    const instructions = [];
    for (let at = 0; at < place.length; at += place[at] >>> 16) instructions.push(place.slice(at));
    assert.equal(instructions.at(-1)[2], wordsOf(binary, rewrite)[2]);
    const call = instructions.find((it) => (it[0] & 0xffff) === FUNCTION_CALL);
    assert.equal(functions[0]?.[2], call?.[3]);
    assert.ok(call || rewrite.operation === 'pow');
    for (const words of functions) {
      assert.deepEqual([words[0] & 0xffff, words.at(-1) & 0xffff], [FUNCTION, FUNCTION_END]);
    }
    assert.ok(spans[0].offset >= end);
    end = spans[0].offset + spans[0].length;
  }
});

test('copying a result does not trace it, and sorting its rewrites does not mislead it', () => {
  const result = wgsl.lower(POWERS.wgsl);
  assert.deepEqual(Object.keys(result), ['code', 'warnings', 'rewrites']);
  result.rewrites.reverse();
  assert.deepEqual(result.traced, wgsl.lower(POWERS.wgsl).traced);
});
