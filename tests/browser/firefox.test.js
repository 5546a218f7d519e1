// A smoke test in Firefox: each loader, and the playground.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import * as glsl from 'lowerkit/glsl';
import * as wgsl from 'lowerkit/wgsl';
import { root } from '../../scripts/setup/process.js';
import {
  blackShare,
  buildAndServe,
  chooseExample,
  example,
  LINKS,
  opened,
  rows,
  text,
  texts,
} from '../playground/page.js';
import { launchFirefox, serve } from '../support/browser.js';
import { needs } from '../support/judges.js';

const ENTRIES = [
  ['lowerkit', '/pkg', lower, ['frem.ll', 'tonemap.spv']],
  ['lowerkit/wgsl', '/pkg/wgsl', wgsl.lower, ['gelu.wgsl', 'zoom.wgsl']],
  ['lowerkit/glsl', '/pkg/glsl', glsl.lower, ['curves.frag']],
];

/** What can be sent to a page, or back. */
const plain = (code) => (typeof code === 'string' ? code : [...code]);

// Playwright sends these functions' text to the browser, so they can use nothing from this file.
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

test('in Firefox', needs('firefox'), async (t) => {
  const [browser, address] = [await launchFirefox(t), await serve(t, root)];

  const inPage = (title, url, body) =>
    t.test(title, async () => {
      const [page, errors] = [await browser.newPage(), []];
      page.setDefaultTimeout(120_000);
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
    assert.match(await text(page, '#picture-note'), /on your GPU|still pictures/);
    assert.equal(await blackShare(page, 'after'), 0);
    await chooseExample(page, 'An exact frem');
    assert.deepEqual((await rows(page, '#values'))[0], ['7, 3', '1', '1', '0.99999976 ✗']);

    await page.focus('#input .cm-content');
    await page.keyboard.type('; mine\n');
    await page.reload();
    await opened(page, 'frem.ll');
    assert.match(await text(page, '#output'), /; mine/);

    const { fragment, state } = LINKS.find((it) => it.state.format === 'glsl');
    await page.evaluate((it) => location.assign(it), fragment);
    await opened(page, state.name);
    assert.deepEqual(await texts(page, '#rewrites b'), ['tanh', 'mod']);
  });
});
