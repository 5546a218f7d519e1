// 64-bit types in WGSL: what is reported, refused and left alone. tests/judge has the values.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LowerError, lower, lowerDevice, verify } from 'lowerkit/wgsl';
import { CONSTANTS, PROGRAMS } from '../judge/doubles-wgsl/programs.js';
import { random } from '../judge/native/inputs.js';
import { damaged } from '../support/wgsl/random.js';

const SHADER = `fn f(d: f64, n: vec2<i64>, x: f32) -> f32 {
  let sum = d *
    0.1 + f64(x % 3); // a comment
  return tanh(f32(sum)) + f32((n / 3).x);
}
`;

const namesWideType = (code) => /\b[fiu]64\b|\dl[fiu]\b/.test(code.replace(/\/\/.*/g, ''));

test('each operation is reported where the source has it, beside the guards', () => {
  const listed = lower(SHADER).rewrites.map(
    (it) => `${it.line}:${it.column} ${it.sourceName} ${it.operation} ${it.type}`,
  );
  assert.deepEqual(listed, [
    '1:9 f64 f64 f64',
    '1:22 i64 i64 u64',
    '2:15 * fmul f64',
    '3:9 + fadd f64',
    '3:11 f64 fpext f32',
    '3:17 % frem f32',
    '4:10 tanh tanh f32',
    '4:15 f32 fptrunc f64',
    '4:27 f32 sitofp i64',
    '4:34 / sdiv vec2<i64>',
  ]);
});

test('a later warning or error has its place in the source', () => {
  const head = 'enable f16; const k = 1lf + 2; override a = 2.0;';
  const [warning] = lower(`${head} override b = pow(a, a);`).warnings;
  assert.equal(warning.offset, head.length + ' override b = '.length);
  assert.throws(() => lower(`${head} const c = 7e4h;`, { expand: ['f16'] }), {
    offset: head.length + ' const c = '.length,
  });
});

test('lines keep their numbers, and a second lowering changes nothing', () => {
  for (const source of [SHADER, CONSTANTS, ...Object.values(PROGRAMS)]) {
    const numbered = source.split('\n').map((line, at) => `${line} // line ${at}`);
    const { code } = lower(numbered.join('\n'));
    const lines = code.split('\n');
    for (const at of numbered.keys()) assert.ok(lines[at].endsWith(`// line ${at}`), lines[at]);
    assert.ok(!namesWideType(code));
    assert.equal(lower(code).code, code);
  }
});

test('verify measures each rule', () => {
  const { ok, rules } = verify(SHADER, { samples: 500 });
  assert.ok(ok);
  const passed = rules.filter((it) => it.status === 'passed').map((it) => it.operation);
  for (const name of ['fmul', 'fadd', 'fpext', 'fptrunc', 'sdiv', 'sitofp', 'tanh']) {
    assert.ok(passed.includes(name), `${name} is not among ${passed}`);
  }
});

test('`keep`, another target, or the device says that a type is real', () => {
  const source = 'enable wgpu_f64, wgpu_int64; fn f(d: f64, n: u64) { _ = d * d; _ = n * n; }';
  const left = (code) =>
    ['wgpu_f64', 'd * d', 'wgpu_int64', 'n * n'].filter((it) => code.includes(it));
  const onDevice = (features, options) =>
    lowerDevice(
      { features: new Set(features), createShaderModule: ({ code }) => code },
      options,
    ).createShaderModule({ code: source });

  assert.doesNotMatch(lower(source).code, /enable/);
  assert.deepEqual(left(lower(source, { keep: ['f64'] }).code), ['wgpu_f64', 'd * d']);
  assert.deepEqual(left(lower(source, { keep: ['i64'] }).code), ['wgpu_int64', 'n * n']);
  assert.equal(lower(source, { target: 'vulkan' }).code, source);
  assert.deepEqual(left(lower(source, { target: 'generic', expand: ['i64'] }).code).length, 2);

  assert.equal(onDevice([]), lower(source).code);
  assert.equal(onDevice(['shader-f64']), lower(source, { keep: ['f64'] }).code);
  assert.equal(onDevice(['shader-f64', 'shader-int64']), source);
  assert.equal(onDevice(['shader-f64'], { expand: ['f64'] }), lower(source).code);
});

test('a shader with a type of its own by that name is not touched', () => {
  for (const source of [
    'struct u64 { lo: u32, hi: u32 } fn f(a: u64) -> u64 { return u64(a.lo + 1, a.hi); }',
    'alias i64 = vec2u; alias f64 = f32; fn f(a: i64, b: f64) { _ = a + a; _ = b * b; }',
    '#import wide::u64\nfn f(a: u64) -> u64 { return a; }',
    'struct S { f64: u32 } fn f(u64: S) -> u32 { return u64.f64; } // f64',
  ]) {
    assert.deepEqual({ ...lower(source) }, { code: source, warnings: [], rewrites: [] });
  }
});

