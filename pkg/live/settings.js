// Checks the options for lowering a running app's shaders, and parts those for JavaScript from the engine's.
import { copyOptions, LowerError } from '../api.js';

/** @import * as Public from '../wgsl/index.js' */

/** @typedef {Pick<Public.ShaderReport, 'rewrites' | 'warnings'> & { code: string }} Lowered */

/**
 * @typedef {object} Settings
 * @property {(code: string, options: any) => Lowered} lower The engine.
 * @property {Public.Options} options The engine's.
 * @property {(report: Public.ShaderReport) => void} onShader
 */

/** @param {string} message */
export const invalidOption = (message) => new LowerError({ code: 'invalid-option', message });

/** @type {Settings['onShader']} */
export function warnInConsole({ warnings, error }) {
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
export function take(options, name) {
  if (!(name in Object(options))) return [undefined, options];
  const { [name]: taken, ...others } = options;
  return [taken, others];
}

/**
 * @param {Settings['lower']} lower
 * @param {unknown} [given] The engine's options, and `onShader`.
 * @returns {Settings}
 */
export function checkSettings(lower, given) {
  const [onShader = warnInConsole, options] = take(given, 'onShader');
  if (typeof onShader !== 'function') throw invalidOption("'onShader' must be a function");
  // A wrong option or a missing `init` is an error here, and not a warning for each shader.
  lower('', options);
  return { lower, options: copyOptions(options) ?? {}, onShader };
}
