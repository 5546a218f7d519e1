// `lowerkit/auto` beside the full engines, on stand-ins. tests/browser has it in real pages.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { rules } from 'lowerkit';
import * as fullGlsl from 'lowerkit/glsl';
import { lower as lowerWgsl } from 'lowerkit/wgsl';
import { decode, encode } from '../../pkg/auto/text.js';
import { root } from '../../scripts/setup/process.js';
import { random, times } from '../judge/native/inputs.js';
import { AUTO_SCRIPT, loadAuto } from '../support/auto.js';
import { outputOf } from '../support/command.js';
import * as glslEdits from '../support/glsl/edits.js';
import { skipUnless } from '../support/judges.js';
import { SKY_FRAG } from '../support/samples.js';
import { EDITS, shaderOf } from '../support/wgsl/edits.js';
import { damaged, randomBody } from '../support/wgsl/random.js';
import { UNFINISHED } from '../support/wgsl/unfinished.js';

const TANH = 'fn f(x: f32) -> f32 { return tanh(x); }';
const NO_WASM = 'delete globalThis.WebAssembly';

/** What the console gets, and then the code, by the full engine under default options. */
function expected(lower, source) {
  try {
    const { code, warnings } = lower(source);
    return [warnings.map((it) => it.message).join('\n'), code];
  } catch {
    return [undefined, source];
  }
}

/** Gives how many of the sources were changed. */
function assertSameAsFull(language, lower, sources) {
  const auto = loadAuto();
  let changed = 0;
  for (const source of new Set(sources)) {
    const [messages, code] = expected(lower, source);
    assert.equal(auto[language](source), code, source);
    const printed = auto.warnings.splice(0).join('\n');
    // An error may go unreported, where nothing is at risk.
    if (messages !== undefined) assert.equal(printed, messages && `lowerkit: ${messages}`, source);
    changed += Number(code !== source);
  }
  return changed;
}

/** Variables, operands that have a range, and constants that pick a rule of their own. */
const OPERANDS = ['a', 'abs(b)', 'fract(b)', ...[2, 3, -1, 0.5, 2.4, 1e3].map((it) => `T(${it})`)];

/** Each name's calls on one to three operands, or its uses as an operator. */
function usesOf(name) {
  if (/^\W/.test(name)) return OPERANDS.flatMap((it) => [`a ${name} ${it}`, `${it} ${name} ${it}`]);
  const lists = OPERANDS.flatMap((it) => [it, `a, ${it}`, `${it}, a`, `${it}, b, a`]);
  return [...lists, 'T(0), T(1), a'].map((list) => `${name}(${list})`);
}

const namesIn = (target, key) =>
  [...new Set(rules({ target }).map((rule) => rule[key]))].filter(Boolean);

const WGSL_NAMES = namesIn('webgpu', 'wgslName');

function wgslWith(type, uses, head = '') {
  const statements = uses.map((use) => `_ = ${use};`).join('\n');
  const text = `${head}\nfn f(a: T, b: T) {\n${statements}\n}`.replaceAll(/\bT\b/g, type);
  return type.endsWith('h') ? `enable f16;${text}` : text;
}

test('WGSL: each built-in, alone in a shader, is lowered as by the full engine', () => {
  const sources = ['f32', 'vec3f', 'vec2h', 'vec4i'].flatMap((type) =>
    WGSL_NAMES.flatMap(usesOf).map((use) => wgslWith(type, [use])),
  );
  assert.ok(assertSameAsFull('wgsl', lowerWgsl, sources) > 250);
});

