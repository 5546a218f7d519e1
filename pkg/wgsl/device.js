// Makes a GPUDevice lower every shader that it is given.
import { lower } from './engine.js';
import { patchMethod } from './patch.js';
import { deviceSettings, F16 } from './settings.js';

/** @import * as Public from './index.js' */
/** @import { Settings } from './settings.js' */

/** An app that generates shaders without end must not fill the memory. */
const CACHE_CHARACTERS = 8 << 20;

/**
 * @typedef {object} State What all of our methods on one device share.
 * @property {boolean} hasF16 In truth, whatever its `features` come to say.
 * @property {() => Settings} currentSettings
 * @property {{ settings: Settings, lowerCached: ReturnType<typeof createCachedLower> }} [last]
 */

/** @type {WeakMap<object, State>} */
const states = new WeakMap();

/**
 * A shader that cannot be lowered stays as it is.
 * @param {string} code
 * @param {string} label
 * @param {Public.Options} options
 * @returns {[string, Public.ShaderReport]}
 */
function lowerAndReport(code, label, options) {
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
 * @param {Settings} settings
 * @param {boolean} hasF16
 */
function createCachedLower({ options, onShader }, hasF16) {
  if (!hasF16) options = { ...options, expand: [...(options.expand ?? []), 'f16'] };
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
      [lowered, report] = lowerAndReport(code, typeof label === 'string' ? label : '', options);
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

/** @param {State} state */
function currentLowering(state) {
  const settings = state.currentSettings();
  if (state.last?.settings !== settings) {
    state.last = { settings, lowerCached: createCachedLower(settings, state.hasF16) };
  }
  return state.last.lowerCached;
}

/**
 * @param {Public.ShaderDevice} device
 * @param {State['currentSettings']} currentSettings Asked for each shader.
 */
export function patchDevice(device, currentSettings) {
  const state = states.get(device) ?? { hasF16: !!device.features?.has(F16), currentSettings };
  state.currentSettings = currentSettings;
  states.set(device, state);
  patchMethod(device, 'createShaderModule', (next, descriptor) => {
    const { code, label, compilationHints } = descriptor ?? {};
    if (code === undefined) return next(descriptor);
    // WebGPU takes whatever converts to a string.
    const lowered = currentLowering(state)(`${code}`, label);
    // Named as well as spread, since a descriptor may inherit them.
    return next({ ...descriptor, label, compilationHints, code: lowered });
  });
}

/** @type {typeof Public.lowerDevice} */
export function lowerDevice(device, options) {
  if (typeof device?.createShaderModule !== 'function') {
    throw new TypeError('lowerDevice needs a GPUDevice: `await adapter.requestDevice()`');
  }
  const settings = deviceSettings(options);
  patchDevice(device, () => settings);
  return device;
}
