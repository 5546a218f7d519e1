// What `expand: ['f16']` does to a WGSL source. tests/judge/f16-wgsl runs the results.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit/wgsl';
import { CASES } from '../judge/f16-wgsl/cases.js';
import { random } from '../judge/native/inputs.js';
import { damaged } from '../support/wgsl/random.js';

const emulate = (source) => lower(source, { expand: ['f16'] });
const withoutPrefix = (source) => emulate(source).code.replace(/lk[\da-f]{6}_/g, '');
const buffer = (type) => `@group(0) @binding(0) var<storage, read_write> b: ${type};`;

function assertRefused(source, code, text, message) {
  assert.throws(
    () => emulate(source),
    (error) => {
      assert.equal(error.code, code);
      assert.match(error.message, message);
      assert.ok(error.message.includes(`:1:${source.indexOf(text) + 1}: `), error.message);
      return true;
    },
  );
}

test('a shader without f16 stays as it is, finished or not', () => {
  for (const source of [
    'fn f(x: f32) -> f32 { return quantizeToF16(x); } // f16',
    'alias f16 = f32; struct S { vec2h: f16 }',
    '#ifdef A\nconst a = #{B};\n#endif\n',
  ]) {
    const { code, rewrites } = emulate(source);
    assert.deepEqual([code, rewrites], [source, []]);
  }
});

test('each line keeps its number, and its comments', () => {
  const source = `enable f16, subgroups; // a\n${buffer('array<\nvec4h> /* b */')}\nfn f(i: i32) {\n  b[i] // c\n  .x\n  += 1h;\n} // d`;
  const lines = withoutPrefix(source).split('\n');
  assert.deepEqual(lines.slice(0, 8), [
    'enable  subgroups; // a',
    '@group(0) @binding(0) var<storage, read_write> b: array<array<atomic<u32>, 2>>',
    ' /* b */;',
    'fn f(i: i32) {',
    '  update1_b(fetch0_b(u32(i) // c',
    '  )',
    '  , 1f);',
    '} // d',
  ]);
});

test('the guards and the emulation are reported at their places in the source', () => {
  const { rewrites } = emulate(
    `enable f16;\n${buffer('array<f16>')}\nfn f() { b[0] = tanh(b[1]); }`,
  );
  assert.deepEqual(
    rewrites.map(({ sourceName, type, line, column }) => [sourceName, type, line, column]),
    [
      ['f16', 'f16', 1, 8],
      ['tanh', 'f16', 3, 17],
    ],
  );
});

test('a call that the guards spare, or that is marked, stays so when it is lowered again', () => {
  const { code } = emulate(`enable f16; var<workgroup> t: f16;
    fn f(x: f32) -> f16 { t = /* lowerkit-keep */ tanh(t); return asin(f16(saturate(x))); }`);
  assert.doesNotMatch(code, /_tanh_/);
  assert.equal(emulate(code).code, code);
});

test('only a store to part of a word that has another half makes a buffer atomic', () => {
  for (const [type, statement, isAtomic] of [
    ['array<f16>', '_ = b[i];', false],
    ['array<vec4h>', 'b[i] *= 2;', false],
    ['array<vec3h>', 'b[i] = vec3h();', false],
    ['array<Pair>', 'b[i] = Pair();', false],
    ['array<Padded>', 'b[i].x = 1;', false],
    ['array<f16>', 'b[i] = 1;', true],
    ['array<vec2h>', 'b[i].x = 1;', true],
    ['array<Pair>', 'b[i].x = 1;', true],
  ]) {
    const { code } = emulate(`struct Pair { x: f16, y: f16 } struct Padded { x: f16, y: u32 }
      ${buffer(type)} fn f(i: u32) { ${statement} }`);
    assert.equal(code.includes('atomic'), isAtomic, `${type}: ${statement}`);
  }
});

test('a value that is sure to be a half is not rounded again', () => {
  for (const [value, isRounded] of [
    ['weight(i)', false],
    ['-max(b[i], 0.1)', false],
    ['f16((i >> 4) & 0xF)', false],
    ['f16(unpack4xU8(i).x)', false],
    ['weight(i) * b[0]', true],
    ['f16(i & 0xFFF)', true],
  ]) {
    const { code } = emulate(`${buffer('array<f16>')} var<workgroup> tile: f16;
      fn weight(i: u32) -> f16 { var value = 0h; if (i < 9) { value = b[i]; } return value; }
      fn f(i: u32) { tile = ${value}; }`);
    assert.equal(code.includes('roundtohalf'), isRounded, value);
  }
});

test('what cannot be emulated is an error at its place, even after a guard has moved it', () => {
  const guarded = 'enable f16; fn g(x: f16) -> f16 { return x % tanh(x); }';
  for (const [rest, text, message] of [
    ['var<workgroup> t: array<f16, #{N}>;', '#{N}', /unfinished/],
    ['@if(A) const a = 1h;', '@if', /unfinished/],
    ['fn f() -> f16 { return weights[0]; }', 'weights', /does not settle/],
    ['alias M = subgroup_matrix_left<f16, 8, 8>;', 'subgroup_', /no form without f16/],
    [`${buffer('array<f16>')} fn f() { other(&b); }`, 'other', /point to words/],
    [`${buffer('S')} struct S { a: array<f16, countOneBits(7)>, z: f16 }`, 'b: S', /size/],
    ['override select = 1;', 'select', /rename it/],
  ]) {
    assertRefused(`${guarded} ${rest}`, 'unsupported', text, message);
  }
  assertRefused(`${guarded} const big = 65520h;`, 'invalid-ir', '65520h', /too large/);
  assertRefused(`${guarded} struct S { x: f16, s: S } ${buffer('S')}`, 'limit', 's: S', /limit/);
});

test('a damaged shader is lowered or refused, and never stops the engine', () => {
  const [rng, outcomes] = [random(16), new Set()];
  for (const { code } of Object.values(CASES)) {
    for (let round = 0; round < 200; round++) {
      const source = damaged(code, rng);
      try {
        outcomes.add(emulate(source).rewrites.length > 0 && 'lowered');
      } catch (error) {
        assert.match(
          error.code ?? '',
          /^(syntax|unsupported|limit|invalid-ir)$/,
          `${error}\n${source}`,
        );
        outcomes.add(error.code);
      }
    }
  }
  assert.ok(outcomes.has('lowered') && outcomes.has('unsupported'));
});
