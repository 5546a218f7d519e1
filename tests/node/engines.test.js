// What each wasm file holds, and which of them the command loads.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/setup/process.js';
import { execute } from '../support/command.js';
import { DXIL_ANGLE, SKY_FRAG } from '../support/samples.js';
import { scratch } from '../support/scratch.js';

const [CORE, WGSL] = ['lowerkit_bg.wasm', 'lowerkit_wgsl_bg.wasm'];
const textOf = (name) => readFileSync(join(root, 'pkg/wasm', name), 'latin1');

test("no wasm file names its builder's folders", () => {
  for (const name of [CORE, WGSL]) {
    const paths = textOf(name).match(/[\w@:.\\/-]+\.rs\0/g) ?? [];
    assert.ok(paths.some((path) => path.includes('libm-')));
    // The standard library comes with paths of its own builder's choosing.
    const absolute = paths.filter((path) => /^([/\\]|\w:)/.test(path) && !/^\/rustc?\//.test(path));
    assert.deepEqual(absolute, []);
    assert.ok(!textOf(name).includes('registry'));
  }
});

test('the engine for WGSL has neither the other formats nor their passes', () => {
  const messages = ['zeroinitializer', 'GLSL.std.450', 'DXIL has no fence'];
  const found = (name) => messages.filter((it) => textOf(name).includes(it));
  assert.deepEqual([found(CORE), found(WGSL)], [messages, []]);
});

test('the command loads one engine for a file whose name settles its format', () => {
  const shader = 'fn f(x: f32) -> f32 { return tanh(x); }';
  for (const [unneeded, files] of [
    [CORE, { 'a.wgsl': shader, 'b.WESL': shader }],
    [CORE, { 'a.frag': SKY_FRAG, 'b.GLSL': SKY_FRAG }],
    [WGSL, { 'a.ll': DXIL_ANGLE }],
  ]) {
    const cwd = scratch({ ...files, 'package.json': '{ "type": "module" }' });
    cpSync(join(root, 'pkg'), join(cwd, 'pkg'), { recursive: true });
    rmSync(join(cwd, 'pkg/wasm', unneeded));
    const args = ['pkg/cli/main.js', ...Object.keys(files), '-o', 'out/'];
    assert.deepEqual(execute(process.execPath, args, { cwd }), {
      status: 0,
      stdout: '',
      stderr: '',
    });
  }
});
