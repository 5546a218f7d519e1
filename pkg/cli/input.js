// Reads one input and lowers it.
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { lower } from '../node.js';
import { FileError, isUsageError, reportFailure, show } from './report.js';

/** @import { Options } from '../index.js' */

export const STDIN = '-';

/**
 * The lowered text or binary, or undefined once the input's fault has been reported.
 * @param {string} path
 * @param {Options} options
 */
export async function lowerFile(path, options) {
  const filename = path === STDIN ? '<stdin>' : path;
  let bytes;
  try {
    bytes = path === STDIN ? await buffer(process.stdin) : readFileSync(path);
  } catch (cause) {
    reportFailure(new FileError('read', filename, cause));
    return undefined;
  }
  try {
    const { code, warnings } = lower(bytes, { ...options, filename });
    for (const warning of warnings) show('warning', warning);
    return code;
  } catch (error) {
    // A wrong option would be wrong for every file.
    if (isUsageError(error)) throw error;
    reportFailure(error, filename);
    return undefined;
  }
}
