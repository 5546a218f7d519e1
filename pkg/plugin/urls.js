// Finds `new URL('./sky.wgsl', import.meta.url)` in a script, which may be TypeScript, JSX or Vue.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { stripLiteral } from 'strip-literal';
import { EXTENSION } from './formats.js';
import { notLowered, splitId } from './shaders.js';

/** @import { Reporter, Shaders } from './shaders.js' */

/** A quick test, which most scripts fail. */
export const NAMES_SHADER_URL = new RegExp(
  EXTENSION + /([?#][^'"`]*)?['"`][\s,]*(\/[/*]|import\.meta\.url)/.source,
);

const NEW_URL = /(\bnew\s+URL\s*\(\s*)('[^']+'|"[^"]+"|`[^`]+`)(\s*,\s*import\.meta\.url[\s,]*\))/g;

/**
 * Each `new URL` in a script that may name a shader: its place, its URL, and the text around that.
 * @param {string} code
 */
export function* findUrls(code) {
  if (!NAMES_SHADER_URL.test(code)) return;
  // With strings and comments blanked, what only looks like code is passed over.
  for (const match of stripLiteral(code).matchAll(NEW_URL)) {
    const [{ length }, before, literal, after] = match;
    const [start, end] = [match.index, match.index + length];
    if (code.slice(start, start + before.length).includes('@vite-ignore')) continue;
    const url = code.slice(start + before.length + 1, start + before.length + literal.length - 1);
    yield { start, end, before, url, after };
  }
}

/**
 * Puts what `replace` gives in place of each URL's string, on the same line. Null if it gives nothing.
 * @param {string} code
 * @param {(url: string) => Promise<string | undefined>} replace Gives an expression.
 */
export async function replaceUrls(code, replace) {
  let [replaced, copied] = ['', 0];
  for (const { start, end, before, url, after } of findUrls(code)) {
    const expression = await replace(url);
    if (expression === undefined) continue;
    // Its comments stay blanked, since they can hide the call from Vite.
    replaced += code.slice(copied, start) + before + expression + after;
    copied = end;
  }
  return copied > 0 ? replaced + code.slice(copied) : null;
}

/**
 * An expression for the URL that `expression` gives, with the fragment of `url`.
 * @param {string} expression
 * @param {string} url
 */
export function withFragment(expression, url) {
  const { fragment } = splitId(url);
  return fragment ? `${expression} + ${JSON.stringify(fragment)}` : expression;
}

/**
 * The shader that a URL names, for a bundler that has no rule of its own for URLs.
 * @param {string} url
 * @param {string} script
 * @param {Shaders} shaders
 * @param {Reporter} reporter
 */
export function shaderAt(url, script, shaders, reporter) {
  const file = resolve(dirname(script), splitId(url).file);
  if (!shaders.isOurs(file)) return undefined;
  if (existsSync(file)) return file;
  reporter.warn(notLowered(url, `${script} names it in a URL, and no file has that path`));
  return undefined;
}
