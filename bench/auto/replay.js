// Runs in a new page: loads `lowerkit/auto`, and gives it shaders. No driver lies beneath it.
import { timed } from '../timing.js';

let script;
let shaders;
const received = [];

export async function prepare(given) {
  shaders = given;
  const textContent = await (await fetch('/pkg/wasm/auto.js')).text();
  script = Object.assign(document.createElement('script'), { textContent });
  GPUDevice.prototype.createShaderModule = ({ code }) => received.push(code);
  WebGL2RenderingContext.prototype.createShader = () => ({});
  WebGL2RenderingContext.prototype.shaderSource = (_, text) => received.push(text);
}

const device = { features: new Set() };
const gl = {};

const GIVE = {
  webgpu: (code) => GPUDevice.prototype.createShaderModule.call(device, { code }),
  webgl(text) {
    const { createShader, shaderSource } = WebGL2RenderingContext.prototype;
    shaderSource.call(gl, createShader.call(gl), text);
  },
};

/** The shaders follow the script at once, so nothing can be done ahead on another thread. */
export function replay(api) {
  const loading = timed(() => document.head.append(script));
  const lowering = timed(() => shaders.forEach(GIVE[api]));
  const changed = received.filter((code, index) => code !== shaders[index]).length;
  return { loading, total: loading + lowering, changed };
}
