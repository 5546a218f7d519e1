// The documentation's links lead somewhere. tests/judge/examples.test.js runs its examples.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/setup/process.js';
import { PAGES } from '../support/pages.js';

for (const [page, text] of PAGES) {
  test(`${page} has no broken link`, () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
    const broken = targets.filter((target) => !existsSync(join(root, dirname(page), target)));
    assert.deepEqual(broken, []);
  });
}
