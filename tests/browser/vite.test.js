// The packed package in a Vite app that has no configuration.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import { build, createServer } from 'vite';
import { launch, serve, textShown } from '../support/browser.js';
import { pack, projectWith } from '../support/install.js';
import { needs } from '../support/judges.js';
import { DXIL_ANGLE } from '../support/samples.js';

const loweringInto = (show) => `
  import { init, lower } from 'lowerkit';
  init().then(() => lower(${JSON.stringify(DXIL_ANGLE)}).code).catch(String).then(${show});`;

const APP = {
  'index.html': `<!doctype html>
    <pre id="page"></pre><pre id="worker"></pre><script type="module" src="./main.js"></script>`,
  'main.js': `${loweringInto("(code) => document.querySelector('#page').append(code)")}
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => document.querySelector('#worker').append(data);`,
  'worker.js': loweringInto('(code) => postMessage(code)'),
};

test('under Vite', needs('chromium'), async (t) => {
  const root = projectWith(pack(), APP);
  const browser = await launch(t);

  async function assertLowersAt(url) {
    for (const where of ['#page', '#worker']) {
      assert.equal(await textShown(browser, url, where), lower(DXIL_ANGLE).code, where);
    }
  }

  await t.test('the dev server, which pre-bundles us', async (t) => {
    const server = await createServer({ root, logLevel: 'warn', server: { host: '127.0.0.1' } });
    t.after(() => server.close());
    await server.listen();
    await assertLowersAt(server.resolvedUrls.local[0]);
    assert.ok(existsSync(join(root, 'node_modules/.vite/deps/lowerkit.js')));
  });

  await t.test('a production build', async (t) => {
    // The dev server has set it, and a build would follow it.
    delete process.env.NODE_ENV;
    await build({ root, logLevel: 'warn' });
    assert.ok(readdirSync(join(root, 'dist/assets')).some((name) => name.endsWith('.wasm')));
    await assertLowersAt(`${await serve(t, join(root, 'dist'))}/index.html`);
  });
});
