// Which format an input is taken to be in.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { identify } from 'lowerkit';
import { root } from '../../scripts/setup/process.js';
import { lowerkit } from '../support/command.js';
import { DXIL_ANGLE } from '../support/samples.js';

const MINIFIED = 'struct S{a:f32}@compute @workgroup_size(1)fn m(){var s:S;s.a=tanh(s.a);}';

const WGSL = [
  MINIFIED,
  '#import scene::view',
  '\uFEFF#define_import_path scene::view',
  '#ifdef SHADOWS\n  @group(0) @binding(0) var map: texture_depth_2d;\n#endif',
  'import package::lights::{ Light, shade };',
  'struct Light {\n  color: vec3f,\n}',
  'struct Out { @location(0) color: vec4f }',
  'const TAU = 6.283;',
  'const größe: u32 = 4;',
  'alias Color = vec4f;',
  '@id(0) override gain: f32;',
  '/* We\ndeclare it here. */ enable f16;',
];

const GLSL = [
  '#version 300 es',
  'precision mediump float;',
  '#ifdef GL_ES\nvarying vec2 uv;\n#endif',
  'void mainImage(out vec4 c, vec2 p) {}',
];

const NEITHER = [
  '',
  DXIL_ANGLE,
  '; fn main() {}\n@vertex.count = global i32 0',
  '@source = constant [12 x i8] c"fn main() {}"',
  '#ifdef GL_ES\nconst float TAU = 6.283;\nstruct Light { vec3 color; };\n#endif',
  'struct Out { float4 color : SV_Target; }; // fn main()',
];

test('text is known by what it declares', () => {
  for (const text of WGSL) assert.equal(identify(text), 'wgsl', text);
  for (const text of GLSL) assert.equal(identify(text), 'glsl', text);
  for (const text of NEITHER) assert.equal(identify(Buffer.from(text), 'a.txt'), 'llvm', text);
});

test("an extension overrules the text, but not SPIR-V's first word", () => {
  assert.equal(identify('', 'a.wesl'), 'wgsl');
  assert.equal(identify(DXIL_ANGLE, 'A.WGSL'), 'wgsl');
  assert.equal(identify(MINIFIED, 'a.Frag'), 'glsl');
  assert.equal(identify(MINIFIED, 'a.ll'), 'llvm');
  assert.equal(identify(readFileSync(join(root, 'www/examples/tonemap.spv')), 'a.ll'), 'spirv');
});

test('a binary of another kind is named', () => {
  const bitcode = Buffer.from('4243c0de', 'hex');
  assert.throws(() => identify(bitcode), { code: 'invalid-input', message: /llvm-dis/ });
});

test('the command knows WGSL on standard input', () => {
  assert.match(lowerkit(['check'], { input: MINIFIED }).stdout, /tanh: .*\(f32, in m, /);
  const constants = 'const TAU = 6.283;\n';
  assert.deepEqual(lowerkit([], { input: constants }), {
    status: 0,
    stdout: constants,
    stderr: '',
  });
});
