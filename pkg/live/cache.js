// Lowers a running app's shaders: each once, and never with an exception.

/** @import * as Public from '../wgsl/index.js' */
/** @import { Settings } from './settings.js' */

/** An app that generates shaders without end must not fill the memory. */
const CACHE_CHARACTERS = 8 << 20;

/**
 * A shader that cannot be lowered stays as it is.
 * @param {string} code
 * @param {string} label
 * @param {Settings} settings
 * @returns {[string, Public.ShaderReport]}
 */
function lowerAndReport(code, label, { lower, options }) {
  const start = performance.now();
  try {
    const result = lower(code, { ...options, filename: label || options.filename });
    const report = {
      label,
      warnings: result.warnings,
      milliseconds: performance.now() - start,
      get rewrites() {
        return result.rewrites;
      },
    };
    return [result.code, report];
  } catch (/** @type {any} */ error) {
    const milliseconds = performance.now() - start;
    return [code, { label, warnings: [], milliseconds, rewrites: [], error }];
  }
}

/**
 * Gives a function from a shader and its label to the lowered shader. It reports each shader once.
 * @param {Settings} settings
 */
export function createCachedLower(settings) {
  const { onShader } = settings;
  /** @type {Map<string, string>} Least recently used first. */
  const cache = new Map();
  let size = 0;
  let latest = '';
  return (/** @type {string} */ code, /** @type {unknown} */ label) => {
    // With another tool's patch between two of ours, a shader comes by twice.
    if (code === latest) return code;
    let lowered = cache.get(code);
    if (lowered === undefined) {
      let report;
      [lowered, report] = lowerAndReport(code, typeof label === 'string' ? label : '', settings);
      onShader(report);
      size += code.length + lowered.length;
    }
    cache.delete(code);
    for (const [oldCode, oldLowered] of cache) {
      if (size <= CACHE_CHARACTERS) break;
      cache.delete(oldCode);
      size -= oldCode.length + oldLowered.length;
    }
    cache.set(code, lowered);
    latest = lowered;
    return lowered;
  };
}
