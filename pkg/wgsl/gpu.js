// Makes a GPU give adapters whose devices lower every shader, for libraries that make their own.
import { hideProperty, patchMethod } from '../live/patch.js';
import { sharedMap } from '../live/shared.js';
import { F16, patchDevice } from './device.js';

/** @typedef {import('../live/settings.js').Settings & { providesF16: boolean }} Settings */

/**
 * By GPU.
 * @type {WeakMap<object, Settings>}
 */
export const settingsOf = sharedMap('gpus');

/** With another tool's patch between two of ours, an adapter comes by twice. */
const patchedAdapters = sharedMap('adapters');

/**
 * A whole set, since libraries also iterate over it and read its size.
 * @param {{ features: Iterable<string> }} adapterOrDevice
 */
function reportF16(adapterOrDevice) {
  hideProperty(adapterOrDevice, 'features', new Set(adapterOrDevice.features).add(F16));
}

/** @param {any} descriptor */
function withoutF16(descriptor) {
  const { requiredFeatures, label, requiredLimits, defaultQueue } = descriptor ?? {};
  if (requiredFeatures === undefined) return descriptor;
  const others = [...requiredFeatures].filter((feature) => `${feature}` !== F16);
  // Named as well as spread, since a descriptor may inherit them.
  return { ...descriptor, label, requiredLimits, defaultQueue, requiredFeatures: others };
}

/**
 * @param {any} adapter
 * @param {() => Settings} currentSettings
 */
function patchAdapter(adapter, currentSettings) {
  patchedAdapters.set(adapter, true);
  // Decided once: a library that has seen the feature may ask for it at any time.
  const pretends = currentSettings().providesF16 && !adapter.features.has(F16);
  if (pretends) reportF16(adapter);
  patchMethod(adapter, 'requestDevice', async (next, _, descriptor) => {
    const device = await next(pretends ? withoutF16(descriptor) : descriptor);
    // In this order, so that the lowering sees the device's true features.
    patchDevice(device, currentSettings);
    if (pretends) reportF16(device);
    return device;
  });
}

/**
 * @param {object} gpu
 * @param {Settings} settings
 */
export function patchGpu(gpu, settings) {
  settingsOf.set(gpu, settings);
  const currentSettings = () => /** @type {Settings} */ (settingsOf.get(gpu));
  patchMethod(gpu, 'requestAdapter', async (next, _, adapterOptions) => {
    const adapter = await next(adapterOptions);
    if (adapter && !patchedAdapters.has(adapter)) patchAdapter(adapter, currentSettings);
    return adapter;
  });
}
