// `evaluate`, on rules and on SPIR-V functions.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as core from 'lowerkit';
import * as glsl from 'lowerkit/glsl';
import * as wgsl from 'lowerkit/wgsl';
import { compile, needsTools, optimize } from '../judge/spirv/tools.js';

const FREM = 'define float @f(float %a, float %b) {\n%r = frem float %a, %b\nret float %r\n}';
const DXIL = { target: 'dxil', report: 0 };
const RIGHT = { ulp: 0, promised: true, broken: false };

test('a rule gives its value, the true one, and whether it keeps its promise', () => {
  const outcome = { actual: 1, ...RIGHT };
  assert.deepEqual(core.evaluate(FREM, DXIL, [[7, 3]]), [
    { input: [7, 3], expected: 1, rounded: outcome, worstCase: outcome },
  ]);
  const [{ rounded }] = core.evaluate(FREM, { ...DXIL, accuracy: 'upstream' }, [[7, 3]]);
  assert.deepEqual(rounded, {
    actual: Math.fround(0.99999976),
    ulp: 2,
    promised: true,
    broken: true,
  });
  const [fast] = core.evaluate(FREM, { ...DXIL, accuracy: 'fast' }, [[1, Infinity]]);
  assert.deepEqual([fast.expected, fast.rounded.promised, fast.rounded.broken], [1, false, false]);
});

test("a rule on a curve's inputs has the curve's errors, with either primitives", () => {
  for (const [engine, input, options] of [
    [wgsl, 'fn f(x: f32) -> f32 { return asinh(x); }'],
    [glsl, 'float f(float y, float x) { return atan(y, x); }'],
    [core, FREM, { target: 'dxil', accuracy: 'upstream' }],
  ]) {
    const rule = { ...options, report: 0 };
    const { curve, parameters } = engine.verify(input, { ...rule, samples: 1 }).rules[0];
    assert.notDeepEqual(curve.rounded, curve.worstCase);
    for (const primitives of ['rounded', 'worstCase']) {
      const [errors, all, n] = [curve[primitives], curve[`${primitives}Inputs`], parameters.length];
      const inputs = Array.from(errors, (_, cell) => [...all.slice(cell * n, cell * n + n)]);
      const outcomes = engine.evaluate(input, rule, inputs).map((it) => it[primitives]);
      assert.deepEqual(
        Float64Array.from(outcomes, (it) => (it.promised ? it.ulp : NaN)),
        errors,
      );
    }
  }
});

test('a rule takes and gives vectors, 64 bits and halves', () => {
  const run = (signature, body, input) =>
    wgsl.evaluate(`fn f${signature} { return ${body}; }`, { report: 0 }, [input])[0];
  const normal = run('(v: vec2f) -> vec2f', 'normalize(v)', [[0, -4]]);
  assert.deepEqual([normal.expected, normal.rounded], [[0, -1], { actual: [0, -1], ...RIGHT }]);
  const long = 2n ** 31n + 1n;
  assert.equal(run('(a: u64) -> u64', 'a * a', [long, long]).rounded.actual, long * long);
  assert.equal(run('(a: f64, b: f64) -> f64', 'a / b', [1, 3]).worstCase.actual, 1 / 3);
  const widen = `define float @f(i16 %h) {
    %x = call float @llvm.convert.from.fp16.f32(i16 %h)\nret float %x\n}`;
  const rule = { target: 'generic', expand: ['f16-to-f32'], report: 0 };
  assert.deepEqual(core.verify(widen, rule).rules[0].parameters, [{ element: 'f16', lanes: 0 }]);
  const [{ input, rounded }] = core.evaluate(widen, rule, [[1.0004]]);
  assert.deepEqual([input, rounded.actual], [[1], 1]);
});

test('verify measures one rule as it does among the rest', () => {
  const source = 'fn f(x: f32) -> f32 { return tanh(x) + pow(x, 2.2); }';
  const [all, one] = [{}, { report: 1 }].map((it) => wgsl.verify(source, { ...it, samples: 500 }));
  assert.deepEqual(one.rules[1], all.rules[1]);
  assert.deepEqual([one.rules[0].status, one.functions], ['skipped', []]);
  assert.throws(() => wgsl.verify(source, { report: 2 }), { code: 'invalid-option' });
});

