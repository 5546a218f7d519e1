// Makes a GPUDevice lower every shader that it is given.
import { lower } from './engine.js';
import { patchMethod } from './patch.js';
import { deviceSettings, F16 } from './settings.js';

/** @import * as Public from './index.js' */
/** @import { Settings } from './settings.js' */

/** An app that generates shaders without end must not fill the memory. */
const CACHE_CHARACTERS = 8 << 20;

/** The types that a device may lack, and the feature for each. Only wgpu has the 64-bit ones. */
const TYPE_FEATURES = { f16: F16, f64: 'shader-f64', i64: 'shader-int64' };

/**
 * @typedef {object} State What all of our methods on one device share.
 * @property {string[]} types Those of `TYPE_FEATURES` that it has in truth, whatever its `features` come to say.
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

/** @param {Public.ShaderDevice} device */
const typesOf = (device) =>
  Object.entries(TYPE_FEATURES).flatMap(([type, name]) => (device.features?.has(name) ? type : []));

/**
 * f16 is emulated only where `expand` names it, and a 64-bit type unless `keep` does.
 * @param {Public.Options} options
 * @param {State['types']} types
 */
function fitOptions({ expand = [], keep = [], ...others }, types) {
  const kept = types.filter((type) => type !== 'f16' && !expand.includes(type));
  const lacking = types.includes('f16') ? [] : ['f16'];
  return { ...others, expand: [...expand, ...lacking], keep: [...keep, ...kept] };
}

/**
 * @param {Settings} settings
 * @param {State['types']} types
 */
function createCachedLower({ options: given, onShader }, types) {
  const options = fitOptions(given, types);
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
    state.last = { settings, lowerCached: createCachedLower(settings, state.types) };
  }
  return state.last.lowerCached;
}

/**
 * @param {Public.ShaderDevice} device
 * @param {State['currentSettings']} currentSettings Asked for each shader.
 */
export function patchDevice(device, currentSettings) {
  const state = states.get(device) ?? { types: typesOf(device), currentSettings };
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
