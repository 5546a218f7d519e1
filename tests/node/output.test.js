// What the command does to the files and pipes that it writes.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import { root } from '../../scripts/setup/process.js';
import { COMMAND, execute, lowerkit } from '../support/command.js';
import { skipUnless } from '../support/judges.js';
import { DXIL_ANGLE, MISSPELT } from '../support/samples.js';
import { scratch } from '../support/scratch.js';

const LOWERED = lower(DXIL_ANGLE).code;
const LARGE = DXIL_ANGLE + '; padding\n'.repeat(300_000);
const INPUTS = { 'a.ll': DXIL_ANGLE, 'src/b.ll': DXIL_ANGLE, 'bad.ll': MISSPELT };

function workspace(files) {
  const cwd = scratch({ ...INPUTS, ...files });
  const env = { ...process.env, NODE: process.execPath, COMMAND };
  const prelude = 'set -o pipefail; lowerkit() { "$NODE" "$COMMAND" "$@"; };';
  return {
    cwd,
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

test('`..` after a link leads where the system says', () => {
  const decoys = { 'y.ll': 'decoy', 'made/a.ll': 'decoy' };
  const { shell, run, read, list } = workspace({ ...decoys, 'large.ll': LARGE });
  shell('mkdir -p real/sub; ln -s real/sub lk; ln -s lk/../y.ll near; ln -s $PWD/lk/../z.ll far');
  const before = list();
  assert.equal(shell('ulimit -f 100; lowerkit a.ll large.ll -o lk/../made').status, 1);
  assert.deepEqual(list(), before);
  for (const [args, written] of [
    ['-o near', 'real/y.ll'],
    ['-o far', 'real/z.ll'],
    ['-o lk/../w.ll', 'real/w.ll'],
    ['src/b.ll -o lk/../made', 'real/made/a.ll'],
    ['-o lk/..', 'real/a.ll'],
    ['-o gone/../lk/../new/', 'real/new/a.ll'],
  ]) {
    assert.deepEqual([run(`a.ll ${args}`), read(written)], [0, LOWERED], args);
  }
  assert.deepEqual([...Object.keys(decoys), 'a.ll'].map(read), ['decoy', 'decoy', DXIL_ANGLE]);
});

test('writes into a special file without replacing it', () => {
  const { shell, path } = workspace();
  const { status, stdout } = shell('mkfifo pipe; cat pipe & lowerkit a.ll -o pipe && wait');
  assert.deepEqual([status, stdout, fs.statSync(path('pipe')).isFIFO()], [0, LOWERED, true]);
});

test('a slow reader gets all of a large output', () => {
  const { shell } = workspace({ 'large.ll': LARGE });
  const { status, stdout } = shell('lowerkit < large.ll | (sleep 0.5; cat)');
  assert.ok(status === 0 && stdout === lower(LARGE).code);
});

test('a reader that stops early is no failure', () => {
  const { shell } = workspace({ 'large.ll': LARGE });
  assert.deepEqual(shell('lowerkit large.ll | head -c 1'), { status: 0, stdout: ';', stderr: '' });
});

test('a full pipe that is non-blocking is waited for', () => {
  const { shell } = workspace({ 'large.ll': LARGE });
  // Node makes a pipe non-blocking when it first uses it.
  const preload = '--import "data:text/javascript,process.stdout"';
  const { status, stdout } = shell(`"$NODE" ${preload} "$COMMAND" large.ll | (sleep 1; cat)`);
  assert.ok(status === 0 && stdout === lower(LARGE).code);
});

const onLinux = skipUnless(process.platform === 'linux', 'needs /dev/full and /proc');

for (const args of [
  'a.ll',
  'a.ll -o /dev/stdout',
  'opt a.ll',
  'check a.ll',
  'check --json a.ll',
  'verify --samples 10 a.ll',
  'rules --target dxil',
  'rules --json --target dxil',
  '--version',
  ...['', 'opt', 'check', 'verify', 'rules'].map((subcommand) => `${subcommand} --help`.trim()),
]) {
  test(`${args} fails when standard output takes part or none`, onLinux, () => {
    const { shell } = workspace({ 'nearly-full': ' '.repeat(1020) });
    const short = shell(`ulimit -f 1; lowerkit ${args} >> nearly-full`);
    assert.match(short.stderr, /^error: cannot write .*: file too large\n$/);
    const none = shell(`lowerkit ${args} > /dev/full`);
    assert.match(none.stderr, /^error: cannot write .*: no space left on device\n$/);
    assert.deepEqual([short.status, none.status], [1, 1]);
  });
}

test('a warning that cannot be shown is a failure', onLinux, () => {
  const { shell } = workspace({
    'warns.wgsl': 'override a = 2.0; override b = pow(a, a);',
    'nearly-full': ' '.repeat(1020),
  });
  assert.equal(shell('lowerkit warns.wgsl').status, 0);
  assert.equal(shell('ulimit -f 1; lowerkit warns.wgsl 2>> nearly-full').status, 1);
});

for (const [path, fd] of [
  ['/dev/stdout', 1],
  ['/dev/stderr', 2],
  ['/dev/fd/1', 1],
  ['/dev/fd/7', 7],
  ['/proc/self/fd/2', 2],
  ['/proc/thread-self/fd/7', 7],
  ['link', 2],
]) {
  test(`-o ${path} goes on from where descriptor ${fd} stands`, onLinux, () => {
    const { shell, read } = workspace({ log: 'old\n' });
    const steps = `{ echo before >&${fd}; lowerkit a.ll -o ${path}; echo after >&${fd}; }`;
    shell(`ln -s /dev/stderr link; ${steps} ${fd}>> log; ${steps} ${fd}> new`);
    assert.equal(read('new'), `before\n${LOWERED}after\n`);
    assert.equal(read('log'), `old\n${read('new')}`);
  });
}

test("a descriptor may be a socket, a pipe or another process's", onLinux, () => {
  const { shell, read } = workspace({ log: 'old\n' });
  assert.equal(shell('lowerkit a.ll -o /dev/stderr').stderr, LOWERED);
  assert.equal(shell('lowerkit a.ll -o >(cat)').stdout, LOWERED);
  shell('exec 7>> log; lowerkit a.ll -o /proc/$$/fd/7; true');
  assert.equal(read('log'), `old\n${LOWERED}`);
});

test('a descriptor that the shell did not open for writing is refused', onLinux, () => {
  const { shell, run, read } = workspace();
  for (let fd = 3; fd <= 9; fd++) assert.equal(run(`a.ll -o /dev/fd/${fd}`), 1, `${fd}`);
  assert.deepEqual([shell('lowerkit -o /dev/stdin < a.ll').status, read('a.ll')], [1, DXIL_ANGLE]);
});

const asRoot = skipUnless(process.getuid?.() === 0, 'only root can give a file away');
const NOBODY = 65534;

function identityOf(path) {
  const { uid, gid, mode } = fs.statSync(path);
  return [uid, gid, mode & 0o7777];
}

test('a file keeps its owner and group', asRoot, () => {
  const { run, read, path } = workspace({ 'out.ll': 'old' });
  fs.chownSync(path('out.ll'), 1234, 5678);
  fs.chmodSync(path('out.ll'), 0o6750);
  assert.deepEqual([run('a.ll -o out.ll'), read('out.ll')], [0, LOWERED]);
  assert.deepEqual(identityOf(path('out.ll')), [1234, 5678, 0o6750]);
});

test("a user writes another's file that is open to all, in any folder", asRoot, () => {
  const { cwd, read, path, list } = workspace({ 'open/a.ll': LARGE, 'shut/a.ll': LARGE });
  // The checkout may be closed to that user.
  for (const name of ['pkg', 'package.json']) {
    fs.cpSync(join(root, name), path(name), { recursive: true });
  }
  execute('chmod', ['-R', 'a+rX', '.'], { cwd });
  fs.chmodSync(path('..'), 0o711);
  fs.chmodSync(path('open'), 0o777);
  const before = list();
  for (const output of ['open/a.ll', 'shut/a.ll']) {
    fs.chmodSync(path(output), 0o666);
    const demote = `data:text/javascript,process.setgid(${NOBODY});process.setuid(${NOBODY})`;
    const args = ['--import', demote, 'pkg/cli/main.js', 'a.ll', '-o', output];
    assert.equal(execute(process.execPath, args, { cwd }).stderr, '');
    assert.deepEqual([read(output), identityOf(path(output))], [LOWERED, [0, 0, 0o666]]);
  }
  assert.deepEqual(list(), before);
});

test('every hard link to a file gets the output, or keeps the old text', () => {
  for (const old of ['short', LARGE]) {
    const { shell, run, read, path } = workspace({ 'large.ll': `;\n${LARGE}`, 'out/a.ll': old });
    fs.linkSync(path('out/a.ll'), path('twin.ll'));
    for (const args of ['large.ll -o out/a.ll', 'a.ll large.ll -o out']) {
      assert.equal(shell(`ulimit -f 100; lowerkit ${args}`).status, 1);
      assert.ok(read('twin.ll') === old, args);
    }
    assert.equal(run('a.ll -o out'), 0);
    assert.ok(read('twin.ll') === LOWERED);
  }
});

test('two outputs that are one file are refused', () => {
  for (const link of [fs.linkSync, fs.symlinkSync]) {
    const { run, read, path } = workspace({ 'out/a.ll': 'old' });
    link(path('out/a.ll'), path('out/b.ll'));
    assert.deepEqual([run('a.ll src/b.ll -o out'), read('out/a.ll')], [1, 'old']);
  }
});

/** Has the command send itself `signal` once it has written a temporary file. */
const signalAfterWrite = (signal) => `data:text/javascript,
  import fs from 'node:fs';
  import { syncBuiltinESMExports } from 'node:module';
  const { writeFileSync } = fs;
  fs.writeFileSync = (...args) => { writeFileSync(...args); process.kill(process.pid, '${signal}'); };
  syncBuiltinESMExports();`;

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  test(`${signal} ends the command, and leaves the files as they were`, async () => {
    const { cwd, read, list } = workspace({ 'out/a.ll': 'old' });
    const before = list();
    for (const args of ['a.ll -o out/a.ll', 'a.ll src/b.ll -o new/deep']) {
      const command = ['--import', signalAfterWrite(signal), COMMAND, ...args.split(' ')];
      const ending = await once(spawn(process.execPath, command, { cwd }), 'exit');
      assert.deepEqual([ending, list(), read('out/a.ll')], [[null, signal], before, 'old']);
    }
  });
}

test('Ctrl-C ends a wait for a pipe, and leaves no file', async () => {
  const { cwd, shell, path } = workspace({ 'large.ll': LARGE });
  shell('mkdir out; mkfifo out/large.ll');
  const child = spawn(process.execPath, [COMMAND, 'a.ll', 'large.ll', '-o', 'out'], { cwd });
  const idleReader = await fs.promises.open(path('out/large.ll'));
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
  await idleReader.close();
  assert.deepEqual(fs.readdirSync(path('out')), ['large.ll']);
});
