// What lowerkit/wgsl reads, and what it says of the rest. tests/judge/wgsl.test.js runs the results.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower, verify } from 'lowerkit/wgsl';
import { shaderOf } from '../support/wgsl/edits.js';
import { UNFINISHED } from '../support/wgsl/unfinished.js';

/** The sites that are lowered, with their types, and those that are left with a warning. */
function sitesOf(source, options) {
  const { rewrites, warnings } = lower(source, options);
  const left = warnings.map((it) => it.message.match(/: (\S+) is left as it is: /)[1]);
  return { lowered: rewrites.map((it) => `${it.sourceName} ${it.type}`), left };
}

const inFunction = (body) => `fn f(x: f32, v: vec3f, n: i32) {\n  ${body}\n}`;
const hole = (script) => `$\{${script}}`;

for (const [name, { lowered = [], left = [], ...parts }] of Object.entries(UNFINISHED)) {
  test(name, () => {
    const source = shaderOf(parts);
    assert.deepEqual(sitesOf(source), { lowered, left });
    const { code } = lower(source);
    assert.equal(lower(code).code, code);
    assert.equal(lower(source.replaceAll('\n', '\r\n')).code, code.replaceAll('\n', '\r\n'));
  });
}

test('what we have never heard of makes only its own expressions unknown', () => {
  const source = `enable warp_drive, f16; requires flux; diagnostic(off, vendor.rule);
    var<hyperspace, lend> field: tensor<f32, 3, row_major>;
    @compute @warp(9, x) fn main(@builtin(star_date) date: f32) {
      _ = tanh(date) + cosh(fold<f32>(field, date)) + pow(fold(field), date);
    }`;
  assert.deepEqual(sitesOf(source), { lowered: ['tanh f32', 'pow f32'], left: ['cosh'] });
});

test("wgpu's 64-bit types need no `enable`", () => {
  const body =
    'fn f(d: f64, n: vec2<i64>) { _ = tanh(f32(d % 2.5lf)) + f32((n % 3li).x); _ = 1lu; }';
  for (const head of ['', 'enable f64, int64;']) {
    assert.deepEqual(sitesOf(head + body, { keep: ['f64', 'i64'] }), {
      lowered: ['tanh f32', '% f64'],
      left: [],
    });
  }
});

test('the order of declarations does not matter', () => {
  const parts = [inFunction('_ = tanh(x * K);'), 'const K = min(L, 2);', 'const L = abs(1.0);'];
  for (const [a, b, c] of ['012', '021', '102', '120', '201', '210']) {
    assert.deepEqual(sitesOf(parts[a] + parts[b] + parts[c]), { lowered: ['tanh f32'], left: [] });
  }
});

test('a site has any number of operands, of any types', () => {
  const source = inFunction(
    '_ = ldexp(v, vec3(n)) + clamp(x, 0, 1); _ = min(n, 2) + countOneBits(n);',
  );
  assert.deepEqual(sitesOf(source).lowered, []);
  const { lowered } = sitesOf(source, { expand: ['ldexp', 'clamp', 'min', 'countOneBits'] });
  assert.deepEqual(lowered, ['ldexp vec3<f32>', 'clamp f32', 'min i32', 'countOneBits i32']);
  assert.equal(verify(source, { expand: ['min'], samples: 100 }).rules[0].type, 'i32');
});

test('a site of unknown type has a warning, unless it is safe whatever its type', () => {
  const { code, warnings } = lower(inFunction('_ = pow(base, 2.0);'), { filename: 'a.wgsl' });
  assert.doesNotMatch(code, /lk/);
  assert.deepEqual(
    warnings.map((it) => it.code),
    ['unknown-type'],
  );
  assert.match(
    warnings[0].message,
    /^a\.wgsl:2:7: pow is left as it is: this file does not settle/,
  );
  assert.match(warnings[0].frame, / \^{3}$/);
  const safe =
    '_ = a % n + a % 4u + sqrt(abs(a)); const k = pow(a, b); _ = /* lowerkit-keep */ tanh(a);';
  assert.deepEqual(lower(inFunction(safe)).warnings, []);
  assert.deepEqual(lower(inFunction('_ = tanh(a);'), { keep: ['tanh'] }).warnings, []);
});

