// Draws a GLSL fragment shader.
import { toImage } from './drawing.js';

/** @import { Compile, Drawing } from './drawing.js' */

const CORNER = 'vec2 corner; void main() { uv = corner; gl_Position = vec4(uv * 2. - 1., 0, 1); }';
const VERTEX_300 = `#version 300 es\nout vec2 uv; in ${CORNER}`;
const VERTEX_100 = `varying vec2 uv; attribute ${CORNER}`;

/** What Shadertoy puts around a `mainImage`. */
const completed = (/** @type {string} */ code) => `#version 300 es
precision highp float;
uniform vec3 iResolution; uniform float iTime; uniform vec4 iMouse; out vec4 iColour;
#line 1
${code}
void main() { mainImage(iColour, gl_FragCoord.xy); }`;

/** @type {WebGL2RenderingContext | null | undefined} */
let context;

/** @type {(gl: WebGL2RenderingContext, program: WebGLProgram, width: number, height: number) => ImageData} */
function draw(gl, program, width, height) {
  Object.assign(gl.canvas, { width, height });
  gl.viewport(0, 0, width, height);
  gl.useProgram(program);
  gl.uniform3f(gl.getUniformLocation(program, 'iResolution'), width, height, 1);
  for (const name of ['resolution', 'u_resolution']) {
    gl.uniform2f(gl.getUniformLocation(program, name), width, height);
  }
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixels = new Uint8ClampedArray(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  // A failed run leaves black, which must not pass for the shader's fault.
  if (gl.getError() !== gl.NO_ERROR) throw new Error('WebGL could not draw it.');
  return toImage(pixels, width);
}

/** @type {(gl: WebGL2RenderingContext, code: string) => Drawing} */
function compile(gl, code) {
  const fragment = /\bmain\s*\(/.test(code) ? code : completed(code);
  const vertex = /^\s*#\s*version\s+300/m.test(fragment) ? VERTEX_300 : VERTEX_100;
  const program = gl.createProgram();
  const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((stage, at) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, [vertex, fragment][at]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.bindAttribLocation(program, 0, 'corner');
  gl.linkProgram(program);
  const log = gl.getShaderInfoLog(shaders[1]) || gl.getProgramInfoLog(program);
  for (const shader of shaders) gl.deleteShader(shader);
  const free = () => gl.deleteProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    free();
    throw new Error(log || 'WebGL could not link it.');
  }
  return { draw: async (width, height) => draw(gl, program, width, height), free };
}

function createContext() {
  const gl = document.createElement('canvas').getContext('webgl2', { antialias: false });
  if (!gl) return null;
  // One triangle over the whole picture.
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(0, 0, 2, 0, 0, 2), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  return gl;
}

/**
 * Undefined where there is no WebGL 2.
 * @returns {Compile | undefined}
 */
export function webGl() {
  if (context === undefined || context?.isContextLost()) context = createContext();
  const gl = context;
  return gl ? async (code) => compile(gl, code) : undefined;
}
