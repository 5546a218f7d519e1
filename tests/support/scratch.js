// Temporary folders, outside the checkout, that go away with the test process.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const parent = mkdtempSync(join(realpathSync(tmpdir()), 'lowerkit-test-'));
process.on('exit', () => rmSync(parent, { recursive: true, force: true }));

/** A new folder that holds `files`, given as relative path and content. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(parent, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