test('WGSL: so it is where the shader hides what a helper would call', () => {
  const uses = WGSL_NAMES.flatMap(usesOf);
  const { code } = lowerWgsl(wgslWith('vec3f', uses));
  const called = new Set([...code.matchAll(/\b(?!lk|f\()([a-z]\w*)[(<]/g)].map((it) => it[1]));
  assert.ok(called.has('exp2') && called.has('select'));
  const sources = ['f32', 'vec3f', 'vec2h'].flatMap((type) =>
    [...called].map((name) => wgslWith(type, uses, `fn ${name}() {}`)),
  );
  assert.ok(assertSameAsFull('wgsl', lowerWgsl, sources) > called.size);
});

test('WGSL: so are awkward, random and damaged shaders', () => {
  const rng = random(1);
  const awkward = Object.values({ ...EDITS, ...UNFINISHED }).map(shaderOf);
  const sources = [
    ...awkward,
    ...times(100, () => shaderOf({ body: randomBody(rng) })),
    ...times(3000, (index) => damaged(awkward[index % awkward.length], rng)),
  ];
  const inBrowser = sources.filter((source) => !/64|\dl[fiu]/.test(source));
  assert.ok(assertSameAsFull('wgsl', lowerWgsl, inBrowser) > 400);
});

const lowerGlsl = (source) => fullGlsl.lower(source, { finished: true });

test('GLSL: each built-in, alone in a shader, is lowered as by the full engine', () => {
  const heads = ['#version 300 es', '#version 100'].flatMap((version) =>
    ['highp', 'mediump'].map((precision) => `${version}\nprecision ${precision} float;`),
  );
  const uses = namesIn('webgl', 'glslName').flatMap(usesOf);
  const bodies = ['float', 'vec3'].flatMap((type) =>
    uses.map((use) => `uniform T a, b; void main() { ${use}; }`.replaceAll(/\bT\b/g, type)),
  );
  const sources = heads.flatMap((head) => bodies.map((body) => `${head}\n${body}`));
  assert.ok(assertSameAsFull('glsl', lowerGlsl, sources) > 400);
});

test('GLSL: so are awkward and damaged shaders', () => {
  const rng = random(1);
  const awkward = [
    ...glslEdits.EDITS.map(({ marked }) => glslEdits.sourceOf(marked)),
    'uniform float a; void main() { sq\\\nrt(a); }',
  ];
  const others = times(3000, (index) => damaged(awkward[index % awkward.length], rng));
  assert.ok(assertSameAsFull('glsl', lowerGlsl, [...awkward, ...others]) > 400);
});

test('a shader that it cannot lower goes on as it is, with a warning that has the place', () => {
  for (const [source, reason] of [
    [TANH.replace('(x)', '(return)'), /sky:1:35: expected an expression/],
    [`enable f16; ${TANH.replaceAll('f32', 'f16')}`, /sky:1:\d+: this type needs `lowerGpu`/],
    [TANH.replaceAll('f32', 'f64'), /sky:1:9: this type needs `lowerGpu`/],
  ]) {
    const { wgsl, warnings } = loadAuto();
    assert.equal(wgsl(source, { label: 'sky', features: [] }), source);
    assert.equal(wgsl(TANH), lowerWgsl(TANH).code);
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], reason);
  }
});

test('only a shader that may be at risk starts the engine', () => {
  const { glsl, wgsl, warnings } = loadAuto(NO_WASM);
  glsl('bool f(float power) { return power == 1.0 || floor(power) != -2.; }');
  wgsl('fn f(power: f32) -> bool { return power == 1.0 || floor(power) != -2; }');
  assert.deepEqual(warnings, []);
  for (const source of [TANH, TANH.replace('tanh', 'sqrt')]) assert.equal(wgsl(source), source);
  assert.equal(glsl(SKY_FRAG), SKY_FRAG);
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /could not load.*WebAssembly is not defined/);
});

test('where it may patch nothing, it warns once', () => {
  const { wgsl, warnings } = loadAuto('Object.freeze(GPUDevice.prototype)');
  assert.deepEqual([wgsl(TANH), warnings.length], [TANH, 1]);
});

test('importing it in Node does nothing', () => {
  const input = `const before = Object.getOwnPropertyNames(globalThis).join();
    console.warn = console.log;
    const exported = Object.keys(await import('lowerkit/auto'));
    console.log(exported, before === Object.getOwnPropertyNames(globalThis).join());`;
  assert.equal(outputOf(process.execPath, ['--input-type=module'], { input }), '[] true\n');
});

test('any bytes survive as text, which is safe in a script of any encoding', () => {
  const bytes = Uint8Array.from(times(5000, (index) => (index < 256 ? index : index ** 2 % 251)));
  assert.deepEqual(decode(encode(bytes)), bytes);
  assert.doesNotMatch(AUTO_SCRIPT, /[^\n -~]|<\/script|<!--/);
});

// Only the quick build keeps the functions' names.
const isQuick = readFileSync(join(root, 'pkg/wasm/lowerkit_auto_bg.wasm')).includes('lowerkit::');

test('it is at most 200 KB gzipped', skipUnless(!isQuick, 'this is the quick build'), () => {
  const { length } = gzipSync(AUTO_SCRIPT);
  assert.ok(length <= 200_000, `${length} bytes`);
});
