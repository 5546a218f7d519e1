// lowerkit/glsl's text and messages. tests/browser/glsl.test.js has a browser compile what it writes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rules } from 'lowerkit';
import { lower, verify } from 'lowerkit/glsl';
import { random } from '../judge/native/inputs.js';
import { EDITS, editedOf, FRAGMENTS, framesOf, sourceOf } from '../support/glsl/edits.js';
import { damaged } from '../support/wgsl/random.js';

const SPELLINGS = { atan2: 'atan', fmod: 'mod', isnan_self: '!=', isnotnan_self: '==' };
const squeezed = (text) => text.replaceAll(/ +/g, '');
const within = (body) => `#version 300 es\nfloat f(float x) {\n${body}\n}\n`;
const operations = (source, options) => lower(source, options).rewrites.map((it) => it.sourceName);

/** The output less its helpers, in the notation of the marked shaders. */
function edited(code) {
  const lines = code.split('\n');
  const last = lines.findIndex((line) => line.startsWith('#line __LINE__'));
  const count = Number(lines[last]?.split(' - ')[1] ?? -1);
  lines.splice(last - count, count + 1);
  return lines
    .join('\n')
    .replaceAll('/* lowerkit-keep */ vec3 lk', 'vec3 lk')
    .replaceAll(/lk\w+_own(\d)/g, (_, index) => 'ab'[index])
    .replaceAll(/lk[0-9a-f]{6}_(\w+?)(_\d+)?\b/g, (_, name) => `@${SPELLINGS[name] ?? name}`);
}

function check(marked, finished) {
  const source = sourceOf(marked);
  const { code, warnings } = lower(source, { finished });
  assert.equal(squeezed(edited(code)), squeezed(editedOf(marked)));
  const warned = warnings.map(({ offset, length }) => source.slice(offset, offset + length));
  assert.deepEqual(warned, marked.match(/(?<=\?)(\w+|!=)/g) ?? []);
  assert.equal(lower(code, { finished }).code, code);
}

for (const { title, marked } of EDITS) test(title, () => check(marked, true));
for (const [title, marked] of Object.entries(FRAGMENTS)) {
  test(`a fragment with ${title}`, () => check(marked, undefined));
}

test('statements that are in no function are left, with a warning', () => {
  check('vec3 a = ?normalize(b);\nif (c) { a = ?pow(a, b); }', false);
});

test('a macro from elsewhere may begin a loop, whose bound must be a constant in ES 1.00', () => {
  check('void f(float x) { REPEAT(i, int(?sqrt(N))) { x = @sqrt(x); } use(@sqrt(N)); }', false);
});

test('the helpers follow the includes, and a call on a hole takes the general one', () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a hole in the shader
  const marked = '#include <a>\n#include <b>\nfloat f(float x) { return @pow(x, ${n}); }';
  check(marked, undefined);
  assert.match(lower(sourceOf(marked)).code, /^#include <a>\n#include <b>\n#ifndef/);
});

test('a text that looks finished keeps its dead branches, and yet an app may bring them to life', () => {
  const source = within('float a = abs(x);\n#ifdef A\na = sin(x);\n#endif\nreturn sqrt(a);');
  assert.deepEqual(operations(source, { finished: true }), []);
  assert.deepEqual(operations(source), ['sqrt']);
  assert.deepEqual(operations(source, { finished: false }), ['sin', 'sqrt']);
});

test('a rewrite has its place, its function and its risk', () => {
  const [{ line, column, function: name, rule, rank }] = lower(within('return tanh(x);')).rewrites;
  assert.deepEqual([line, column, name, rule, rank], [3, 8, 'f', 'tanh.guard', 1]);
});

test('line endings and a byte order mark change nothing else', () => {
  for (const { marked } of EDITS) {
    const [source, options] = [sourceOf(marked), { finished: true }];
    const saved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    assert.equal(lower(saved(source), options).code, saved(lower(source, options).code));
  }
});

test('options take the names of GLSL', () => {
  const source = within('return mod(x, x) + atan(x, x) + exp(x) + abs(x);');
  assert.deepEqual(operations(source, { keep: ['mod', 'atan'], expand: ['exp', 'f16'] }), ['exp']);
  assert.match(lower(source, { expand: ['abs'] }).warnings[0].message, /abs is left as it is/);
  assert.throws(() => lower(source, { target: 'dxil' }), /'dxil' does not apply to GLSL/);
  const names = rules({ target: 'webgl' }).map((it) => it.glslName);
  assert.ok(['mod', 'atan', 'tanh', 'normalize'].every((name) => names.includes(name)));
  assert.ok(!names.includes(undefined));
});

