// The packed package and its plugins, in a page and its workers, under real bundlers.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as core from 'lowerkit';
import { lower as lowerGlsl } from 'lowerkit/glsl';
import { lower } from 'lowerkit/wgsl';
import { createServer } from 'vite';
import glsl from 'vite-plugin-glsl';
import { launch, serve, textShown } from '../support/browser.js';
import { BUNDLERS, PLUGINS } from '../support/bundlers.js';
import { pack, projectWith } from '../support/install.js';
import { needs } from '../support/judges.js';
import { DXIL_ANGLE, SKY_FRAG } from '../support/samples.js';

const SMALL = 'fn f(x: f32) -> f32 { return tanh(x); }';
const LARGE = SMALL + '\n// Too large to inline.'.repeat(400);

const showing = (value) => `document.querySelector('pre').append(JSON.stringify(${value}))`;

/** `gather()` gives what this script found, and then what the worker that it starts found. */
const gathering = (worker) => `import { find } from './find.js';
  const gather = () => new Promise((resolve) => {
    const worker = new Worker(new URL('./${worker}', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve([message]);
  }).then(async (below) => [await find(), ...below]);`;

const APP = {
  'index.html': '<!doctype html><pre></pre><script type="module" src="./main.js"></script>',
  'built.html': '<!doctype html><pre></pre><script type="module" src="./dist/main.js"></script>',
  'small.wgsl': SMALL,
  'large.wgsl': LARGE,
  'sky.frag': SKY_FRAG,
  'find.js': `import * as core from 'lowerkit';
    import * as wgsl from 'lowerkit/wgsl';
    import * as glsl from 'lowerkit/glsl';
    import sky from './sky.frag';
    import plain from './small.wgsl';
    import raw from './small.wgsl?raw';
    import small from './small.wgsl?url';
    import large from './large.wgsl?url';
    const textAt = async (url) => (await fetch(new URL(url, new URL('/dist/', location)))).text();
    export const find = () => Promise.all([
      core.init().then(() => core.lower(${JSON.stringify(DXIL_ANGLE)}).code),
      wgsl.init().then(() => wgsl.lower(${JSON.stringify(SMALL)}).code),
      plain, raw, textAt(small), textAt(new URL('./small.wgsl', import.meta.url)),
      textAt(large), textAt(new URL('./large.wgsl', import.meta.url)),
      glsl.init().then(() => glsl.lower(${JSON.stringify(SKY_FRAG)}).code),
      sky, textAt(new URL('./sky.frag', import.meta.url)),
    ]).catch(String);`,
  'main.js': `${gathering('outer.js')} gather().then((found) => ${showing('found')});`,
  'outer.js': `${gathering('inner.js')} gather().then((found) => postMessage(found));`,
  'inner.js': "import { find } from './find.js'; find().then((found) => postMessage([found]));",

  'bare.js': `import { init, lower } from 'lowerkit/wgsl';
    init().then(() => lower(${JSON.stringify(SMALL)}).code).catch(String).then((it) => ${showing('it')});`,

  'edited/index.html': '<!doctype html><pre></pre><script type="module" src="./main.js"></script>',
  'edited/whole.wgsl': '#include "./part.wgsl"',
  'edited/part.wgsl': SMALL,
  'edited/asset.wgsl': SMALL,
  'edited/main.js': `import whole from './whole.wgsl';
    const asset = await (await fetch(new URL('./asset.wgsl', import.meta.url))).text();
    ${showing('[whole, asset]')};`,
};

const WEBPACK_DEFAULTS = { mode: 'production', target: 'web', experiments: {} };

const FOUND = [
  core.lower(DXIL_ANGLE).code,
  ...[SMALL, SMALL, SMALL, SMALL, SMALL, LARGE, LARGE].map((source) => lower(source).code),
  ...[undefined, false, false].map((finished) => lowerGlsl(SKY_FRAG, { finished }).code),
];

test('in Chromium', needs('chromium'), async (t) => {
  const root = projectWith(pack(), APP);
  const [browser, address] = [await launch(t), await serve(t, root)];
  const shownAt = async (url) => JSON.parse(await textShown(browser, url, 'pre'));

  async function shownAfterBuild(name, config) {
    rmSync(join(root, 'dist'), { recursive: true, force: true });
    await BUNDLERS[name](root, config);
    return shownAt(`${address}/built.html`);
  }

  async function devServer(t, config) {
    const server = await createServer({
      logLevel: 'silent',
      server: { host: '127.0.0.1' },
      ...config,
    });
    t.after(() => server.close());
    await server.listen();
    return server.resolvedUrls.local[0];
  }

  await t.test("Vite's dev server", async (t) => {
    const optimizeDeps = { entries: ['index.html'] };
    const url = await devServer(t, { root, optimizeDeps, plugins: [PLUGINS.vite()] });
    assert.deepEqual(await shownAt(url), [FOUND, FOUND, FOUND]);
  });

  await t.test("Vite's dev server follows edits, and shows a broken shader", async (t) => {
    const folder = join(root, 'edited');
    const page = await browser.newPage();
    await page.goto(await devServer(t, { root: folder, plugins: [PLUGINS.vite(), glsl()] }));
    const helper = (name) => page.locator('pre', { hasText: `_${name}_f32(x)` }).waitFor();
    await helper('tanh');
    for (const [file, name] of [
      ['part.wgsl', 'sinh'],
      ['asset.wgsl', 'cosh'],
    ]) {
      writeFileSync(join(folder, file), SMALL.replace('tanh', name));
      await helper(name);
    }
    writeFileSync(join(folder, 'asset.wgsl'), SMALL.replace('(x)', '(return)'));
    const overlay = page.locator('vite-error-overlay');
    assert.match(
      await overlay.locator('.message-body').textContent(),
      /asset\.wgsl:1:35: expected an expression/,
    );
    assert.match(await overlay.locator('.frame').textContent(), / \^{6}$/);
  });

  // Vite's dev server has set it, and a build would follow it.
  delete process.env.NODE_ENV;
  for (const [name, config, wasmIsApart] of [
    ['vite', { worker: { format: 'es' } }, true],
    [
      'webpack',
      { ...WEBPACK_DEFAULTS, output: { path: join(root, 'dist'), publicPath: '/dist/' } },
      true,
    ],
    ['esbuild', { entryPoints: ['main.js', 'outer.js', 'inner.js'] }, false],
  ]) {
    await t.test(`a build by ${name}`, async () => {
      const shown = await shownAfterBuild(name, { ...config, plugins: [PLUGINS[name]()] });
      assert.deepEqual(shown, [FOUND, FOUND, FOUND]);
      const holdsWasm = readFileSync(join(root, 'dist/main.js'), 'utf8').includes(
        btoa('\0asm\x01\0'),
      );
      assert.equal(holdsWasm, !wasmIsApart);
    });
  }

  await t.test('init needs no plugin under esbuild, and a failure names the remedy', async () => {
    const config = { entryPoints: { main: 'bare.js' } };
    for (const format of ['esm', 'iife']) {
      assert.equal(await shownAfterBuild('esbuild', { ...config, format }), lower(SMALL).code);
    }
    const failure = await shownAfterBuild('esbuild', { ...config, conditions: ['production'] });
    assert.match(failure, /404.*'lowerkit\/wgsl\.wasm', and pass its URL to init/s);
  });
});
