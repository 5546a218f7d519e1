// A Vite plugin that puts the README and docs/ under manual/, as web pages.
import { readdirSync, readFileSync } from 'node:fs';
import { extname, join, posix } from 'node:path';
import { Marked } from 'marked';

const root = join(import.meta.dirname, '..');
const read = (path) => readFileSync(join(root, path));
const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
};

const published = (path) => (path === 'README.md' ? 'index.html' : path.replace(/\.md$/, '.html'));

/** As GitHub names a heading, since the manual's links rely on that. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/<[^>]*>|&#?\w+;|[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');

function toPage(path, paths) {
  const folder = posix.dirname(path);
  const top = posix.relative(folder, '.') || '.';
  let title;
  const renderer = {
    heading(text, level) {
      title ??= text.replace(/<[^>]*>/g, '');
      return `<h${level} id="${anchorOf(text)}">${text}</h${level}>\n`;
    },
    link(href, _, text) {
      if (/^(\w+:|#)/.test(href)) return false;
      const [file, anchor] = href.split('#');
      const target = posix.join(folder, file);
      // The sources are not published, so a link to one is left as its text.
      if (!paths.includes(target)) return text;
      return `<a href="${top}/${published(target)}${anchor ? `#${anchor}` : ''}">${text}</a>`;
    },
  };
  const body = new Marked({ renderer }).parse(read(path).toString());
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'self'">
<title>${title} · lowerkit manual</title>
<link rel="icon" href="${top}/icon.svg">
<link rel="stylesheet" href="${top}/manual.css">
<nav><a href="${top}/index.html">lowerkit manual</a><a href="${top}/../index.html">Playground</a></nav>
<main>${body}</main>
</html>`;
}

/** Each file's path under manual/, and a function that gives its content. */
function files() {
  const docs = readdirSync(join(root, 'docs'), { recursive: true })
    .filter((name) => /\.(md|png|svg)$/.test(name))
    .map((name) => `docs/${name.replaceAll('\\', '/')}`);
  const paths = ['README.md', ...docs];
  return new Map([
    ...paths.map((it) => [
      published(it),
      () => (it.endsWith('.md') ? toPage(it, paths) : read(it)),
    ]),
    ['manual.css', () => `${read('www/style/base.css')}${read('www/style/manual.css')}`],
    ['icon.svg', () => read('www/icon.svg')],
  ]);
}

export const manual = () => ({
  name: 'manual',
  generateBundle() {
    for (const [path, content] of files()) {
      this.emitFile({ type: 'asset', fileName: `manual/${path}`, source: content() });
    }
  },
  configureServer({ middlewares }) {
    middlewares.use('/manual', ({ url }, response, next) => {
      const content = files().get(url.slice(1));
      if (!content) return next();
      response.writeHead(200, { 'content-type': TYPES[extname(url)] }).end(content());
    });
  },
});