test('the last warning counts those that are not shown', () => {
  const { warnings } = lower(inFunction('_ = tanh(a);'.repeat(1200)));
  assert.equal(warnings.length, 1000);
  assert.match(warnings.at(-1).message, /and 200 more/);
});

test('a constant that a built-in needs is not made a call', () => {
  const source = inFunction('_ = subgroupBroadcast(x, u32(pow(f32(LANE), 2))) + tanh(f32(LANE));');
  assert.deepEqual(sitesOf(source), { lowered: ['tanh f32'], left: ['pow'] });
});

test('a built-in that is hidden in some builds gets a warning', () => {
  const inBranch = (text) => `#ifdef A\n${text}\n#endif`;
  const own = 'fn tanh(x: f32) -> f32 { return x; }';
  for (const head of [
    ...[own, '#import a::tanh', '#define tanh other'].map(inBranch),
    ...[own, 'import a::tanh;'].map((text) => `@if(A) ${text}`),
    '#define tanh(a) tanh(abs(a))',
  ]) {
    const source = `${head}\n${inFunction('_ = tanh(x);')}`;
    assert.deepEqual(sitesOf(source), { lowered: [], left: ['tanh'] }, head);
  }
  const named = `${inBranch('#define SQUASH tanh')}\n${inFunction('_ = SQUASH(x);')}`;
  assert.deepEqual(sitesOf(named), { lowered: [], left: ['tanh'] });
});

test('a statement that is not read costs only its own sites', () => {
  const source = `fn g(x: f32) { _ = 1 ${hole('op')} pow(x, x) ${hole('op')} f32(u32(x)); }
    ${inFunction('_ = pow(x, x) % x;')}`;
  assert.deepEqual(sitesOf(source), { lowered: ['pow f32', '% f32'], left: ['pow'] });
});