test('every helper keeps its promise, in each version and precision', () => {
  const older = `sqrt(x) + asin(x) + acos(x) + sin(x) + cos(x) + tan(x) + atan(x, y) + pow(x, y) +
    pow(x, 2.2) + pow(x, 5.0) + mod(x, y) + mod(x, 3.0) + mod(x, 0.1) + smoothstep(x, y, y) + normalize(x)`;
  const newer = `${older} + tanh(x) + sinh(x) + cosh(x) + asinh(x) + acosh(x) + atanh(x)`;
  for (const [version, precision, sum] of [
    ['100', 'highp', older],
    ['100', 'mediump', older],
    ['300 es', 'mediump', newer],
  ]) {
    const source = `#version ${version}\nprecision ${precision} float;
      float f(float x, float y) { return ${sum}; }`;
    const report = verify(source, { samples: 4000 });
    assert.ok(report.rules.length >= 15);
    const broken = report.rules.filter(({ status }) => status !== 'passed').map(({ rule }) => rule);
    assert.deepEqual(broken, [], `${version} ${precision}`);
  }
});

test('desktop and Vulkan GLSL are pointed to SPIR-V, and other languages to their readers', () => {
  for (const source of ['#version 450\n', '#version 310 es\n', '#version 120', '\ndvec2 a;']) {
    assert.throws(() => lower(source), { code: 'unsupported', message: /to SPIR-V/ });
  }
  assert.throws(() => lower('fn f(x: f32) -> f32 { return tanh(x); }'), /lowerkit\/wgsl/);
  assert.throws(() => lower('define void @f() {\n ret void\n}'), /LLVM IR/);
});

test('a name that only desktop GLSL reserves is free', () => {
  assert.deepEqual(operations(within('float dmat2 = x; return sin(dmat2);')), ['sin']);
});

test('a mistake has its place', () => {
  for (const [source, line, column, message] of [
    [within('return sqrt(x;'), 3, 12, /never closed/],
    [within('return x);'), 3, 9, /closes no bracket/],
    [within('/* x'), 3, 1, /comment is never closed/],
    [within('#if 1'), 3, 1, /no `#endif`/],
    ['\r#else', 2, 1, /no `#if`/],
    ['float a;\x1b[0m', 1, 9, /control character/],
    ['#version 300\n', 1, 10, /expected `es`/],
    ['#define F(a) a\nF(1', 2, 1, /arguments never end/],
  ]) {
    assert.throws(() => lower(source), { code: 'syntax', line, column, message });
  }
});

test('input past a limit is refused', () => {
  const doublings = Array.from({ length: 40 }, (_, at) => `#define M${at + 1} M${at} M${at}\n`);
  for (const source of [
    `${doublings.join('')}M40`,
    `#define M0\n${doublings.join('')}#if M40\n#endif`,
    `#define F(a) a a\n${'F('.repeat(100)}x${')'.repeat(100)}`,
    `#define F(a) a\n${'F('.repeat(1000)}x${')'.repeat(1000)}`,
    '('.repeat(100_000),
    '#if 1\n'.repeat(1000),
    `#if ${'!'.repeat(100_000)}1\n#endif`,
    within('if (true) '.repeat(100_000)),
    'float pow(int a);'.repeat(1000),
  ]) {
    assert.throws(() => lower(source), { code: 'limit' });
  }
});

test('damaged input is refused or lowered, and then lowering again changes nothing', () => {
  const [rng, [head, tail]] = [random(17), framesOf(1)];
  const sources = [
    ...EDITS.map(({ marked }) => sourceOf(marked)),
    ...Object.values(FRAGMENTS).map((marked) => head + sourceOf(marked) + tail),
  ];
  let changed = 0;
  for (let count = 0; count < 2000; count++) {
    const source = damaged(sources[count % sources.length], rng);
    const options = { finished: [true, false][count % 3] };
    let code;
    try {
      code = lower(source, options).code;
    } catch (error) {
      assert.match(error.code, /^(syntax|unsupported|invalid-input)$/, source);
      continue;
    }
    changed += Number(code !== source);
    assert.equal(lower(code, options).code, code, source);
  }
  assert.ok(changed > 500);
});
