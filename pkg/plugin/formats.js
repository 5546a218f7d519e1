// Tells a shader's format by its file's name, and gives that format's engine and options.

/** @import { PluginOptions } from './types/options.js' */

const GLSL = 'glsl|vert|frag|vs|fs|vsh|fsh';

/** The source of a regular expression for every shader's extension, with its dot. */
export const EXTENSION = `\\.(?:wgsl|spv|${GLSL})`;

export const SHADER_FILE = new RegExp(`${EXTENSION}$`);

const GLSL_FILE = new RegExp(`\\.(?:${GLSL})$`);

export const isBinary = (/** @type {string} */ file) => file.endsWith('.spv');

/**
 * Such a name is no proof of a shader for WebGL: it may be Vulkan's, or F#. So a fault in one is a
 * warning, and the file stays as it is.
 */
export const isGlsl = (/** @type {string} */ file) => GLSL_FILE.test(file);

/** @param {string} file */
function engineFor(file) {
  if (isGlsl(file)) return import('../glsl/node.js');
  return isBinary(file) ? import('../node.js') : import('../wgsl/node.js');
}

/**
 * One app may have shaders for several APIs, so a target holds only for the formats that have it.
 * @param {string} file
 * @param {Omit<PluginOptions, 'exclude'>} options
 */
function optionsFor(file, { target, ...others }) {
  const foreign = isGlsl(file) ? ['webgpu', 'vulkan'] : ['webgl'];
  const options = { ...others, target: foreign.includes(`${target}`) ? undefined : target };
  // An app may add text and defines before the driver sees a shader.
  return isGlsl(file) ? { ...options, finished: false } : options;
}

/**
 * Throws a LowerError.
 * @param {string | Uint8Array} source
 * @param {string} file
 * @param {Omit<PluginOptions, 'exclude'> & { filename?: string }} options
 */
export async function lowerAs(source, file, options) {
  const engine = /** @type {Pick<typeof import('../index.js'), 'lower'>} */ (await engineFor(file));
  return engine.lower(source, optionsFor(file, options));
}
