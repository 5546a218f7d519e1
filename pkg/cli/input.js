// Reads one input and hands it to its engine.
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import * as core from '../node.js';
import { FileError, isUsageError, reportFailure, show } from './report.js';

/** @import { Options } from '../index.js' */

export const STDIN = '-';

/**
 * By its name, or failing that by a function that is declared as in WGSL and none as in LLVM IR.
 * @param {string} path
 * @param {Buffer} bytes
 */
function isWgsl(path, bytes) {
  if (/\.(wgsl|ll|spv)$/i.test(path)) return /\.wgsl$/i.test(path);
  const start = bytes.toString('latin1', 0, 1 << 20);
  return /\bfn\s+[^\s(]+\s*\(/.test(start) && !/\0|^(define|declare|target) /m.test(start);
}

/**
 * @param {string} path
 * @param {Options} options
 */
export async function lowerFile(path, options) {
  return (await lowerInput(path, options))?.result.code;
}

/**
 * What `lower` gives, or undefined once the input's fault has been reported.
 * @param {string} path
 * @param {Options} options
 */
export function lowerInput(path, options) {
  return useInput(path, (engine, bytes, filename) => {
    const result = engine.lower(bytes, { ...options, filename });
    for (const warning of result.warnings) show('warning', warning);
    return { filename, result };
  });
}

/**
 * What `verb` makes of an input and the engine for its format, or undefined once the input's
 * fault has been reported.
 * @template T
 * @param {string} path
 * @param {(engine: Pick<typeof core, 'lower' | 'verify'>, bytes: Buffer, filename: string) => T} verb
 */
export async function useInput(path, verb) {
  const filename = path === STDIN ? '<stdin>' : path;
  let bytes;
  try {
    bytes = path === STDIN ? await buffer(process.stdin) : readFileSync(path);
  } catch (cause) {
    reportFailure(new FileError('read', filename, cause));
    return undefined;
  }
  try {
    const engine = isWgsl(path, bytes) ? await import('../wgsl/node.js') : core;
    return verb(engine, bytes, filename);
  } catch (error) {
    // A wrong option would be wrong for every file.
    if (isUsageError(error)) throw error;
    reportFailure(error, filename);
    return undefined;
  }
}
