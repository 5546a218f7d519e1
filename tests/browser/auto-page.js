// What the tests of `lowerkit/auto` run in a page or a worker. Each shader computes pow(-2, 3),
// which SwiftShader gets wrong.
import { compute } from '../support/wgsl/compute.js';

export const WGSL = `@group(0) @binding(0) var<storage, read_write> values: array<f32>;
  @compute @workgroup_size(1) fn main() {
    values[0] = pow(values[0], values[1]) + tanh(values[2]);
  }`;

export const GLSL = `precision highp float;
  uniform vec2 operands;
  void main() { gl_FragColor = vec4(pow(operands.x, operands.y) / -8.0, tan(operands.x), 0, 1); }`;

const VERTEX = 'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }';

export const requestDevice = async () => (await navigator.gpu.requestAdapter()).requestDevice();

async function isRightOnWebGpu() {
  const [cube] = await compute(await requestDevice(), WGSL, new Float32Array([-2, 3, 0]));
  return Math.abs(cube + 8) < 0.1;
}

function isRightOnWebGl(canvas, kind) {
  const gl = Object.assign(canvas, { width: 1, height: 1 }).getContext(kind, { antialias: false });
  const program = gl.createProgram();
  for (const [type, text] of Object.entries({ VERTEX_SHADER: VERTEX, FRAGMENT_SHADER: GLSL })) {
    const shader = gl.createShader(gl[type]);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.uniform2f(gl.getUniformLocation(program, 'operands'), -2, 3);
  gl.drawArrays(gl.POINTS, 0, 1);
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  if (pixel[3] !== 255) throw new Error(`${kind} drew nothing`);
  return pixel[0] > 250;
}

/** Whether each kind of shader gives the right result. WebGL's are made before anything is awaited. */
export async function probe() {
  const offscreen = () => new OffscreenCanvas(1, 1);
  const onScreen = () => globalThis.document?.createElement('canvas') ?? offscreen();
  const onWebGl = ['webgl', 'webgl2'].flatMap((kind) =>
    [onScreen(), offscreen()].map((canvas) => isRightOnWebGl(canvas, kind)),
  );
  return [...onWebGl, await isRightOnWebGpu()];
}
