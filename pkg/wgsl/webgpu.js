// lowerDevice and lowerGpu: the patches of WebGPU, with the whole engine and the caller's options.
import { checkSettings, invalidOption, take } from '../live/settings.js';
import { F16, patchDevice } from './device.js';
import { lower } from './engine.js';
import { patchGpu } from './gpu.js';

/** @import * as Public from './index.js' */

/** @type {typeof Public.lowerDevice} */
export function lowerDevice(device, options) {
  if (typeof device?.createShaderModule !== 'function') {
    throw new TypeError('lowerDevice needs a GPUDevice: `await adapter.requestDevice()`');
  }
  const settings = checkSettings(lower, options);
  patchDevice(device, () => settings);
  return device;
}

/** @type {typeof Public.lowerGpu} */
export function lowerGpu(gpu, options) {
  if (typeof gpu?.requestAdapter !== 'function') {
    throw new TypeError('lowerGpu needs a GPU: `navigator.gpu`, where the browser has WebGPU');
  }
  const [provide = [], others] = take(options, 'provide');
  if (!Array.isArray(provide)) throw invalidOption(`'provide' must be an array, as in ['${F16}']`);
  for (const feature of provide) {
    if (feature !== F16) throw invalidOption(`cannot provide '${String(feature)}', only '${F16}'`);
  }
  patchGpu(gpu, { ...checkSettings(lower, others), providesF16: provide.length > 0 });
  return gpu;
}
