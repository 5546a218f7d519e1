// Makes a GPUDevice lower every shader that it is given.
import { copyOptions } from '../api.js';
import { lower } from './engine.js';

/** @import * as Public from './index.js' */

/** An app that generates shaders without end must not fill the memory. */
const CACHE_CHARACTERS = 8 << 20;

/** @typedef {Public.ShaderDevice['createShaderModule']} Create */

/**
 * Each device's latest method, what that calls, and the lowering that all its methods use.
 * @type {WeakMap<object, { ours: Create, next: Create, lowerCached: ReturnType<typeof createCachedLower> }>}
 */
const patches = new WeakMap();

/**
 * @param {string} code
 * @param {Public.Options} options
 * @returns {string}
 */
function lowerOrPass(code, options) {
  try {
    const lowered = lower(code, options);
    const messages = lowered.warnings.map((warning) => warning.message);
    if (messages.length > 0) console.warn(`lowerkit: ${messages.join('\n')}`);
    return lowered.code;
  } catch (/** @type {any} */ error) {
    const reason = [error.message, error.frame].filter(Boolean).join('\n');
    console.warn(`lowerkit: this shader goes to the browser as it is. ${reason}`);
    return code;
  }
}

/** @param {Public.Options} [options] */
function createCachedLower(options) {
  /** @type {Map<string, string>} Least recently used first. */
  const cache = new Map();
  let size = 0;
  let latest = '';
  return (/** @type {string} */ code, /** @type {unknown} */ label) => {
    // With another tool's patch between two of ours, a shader comes by twice.
    if (code === latest) return code;
    let lowered = cache.get(code);
    if (lowered === undefined) {
      const filename = typeof label === 'string' && label ? label : options?.filename;
      lowered = lowerOrPass(code, { ...options, filename });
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

/**
 * What a new method on `device` is to call, so that nobody else's patch is passed by.
 * @param {Public.ShaderDevice} device
 * @returns {Create}
 */
function methodBeneath(device) {
  const patch = patches.get(device);
  if (patch?.ours === device.createShaderModule) return patch.next;
  if (Object.hasOwn(device, 'createShaderModule')) return device.createShaderModule;
  // Looked up at each call, since the prototype may be patched later.
  return (descriptor) => Object.getPrototypeOf(device).createShaderModule.call(device, descriptor);
}

/** @type {typeof Public.lowerDevice} */
export function lowerDevice(device, options) {
  if (typeof device?.createShaderModule !== 'function') {
    throw new TypeError('lowerDevice needs a GPUDevice: `await adapter.requestDevice()`');
  }
  // A wrong option or a missing `init` is an error here, and not a warning for each shader.
  lower('', options);
  const next = methodBeneath(device);
  /** @param {any} descriptor */
  function createShaderModule(descriptor) {
    const { code, label, compilationHints } = descriptor ?? {};
    if (code === undefined) return next.call(device, descriptor);
    // WebGPU takes whatever converts to a string.
    const lowered = patches.get(device)?.lowerCached(`${code}`, label);
    // Named as well as spread, since a descriptor may inherit them.
    return next.call(device, { ...descriptor, label, compilationHints, code: lowered });
  }
  const lowerCached = createCachedLower(copyOptions(options));
  patches.set(device, { ours: createShaderModule, next, lowerCached });
  const property = { value: createShaderModule, writable: true, configurable: true };
  return Object.defineProperty(device, 'createShaderModule', property);
}
