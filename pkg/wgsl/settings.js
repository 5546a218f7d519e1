// Checks the options of lowerDevice and lowerGpu, and parts those for JavaScript from the engine's.
import { copyOptions, LowerError } from '../api.js';
import { lower } from './engine.js';

/** @import * as Public from './index.js' */

/** The one feature that can be provided. */
export const F16 = 'shader-f16';

/**
 * @typedef {object} Settings
 * @property {Public.Options} options The engine's.
 * @property {(report: Public.ShaderReport) => void} onShader
 */

/** @param {string} message */
const invalidOption = (message) => new LowerError({ code: 'invalid-option', message });

/** @type {Settings['onShader']} */
function warnInConsole({ warnings, error }) {
  if (error) {
    const reason = [error.message, error.frame].filter(Boolean).join('\n');
    console.warn(`lowerkit: this shader goes to the browser as it is. ${reason}`);
  } else if (warnings.length > 0) {
    console.warn(`lowerkit: ${warnings.map((warning) => warning.message).join('\n')}`);
  }
}

/**
 * Gives one option, and the others. What is no object of options is left for the engine to refuse.
 * @param {any} options
 * @param {string} name
 */
function take(options, name) {
  if (!(name in Object(options))) return [undefined, options];
  const { [name]: taken, ...others } = options;
  return [taken, others];
}

/**
 * @param {Public.DeviceOptions} [given]
 * @returns {Settings}
 */
export function deviceSettings(given) {
  const [onShader = warnInConsole, options] = take(given, 'onShader');
  if (typeof onShader !== 'function') throw invalidOption("'onShader' must be a function");
  // A wrong option or a missing `init` is an error here, and not a warning for each shader.
  lower('', options);
  return { options: copyOptions(options) ?? {}, onShader };
}

/**
 * @param {Public.GpuOptions} [given]
 * @returns {Settings & { providesF16: boolean }}
 */
export function gpuSettings(given) {
  const [provide = [], others] = take(given, 'provide');
  if (!Array.isArray(provide)) throw invalidOption(`'provide' must be an array, as in ['${F16}']`);
  for (const feature of provide) {
    if (feature !== F16) throw invalidOption(`cannot provide '${String(feature)}', only '${F16}'`);
  }
  return { ...deviceSettings(others), providesF16: provide.length > 0 };
}
