import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/setup/process.js';

test('the stored coefficients are what their script derives', () => {
  const derived = execFileSync(process.execPath, [join(root, 'scripts/coefficients.js')]);
  assert.equal(readFileSync(join(root, 'src/rules/coefficients.rs'), 'utf8'), derived.toString());
});
