// A file of another kind is named, by each engine and by the command.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as core from 'lowerkit';
import * as glsl from 'lowerkit/glsl';
import * as wgsl from 'lowerkit/wgsl';
import { root } from '../../scripts/setup/process.js';
import { lowerkit } from '../support/command.js';
import { DXIL_ANGLE, MISSPELT } from '../support/samples.js';
import { scratch } from '../support/scratch.js';

const example = (name) => readFileSync(join(root, 'www/examples', name));
const utf16 = (text) => Buffer.from(text, 'utf16le');
const SHADER = String(example('gelu.wgsl'));

const FILES = {
  'raw.bc': [Buffer.from('4243c0de35140000', 'hex'), 'LLVM bitcode'],
  'wrapped.bc': [Buffer.from('dec0170b0000000014000000', 'hex'), 'LLVM bitcode'],
  'a.dxil': [Buffer.from('DXBC\x91\xfe\0\0', 'latin1'), 'a DXIL container'],
  'little.ll': [utf16(`\uFEFF${DXIL_ANGLE}`), 'UTF-16'],
  'big.wgsl': [utf16(`\uFEFF${SHADER}`).swap16(), 'UTF-16'],
  'unmarked.ll': [utf16(DXIL_ANGLE), 'UTF-16'],
  'unmarked.wgsl': [utf16(SHADER).swap16(), 'UTF-16'],
  'a.hlsl': [example('vortex.hlsl'), 'HLSL source'],
  'b.hlsl': ['\uFEFFfloat4 main() : SV_Target {\r\n  return 1;\r\n}', 'HLSL source'],
  'either.h': ['// Halves.\nfloat halve(float x) { return x / 2.0; }', 'HLSL or GLSL source'],
};

const TOY = 'void mainImage(out vec4 c, vec2 p) {\n  vec3 d;\n}';

const naming = (what) => ({
  code: 'invalid-input',
  message: new RegExp(`^the input is ${what}; `),
});

for (const [name, [content, what]] of Object.entries(FILES)) {
  test(`${name} is ${what}, as bytes or decoded as UTF-8`, () => {
    // What may be GLSL is for that engine to read.
    const engines = what.includes('GLSL') ? [core, wgsl] : [core, wgsl, glsl];
    for (const verb of engines.flatMap((it) => [it.lower, it.verify])) {
      for (const input of [Buffer.from(content), String(content)]) {
        assert.throws(() => verb(input), naming(what));
      }
    }
  });
}

test("each engine names the others' formats", () => {
  for (const [input, what, engines] of [
    [SHADER, 'WGSL', [core, glsl]],
    [DXIL_ANGLE, 'LLVM IR', [wgsl, glsl]],
    [example('tonemap.spv'), 'SPIR-V', [wgsl, glsl]],
    [example('tonemap.comp'), 'GLSL', [core, wgsl]],
    [TOY, 'GLSL', [core, wgsl]],
  ]) {
    for (const engine of engines) assert.throws(() => engine.lower(input), naming(what));
  }
});

test('the command names each, after its file', () => {
  const all = {
    ...FILES,
    'swapped.ll': [SHADER, 'WGSL'],
    'swapped.wgsl': [DXIL_ANGLE, 'LLVM IR'],
    'toy.wgsl': [TOY, 'GLSL'],
    'swapped.frag': [SHADER, 'WGSL'],
  };
  const entries = Object.entries(all);
  const cwd = scratch(Object.fromEntries(entries.map(([name, [content]]) => [name, content])));
  const { status, stderr } = lowerkit(['check', ...Object.keys(all)], { cwd });
  assert.equal(status, 1);
  assert.deepEqual(
    stderr.match(/^[^;\n]+/gm),
    entries.map(([name, [, what]]) => `error: ${name}: the input is ${what}`),
  );
});

test('lines that look foreign raise no alarm, nor hide a real error', () => {
  const commented = `/*\n#version 450\nfloat4 main()\ndefine \n*/\n`;
  assert.equal(wgsl.lower(commented).code, commented);
  const wrapped = 'define\nfloat @f(\nfloat %x) { ret\nfloat %x }';
  assert.equal(core.lower(wrapped, { target: 'dxil' }).code, wrapped);
  assert.throws(() => core.lower(MISSPELT.replace('(', '(\n'), { target: 'dxil' }), { line: 3 });
  assert.throws(() => wgsl.lower(`#version 450\n${SHADER}`), { code: 'syntax', line: 1 });
});
