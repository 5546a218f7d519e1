// What each rewrite says of its risk and its cost, and the report that `lowerkit check` makes of them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { lower as lowerIr, rules } from 'lowerkit';
import { lower } from 'lowerkit/wgsl';
import { lowerkit } from '../support/command.js';
import { scratch } from '../support/scratch.js';

const [NAN, WRONG, DIGITS, NO_FAULT] = [1, 2, 3, 4];

const wgsl = (call) => `fn f(x: f32, y: f32, v: vec3f) { _ = ${call}; }`;

function only(rewrites) {
  assert.equal(rewrites.length, 1);
  return rewrites[0];
}

function assertRisk(rewrite, rank, words) {
  assert.match(rewrite.risk, words);
  assert.equal(rewrite.rank, rank, rewrite.risk);
}

const SITES = [
  ['pow(x, y)', NAN, /base is negative, even where the exponent is whole/],
  ['pow(x, 3.0)', NAN, /base is negative, though the exponent is whole/],
  ['pow(x, 2.2)', NAN, /base is negative; lowering mends only/],
  ['pow(x, 1.0 / 2.2)', NAN, /base is negative; lowering mends only/],
  ['pow(abs(x), y)', NAN, /^[^;]*both zero$/],
  ['pow(max(x, 0.0), 2.2)', WRONG, /base is zero/],
  ['pow(saturate(x), 5.0)', DIGITS, /10 squared/],
  ['pow(10.0, y)', DIGITS, /10 squared/],
  ['pow(max(x, 0.01), 2.2)', DIGITS, /very large or very small/],
  ['atan2(y, x)', NAN, /both inputs are zero/],
  ['atan2(y, 2.0)', WRONG, /other input is zero/],
  ['smoothstep(x, y, 0.5)', NAN, /edges are equal/],
  ['smoothstep(1.0, 0.0, x)', WRONG, /first edge is above/],
  ['normalize(v)', NAN, /vector is zero/],
  ['acos(x)', NAN, /past 1 or -1/],
  ['x % y', WRONG, /dividend is large/],
  ['x % 2.0', WRONG, /power of two/],
  ['x != x', WRONG, /take a NaN for a number/],
  ['x == x', WRONG, /take a NaN for a number/],
  ['sin(x)', DIGITS, /past pi/],
];
for (const [call, rank, words] of SITES) {
  test(`the risk of ${call}`, () => assertRisk(only(lower(wgsl(call)).rewrites), rank, words));
}

test('sites that share a helper each have their own risk', () => {
  const { rewrites } = lower(wgsl('atan2(y, x) + atan2(y, 2.0)'));
  assert.deepEqual(
    rewrites.map((it) => it.rank),
    [NAN, WRONG],
  );
});

test('what `expand` names says so, whether or not it had a fault', () => {
  for (const name of ['exp2', 'tanh']) {
    const { rewrites } = lower(wgsl(`${name}(x)`), { expand: [name] });
    assertRisk(only(rewrites), NO_FAULT, /`expand` names it/);
  }
});

const ir = (...lines) =>
  `define float @f(float %x, float %y) {\n${lines.join('\n')}\nret float %r\n}`;
const call = (name, operands, result = 'r') =>
  `%${result} = call float @llvm.${name}.f32(${operands.map((it) => `float ${it}`).join(', ')})`;

test('in LLVM IR, the risk goes by the target and by the constants', () => {
  const risk = (target, ...lines) =>
    only(
      lowerIr(ir(...lines), { target, cpu: target === 'amdgcn' ? 'gfx1030' : undefined }).rewrites,
    );
  assertRisk(risk('amdgcn', call('tanh', ['%x'])), NO_FAULT, /target lacks it/);
  assertRisk(risk('vulkan', call('tanh', ['%x'])), NAN, /input is large/);
  assertRisk(risk('amdgcn', call('pow', ['%x', '3.0'])), NAN, /though the exponent is whole/);
  assertRisk(risk('amdgcn', call('pow', ['10.0', '%y'])), DIGITS, /10 squared/);
  // C has no power of a negative base here either.
  assertRisk(risk('amdgcn', call('pow', ['%x', '2.5'])), DIGITS, /very large/);
  const chain = [call('minnum', ['%x', '%y'], 'a'), call('minnum', ['%a', '1.0'])];
  assertRisk(risk('amdgcn', ...chain), NO_FAULT, /chain/);
});

test('the count is how far the code grows', () => {
  const size = (text) => text.match(/^\s+(%\S+ = |call |br |ret |store )/gm).length;
  const TARGETS = { atan2: 'dxil', frem: 'nvptx', tanh: 'amdgcn' };
  for (const [name, target] of Object.entries(TARGETS)) {
    const text = readFileSync(new URL(`../../www/examples/${name}.ll`, import.meta.url), 'utf8');
    const { code, rewrites } = lowerIr(text, { target, keep: ['outline'] });
    const added = rewrites.reduce((sum, it) => sum + it.added, 0);
    assert.equal(added, size(code) - size(text), name);
  }
});

test('a call to a shared function counts as if it were inlined', () => {
  const calls = Array.from({ length: 20 }, (_, at) =>
    call('sin', ['%x'], at === 0 ? 'r' : `s${at}`),
  );
  const [shared, inline] = [[], ['outline']].map((keep) =>
    lowerIr(ir(...calls), { target: 'nvptx', keep }),
  );
  assert.match(shared.code, /define .*@lowerkit\./);
  const counts = ({ rewrites }) => rewrites.map((it) => it.added);
  assert.deepEqual(counts(shared), counts(inline));
  assert.ok(counts(inline)[0] > 30);
});

test("in WGSL, the count is the helper's", () => {
  assert.equal(only(lower(wgsl('pow(x, 4.0)')).rewrites).added, 1);
  const { cost } = rules({ target: 'webgpu' }).find(
    (it) => it.operation === 'tanh' && it.type === 'float',
  );
  const { added } = only(lower(wgsl('tanh(x)')).rewrites);
  // WGSL has a multiply-add, which SPIR-V spells as two.
  assert.ok(added > cost / 2 && added < cost, `${added} beside ${cost}`);
});

test('the report is worst first over all files, and ends with the count', () => {
  const cwd = scratch({
    'a.wgsl':
      'fn shade(t: f32) -> f32 {\n  let wave = sin(t);\n  return sqrt(max(wave, 0.0)) + wave % t;\n}',
    'b.wgsl': 'fn tint(v: vec3f) -> vec3f { return normalize(v); }',
  });
  const [sin, rest, unit] = JSON.parse(
    lowerkit(['check', 'a.wgsl', 'b.wgsl', '--json'], { cwd }).stdout,
  );
  const stdout = `\
b.wgsl:1:37: normalize: ${unit.risk} (vec3<f32>, in tint, adds ${unit.added})
a.wgsl:3:38: %: ${rest.risk} (f32, in shade, adds ${rest.added})
a.wgsl:2:14: sin: ${sin.risk} (f32, in shade, adds ${sin.added})
3 sites: 1 can make a NaN, 1 can be wrong, 1 can lose digits. Lowering adds ${sin.added + rest.added + unit.added} instructions.
`;
  assert.deepEqual(lowerkit(['check', 'a.wgsl', 'b.wgsl'], { cwd }), {
    status: 1,
    stdout,
    stderr: '',
  });
});
