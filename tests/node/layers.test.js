// The crate's folders are layers, in the order that docs/architecture.md lists them.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/setup/process.js';

const read = (...path) => readFileSync(join(root, ...path), 'utf8');
const rows = read('docs/architecture.md').matchAll(/^\| \[`src\/(\w+)`\]/gm);
const LAYERS = [...rows].map(([, folder]) => folder);

/** What a file names at the crate's root. A group in braces is `{`, which is no layer. */
function importsOf(file, source) {
  const depth = file.split(sep).length - Number(file.endsWith('mod.rs'));
  const fromRoot = new RegExp(`(?:\\bcrate::|(?:super::){${depth}})(\\w+|\\{)`, 'g');
  // Neither a comment nor the `super` of a module within the file reaches the root.
  const code = source.replace(/^\s*\/\/.*|^ +use super::.*/gm, '');
  return [...code.matchAll(fromRoot)].map(([, name]) => name);
}

test('src/ holds the listed folders, and lib.rs', () => {
  assert.deepEqual(readdirSync(join(root, 'src')).sort(), [...LAYERS, 'lib.rs'].sort());
});

test('no folder imports one above it', () => {
  const files = readdirSync(join(root, 'src'), { recursive: true }).map(String);
  const upward = files
    .filter((file) => file.endsWith('.rs') && file !== 'lib.rs')
    .flatMap((file) => {
      const allowed = LAYERS.slice(0, LAYERS.indexOf(file.split(sep)[0]) + 1);
      const names = importsOf(file, read('src', file));
      return names.filter((it) => !allowed.includes(it)).map((it) => `${file} imports ${it}`);
    });
  assert.deepEqual(upward, []);
});
