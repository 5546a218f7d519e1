// Runs the playground in Chromium, and saves what it draws: the stills for a browser with no GPU,
// the README's picture and the manual's screenshot. The results are checked in.
// Given words, it renews only the stills of the examples whose titles have one.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { buildAndServe, settled } from '../tests/playground/page.js';
import { launch, withCleanUp } from '../tests/support/browser.js';
import { main, root } from './setup/process.js';

const words = process.argv.slice(2);
const STILLS = join(root, 'www/examples/stills');

/** The pictures alone, at a size for the README. */
const ALONE =
  '#frames { width: 800px; gap: 8px; margin: 0 } figcaption span { display: none } body { background: none }';

async function saveStills(page) {
  const { name } = parse(await page.textContent('#filename'));
  for (const side of ['before', 'after']) {
    const read = (all) => all[0]?.toDataURL('image/webp', 0.9).split(',')[1];
    const still = await page.locator(`#${side} canvas`).evaluateAll(read);
    if (still) writeFileSync(join(STILLS, `${name}-${side}.webp`), still, 'base64');
    else if (side === 'after')
      throw new Error(`${name}: ${await page.textContent('#picture-note')}`);
  }
}

await main(() =>
  withCleanUp(async (t) => {
    const browser = await launch(t, ['--enable-unsafe-webgpu']);
    const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
    page.setDefaultTimeout(600_000);
    // With the clock stopped, the page never settles for a smaller picture.
    await page.addInitScript(() => {
      Date.now = () => 0;
    });
    await page.goto(`${await buildAndServe(t)}index.html`);
    await settled(page);
    await page.screenshot({ path: join(root, 'docs/playground.png') });
    const style = await page.addStyleTag({ content: ALONE });
    await page
      .locator('#frames')
      .screenshot({ path: join(root, 'docs/before-after.png'), omitBackground: true });
    await style.evaluate((it) => it.remove());

    mkdirSync(STILLS, { recursive: true });
    for (const label of await page
      .locator('#example optgroup:first-of-type option')
      .allTextContents()) {
      if (words.length > 0 && !words.some((it) => label.includes(it))) continue;
      await page.selectOption('#example', { label });
      await settled(page);
      if (await page.isVisible('#pictures')) await saveStills(page);
    }
  }),
);
