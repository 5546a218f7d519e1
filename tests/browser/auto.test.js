// `lowerkit/auto` as it is packed, in Chromium: however it is loaded, and beside the other entries.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { lower as lowerGlsl } from 'lowerkit/glsl';
import { lower as lowerWgsl } from 'lowerkit/wgsl';
import { createServer } from 'vite';
import { root } from '../../scripts/setup/process.js';
import { launch, serve } from '../support/browser.js';
import { BUNDLERS } from '../support/bundlers.js';
import { pack, projectWith } from '../support/install.js';
import { needs } from '../support/judges.js';
import { GLSL, WGSL } from './auto-page.js';

const PACKAGE = '/node_modules/lowerkit/pkg';
const SCRIPT = `${PACKAGE}/wasm/auto.js`;
const PROBE = '/tests/browser/auto-page.js';

const TAG = `<script src="${SCRIPT}"></script>`;
const moduleTag = (src) => `<script type="module" src="${src}"></script>`;
const html = (...tags) => `<!doctype html><link rel="icon" href="data:,">${tags.join('')}`;
const policy = (sources) =>
  `<meta http-equiv="Content-Security-Policy" content="script-src ${sources}">`;
const copied = (path) => [path, readFileSync(join(root, path))];

const APP = {
  ...Object.fromEntries([PROBE, '/tests/support/wgsl/compute.js'].map(copied)),
  'probe.js': `import { probe } from '.${PROBE}'; globalThis.found = probe();`,
  'main.js': "import 'lowerkit/auto'; import './probe.js';",
  'index.html': html(moduleTag('./main.js')),
  'built.html': html(moduleTag('./dist/main.js')),
  'plain.html': html(moduleTag('probe.js')),
  'tag.html': html(TAG, moduleTag('probe.js')),
  'twice.html': html(TAG, moduleTag(SCRIPT), moduleTag('probe.js')),
  'mapped.html': html(
    `<script type="importmap">{ "imports": { "lowerkit/auto": "${SCRIPT}" } }</script>`,
    moduleTag('main.js'),
  ),
  'forbidden.html': html(policy("'self'"), TAG, moduleTag('probe.js')),
  'allowed.html': html(policy("'self' 'wasm-unsafe-eval'"), TAG, moduleTag('probe.js')),
  'blank.html': html(),
  'module-worker.js': `import '${SCRIPT}'; import './probe.js'; found.then(postMessage);`,
  'classic-worker.js': `importScripts('${SCRIPT}');
    import('${PROBE}').then((it) => it.probe()).then(postMessage);`,
};

const [RIGHT, WRONG] = [true, false].map((it) => Array(5).fill(it));

