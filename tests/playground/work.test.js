// The visitor's work is never lost, and a result is never that of other work.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import { needs } from '../support/judges.js';
import {
  chooseExample,
  example,
  LINKS,
  opened,
  openFile,
  outputOf,
  playground,
  settled,
  text,
} from './page.js';

const FREM = example('frem.ll');

/** Hashes do not compress, so this is too large for a link. */
const hash = (_, at) => `; ${createHash('sha512').update(String(at)).digest('base64')}\n`;
const LARGE = FREM + Array.from({ length: 15_000 }, hash).join('');

async function type(page, words) {
  await page.focus('#input .cm-content');
  await page.keyboard.insertText(words);
}

/** Holds back what the page asks of its workers, from `hold()` until `release()`. */
function withSlowWorkers() {
  const { postMessage } = Worker.prototype;
  let held;
  Worker.prototype.postMessage = function (message) {
    if (held) held.push(() => postMessage.call(this, message));
    else postMessage.call(this, message);
  };
  globalThis.hold = () => {
    held = [];
  };
  globalThis.release = () => {
    for (const send of held) send();
    held = undefined;
  };
}

async function downloadsTheCurrentResult(page) {
  async function downloadRightAfter(step) {
    await settled(page);
    await page.evaluate(() => hold());
    await step();
    const started = page.waitForEvent('download');
    await page.click('#download');
    await page.evaluate(() => release());
    const download = await started;
    return [download.suggestedFilename(), readFileSync(await download.path(), 'utf8')];
  }
  const options = { accuracy: 'fast' };
  assert.deepEqual(
    await downloadRightAfter(() => page.getByRole('radio', { name: 'fast' }).check()),
    ['tanh.lowered.ll', lower(example('tanh.ll'), { ...options, expand: ['tanh'] }).code],
  );
  const file = { name: 'next.ll', mimeType: 'text/plain', buffer: Buffer.from(FREM) };
  assert.deepEqual(await downloadRightAfter(() => page.setInputFiles('#file', file)), [
    'next.lowered.ll',
    lower(FREM, options).code,
  ]);
}

async function outlivesADamagedLink(page, { url }) {
  await type(page, '; mine\n');
  await page.goto(url + LINKS[0].fragment.slice(0, 60));
  await page.getByRole('alert').getByText('damaged').waitFor();
  await page.click('#dismiss');
  await page.reload();
  await opened(page, 'tanh.ll');
  assert.match(await text(page, '#input'), /; mine/);
  assert.ok(await page.isHidden('#notice'));
}

async function undoesAnExample(page) {
  const hasIt = async (source) => assert.ok((await outputOf(page)) === lower(source).code);
  await openFile(page, 'large.ll', LARGE);
  await page.click('#share');
  await page.getByRole('alert').getByText('too large for a link').waitFor();
  assert.ok(await page.isHidden('#undo'));
  await chooseExample(page, 'atan2 for DXIL');
  await chooseExample(page, 'An exact frem');
  await page.click('#undo');
  await opened(page, 'large.ll');
  await hasIt(LARGE);
  assert.ok(await page.isHidden('#undo'));

  await type(page, '; mine\n');
  await chooseExample(page, 'atan2 for DXIL');
  await page.reload();
  await opened(page, 'atan2.ll');
  await page.goBack();
  await opened(page, 'large.ll');
  await page.reload();
  await opened(page, 'large.ll');
  await hasIt(`; mine\n${LARGE}`);
}

async function outlivesAReload(page) {
  for (const words of ['; first\n', '; second\n']) {
    // The timers are cancelled, as if the reload had come before any of them.
    const reloaded = page.waitForEvent('load');
    await page.focus('#input .cm-content');
    await page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      document.activeElement.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
      for (let timer = setTimeout(() => {}); timer > 0; timer--) clearTimeout(timer);
      location.reload();
    }, words);
    await reloaded;
    await opened(page, 'tanh.ll');
  }
  assert.match(await outputOf(page), /^; second\n; first\n/);
}

test("the visitor's work", needs('chromium'), async (t) => {
  const it = await playground(t);
  await it('is what Download gives, even at once', downloadsTheCurrentResult, {
    prepare: withSlowWorkers,
  });
  await it('outlives a damaged link', outlivesADamagedLink);
  await it('comes back after an example, even if too large for a link', undoesAnExample);
  await it('outlives a reload right after typing', outlivesAReload);
});
