// The small engine. WebGL cannot wait, so it is in the script, and is compiled when first needed.
import text from '../wasm/lowerkit_auto_text.js';
import { SUSPECT_GLSL, SUSPECT_WGSL } from './screen.js';
import { decode } from './text.js';

/** @import { Settings } from '../live/settings.js' */
/** @typedef {typeof import('../wasm/lowerkit_auto.js')} Engine */

/**
 * Null once it has failed to load.
 * @type {Engine | null | undefined}
 */
let engine;

function load() {
  try {
    // The bundler puts off a required module, and this one needs what a worklet or jsdom lacks.
    const bindings = /** @type {Engine} */ (require('../wasm/lowerkit_auto.js'));
    bindings.initSync({ module: decode(text) });
    return bindings;
  } catch (cause) {
    console.warn(`lowerkit: its WebAssembly could not load, so no shader is guarded. ${cause}`);
    return null;
  }
}

/**
 * @param {string} code
 * @param {RegExp} suspect What the engine might act on.
 * @param {(engine: Engine, source: Uint8Array) => string[]} call
 * @returns {any} As much of a result as the console's warnings need.
 */
function guard(code, suspect, call) {
  const unchanged = { code, warnings: [] };
  if (!suspect.test(code)) return unchanged;
  if (engine === undefined) engine = load();
  if (engine === null) return unchanged;
  try {
    const strings = call(engine, new TextEncoder().encode(code));
    return { code: strings.pop() || code, warnings: strings.map((message) => ({ message })) };
  } catch (thrown) {
    if (typeof thrown === 'string') throw new Error(thrown);
    // Anything else unwound through the engine, and left its memory in an unknown state.
    engine.__wbg_reset_state();
    throw new Error(`the engine stopped unexpectedly: ${thrown}`);
  }
}

/** @type {Settings['lower']} */
export const guardWgsl = (code, { filename, expand }) =>
  guard(code, SUSPECT_WGSL, ({ wgsl }, source) => wgsl(source, filename, !expand.includes('f16')));

/** @type {Settings['lower']} */
export const guardGlsl = (code, { filename }) =>
  guard(code, SUSPECT_GLSL, ({ glsl }, source) => glsl(source, filename));
