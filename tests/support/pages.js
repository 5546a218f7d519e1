// The README and the manual: each page's path and text.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/setup/process.js';

const files = readdirSync(join(root, 'docs'), { recursive: true });
const docs = files.filter((name) => name.endsWith('.md'));

export const PAGES = ['README.md', ...docs.map((name) => `docs/${name}`)].map((page) => [
  page,
  readFileSync(join(root, page), 'utf8'),
]);