test('a call that does not fit a rule is refused', () => {
  for (const [rule, inputs, message] of [
    [{ ...DXIL, report: 1 }, [[1, 2]], /no report 1/],
    [{ target: 'dxil' }, [[1, 2]], /with a `report`/],
    [DXIL, [1, 2], /array of inputs/],
    [DXIL, [[1]], /takes \(float, float\)/],
  ]) {
    assert.throws(() => core.evaluate(FREM, rule, inputs), { code: 'invalid-argument', message });
  }
  assert.throws(() => wgsl.evaluate('fn f() {}', 'f', []), { code: 'invalid-argument' });
});

const SHADER = `#version 450
  layout(binding = 0) buffer Data { vec4 v; double d; int n; };
  struct Range { float low; vec2 rest; };
  float wrap(float x, float y) { return mod(x, y); }
  vec3 shade(vec3 c, float k) { return tanh(c.zyx * k) + (k > 1.0 ? vec3(sign(k)) : -c); }
  double ratio(double a, double b) { return a * a / b; }
  void widen(inout Range r, float x) { r.low = min(r.low, x); r.rest.y += x; }
  vec2 scan(int count) {
    float table[4] = float[](3.0, -1.0, 4.0, 1.5);
    Range r = Range(9.0, vec2(0.0));
    for (int i = 0; i < count; i++) widen(r, table[i]);
    return vec2(r.low, r.rest.y);
  }
  int bits(int x) {
    switch (x & 3) { case 0: return -x; case 1: return findMSB(x); case 2: return ~x >> 1; }
    uint high, low;
    umulExtended(uint(x), 0x80000000u, high, low);
    return int(high) + bitfieldExtract(x, 1, 3);
  }
  float outside() { return v.x; }
  void main() {
    v = vec4(shade(v.xyz, v.w), wrap(v.x, v.y) + scan(n).x + outside());
    d = ratio(d, d + 1.0); n = bits(n);
  }`;

test('SPIR-V functions run, before and after lowering', needsTools, () => {
  const binary = compile(SHADER);
  const lowered = core.lower(binary, { expand: ['f64'] }).code;
  const swapped = Buffer.from(binary).swap32();
  for (const module of [binary, swapped, optimize(binary, '--ssa-rewrite'), lowered]) {
    const run = (name, ...args) => core.evaluate(module, name, args);
    assert.deepEqual([run('wrap', 1e10, 360), run('wrap(f1;f1;', -1, 3)], [280, 2]);
    assert.deepEqual(run('shade', [0, 50, -50], 2), [0, 2, 1]);
    // Without f64, a double is two words.
    const double = (x) => (module === lowered ? [...new Int32Array(Float64Array.of(x).buffer)] : x);
    assert.deepEqual(run('ratio', double(0.1), double(3)), double((0.1 * 0.1) / 3));
    assert.deepEqual(
      [run('scan', 0), run('scan', 4)],
      [
        [9, 0],
        [-1, 7.5],
      ],
    );
    assert.deepEqual(
      [8, 9, 10, 15].map((x) => run('bits', x)),
      [-8, 3, -6, 6],
    );
    assert.throws(() => run('outside'), { code: 'unsupported', message: /at word \d+/ });
    assert.throws(() => run('widen', 1, 1), {
      code: 'unsupported',
      message: /numbers and vectors/,
    });
    assert.throws(() => run('warp'), { code: 'invalid-argument', message: /wrap/ });
  }
});

test('damaged SPIR-V is run or refused, and never stops the engine', needsTools, () => {
  const words = new Uint32Array(new Uint8Array(optimize(compile(SHADER), '--ssa-rewrite')).buffer);
  const outcomes = new Set();
  for (let at = 5; at < words.length; at += 2) {
    const damaged = words.with(at, words[at] + (at % 4) - 2);
    try {
      core.evaluate(new Uint8Array(damaged.buffer), 'shade', [[1, 2, 3], 2]);
      outcomes.add('ran');
    } catch (error) {
      assert.notEqual(error.code, 'internal', `word ${at}`);
      outcomes.add(error.code);
    }
  }
  assert.ok(outcomes.has('ran') && outcomes.has('unsupported'));
});
