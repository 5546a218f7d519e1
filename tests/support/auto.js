// Runs the script of `lowerkit/auto` in a scope of its own, over stand-ins for WebGPU and WebGL.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createContext, runInContext } from 'node:vm';

export const AUTO_SCRIPT = readFileSync(
  fileURLToPath(import.meta.resolve('lowerkit/auto')),
  'utf8',
);

/** `prepare` is code that runs there first. `wgsl` gives what the browser would get. */
export function loadAuto(prepare = '') {
  const warnings = [];
  class GPUDevice {
    features = new Set();
    createShaderModule({ code }) {
      return code;
    }
  }
  const console = { warn: (message) => warnings.push(message) };
  const scope = createContext({ GPUDevice, console, performance, TextDecoder, TextEncoder });
  runInContext(`${prepare};\n${AUTO_SCRIPT}`, scope);
  return {
    warnings,
    wgsl(code, { label, features = ['shader-f16'] } = {}) {
      const device = Object.assign(new GPUDevice(), { features: new Set(features) });
      return device.createShaderModule({ code, label });
    },
  };
}