test('lowerkit/auto', needs('chromium'), async (t) => {
  const project = projectWith(pack(), APP);
  const [browser, site] = [await launch(t, ['--enable-unsafe-webgpu']), await serve(t, project)];

  /** What `look` gives in the page, and then each warning of ours and each error. */
  async function visit(path, look = () => globalThis.found, argument = undefined) {
    const [page, complaints] = [await browser.newPage(), []];
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (it) => it.text().startsWith('lowerkit') && complaints.push(it.text()));
    await page.goto(new URL(path, site).href);
    const found = await page.evaluate(look, argument).finally(() => page.close());
    return [found, ...complaints];
  }

  await t.test('without it, the results are wrong', async () => {
    assert.deepEqual(await visit('plain.html'), [WRONG]);
  });

  for (const name of ['tag', 'mapped', 'twice', 'allowed']) {
    await t.test(`${name}.html`, async () =>
      assert.deepEqual(await visit(`${name}.html`), [RIGHT]),
    );
  }

  await t.test('it downloads one file', async () => {
    const [names] = await visit('tag.html', async () => {
      await globalThis.found;
      return performance.getEntriesByType('resource').map((it) => it.name);
    });
    const ours = names.filter((name) => !/probe\.js|\/tests\//.test(name));
    assert.deepEqual(ours, [site + SCRIPT]);
  });

  for (const type of ['module', 'classic']) {
    await t.test(`in a ${type} worker`, async () => {
      const start = (type) =>
        new Promise((resolve) => {
          const worker = new Worker(`${type}-worker.js`, { type });
          worker.onmessage = worker.onerror = ({ data, message }) => resolve(data ?? message);
        });
      assert.deepEqual(await visit('blank.html', start, type), [RIGHT]);
    });
  }

  await t.test('where a policy forbids WebAssembly, the page runs as it did', async () => {
    const [found, ...complaints] = await visit('forbidden.html');
    assert.deepEqual([found, complaints.length], [WRONG, 1]);
    assert.match(complaints[0], /no shader is guarded.*Content Security/is);
  });

  await t.test("Vite's dev server", async (t) => {
    const server = await createServer({
      root: project,
      logLevel: 'silent',
      server: { host: '127.0.0.1' },
      optimizeDeps: { entries: ['index.html'] },
    });
    t.after(() => server.close());
    await server.listen();
    assert.deepEqual(await visit(server.resolvedUrls.local[0]), [RIGHT]);
  });

  // Vite's dev server has set it, and a build would follow it.
  delete process.env.NODE_ENV;
  const { resolve } = createRequire(join(project, 'main.js'));
  for (const [name, config] of Object.entries({
    vite: {},
    webpack: { mode: 'production', target: 'web', performance: false },
    // Rollup finds no package by itself.
    rollup: { plugins: [{ resolveId: (id) => (id === 'lowerkit/auto' ? resolve(id) : null) }] },
    esbuild: { minify: true },
  })) {
    await t.test(`a build by ${name}, with no plugin of ours`, async () => {
      rmSync(join(project, 'dist'), { recursive: true, force: true });
      assert.deepEqual(await BUNDLERS[name](project, config), []);
      assert.deepEqual(await visit('built.html'), [RIGHT]);
    });
  }

  for (const order of ['auto lowerGpu', 'lowerGpu auto']) {
    await t.test(`${order}: the options hold, and a shader is lowered once`, async () => {
      const look = async ([order, probe, script, entry]) => {
        const [{ requestDevice, WGSL }, wgsl] = [await import(probe), await import(entry)];
        await wgsl.init();
        GPUDevice.prototype.createShaderModule = ({ code }) => code;
        const [reports, devices] = [[], []];
        const options = { keep: ['pow'], onShader: ({ label }) => reports.push(label) };
        for (const step of order.split(' ')) {
          await (step === 'auto' ? import(script) : wgsl.lowerGpu(navigator.gpu, options));
          devices.push(await requestDevice());
          if (devices.length === 1) devices[0].createShaderModule({ code: '', label: 'early' });
        }
        const codes = devices.map((it) => it.createShaderModule({ code: WGSL, label: 'sky' }));
        return [codes, reports.filter((it) => it !== 'early')];
      };
      const { code } = lowerWgsl(WGSL, { keep: ['pow'] });
      const paths = [PROBE, SCRIPT, `${PACKAGE}/wgsl/browser.js`];
      const [found] = await visit('blank.html', look, [order, ...paths]);
      assert.deepEqual(found, [
        [code, code],
        ['sky', 'sky'],
      ]);
    });
  }

  for (const order of ['auto lowerContext', 'lowerContext auto']) {
    await t.test(`${order}: the options hold for that context alone`, async () => {
      const look = async ([order, probe, script, entry]) => {
        const [{ GLSL }, glsl] = [await import(probe), await import(entry)];
        await glsl.init();
        const { getShaderSource } = WebGL2RenderingContext.prototype;
        const contexts = [0, 1].map(() => new OffscreenCanvas(1, 1).getContext('webgl2'));
        let reports = 0;
        const options = { keep: ['pow'], onShader: () => reports++ };
        for (const step of order.split(' ')) {
          await (step === 'auto' ? import(script) : glsl.lowerContext(contexts[0], options));
        }
        const texts = contexts.flatMap((gl) => {
          const shader = gl.createShader(gl.FRAGMENT_SHADER);
          gl.shaderSource(shader, GLSL);
          return [getShaderSource.call(gl, shader), gl.getShaderSource(shader)];
        });
        return [...texts, reports];
      };
      const [own, usual] = [['pow'], []].map(
        (keep) => lowerGlsl(GLSL, { keep, finished: true }).code,
      );
      const paths = [PROBE, SCRIPT, `${PACKAGE}/glsl/browser.js`];
      const [found] = await visit('blank.html', look, [order, ...paths]);
      assert.deepEqual(found, [own, GLSL, usual, GLSL, 1]);
    });
  }
});
