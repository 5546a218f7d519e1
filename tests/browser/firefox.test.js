// A smoke test in Firefox: each loader, and the playground.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import * as glsl from 'lowerkit/glsl';
import * as wgsl from 'lowerkit/wgsl';
import { root } from '../../scripts/setup/process.js';
import { buildAndServe, example, LINKS, settled, TANH } from '../playground/page.js';
import { serve } from '../support/browser.js';
import { judge, needs } from '../support/judges.js';

const PATIENCE = 300_000;

const ENTRIES = [
  ['lowerkit', '/pkg', lower, ['frem.ll', 'tonemap.spv']],
  ['lowerkit/wgsl', '/pkg/wgsl', wgsl.lower, ['gelu.wgsl', 'zoom.wgsl']],
  ['lowerkit/glsl', '/pkg/glsl', glsl.lower, ['curves.frag']],
];

/** What can be sent to a page, or back. */
const plain = (code) => (typeof code === 'string' ? code : [...code]);

// Puppeteer sends these functions' text to the browser, so they can use nothing from this file.
async function lowerWith([path, input]) {
  const { init, lower } = await import(path);
  await init();
  const { code } = lower(typeof input === 'string' ? input : Uint8Array.from(input));
  return typeof code === 'string' ? code : [...code];
}

/** What reaches the driver under `lowerkit/auto`. A stand-in is the driver, so that no GPU is needed. */
async function throughAuto(code) {
  globalThis.GPUDevice = class {
    createShaderModule(descriptor) {
      return { code: descriptor.code };
    }
  };
  await import('/pkg/wasm/auto.js');
  return new GPUDevice().createShaderModule({ code }).code;
}

async function launchFirefox(t) {
  const puppeteer = createRequire(import.meta.url)(judge('puppeteer'));
  const options = { browser: 'firefox', executablePath: judge('firefox') };
  const browser = await puppeteer.launch({
    ...options,
    timeout: PATIENCE,
    protocolTimeout: PATIENCE,
  });
  t.after(() => browser.close());
  return browser;
}

/** The text of each match, once the playground has done with the input of this name. */
async function shown(page, name, selector) {
  await page.waitForFunction(
    (it) => document.querySelector('#filename').textContent.includes(it),
    {},
    name,
  );
  await settled(page);
  return page.$$eval(selector, (all) => all.map((it) => it.textContent.replace(/\s/g, ' ')));
}

test('in Firefox', needs('firefox', 'puppeteer'), async (t) => {
  const [browser, address] = [await launchFirefox(t), await serve(t, root)];

  const inPage = (title, url, body) =>
    t.test(title, async () => {
      const [page, errors] = [await browser.newPage(), []];
      page.setDefaultTimeout(PATIENCE);
      page.on('pageerror', (error) => errors.push(error.message));
      await page.goto(url);
      await body(page).finally(() => page.close());
      assert.deepEqual(errors, []);
    });
  const blank = `${address}/tests/browser/blank.html`;

  for (const [entry, folder, inNode, names] of ENTRIES) {
    await inPage(`${entry} gives the same bytes as in Node`, blank, async (page) => {
      for (const loader of ['browser.js', 'browser-embedded.js']) {
        for (const input of names.map(example)) {
          const found = await page.evaluate(lowerWith, [`${folder}/${loader}`, plain(input)]);
          assert.deepEqual(found, plain(inNode(input).code));
        }
      }
    });
  }

  await inPage('lowerkit/auto guards a shader', blank, async (page) => {
    const source = example('gelu.wgsl');
    assert.equal(await page.evaluate(throughAuto, source), wgsl.lower(source).code);
  });

  const url = `${await buildAndServe(t)}index.html`;
  await inPage('the playground draws, lowers, measures, and keeps its work', url, async (page) => {
    const [note] = await shown(page, '.', '#picture-note');
    t.diagnostic(note);
    assert.match(note, /on your GPU|still pictures/);
    assert.equal((await page.$$('.frame > :is(canvas, img)')).length, 2);

    await page.evaluate((it) => location.assign(it), TANH);
    const cells = await shown(page, 'tanh.ll', '#values tbody tr:first-child > *');
    assert.deepEqual(cells, ['100', '1', '1', 'NaN ✗']);

    await page.focus('#input .cm-content');
    await page.keyboard.type('; mine');
    await page.reload();
    assert.match((await shown(page, 'tanh.ll', '#input'))[0], /; mine/);

    const { fragment, state } = LINKS.find((it) => it.state.format === 'glsl');
    await page.evaluate((it) => location.assign(it), fragment);
    assert.deepEqual(await shown(page, state.name, '#rewrites b'), ['tanh', 'mod']);
  });
});
