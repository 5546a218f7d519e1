// Runs the script of `lowerkit/auto` in a scope of its own, over stand-ins for WebGPU and WebGL.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createContext, runInContext } from 'node:vm';

export const AUTO_SCRIPT = readFileSync(
  fileURLToPath(import.meta.resolve('lowerkit/auto')),
  'utf8',
);

/** `prepare` is code that runs there first. `wgsl` and `glsl` give what the browser would get. */
export function loadAuto(prepare = '') {
  const warnings = [];
  class GPUDevice {
    features = new Set();
    createShaderModule({ code }) {
      return code;
    }
  }
  class WebGL2RenderingContext {
    createShader() {
      return {};
    }
    shaderSource(shader, text) {
      shader.text = text;
    }
  }
  const console = { warn: (message) => warnings.push(message) };
  const classes = { GPUDevice, WebGL2RenderingContext, TextDecoder, TextEncoder };
  const scope = createContext({ ...classes, console, performance });
  runInContext(`${prepare};\n${AUTO_SCRIPT}`, scope);
  return {
    warnings,
    glsl(text) {
      const gl = new WebGL2RenderingContext();
      const shader = gl.createShader();
      gl.shaderSource(shader, text);
      return shader.text;
    },
    wgsl(code, { label, features = ['shader-f16'] } = {}) {
      const device = Object.assign(new GPUDevice(), { features: new Set(features) });
      return device.createShaderModule({ code, label });
    },
  };
}
