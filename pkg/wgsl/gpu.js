// Makes a GPU give adapters whose devices lower every shader, for libraries that make their own.
import { patchDevice } from './device.js';
import { hideProperty, patchMethod } from './patch.js';
import { F16, gpuSettings } from './settings.js';

/** @import * as Public from './index.js' */

/** @typedef {ReturnType<typeof gpuSettings>} Settings */

/** @type {WeakMap<object, Settings>} */
const settingsOf = new WeakMap();

/** With another tool's patch between two of ours, an adapter comes by twice. */
const patchedAdapters = new WeakSet();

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
  patchedAdapters.add(adapter);
  // Decided once: a library that has seen the feature may ask for it at any time.
  const pretends = currentSettings().providesF16 && !adapter.features.has(F16);
  if (pretends) reportF16(adapter);
  patchMethod(adapter, 'requestDevice', async (next, descriptor) => {
    const device = await next(pretends ? withoutF16(descriptor) : descriptor);
    // In this order, so that the lowering sees the device's true features.
    patchDevice(device, currentSettings);
    if (pretends) reportF16(device);
    return device;
  });
}

/** @type {typeof Public.lowerGpu} */
export function lowerGpu(gpu, options) {
  if (typeof gpu?.requestAdapter !== 'function') {
    throw new TypeError('lowerGpu needs a GPU: `navigator.gpu`, where the browser has WebGPU');
  }
  settingsOf.set(gpu, gpuSettings(options));
  const currentSettings = () => /** @type {Settings} */ (settingsOf.get(gpu));
  patchMethod(gpu, 'requestAdapter', async (next, adapterOptions) => {
    const adapter = await next(adapterOptions);
    if (adapter && !patchedAdapters.has(adapter)) patchAdapter(adapter, currentSettings);
    return adapter;
  });
  return gpu;
}
