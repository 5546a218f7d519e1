// The page's side of context.test.js. A stand-in engine makes the faults that the real one should not.
import { patchContext } from '../../pkg/glsl/context.js';

/** A pixel's red says whether the vertex stage was lowered, and its green whether the fragment stage was. */
export const VERTEX = `attribute vec2 corner;
varying float red;
void main() { red = 0.0/*guard*/; gl_Position = vec4(corner, 0.0, 1.0); }`;

export const fragment = (mark = '') => `precision mediump float;
#define SHADER_NAME sky
varying float red; ${mark}
void main() { gl_FragColor = vec4(red, 0.0/*guard*/, 1.0, 1.0); }`;

export const NO_COMPILE = fragment('/*no compile*/');
export const NO_LINK = fragment('/*no link*/');

/** It moves every line, and a second pass shows. */
function lower(text) {
  const renamed = text.includes('/*no link*/') ? text.replaceAll(/\bred\b/g, 'other') : text;
  const code = renamed.replace('0.0/*guard*/', '1.0').replace('/*no compile*/', 'nonsense;');
  return { code: `// lowered\n${code}`, warnings: [], rewrites: [] };
}

/** Gives the list that the reports go into. */
export function patch(target, withPatch = patchContext) {
  const reports = [];
  const onShader = ({ label, error }) =>
    reports.push(error ? `${error.code} ${error.message}` : label);
  withPatch(target, { lower, options: {}, onShader });
  return reports;
}

export const newContext = (kind) => new OffscreenCanvas(1, 1).getContext(kind);

export function compile(gl, type, text) {
  const shader = gl.createShader(type);
  gl.shaderSource(shader, text);
  gl.compileShader(shader);
  return shader;
}

/** Asks the context nothing. */
export function link(gl, text, vertex = compile(gl, gl.VERTEX_SHADER, VERTEX)) {
  const shaders = [vertex, compile(gl, gl.FRAGMENT_SHADER, text)];
  const program = gl.createProgram();
  for (const shader of shaders) gl.attachShader(program, shader);
  gl.bindAttribLocation(program, 1, 'corner');
  gl.linkProgram(program);
  return { program, shaders };
}

/** The red, green and blue that `program` draws, from 0 to 1, and then GL's error. */
export function draw(gl, program) {
  if (program) gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(1);
  gl.vertexAttribPointer(1, 2, gl.FLOAT, false, 0, 0);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel.slice(0, 3)].map((level) => level / 255).concat(gl.getError());
}

/** Wraps the methods of `target` as a debugger does, and gives the list that the calls go into. */
export function spy(target, names) {
  const calls = [];
  for (const name of names) {
    const beneath = target[name];
    target[name] = function (...args) {
      calls.push([name, args[1]]);
      return beneath.apply(this, args);
    };
  }
  return calls;
}

export async function loseAndRestore(gl, whileLost) {
  const extension = gl.getExtension('WEBGL_lose_context');
  const next = (type) => new Promise((resolve) => gl.canvas.addEventListener(type, resolve));
  gl.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
  const lost = next('webglcontextlost');
  extension.loseContext();
  const result = whileLost();
  await lost;
  // The event must be over.
  await new Promise((resolve) => setTimeout(resolve));
  extension.restoreContext();
  await next('webglcontextrestored');
  return result;
}
