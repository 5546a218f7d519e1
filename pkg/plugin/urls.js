// Finds `new URL('./sky.wgsl', import.meta.url)` in a script, which may be TypeScript, JSX or Vue.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { stripLiteral } from 'strip-literal';
import { notLowered, splitId } from './shaders.js';

/** @import { Reporter, Shaders } from './shaders.js' */

/** A quick test, which most scripts fail. */
export const NAMES_SHADER_URL = /\.(wgsl|spv)(\?[^'"`\s]*)?['"`]\s*,\s*import\.meta\.url/;

const NEW_URL = /\bnew\s+URL\s*\(\s*('[^']+'|"[^"]+"|`[^`]+`)\s*,\s*import\.meta\.url[\s,]*\)/dg;

/**
 * Puts what `replace` gives in place of each URL's string, on the same line. Null if it gives nothing.
 * @param {string} code
 * @param {(url: string) => Promise<string | undefined>} replace Gives an expression.
 */
export async function replaceUrls(code, replace) {
  if (!NAMES_SHADER_URL.test(code)) return null;
  let [replaced, copied] = ['', 0];
  // With strings and comments blanked, what only looks like code is passed over.
  for (const match of stripLiteral(code).matchAll(NEW_URL)) {
    const [start, end] = match.indices?.[1] ?? [0, 0];
    if (code.slice(match.index, start).includes('@vite-ignore')) continue;
    const expression = await replace(code.slice(start + 1, end - 1));
    if (expression === undefined) continue;
    replaced += code.slice(copied, start) + expression;
    copied = end;
  }
  return copied > 0 ? replaced + code.slice(copied) : null;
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
