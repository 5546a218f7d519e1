// Each format's own names for operations, in results, options and messages.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as core from 'lowerkit';
import * as wgsl from 'lowerkit/wgsl';
import { root } from '../../scripts/setup/process.js';
import { lowerkit } from '../support/command.js';

const REMAINDERS = `fn f(x: f32, i: i32, u: u32) -> f32 {
  return tanh(x % 3.0) + f32(i % i / i >> u) + f32(u % u / u << u);
}`;
const FREM = 'define float @f(float %x) {\n  %r = frem float %x, 3.0\n  ret float %r\n}';
const TONEMAP = readFileSync(join(root, 'www/examples/tonemap.spv'));

const namesIn = (list) => list.map((it) => `${it.operation} ${it.sourceName}`).sort();

test('rewrites and reports have both names', () => {
  const samples = { samples: 1 };
  assert.deepEqual(namesIn(wgsl.lower(REMAINDERS).rewrites), ['frem %', 'tanh tanh']);
  assert.deepEqual(namesIn(wgsl.verify(REMAINDERS, samples).rules), ['frem %', 'tanh tanh']);
  assert.deepEqual(namesIn(core.lower(FREM, { target: 'dxil' }).rewrites), ['frem frem']);
  assert.deepEqual(namesIn(core.lower(TONEMAP).rewrites), ['atan2 Atan2', 'pow Pow', 'tanh Tanh']);
});

test("keep and expand take a format's name as they do ours, in any format", () => {
  for (const [engine, input, target, ours, others] of [
    [wgsl, REMAINDERS, 'webgpu', 'frem', ['%', '%.f32', 'OpFRem']],
    [core, FREM, 'vulkan', 'frem', ['%', 'OpFRem.f32']],
    [core, TONEMAP, 'vulkan', 'pow', ['Pow', 'llvm.pow']],
  ]) {
    for (const [option, on] of Object.entries({ keep: target, expand: 'generic' })) {
      const codeWith = (names) => engine.lower(input, { target: on, [option]: names }).code;
      assert.notDeepEqual(codeWith([ours]), codeWith([]));
      for (const name of others) assert.deepEqual(codeWith([name]), codeWith([ours]), name);
    }
  }
});

test("a name that two formats share means the input's own", () => {
  const rounding = 'fn f(x: f32) -> f32 { return round(x); }';
  const { rewrites } = wgsl.lower(rounding, { expand: ['round'] });
  assert.deepEqual(namesIn(rewrites), ['roundeven round']);
  const even = FREM.replace('frem float %x, 3.0', 'call float @llvm.roundeven.f32(float %x)');
  assert.equal(core.lower(even, { target: 'generic', expand: ['round'] }).code, even);
});

test('the built-ins that WGSL defines well are left alone', () => {
  const sound = `fn f(x: f32, v: vec3f, u: u32) -> f32 {
    _ = inverseSqrt(x) + fract(x) + saturate(x) + clamp(x, x, x) + step(x, x) + round(x);
    _ = radians(x) + degrees(x) + quantizeToF16(x) + fma(x, x, x) + ldexp(x, i32(u));
    _ = unpack2x16float(pack2x16float(v.xy) + clamp(u, u, u) + countOneBits(u));
    return length(cross(v, v)) + dot(v, v);
  }`;
  const { code, warnings } = wgsl.lower(sound);
  assert.deepEqual([code, warnings], [sound, []]);
});

test("a wrong name gets a hint in the input's own terms", () => {
  assert.throws(() => core.lower(TONEMAP, { keep: ['OpFRme'] }), /did you mean 'OpFRem'/);
  assert.throws(() => wgsl.lower('', { keep: ['inverseSqr'] }), /did you mean 'inverseSqrt'/);
  assert.throws(() => wgsl.lower('', { keep: ['%.f31'] }), /unknown type for %: 'f31'/);
  assert.throws(() => wgsl.lower('', { keep: ['frem'], expand: ['%'] }), /`keep` names it too/);
});

test('the command shows them', () => {
  assert.match(lowerkit(['check'], { input: TONEMAP }).stdout, /: Pow: /);
  assert.match(
    lowerkit(['verify', '--samples=1'], { input: REMAINDERS }).stdout,
    /^frem\S+ 3\) for % on f32 /m,
  );
  assert.match(lowerkit(['rules', '--target=vulkan']).stdout, /^frem +OpFRem +% +float /m);
});

test("a type's name is for `expand` alone, and for shaders", () => {
  const source = 'enable f16; fn f(x: f16) {}';
  assert.equal(wgsl.lower(source, { expand: ['f16', 'i8'] }).rewrites[0].operation, 'f16');
  assert.throws(() => wgsl.lower(source, { keep: ['f16'] }), /only `expand` takes/);
  const options = { target: 'generic', expand: ['f16'] };
  assert.throws(() => core.lower('declare void @f()', options), /only for WGSL and SPIR-V/);
});
