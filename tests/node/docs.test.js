// The documentation's links lead somewhere. tests/judge/examples.test.js runs its examples.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/setup/process.js';
import { PAGES } from '../support/pages.js';

/** As GitHub makes them of a page's headings. */
const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split('#');
  const path = join(root, file ? join(dirname(page), file) : page);
  return existsSync(path) && (!anchor || anchorsOf(readFileSync(path, 'utf8')).includes(anchor));
}

for (const [page, text] of PAGES) {
  test(`${page} has no broken link`, () => {
    const links = [...text.matchAll(/\]\((?!https?:)([^)]+)/g)].map(([, link]) => link);
    assert.deepEqual(
      links.filter((link) => !leadsSomewhere(page, link)),
      [],
    );
  });
}