test('no type or value is taken from what a build may replace', () => {
  for (const source of [
    '#ifndef T\nalias T = f32;\n#endif\nfn f(x: T) { _ = tanh(x); }',
    '#ifdef A\nalias T = f32;\n#else\n#import types\n#endif\nfn f(x: T) { _ = tanh(x); }',
    `fn g(a: vec2f, b: f32, c: f32) {} ${inFunction(`g(tanh(x * k), ${hole('rest')});`)}`,
    `@if(A) fn g(a: f16, b: f16) -> f32 {} @else fn g(a: f32, b: f32) -> f32 {}
    ${inFunction('let a = other(); _ = g(tanh(dot(a, a)), a);')}`,
  ]) {
    assert.deepEqual(sitesOf(source), { lowered: [], left: ['tanh'] }, source);
  }
  const helperFor = (source) => lower(source).code.match(/\{\n {2}let v1.*/s)[0];
  const byMacro = `#define E 2.0\n${inFunction('_ = pow(x, E);')}`;
  assert.equal(helperFor(byMacro), helperFor(inFunction('_ = pow(x, v.x);')));
  const assigned = inFunction(`(${hole('target')}) %= v;`);
  assert.deepEqual(sitesOf(assigned), { lowered: [], left: ['%'] });
});

test('no helper is appended to text that may end inside a function', () => {
  for (const source of [
    `let y = ${hole('a')};\n${hole('head')} { var x = 1.0; x = tanh(x); }\nreturn y;`,
    `fn f(x: f32) { _ = tanh(x);\n${hole('rest')}`,
    `fn f(x: f32) { _ = tanh(x); }\n${hole('header')} {`,
  ]) {
    assert.deepEqual(sitesOf(source), { lowered: [], left: ['tanh'] });
  }
  const whole = `${hole('header("index")')} { var x = 1.0; x = tanh(x); }`;
  assert.deepEqual(sitesOf(whole), { lowered: ['tanh f32'], left: [] });
});

test("a hole's JavaScript, an import's braces and a dead branch are passed over", () => {
  const script = hole(
    `a % 2 ? b.split(/'/)[c / 2] + '}' : /* { */ list.map((n) => { return \`pow(${hole('n')}, "}\`; })`,
  );
  const source = `#define_import_path sky::light
#import sky::{
  sun::{Sun, rise}, // }
  moon as luna,
}
#import "shaders/it's.wgsl" as its
uniform tint: vec4f; varying uv: vec2<f32>;
#define COUNT 4
const COUNT = #{COUNT}u;
#if 0
  float c = tanh(1.0);
#endif
@group(#{GROUP}) @binding(#BINDING) var t: texture_storage_2d<##FORMAT##, {{ACCESS}}>;
virtual fn g() {} override fn sky::g() {} public const SIZE = {SIZE}u;
${inFunction(`${script}\n_ = tanh(x) + its::tanh(x);`)}`;
  assert.deepEqual(sitesOf(source), { lowered: ['tanh f32'], left: [] });
});

test('a name that the helpers need is an error if it cannot be renamed', () => {
  for (const head of ['#define v1 (1 + 2)', '@if(A) fn bitcast() {}', 'import a::bitcast;']) {
    const refusal = { code: 'unsupported', line: 1, message: /hides a .* rename it/ };
    assert.throws(() => lower(`${head}\n${inFunction('_ = x % x;')}`), refusal, head);
  }
});

test('a syntax error has its caret at the mistake, beside directives and holes too', () => {
  for (const [marked, message] of [
    ['let a = 1‸\n  let b = 2;', 'expected `;`, found `let`'],
    ['let a = (1 + 2‸;', 'expected `)`, found `;`'],
    ['let a = min(1 ‸2);', 'expected `,` or `)`, found `2`'],
    ['let ‸= 1;', 'expected a name, found `=`'],
    ['var a: ‸= 1;', 'expected a type, found `=`'],
    ['float ‸a = 1.0;', "expected `=` or a call's `(`, found `a`"],
    ['if x > 0 ‸return;', 'expected `{`, found `return`'],
    ['let a = x > 0 ‸? 1 : 2;', 'expected `;`, found `?`'],
    ['let a = ‸1.5u;', 'expected an expression, found `1.5u`'],
    ['let a =‸\u00A01;', 'expected an expression, found the character U+00A0'],
    ['‸/* /* */', 'this comment is never closed'],
    ['‸#ifdef A', 'this has no `#endif`'],
    ['‸#else', 'this has no `#if` before it'],
    ['let a = 1‸\n#ifdef A\nlet b = 2;\n#endif', 'expected `;`, found `let`'],
    [`${hole('more')} }\n‸fnn g() {`, 'expected a declaration, found `fnn`'],
    ['#ifdef A\nlet a = 1 +‸;\n#endif', 'expected an expression, found `;`'],
    [`let a = ${hole('n')} * 2 +‸;`, 'expected an expression, found `;`'],
    [`${hole('more')}\nif x > 0 { let a ‸1; }`, 'expected `=`, found `1`'],
  ]) {
    const source = inFunction(marked);
    assert.throws(
      () => lower(source.replace('‸', '')),
      (error) => {
        assert.deepEqual([error.code, error.offset], ['syntax', source.indexOf('‸')], marked);
        assert.equal(error.message.replace(/^\S+ /, ''), message);
        return true;
      },
    );
  }
});

test('a line ends at each of the breaks that WGSL has', () => {
  for (const end of ['\n', '\r', '\r\n', '\v', '\f', '\u0085', '\u2028', '\u2029']) {
    const lines = ['// tanh(x)', 'fn f(x: f32) {', ' _ = tanh(x); _ = cosh(y);', '}'];
    const { rewrites, warnings } = lower(lines.join(end));
    const places = [...rewrites, ...warnings].map(({ line, column }) => `${line}:${column}`);
    assert.deepEqual(places, ['3:6', '3:19']);
    const frame = '  |\n3 |  _ = ?;\n  |      ^';
    assert.throws(() => lower(lines.with(2, ' _ = ?;').join(end)), { line: 3, column: 6, frame });
  }
});
