// The playground's parts that need no browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync, inflateSync } from 'node:zlib';
import { lower } from 'lowerkit';
import { diffLines } from '../../www/src/engine/diff.js';
import { lowerForDisplay } from '../../www/src/engine/lowering.js';
import { evaluateAll, measure } from '../../www/src/engine/measuring.js';
import { listSpirv } from '../../www/src/engine/spirv-listing.js';
import { fromFragment, toFragment } from '../../www/src/link.js';
import { parseNumbers, roundTo, show } from '../../www/src/numbers.js';
import { BLANK } from '../../www/src/state.js';
import { compile, disassemble, needsTools } from '../judge/spirv/tools.js';
import { example, LINKS } from './page.js';

const fragmentOf = (fields) => `#v1=${deflateSync(JSON.stringify(fields)).toString('base64url')}`;

const GLSL = `#version 450
  layout(binding = 0) buffer Data { vec4 v; };
  void main() { v = vec4(mod(v.x, v.y), mod(v.z, 3.0), asinh(v.w), pow(v.x, v.y)); }`;

test('links from every release open whole', async () => {
  for (const { fragment, state } of LINKS) {
    assert.deepEqual(await fromFragment(fragment), { ...BLANK, ...state });
  }
});

test('a link is what its description says', async () => {
  const [version, payload] = (await toFragment(LINKS[0].state)).split('=');
  assert.equal(version, '#v1');
  assert.deepEqual(JSON.parse(inflateSync(Buffer.from(payload, 'base64url'))), LINKS[0].state);
  assert.deepEqual(await fromFragment(fragmentOf({ source: 'x', later: 1 })), {
    ...BLANK,
    source: 'x',
  });
});

test('a wrong link is refused in words', async () => {
  const wrong = [
    null,
    {},
    { source: 1 },
    { source: '', format: 'hlsl' },
    { source: '', keep: [1] },
  ];
  const tooLarge = { source: ' '.repeat(2 ** 25) };
  const fragments = ['#top', '#v1=', '#v1=*', LINKS[0].fragment.slice(0, -9)];
  for (const fragment of [...fragments, ...[...wrong, tooLarge].map(fragmentOf)]) {
    await assert.rejects(fromFragment(fragment), /link is damaged/);
  }
  await assert.rejects(fromFragment('#v2=abc'), /format 2, and needs a newer/);
});

test('hunks turn the input into the output', () => {
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % below;
  };
  const lines = () => Array.from({ length: random(30) }, () => String(random(20)));
  for (let round = 0; round < 500; round++) {
    const [before, after] = [lines(), lines()];
    const patched = [...before];
    for (const [from, to, newFrom, newTo] of diffLines(before, after).reverse()) {
      patched.splice(from, to - from, ...after.slice(newFrom, newTo));
    }
    assert.deepEqual(patched, after);
  }
  assert.deepEqual(diffLines([...'abcde'], [...'axycez']), [
    [1, 2, 1, 3],
    [3, 4, 4, 4],
    [5, 5, 5, 6],
  ]);
});

test('numbers are read, rounded and shown in their type', () => {
  assert.deepEqual(parseNumbers('-inf, NaN −0 1e-8'), [-Infinity, Number.NaN, -0, 1e-8]);
  assert.equal(parseNumbers('1, two'), undefined);
  assert.deepEqual(parseNumbers('1.0f -2.f .5h 1e-3F 1.5lf 7u 3i 0x1f 0xFFFFFFFFu -0x10'), [
    1,
    -2,
    0.5,
    1e-3,
    1.5,
    7,
    3,
    31,
    2 ** 32 - 1,
    -16,
  ]);
  for (const wrong of ['f', '1ff', 'u7']) assert.equal(parseNumbers(wrong), undefined, wrong);
  const halves = [1 + 2 ** -11, 1 + 2 ** -11 + 2 ** -30, 65519, -65520, -1e-9];
  assert.deepEqual(
    halves.map((x) => roundTo(x, 'half')),
    [1, 1 + 2 ** -10, 65504, -Infinity, -0],
  );
  assert.deepEqual(
    [0.1, -0, 1e10].map((x) => show(Math.fround(x), 'float')),
    ['0.1', '-0', '1e10'],
  );
});

