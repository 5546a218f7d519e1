// What each shader and program was made from. Keeping track never waits for the driver.
import { sharedMap } from '../live/shared.js';

/** @import { Settings } from '../live/settings.js' */

/**
 * @typedef {object} Source
 * @property {string} original The app's text.
 * @property {string} code What the browser got.
 * @property {string} [label]
 * @property {Settings['onShader'] | undefined} [onShader] Until it has heard of a refusal.
 */

/**
 * @typedef {object} ShaderState
 * @property {number} type
 * @property {Source} given
 * @property {Source} [compiled]
 * @property {boolean} [isUnsettled] Lowered text was compiled, and nobody has asked how that went.
 * @property {(shader: WebGLShader, text: string) => void} [setSource] The method beneath ours, so
 *   that a tool above ours does not edit a text twice.
 */

/** @typedef {Required<Pick<ShaderState, 'type' | 'compiled'>> & Pick<ShaderState, 'setSource'>} Stage */

/** @type {WeakMap<WebGLShader, ShaderState>} */
export const shaders = sharedMap('webgl.shaders');

/**
 * Programs that were linked from lowered text, until somebody asks how that went.
 * @type {WeakMap<WebGLProgram, Stage[]>}
 */
export const unsettledLinks = sharedMap('webgl.links');

/** @type {(text: string) => Source} */
export const asItIs = (text) => ({ original: text, code: text });

export const isLowered = (/** @type {Source} */ source) => source.code !== source.original;

/**
 * @param {WebGLRenderingContext} gl
 * @param {WebGLShader} shader
 */
export function stateOf(gl, shader) {
  let state = shaders.get(shader);
  if (!state) {
    // It is older than our patch.
    const given = asItIs(gl.getShaderSource(shader) ?? '');
    state = { type: gl.getShaderParameter(shader, gl.SHADER_TYPE), given, compiled: given };
    shaders.set(shader, state);
  }
  return state;
}

/**
 * @param {WebGLRenderingContext} _gl
 * @param {WebGLShader} shader
 */
export function noteCompile(_gl, shader) {
  const state = shaders.get(shader);
  if (state) Object.assign(state, { compiled: state.given, isUnsettled: isLowered(state.given) });
}

/**
 * The stages are copied, since the app may now detach, delete or reuse its shaders.
 * @param {WebGLRenderingContext} gl
 * @param {WebGLProgram} program
 * @returns {boolean} Whether lowering could be why this link fails.
 */
export function noteLink(gl, program) {
  unsettledLinks.delete(program);
  const stages = [];
  for (const shader of gl.getAttachedShaders(program) ?? []) {
    const { compiled, ...state } = stateOf(gl, shader);
    if (!compiled) return false;
    stages.push({ ...state, compiled });
  }
  if (!stages.some((it) => isLowered(it.compiled))) return false;
  unsettledLinks.set(program, stages);
  return true;
}
