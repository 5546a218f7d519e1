// Reads one input and hands it to its engine.
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { FileError, isUsageError, reportFailure, show } from './report.js';

/** @import * as core from '../index.js' */
/** @import { Options } from '../index.js' */

export const STDIN = '-';

/**
 * @param {string} path
 * @param {Buffer} bytes
 */
async function formatOf(path, bytes) {
  // For text with such a name the core need not be loaded to be asked. SPIR-V may have any name.
  if (!bytes.includes(0)) {
    if (/\.w[ge]sl$/i.test(path)) return 'wgsl';
    if (/\.(glsl|vert|frag)$/i.test(path)) return 'glsl';
  }
  return (await import('../node.js')).identify(bytes, path);
}

/**
 * @param {string} format
 * @returns {Promise<any>}
 */
function engineFor(format) {
  if (format === 'wgsl') return import('../wgsl/node.js');
  return format === 'glsl' ? import('../glsl/node.js') : import('../node.js');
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
  return useInput(path, (engine, bytes, filename, format) => {
    const result = engine.lower(bytes, { ...options, filename });
    for (const warning of result.warnings) show('warning', warning);
    return { filename, format, result };
  });
}

/**
 * What `verb` makes of an input and the engine for its format, or undefined once the input's
 * fault has been reported.
 * @template T
 * @param {string} path
 * @param {(engine: Pick<typeof core, 'lower' | 'verify'>, bytes: Buffer, filename: string, format: string) => T} verb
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
    const format = await formatOf(path, bytes);
    return verb(await engineFor(format), bytes, filename, format);
  } catch (error) {
    // A wrong option would be wrong for every file.
    if (isUsageError(error)) throw error;
    reportFailure(error, filename);
    return undefined;
  }
}
