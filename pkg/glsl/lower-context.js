// Joins the patch of a context to the engine for GLSL.
import { checkSettings } from '../live/settings.js';
import { patchContext } from './context.js';
import { lower } from './engine.js';

/** @type {typeof import('./index.js').lowerContext} */
export function lowerContext(gl, options) {
  if (typeof gl?.shaderSource !== 'function') {
    throw new TypeError("lowerContext needs a WebGL context: `canvas.getContext('webgl2')`");
  }
  patchContext(gl, checkSettings(lower, options));
  return gl;
}
