// The hooks that Rollup and Vite have in common.
import { EXTENSION, isBinary } from './formats.js';
import { moduleOf } from './module.js';
import { splitId } from './shaders.js';

/** @import { Reporter, Shaders } from './shaders.js' */

export const SHADER_ID = new RegExp(`${EXTENSION}([?#]|$)`);

/**
 * SPIR-V is lowered as it is loaded, since a transform is given text.
 * @param {Shaders} shaders
 * @param {string} file
 * @param {Reporter} context
 */
export const loadBinary = async (shaders, file, context) =>
  moduleOf(await shaders.lowerFile(file, context));

/**
 * @param {Shaders} shaders
 * @param {string} source
 * @param {string} id
 * @param {Reporter} context
 */
export async function transformText(shaders, source, id, context) {
  const { file } = splitId(id);
  if (!shaders.isOurs(file) || isBinary(file)) return null;
  const lowered = await shaders.lowerLoaded(source, file, context);
  return lowered ? { code: lowered.module, map: { mappings: /** @type {const} */ ('') } } : null;
}

/**
 * @param {Shaders} shaders
 * @param {Record<string, { fileName: string, source?: string | Uint8Array, originalFileNames?: string[] }>} bundle
 * @param {Reporter} context
 */
export async function checkAssets(shaders, bundle, context) {
  for (const { fileName, source, originalFileNames } of Object.values(bundle)) {
    const file = originalFileNames?.[0] ?? fileName;
    if (source !== undefined && shaders.isOurs(file))
      await shaders.checkCopy(source, file, context);
  }
}