test('the SPIR-V listing has the names and ids that spirv-dis has', needsTools, () => {
  const essence = (line) => line.match(/%\d+|\bOp\w+|(?<=OpExtInst %\d+ %\d+ )\w+/g).join(' ');
  for (const input of [example('tonemap.spv'), compile(GLSL)]) {
    const { code } = lower(input);
    const expected = disassemble(code, '--raw-id').trim().split('\n').map(essence);
    assert.deepEqual(listSpirv(code).lines.slice(1).map(essence), expected);
    const swapped = Buffer.from(code).swap32();
    assert.deepEqual(listSpirv(swapped).lines, listSpirv(code).lines);
  }
});

test("a rewrite's result is its own lines, and no neighbour's", async () => {
  const { output } = await lowerForDisplay({ ...BLANK, source: example('vortex.ll') });
  const lines = output.text.split('\n');
  const names = { atan2: /^ {2}%(6|v6\.t\d+) /, frem: /^ {2}%rem\.i/, exp: /^ {2}%(7|v7\.t\d+) / };
  for (const [operation, name] of Object.entries(names)) {
    const [[from, to]] = output.rewrites.find((it) => it.operation === operation).lines;
    assert.deepEqual(
      lines.slice(from, to),
      lines.filter((line) => name.test(line)),
    );
  }
});

test("a rewrite's lines are the editor's, whatever ends them", async () => {
  const source = '// é\r\n// \u2028\rfn f(x: f32) -> f32 {\r\n  return tanh(x);\r\n}\r\n';
  const { output } = await lowerForDisplay({ ...BLANK, format: 'wgsl', source });
  const [{ lines, call }] = output.rewrites;
  assert.deepEqual(lines[0], [3, 4]);
  assert.match(output.text.slice(call.from, call.to), /^\w+tanh_f32\(x\)$/);
  assert.match(
    output.text
      .split('\n')
      .slice(...lines[1])
      .join('\n'),
    /^\/\/.*\nfn [^}]*}$/,
  );
});

/** Each side's name, and what it gives for one input. */
async function tryRule(fields, input, index = 0) {
  const state = { ...BLANK, ...fields };
  const { sides } = await measure({ state, index });
  const trials = await evaluateAll({ state, rules: sides.map((it) => it.rule), inputs: [input] });
  return Object.fromEntries(sides.map(({ name }, at) => [name, trials[at][0].rounded.actual]));
}

test("upstream's rule is found for the same place, and only where it has one", async () => {
  const source = (body) => `fn f(a: f32, b: f32) -> f32 { return ${body}; }`;
  const wgsl = (body) => ({ format: 'wgsl', source: source(body) });
  const remainders = { lowerkit: 1, upstream: Math.fround(0.99999976) };
  assert.deepEqual(await tryRule(wgsl('asinh(a) + a % b'), [7, 3], 1), remainders);
  assert.deepEqual(await tryRule(wgsl('asinh(a)'), [0]), { lowerkit: 0 });
  // Upstream refuses this module for its other operation.
  const refused = `define float @f(float %a, float %b) {
    %r = frem float %a, %b\n%s = call float @llvm.minimum.f32(float %r, float %b)\nret float %s\n}`;
  assert.deepEqual(await tryRule({ source: refused, target: 'dxil' }, [7, 3]), remainders);
});

test("a link's variant counts a second exponent that is rounded alike last", async () => {
  const source = 'fn f(x: f32) -> f32 { return pow(x, 2.2) + pow(x, 2.4) + pow(x, x); }';
  const exponents = [];
  for (const variant of [-1, 0, 1, 2]) {
    const state = { ...BLANK, format: 'wgsl', source, variant };
    exponents.push((await measure({ state, index: 1 })).report.constants[1]?.toFixed(1));
  }
  assert.deepEqual(exponents, ['2.4', '2.2', undefined, '2.4']);
});
