// What the tests of `lowerkit/auto` run in a page or a worker. Each function computes tanh(160)
// and pow(-2, 3), which SwiftShader gets wrong.
import { compute } from '../support/wgsl/compute.js';

export const WGSL = `@group(0) @binding(0) var<storage, read_write> values: array<f32>;
  @compute @workgroup_size(1) fn main() {
    values[0] = tanh(values[0]);
    values[1] = pow(values[1], values[2]);
  }`;

export const requestDevice = async () => (await navigator.gpu.requestAdapter()).requestDevice();

const areRight = (tanh, cube) => Math.abs(tanh - 1) < 0.01 && Math.abs(cube + 8) < 0.1;

export async function isRightOnDevice(device) {
  return areRight(...(await compute(device, WGSL, new Float32Array([160, -2, 3]))));
}

/** Whether each kind of shader gives the right results. */
export async function probe() {
  return [await isRightOnDevice(await requestDevice())];
}
