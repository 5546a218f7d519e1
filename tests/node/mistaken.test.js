// A file of another kind is named, by both engines and by the command.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as core from 'lowerkit';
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
  'a.comp': [example('tonemap.comp'), 'GLSL source'],
  'toy.frag': ['void mainImage(out vec4 c, vec2 p) {\n  vec3 d;\n}', 'GLSL source'],
  'either.h': ['// Halves.\nfloat halve(float x) { return x / 2.0; }', 'HLSL or GLSL source'],
};

const naming = (what) => ({
  code: 'invalid-input',
  message: new RegExp(`^the input is ${what}; `),
});

for (const [name, [content, what]] of Object.entries(FILES)) {
  test(`${name} is ${what}, as bytes or decoded as UTF-8`, () => {
    for (const verb of [core.lower, core.verify, wgsl.lower, wgsl.verify]) {
      for (const input of [Buffer.from(content), String(content)]) {
        assert.throws(() => verb(input), naming(what));
      }
    }
  });
}

test("each engine names the other's formats", () => {
  assert.throws(() => core.lower(SHADER), naming('WGSL'));
  assert.throws(() => wgsl.lower(DXIL_ANGLE), naming('LLVM IR'));
  assert.throws(() => wgsl.lower(example('tonemap.spv')), naming('SPIR-V'));
});

test('the command names each, after its file', () => {
  const all = { ...FILES, 'swapped.ll': [SHADER, 'WGSL'], 'swapped.wgsl': [DXIL_ANGLE, 'LLVM IR'] };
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