test('what cannot be emulated is an error at its place', () => {
  // A caret stands before the place.
  for (const [marked, message] of [
    ['var<workgroup> a: array<^atomic<u64>, 2>;', /`atomic<u64>` is a 64-bit atomic/],
    ['var t: ^texture_storage_2d<r64uint, atomic>;', /64-bit texels/],
    ['override ^scale: f64 = 1;', /`scale` is an override/],
    ['override k = 1f; var<private> x = ^f64(k);', /override expression/],
    ['@vertex fn f(@location(0) ^p: vec3<f64>) {}', /`p` passes between stages/],
    ['struct Out { @location(0) ^id: u64 }', /`id` passes between stages/],
    ['@fragment fn ^f() -> @location(0) f64 { return 1; }', /to another stage/],
    ['fn f(n: u64) { switch ^n { default {} } }', /switched on/],
    ['fn f(x: f64) { _ = ^subgroupAdd(x); }', /`subgroupAdd` has no form/],
    ['fn f(x: f64) { _ = ^dpdx(x); }', /`dpdx` has no form/],
    ['fn f(x: f64) { _ = ^elsewhere(x); }', /`elsewhere` has no known meaning/],
    ['fn f(x: f64) { _ = x * ^ELSEWHERE; }', /does not settle/],
    ['fn f(x: f64, n: u64) { _ = x ^+ n; }', /no known meaning/],
    ['fn f(n: u64) { let x: f64 = ^n; }', /`n` gives u64, where f64 is needed/],
    ['fn f(n: u64) { f(^1.5); }', /gives a float/],
    ['fn f(n: i64) { _ = ldexp(1f, ^n); }', /where i32 is needed/],
    ['fn f(n: u64) { _ = n.^x; }', /no member/],
    ['fn f(x: f64) { _ = ^~x; }', /no known meaning/],
    ['fn f() { var v: vec2<f64>; v.^yx.x = 1; }', /swizzle/],
    ['const x: f64 = 4294967296 ^* 4294967296;', /no value/],
    ['fn f(n: i64) { _ = n / ^(1 << 63); }', /no value/],
    ['var<immediate> m: mat2x2<f64>; fn f() { let p = &m^[1]; }', /has no pointer/],
    [
      'struct S { a: array<vec2<f64>, 3 & 2>, b: array<vec2<f64>, 3 & 1> } var<uniform> ^u: S;',
      /count/,
    ],
    ['fn f() { var v: vec2<f64>; v.^yx = v; }', /swizzle/],
    ['const n: u64 = ^-1;', /does not fit/],
    ['const n = ^18446744073709551616lu;', /cannot work out/],
    ['const x = ^1e999lf;', /cannot work out/],
    ['const n = 1li ^/ 0;', /no value/],
    ['const x = ^f32(1e300lf);', /too large/],
    [
      'struct S { v: vec3<f64>, w: f64 } var<uniform> u: S; fn f() { let p = &u.^v; }',
      /has no pointer/,
    ],
  ]) {
    const expected = { code: 'unsupported', offset: marked.indexOf('^'), message };
    assert.throws(() => lower(marked.replace('^', '')), expected, marked);
  }
  const bits = 'fn f(x: f64) -> u64 { return bitcast<u64>(x); }';
  assert.throws(() => lower(bits, { keep: ['f64'] }), /keep both f64 and i64, or neither/);
});

test('an unfinished shader keeps its 64-bit types, with a warning, and gets its guards', () => {
  const guarded = 'fn g(x: f32) -> f32 { return tanh(x); }\n';
  for (const marked of ['#ifdef A\nfn f(x: ^u64) {}\n#endif', 'fn f(x: ^f64) { _ = x + #{K}; }']) {
    const source = guarded + marked.replace('^', '');
    const { code, warnings } = lower(source);
    assert.equal(code, lower(source, { keep: ['f64', 'i64'] }).code);
    assert.match(code, /_tanh_f32\(x\)/);
    assert.deepEqual(
      warnings.map((it) => [it.code, it.offset]),
      [['unsupported', guarded.length + marked.indexOf('^')]],
    );
  }
});

test('what would be too deep or too large is past a limit', () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `const a${n + 1} = array(a${n}, a${n});`);
  const nested = `${'array<'.repeat(40)}f64${', 2>'.repeat(40)}`;
  for (const source of [
    `fn f(x: f64) { _ = ${'- '.repeat(10_000)}x; }`,
    `fn f(x: f64) { _ = x${' + x'.repeat(10_000)}; }`,
    `const a0 = 0.1; ${doubling.join('')} const b: ${nested} = a40;`,
  ]) {
    assert.throws(() => lower(source), { code: 'limit' });
  }
});

test('a long chain of constants is worked out', () => {
  const names = Array.from({ length: 20_000 }, (_, n) => `const k${n} = k${n + 1};`).join('');
  const { code } = lower(
    `const sum = u32(k0${' + 1'.repeat(20_000)}); ${names} const k20000 = 5lu;`,
  );
  assert.match(code, /^const sum = 20005u\s*;/);
});

test('a damaged shader is lowered or refused, and never a crash', () => {
  const rng = random(64);
  let lowered = 0;
  for (const source of [CONSTANTS, ...Object.values(PROGRAMS)]) {
    for (let round = 0; round < Number(process.env.LOWERKIT_SEEDS ?? 60); round++) {
      const input = damaged(source, rng);
      try {
        lower(input);
        lowered++;
      } catch (error) {
        assert.ok(error instanceof LowerError && error.code !== 'internal', `${error}\n${input}`);
      }
    }
  }
  assert.ok(lowered > 30);
});
