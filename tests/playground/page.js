// What the playground's tests share.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { root } from '../../scripts/setup/process.js';
import { toFragment } from '../../www/src/link.js';
import { BLANK } from '../../www/src/state.js';
import { launch, serve } from '../support/browser.js';
import { scratch } from '../support/scratch.js';

/** Links as they were once made, with what they hold. Add to links.json, and never change it. */
export const LINKS = JSON.parse(readFileSync(new URL('links.json', import.meta.url), 'utf8')).map(
  ({ fragment, state }) => {
    const isBinary = state.format === 'spirv';
    const source = isBinary ? new Uint8Array(Buffer.from(state.source, 'base64url')) : state.source;
    return { fragment, state: { ...state, source } };
  },
);

export function example(name) {
  const bytes = readFileSync(join(root, 'www/examples', name));
  return name.endsWith('.spv') ? new Uint8Array(bytes) : bytes.toString();
}

export const linkTo = (fields) => toFragment({ ...BLANK, ...fields });

/** An example that has a plot, and needs no GPU. */
export const TANH = await linkTo({ name: 'tanh.ll', source: example('tanh.ll'), expand: ['tanh'] });

export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true };

export const settled = (page) =>
  page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));

/** Builds the playground, serves it under a path, and gives that address. */
export async function buildAndServe(t) {
  const folder = scratch();
  const configFile = join(root, 'www/vite.config.js');
  await build({
    configFile,
    logLevel: 'warn',
    build: { outDir: join(folder, 'any/path'), emptyOutDir: false },
  });
  return `${await serve(t, folder)}/any/path/`;
}

/**
 * Gives a function that runs a subtest on a new page of the playground, and fails it for any error
 * in the page, or any request outside its path. `prepare` runs in the page before its own scripts.
 */
export async function playground(t) {
  const base = await buildAndServe(t);
  const browser = await launch(t, ['--enable-unsafe-webgpu']);
  const url = `${base}index.html`;

  return (title, body, { fragment = TANH, prepare, needs = {}, ...options } = {}) =>
    t.test(title, needs, async () => {
      const context = await browser.newContext({
        viewport: { width: 1440, height: 900 },
        permissions: ['clipboard-read', 'clipboard-write'],
        ...options,
      });
      try {
        context.setDefaultTimeout(120_000);
        const [requests, errors] = [[], []];
        context.on('request', (request) => requests.push(request.url()));
        context.on('weberror', (it) => errors.push(it.error().stack));
        context.on('console', (it) => it.type() === 'error' && errors.push(it.text()));
        if (prepare) await context.addInitScript(prepare);
        const page = await context.newPage();
        await page.goto(url + fragment);
        await settled(page);
        await body(page, { url, requests });
        assert.deepEqual(errors, []);
        assert.deepEqual(
          requests.filter((it) => !it.startsWith(base)),
          [],
        );
      } finally {
        await context.close();
      }
    });
}

export async function text(page, selector) {
  await settled(page);
  return page.locator(selector).innerText();
}

export async function texts(page, selector) {
  await settled(page);
  return page.locator(selector).allTextContents();
}

/** A table's rows, as their cells' text. */
export async function rows(page, selector) {
  await settled(page);
  const read = (all) =>
    all.map((row) => [...row.cells].map((it) => it.textContent.replace(/\s/g, ' ')));
  return page.locator(`${selector} tbody tr`).evaluateAll(read);
}

export async function downloaded(page) {
  await settled(page);
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export const outputOf = async (page) => (await downloaded(page)).bytes.toString();

export async function copied(page, button) {
  await settled(page);
  await page.click(button);
  await page.locator(button, { hasText: 'Copied' }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function pick(page, name, content) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('#open')]);
  await chooser.setFiles({
    name,
    mimeType: 'application/octet-stream',
    buffer: Buffer.from(content),
  });
}

/** Waits until the input of this name has been lowered and measured. */
export async function opened(page, name) {
  await page.waitForFunction((it) => document.querySelector('#filename').textContent === it, name);
  await settled(page);
}

export async function openFile(page, name, content) {
  await pick(page, name, content);
  await opened(page, name);
}

/** Replaces all of the input, as pasting does. */
export async function paste(page, content) {
  await page.evaluate((it) => navigator.clipboard.writeText(it), content);
  await page.focus('#input .cm-content');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+v');
}

/** The id of each place that Tab stops at after `first`, up to `last`, with where it is on the page. */
export async function tabStops(page, first, last) {
  await page.focus(`#${first}`);
  const stops = new Map();
  for (let presses = 0; !stops.has(last) && presses < 50; presses++) {
    await page.keyboard.press('Tab');
    const stop = await page.evaluate(() => {
      const owner = document.activeElement.closest('[id]');
      const { top, bottom, left } = owner.getBoundingClientRect();
      return { id: owner.id, top: top + scrollY, bottom: bottom + scrollY, left };
    });
    stops.set(stop.id, stop);
  }
  return [...stops.values()];
}

/** The share of a picture's pixels that are black. */
export async function blackShare(page, side) {
  await settled(page);
  return page.locator(`#${side} > *`).evaluate(async (picture) => {
    await picture.decode?.();
    const context = new OffscreenCanvas(128, 48).getContext('2d');
    context.drawImage(picture, 0, 0, 128, 48);
    const pixels = new Uint32Array(context.getImageData(0, 0, 128, 48).data.buffer);
    return pixels.filter((it) => (it & 0xf0f0f0) === 0).length / pixels.length;
  });
}

export const chooseExample = (page, label) => page.selectOption('#example', { label });
