// The package in Chromium with no bundler.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as inNode from 'lowerkit';
import { root } from '../../scripts/setup/process.js';
import { cases, transcript } from '../support/api-suite.js';
import { launch, serve, textShown } from '../support/browser.js';
import { needs } from '../support/judges.js';
import { DXIL_ANGLE } from '../support/samples.js';

const WASM = '/pkg/wasm/lowerkit_bg.wasm';

// Playwright sends these functions' text to the browser, so they can use nothing from this file.
async function load() {
  globalThis.lowerkit = await import('/pkg/browser.js');
  globalThis.suite = await import('/tests/support/api-suite.js');
}

async function startWorker(page) {
  const started = page.waitForEvent('worker');
  await page.evaluate(() => {
    globalThis.worker = new Worker('/pkg/browser.js', { type: 'module' });
  });
  return started;
}

test('in Chromium', needs('chromium'), async (t) => {
  const [browser, address] = [await launch(t), await serve(t, root)];
  const expected = inNode.lower(DXIL_ANGLE).code;
  const lowerIn = (host) => host.evaluate((text) => lowerkit.lower(text).code, DXIL_ANGLE);

  async function newPage() {
    const page = await browser.newPage();
    await page.goto(`${address}/tests/browser/blank.html`);
    await page.evaluate(load);
    return page;
  }

  for (const [where, enter] of Object.entries({ page: (page) => page, worker: startWorker })) {
    await t.test(`a ${where}`, async (t) => {
      const host = await enter(await newPage());
      await host.evaluate(load);
      await host.evaluate(() => lowerkit.init());
      for (const name of Object.keys(cases)) {
        await t.test(name, () => host.evaluate((name) => suite.cases[name](lowerkit), name));
      }
      await t.test('gives the same bytes as Node', async () => {
        assert.deepEqual(await host.evaluate(() => suite.transcript(lowerkit)), transcript(inNode));
      });
    });
  }

  for (const [source, initFrom] of Object.entries({
    'a string': (path) => lowerkit.init(path),
    'a URL': (path) => lowerkit.init(new URL(path, location.href)),
    'an ArrayBuffer': async (path) => lowerkit.init(await (await fetch(path)).arrayBuffer()),
    bytes: async (path) => lowerkit.init(new Uint8Array(await (await fetch(path)).arrayBuffer())),
    'a Module': async (path) => lowerkit.init(await WebAssembly.compileStreaming(fetch(path))),
  })) {
    await t.test(`init takes ${source}`, async () => {
      const page = await newPage();
      await page.route(`**${WASM}`, (route) => route.abort());
      await page.evaluate(initFrom, `${WASM}?elsewhere`);
      assert.equal(await lowerIn(page), expected);
    });
  }

  await t.test('concurrent inits fetch once', async () => {
    const page = await newPage();
    const fetched = [];
    page.on('request', (request) => fetched.push(request.url()));
    await page.evaluate(() => Promise.all([lowerkit.init(), lowerkit.init()]));
    assert.equal(await lowerIn(page), expected);
    assert.deepEqual(fetched, [address + WASM]);
  });

  await t.test('a failed init leaves the package unloaded, and can be tried again', async () => {
    const page = await newPage();
    const failures = await page.evaluate(async () => {
      const attempts = [
        () => lowerkit.init('/missing.wasm'),
        () => lowerkit.init(new Uint8Array(8)),
        async () => lowerkit.lower(''),
        async () => lowerkit.rules(),
      ];
      const failures = [];
      for (const attempt of attempts) {
        await attempt().catch(({ name, code }) => failures.push(`${name} ${code}`));
      }
      await lowerkit.init();
      return failures;
    });
    const [failed, unloaded] = ['LowerError init-failed', 'LowerError not-initialized'];
    assert.deepEqual(failures, [failed, failed, unloaded, unloaded]);
    assert.equal(await lowerIn(page), expected);
  });

  await t.test('the example page shows its shader lowered', async () => {
    assert.equal(
      await textShown(browser, `${address}/examples/page.html`, 'pre'),
      inNode.lower(readFileSync(join(root, 'examples/swirl.ll'))).code,
    );
  });
});
