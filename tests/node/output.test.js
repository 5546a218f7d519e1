// What the command does to the files and pipes that it writes.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import { COMMAND, execute, lowerkit } from '../support/command.js';
import { DXIL_ANGLE, MISSPELT } from '../support/samples.js';
import { scratch } from '../support/scratch.js';

const LOWERED = lower(DXIL_ANGLE).code;
const INPUTS = { 'a.ll': DXIL_ANGLE, 'src/b.ll': DXIL_ANGLE, 'bad.ll': MISSPELT };

function workspace(files) {
  const cwd = scratch({ ...INPUTS, ...files });
  const env = { ...process.env, NODE: process.execPath, COMMAND };
  const prelude = 'set -o pipefail; lowerkit() { "$NODE" "$COMMAND" "$@"; };';
  return {
    path: (name) => join(cwd, name),
    read: (name) => fs.readFileSync(join(cwd, name), 'utf8'),
    list: () => fs.readdirSync(cwd, { recursive: true }).sort(),
    run: (args) => lowerkit(args.split(' '), { cwd }).status,
    shell: (script) => execute('bash', ['-c', prelude + script], { cwd, env }),
  };
}

test('writes a file, in place too, and keeps its permissions', () => {
  const { run, read, path } = workspace();
  fs.chmodSync(path('a.ll'), 0o640);
  assert.deepEqual([run('a.ll -o new.ll'), read('new.ll')], [0, LOWERED]);
  assert.deepEqual([run('a.ll -o a.ll'), read('a.ll')], [0, LOWERED]);
  assert.equal(fs.statSync(path('a.ll')).mode & 0o777, 0o640);
  assert.equal(run('opt -S a.ll -o opt.ll'), 0);
  assert.match(read('opt.ll'), /^define float @angle/m);
});

test('writes into a folder', () => {
  const { run, read, path } = workspace();
  assert.equal(run('a.ll src/b.ll -o out/deep'), 0);
  assert.deepEqual(fs.readdirSync(path('out/deep')).sort(), ['a.ll', 'b.ll']);
  assert.equal(read('out/deep/b.ll'), LOWERED);
  assert.deepEqual([run('a.ll -o out'), read('out/a.ll')], [0, LOWERED]);
  assert.deepEqual([run('a.ll -o fresh/'), read('fresh/a.ll')], [0, LOWERED]);
});

for (const args of [
  'bad.ll -o new.ll',
  'bad.ll -o out/a.ll',
  'a.ll bad.ll -o out',
  'a.ll bad.ll -o new/deep',
  'a.ll src/b.ll -o out',
  'a.ll src/b.ll -o bad.ll',
  'a.ll -o gone/new.ll',
  'opt bad.ll -o new.ll',
]) {
  test(`${args} fails and changes nothing`, () => {
    const { run, read, list } = workspace({ 'out/a.ll': 'old', 'out/b.ll/in-the-way': '' });
    const before = list();
    assert.equal(run(args.startsWith('opt') ? args : `${args} --target dxil`), 1);
    assert.deepEqual([list(), read('out/a.ll')], [before, 'old']);
  });
}

test('a write that fails part way leaves nothing, not even its folder', () => {
  const { shell, list } = workspace({ 'big.ll': DXIL_ANGLE + '; padding\n'.repeat(20_000) });
  const before = list();
  const { status, stderr } = shell('ulimit -f 100; lowerkit a.ll big.ll -o new/deep');
  assert.deepEqual([status, list()], [1, before]);
  assert.match(stderr, /^error: cannot write new.deep.big\.ll: file too large/);
});

test('writes through a symbolic link, even a dangling one', () => {
  const { run, read, path } = workspace({ 'src/old.ll': 'old' });
  for (const target of ['src/old.ll', 'src/unborn.ll']) {
    fs.symlinkSync(target, path('link.ll'));
    assert.deepEqual([run('a.ll -o link.ll'), read(target)], [0, LOWERED]);
    assert.equal(fs.readlinkSync(path('link.ll')), target);
    fs.rmSync(path('link.ll'));
  }
});

test('writes into a special file without replacing it', () => {
  const { shell, path } = workspace();
  const { status, stdout } = shell('mkfifo pipe; cat pipe & lowerkit a.ll -o pipe && wait');
  assert.deepEqual([status, stdout, fs.statSync(path('pipe')).isFIFO()], [0, LOWERED, true]);
});

const LARGE = DXIL_ANGLE + '; padding\n'.repeat(300_000);

test('a slow reader gets all of a large output', () => {
  const { shell } = workspace({ 'large.ll': LARGE });
  const { status, stdout } = shell('lowerkit < large.ll | (sleep 0.5; cat)');
  assert.ok(status === 0 && stdout === lower(LARGE).code);
});

test('a reader that stops early is no failure', () => {
  const { shell } = workspace({ 'large.ll': LARGE });
  assert.deepEqual(shell('lowerkit large.ll | head -c 1'), { status: 0, stdout: ';', stderr: '' });
});
