// Tells the language of a text that the chosen one's engine did not take.
import { LowerError } from 'lowerkit';
import { loadCore, loadFor } from './load.js';

/** @import { Format } from '../state.js' */

/** @type {(source: string, format: Format) => Promise<boolean>} */
async function isForeign(source, format) {
  try {
    (await loadFor(format)).lower(source, { target: 'generic' });
    return false;
  } catch (error) {
    if (error instanceof LowerError) return error.code === 'invalid-input';
    throw error;
  }
}

/**
 * @param {{ source: string, format: Format }} input
 * @returns {Promise<Format>}
 */
export async function languageOf({ source, format }) {
  const identified = (await loadCore()).identify(source);
  if (identified !== 'llvm') return identified;
  // That is also its answer for a text with no sign of any language, so the engines are asked.
  for (const candidate of new Set(/** @type {Format[]} */ ([format, 'llvm', 'glsl']))) {
    if (!(await isForeign(source, candidate))) return candidate;
  }
  return format;
}
