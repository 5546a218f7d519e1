// The package as its users get it.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { lower } from 'lowerkit';
import { publint } from 'publint';
import { root } from '../../scripts/setup/process.js';
import { outputOf } from '../support/command.js';
import { pack, projectWith } from '../support/install.js';
import { DXIL_ANGLE } from '../support/samples.js';
import { scratch } from '../support/scratch.js';

const tarball = pack();
const tool = (name, args, cwd = root) =>
  outputOf(join(root, 'node_modules/.bin', name), args, { cwd });

function assertRunsWhenInstalledFrom(source) {
  const cwd = projectWith(source, {
    'angle.ll': DXIL_ANGLE,
    'main.js': `import { lower } from 'lowerkit';
      process.stdout.write(lower(${JSON.stringify(DXIL_ANGLE)}).code);`,
  });
  const { code } = lower(DXIL_ANGLE);
  assert.equal(outputOf(process.execPath, ['main.js'], { cwd }), code);
  assert.equal(outputOf(join(cwd, 'node_modules/.bin/lowerkit'), ['angle.ll'], { cwd }), code);
}

/** A repository of the working tree, so that uncommitted changes are tested too. */
function commitWorkingTree() {
  const cwd = scratch();
  const listed = outputOf('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of listed.split('\0')) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(cwd, file));
  }
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  const git = (...args) =>
    outputOf('git', [...settings.flatMap((s) => ['-c', s]), ...args], { cwd });
  git('init');
  git('add', '--all');
  git('commit', '--no-verify', '--message', 'Working tree');
  return cwd;
}

test('publint finds nothing', async () => {
  const { buffer } = new Uint8Array(readFileSync(tarball));
  assert.deepEqual((await publint({ pack: { tarball: buffer }, strict: true })).messages, []);
});

test('attw finds the types of each entry', () => {
  const entries = [
    '.',
    './wgsl',
    './glsl',
    './auto',
    './vite',
    './rollup',
    './webpack',
    './esbuild',
  ];
  const flags = ['--format', 'json', '--profile', 'esm-only', '--entrypoints', ...entries];
  const { entrypoints } = JSON.parse(tool('attw', [tarball, ...flags])).analysis;
  for (const entry of entries) {
    for (const kind of ['node16-esm', 'bundler']) {
      const { resolution, visibleProblems } = entrypoints[entry].resolutions[kind];
      assert.deepEqual([resolution?.isTypeScript, visibleProblems], [true, []], `${entry} ${kind}`);
    }
  }
});

test('the types serve a strict project that has no DOM library', () => {
  const project = projectWith(tarball, {
    'main.ts': `/// <reference types="lowerkit/client-glsl" />
      import { init, lower, LowerError, rules } from 'lowerkit';
      import { lowerDevice } from 'lowerkit/wgsl';
      import { lower as lowerGlsl, lowerContext } from 'lowerkit/glsl';
      import sky from './sky.frag';
      const text: string = lowerGlsl(sky, { target: 'webgl', finished: true }).code;
      const gl = { RED: 1 as const, shaderSource(shader: object, text: string) {} };
      const red: 1 = lowerContext(gl, { onShader: ({ error }) => error?.code === 'refused' }).RED;
      const queue: 1 = lowerDevice({ queue: 1 as const, createShaderModule() {} }).queue;
      await init(new Uint8Array());
      const line: number = lower('', { target: 'dxil', expand: ['frem'] }).rewrites[0].line;
      const cost: number = rules({ target: 'dxil' })[0].cost;
      const isSyntax = (error: unknown) => error instanceof LowerError && error.code === 'syntax';
      // @ts-expect-error
      lower('', { accuracy: 'quick' });`,
  });
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--lib', 'es2022'];
  assert.equal(tool('tsc', [...flags, 'main.ts'], project), '');
});

test('runs when installed from npm pack', () => assertRunsWhenInstalledFrom(tarball));

test('runs when bundled for Node', async () => {
  const project = projectWith(tarball, {
    'main.js': `import { lower } from 'lowerkit';
      import { lower as lowerWgsl } from 'lowerkit/wgsl';
      import { lower as lowerGlsl } from 'lowerkit/glsl';
      process.stdout.write(lower(${JSON.stringify(DXIL_ANGLE)}).code + lowerWgsl('// WGSL').code + lowerGlsl('// GLSL').code);`,
  });
  for (const [format, name] of Object.entries({ esm: 'main.mjs', cjs: 'main.cjs' })) {
    const outfile = join(scratch(), name);
    const config = { bundle: true, platform: 'node', logLevel: 'error', format, outfile };
    await build({ ...config, entryPoints: [join(project, 'main.js')] });
    assert.equal(outputOf(process.execPath, [outfile]), `${lower(DXIL_ANGLE).code}// WGSL// GLSL`);
  }
});

test('each plugin loads with only its own dependencies', () => {
  const main = `for (const name of ['vite', 'rollup', 'webpack', 'esbuild']) {
    process.stdout.write(typeof (await import('lowerkit/' + name)).default() + ' ');
  }`;
  const cwd = projectWith(tarball, { 'main.js': main });
  assert.equal(outputOf(process.execPath, ['main.js'], { cwd }), 'object '.repeat(4));
});

test('builds and runs when installed from git', () => {
  assertRunsWhenInstalledFrom(`git+${pathToFileURL(commitWorkingTree())}`);
});
