// Headless Chromium, and a static server on the loopback address.
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { root } from '../../scripts/setup/process.js';
import { judge } from './judges.js';
import { scratch } from './scratch.js';

const TYPES = {
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.wasm': 'application/wasm',
};

/** For a script: `work` gets what this file's functions take in place of a test. */
export async function withCleanUp(work) {
  const cleanUps = [];
  try {
    return await work({ after: (cleanUp) => cleanUps.unshift(cleanUp) });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

/** Serves `folder` until the test ends, and returns its address. */
export async function serve(t, folder) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    try {
      const body = await readFile(join(folder, pathname));
      response
        .writeHead(200, { 'content-type': TYPES[extname(pathname)] ?? 'text/plain' })
        .end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Serves each of `folders` under its name. */
export function serveTogether(t, folders) {
  const parent = scratch();
  for (const [name, folder] of Object.entries(folders)) symlinkSync(folder, join(parent, name));
  return serve(t, parent);
}

/** A browser that closes when the test ends. `options` are Playwright's. */
export async function launch(t, moreArgs = [], options = {}) {
  const webdriver = JSON.parse(await readFile(join(root, 'webdriver.json'), 'utf8'));
  const { args } = webdriver['goog:chromeOptions'];
  const browser = await chromium.launch({
    executablePath: judge('chromium'),
    args: [...args, ...moreArgs],
    ...options,
  });
  t.after(() => browser.close());
  return browser;
}

/** The text that a page comes to show in `selector`. An error in the page is thrown. */
export async function textShown(browser, url, selector) {
  const page = await browser.newPage();
  const failed = new Promise((_, reject) => page.on('pageerror', reject));
  const shown = page.goto(url).then(() => page.locator(`${selector}:not(:empty)`).textContent());
  return Promise.race([shown, failed]).finally(() => page.close());
}
