// GLSL through the command.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as core from 'lowerkit';
import { lower } from 'lowerkit/glsl';
import { root } from '../../scripts/setup/process.js';
import { lowerkit } from '../support/command.js';
import { DXIL_ANGLE, SKY_FRAG } from '../support/samples.js';
import { scratch } from '../support/scratch.js';

const LOWERED = lower(SKY_FRAG).code;

test('GLSL is known by its name, or on standard input by its text', () => {
  const names = ['a.frag', 'b.VERT', 'c.glsl', 'd.fs', 'e.vsh', 'f.txt'];
  const shaders = Object.fromEntries(names.map((it) => [it, SKY_FRAG]));
  const cwd = scratch({ ...shaders, 'g.ll': DXIL_ANGLE });
  assert.equal(lowerkit([...names, 'g.ll', '-o', 'out'], { cwd }).stderr, '');
  for (const name of names) assert.equal(readFileSync(join(cwd, 'out', name), 'utf8'), LOWERED);
  assert.match(LOWERED, /lk\w+_tanh\(glow\)/);
  const piped = lowerkit(['--target', 'webgl'], { input: SKY_FRAG });
  assert.deepEqual(piped, { status: 0, stdout: LOWERED, stderr: '' });
});

test("SPIR-V that has its source's name is still SPIR-V", () => {
  const binary = readFileSync(join(root, 'www/examples/tonemap.spv'));
  const cwd = scratch({ 'a.frag': binary });
  assert.equal(lowerkit(['a.frag', '-o', 'out.spv'], { cwd }).stderr, '');
  assert.deepEqual(new Uint8Array(readFileSync(join(cwd, 'out.spv'))), core.lower(binary).code);
});

test('a flag says whether the text is finished', () => {
  const fog = '#ifdef FOG\nfloat fog(float x) { return asin(x); }\n#endif\n';
  const cwd = scratch({ 'whole.frag': SKY_FRAG + fog, 'part.glsl': fog });
  const lowersFog = (...args) => /lk\w+_asin\(x\)/.test(lowerkit(args, { cwd }).stdout);
  assert.deepEqual(
    [lowersFog('whole.frag'), lowersFog('whole.frag', '--unfinished')],
    [false, true],
  );
  assert.deepEqual([lowersFog('part.glsl'), lowersFog('part.glsl', '--finished')], [true, false]);
  assert.equal(lowerkit(['part.glsl', '--finished', '--unfinished'], { cwd }).status, 2);
  assert.equal(lowerkit(['--finished'], { input: DXIL_ANGLE }).status, 0);
});

test('desktop GLSL fails, points to SPIR-V, and leaves nothing written', () => {
  const cwd = scratch({ 'a.frag': SKY_FRAG, 'b.frag': SKY_FRAG.replace('300 es', '450') });
  const { status, stderr } = lowerkit(['a.frag', 'b.frag', '-o', 'out'], { cwd });
  assert.match(stderr, /^error: b\.frag:.*SPIR-V/);
  assert.deepEqual([status, existsSync(join(cwd, 'out'))], [1, false]);
});

test('check lists what is at risk in GLSL, and nothing once it is lowered', () => {
  const cwd = scratch({ 'a.frag': SKY_FRAG, 'b.frag': LOWERED });
  const { status, stdout } = lowerkit(['check', 'a.frag'], { cwd });
  assert.match(
    stdout,
    /^a\.frag:6:17: tanh: can be NaN.*\(in main, adds \d+ for a float\)\n1 site: /,
  );
  assert.equal(status, 1);
  assert.deepEqual(lowerkit(['check', 'b.frag'], { cwd }), { status: 0, stdout: '', stderr: '' });
});

test("verify measures GLSL's rules", () => {
  const { status, stdout } = lowerkit(['verify', '--json', '--samples', '200'], {
    input: SKY_FRAG,
  });
  const { ok, rules } = JSON.parse(stdout);
  assert.deepEqual(
    [status, ok, new Set(rules.map((it) => it.operation))],
    [0, true, new Set(['tanh'])],
  );
});

test("rules gives GLSL's names for webgl", () => {
  const { stdout } = lowerkit(['rules', '--target', 'webgl']);
  assert.match(stdout, /^operation +GLSL +type /);
  assert.match(stdout, /^fmod +mod +float /m);
});
