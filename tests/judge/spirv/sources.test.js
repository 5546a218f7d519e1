// The source's file and line in a place, from debug information.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { lower } from 'lowerkit';
import { scratch } from '../../support/scratch.js';
import { module } from './samples.js';
import { assemble, needsTools, toolPath } from './tools.js';

const FILES = {
  'squash.glsl': 'float squash(float p) {\n  return tanh(p);\n}\n',
  'shade.comp': `#version 450
    #extension GL_GOOGLE_include_directive : require
    layout(binding = 0) buffer Data { float a, b; };
    #include "squash.glsl"
    void main() {
      a = squash(b) + pow(a, b);
      if (a > 0) {
    #line 100 "template.glsl"
        b = sinh(a);
      }
      b = cosh(b);
    }`,
};

function compiled(...flags) {
  const cwd = scratch(FILES);
  execFileSync(toolPath('glslang'), ['-V', ...flags, 'shade.comp', '-o', 'shade.spv'], { cwd });
  return join(cwd, 'shade.spv');
}

const sources = (binary) => lower(binary).rewrites.map((it) => it.source);
const withFile = (parts) =>
  module(parts).replace('OpName', '%file = OpString "a.frag"\n%other = OpString "b.frag"\nOpName');
const tanh = (name) => `%${name} = OpExtInst %float %glsl Tanh %a`;

describe('a place in SPIR-V', needsTools, () => {
  for (const flag of ['-g', '-gV', '-gVS']) {
    test(`has the file and line from glslang ${flag}, through #include and #line`, () => {
      const binary = readFileSync(compiled(flag));
      const wanted = [
        { file: 'shade.comp', line: 6 },
        { file: 'template.glsl', line: 100 },
        { file: 'template.glsl', line: 102 },
        { file: './squash.glsl', line: 2 },
      ];
      assert.deepEqual(sources(binary), wanted);
      assert.deepEqual(sources(Buffer.from(binary).swap32()), wanted);
      assert.ok(lower(binary).rewrites.every((it) => it.word * 4 === it.offset));
    });
  }

  test('has no source without debug information', () => {
    const { rewrites } = lower(readFileSync(compiled()));
    assert.deepEqual(
      rewrites.map((it) => 'source' in it),
      [false, false, false, false],
    );
  });

  test('keeps an OpLine up to the next one, an OpNoLine, or the end of its block', () => {
    const body = `${tanh('before')}
      OpLine %file 3 9\n${tanh('first')}\n${tanh('second')}
      OpLine %other 4 0\n${tanh('third')}
      OpNoLine\n${tanh('ended')}
      OpLine %file 5 1\nOpBranch %next\n%next = OpLabel\n${tanh('r')}`;
    const first = { file: 'a.frag', line: 3, column: 9 };
    const wanted = [undefined, first, first, { file: 'b.frag', line: 4 }, undefined, undefined];
    assert.deepEqual(sources(assemble(withFile({ body }))), wanted);
  });

  test('keeps a DebugLine likewise, and prefers it', () => {
    const line = '%void %debug DebugLine %source %seven %seven %two %seven';
    const text = withFile({
      capabilities: `OpExtension "SPV_KHR_non_semantic_info"
        %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"`,
      globals: `%two = OpConstant %uint 2\n%seven = OpConstant %uint 7
        %source = OpExtInst %void %debug DebugSource %other`,
      body: `OpLine %file 3 0\n%l1 = OpExtInst ${line}\n${tanh('first')}
        %l2 = OpExtInst %void %debug DebugNoLine\n${tanh('second')}
        %l3 = OpExtInst ${line}\nOpBranch %next\n%next = OpLabel\n${tanh('r')}`,
    });
    const wanted = [{ file: 'b.frag', line: 7, column: 2 }, { file: 'a.frag', line: 3 }, undefined];
    assert.deepEqual(sources(assemble(text)), wanted);
  });

  test('has it in a warning and in an error', () => {
    const source = { file: 'a.frag', line: 8, column: 2 };
    const globals = `%n = OpSpecConstant %int 5
      OpLine %file 8 2\n%rest = OpSpecConstantOp %int SMod %n %n\nOpNoLine`;
    const options = { filename: 'a.spv' };
    const [warning] = lower(assemble(withFile({ globals, body: tanh('r') })), options).warnings;
    assert.deepEqual(warning.source, source);
    assert.ok(warning.message.startsWith(`a.frag:8:2: a.spv: word ${warning.word}: OpSMod`));
    // One is found while lowering, and one before the module is understood.
    for (const fault of ['%r = OpFRem %float %a %main', `${tanh('r')}\n${tanh('b')}`]) {
      const binary = assemble(withFile({ body: `OpLine %file 8 2\n${fault}` }));
      const message = /^a\.frag:8:2: a\.spv: word \d+: /;
      assert.throws(() => lower(binary, options), { code: 'invalid-ir', source, message });
    }
  });

  test('is shown by `check`, which passes once the module is lowered', () => {
    const main = fileURLToPath(new URL('../../../pkg/cli/main.js', import.meta.url));
    const file = compiled('-gVS');
    const lowerkit = (...args) =>
      spawnSync(process.execPath, [main, ...args], { encoding: 'utf8' });
    const { status, stdout } = lowerkit('check', file);
    assert.equal(status, 1);
    assert.match(stdout, /^shade\.comp:6: .*shade\.spv: word \d+: Pow/m);
    const listed = JSON.parse(lowerkit('check', '--json', file).stdout);
    const pow = listed.find((it) => it.operation === 'pow');
    assert.deepEqual([pow.file, pow.source], [file, { file: 'shade.comp', line: 6 }]);
    assert.equal(lowerkit(file, '-o', file).status, 0);
    assert.equal(lowerkit('check', file).status, 0);
  });
});
