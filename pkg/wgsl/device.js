// Makes a GPUDevice lower every shader that it is given.
import { createCachedLower } from '../live/cache.js';
import { patchMethod } from '../live/patch.js';
import { sharedMap } from '../live/shared.js';

/** @import * as Public from './index.js' */
/** @import { Settings } from '../live/settings.js' */

/** The one feature that can be provided. */
export const F16 = 'shader-f16';

/** The types that a device may lack, and the feature for each. Only wgpu has the 64-bit ones. */
const TYPE_FEATURES = { f16: F16, f64: 'shader-f64', i64: 'shader-int64' };

/**
 * @typedef {object} State What all of our methods on one device share.
 * @property {string[]} types Those of `TYPE_FEATURES` that it has in truth, whatever its `features` come to say.
 * @property {() => Settings} currentSettings
 * @property {{ settings: Settings, lowerCached: ReturnType<typeof createCachedLower> }} [last]
 */

/** @type {WeakMap<object, State>} */
const states = sharedMap('devices');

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

/** @param {State} state */
function currentLowering(state) {
  const settings = state.currentSettings();
  if (state.last?.settings !== settings) {
    const options = fitOptions(settings.options, state.types);
    state.last = { settings, lowerCached: createCachedLower({ ...settings, options }) };
  }
  return state.last.lowerCached;
}

/**
 * @param {Public.ShaderDevice} device
 * @param {State['currentSettings']} currentSettings For a device that has no state yet.
 */
function stateOf(device, currentSettings) {
  const state = states.get(device) ?? { types: typesOf(device), currentSettings };
  states.set(device, state);
  return state;
}

/**
 * A device that `patchDevice` has been given keeps its own settings.
 * @param {object} target A device, or the prototype of all.
 * @param {State['currentSettings']} currentSettings Asked for each shader.
 */
export function patchShaderModules(target, currentSettings) {
  patchMethod(target, 'createShaderModule', (next, device, ...args) => {
    const { code, label, compilationHints } = args[0] ?? {};
    if (code === undefined || Object(device) !== device) return next(...args);
    // WebGPU takes whatever converts to a string.
    const lowered = currentLowering(stateOf(device, currentSettings))(`${code}`, label);
    // Named as well as spread, since a descriptor may inherit them.
    return next({ ...args[0], label, compilationHints, code: lowered });
  });
}

/**
 * @param {Public.ShaderDevice} device
 * @param {State['currentSettings']} currentSettings Asked for each shader.
 */
export function patchDevice(device, currentSettings) {
  stateOf(device, currentSettings).currentSettings = currentSettings;
  patchShaderModules(device, currentSettings);
}
