// `lowerkit/auto`. The build makes one classic script of this, which serves as a module too.
import { patchContext } from '../glsl/context.js';
import { warnInConsole } from '../live/settings.js';
import { patchShaderModules } from '../wgsl/device.js';
import { settingsOf } from '../wgsl/gpu.js';
import { guardGlsl, guardWgsl } from './engine.js';

const scope = /** @type {any} */ (globalThis);
const defaults = { options: {}, onShader: warnInConsole };

function patchWebGpu() {
  const settings = { ...defaults, lower: guardWgsl };
  // A later `lowerGpu` takes over the devices that exist too.
  const currentSettings = () => settingsOf.get(scope.navigator?.gpu) ?? settings;
  if (scope.GPUDevice) patchShaderModules(scope.GPUDevice.prototype, currentSettings);
}

function patchWebGl() {
  for (const context of [scope.WebGLRenderingContext, scope.WebGL2RenderingContext]) {
    if (context) patchContext(context.prototype, { ...defaults, lower: guardGlsl });
  }
}

try {
  patchWebGl();
  patchWebGpu();
} catch (cause) {
  console.warn(`lowerkit: this page does not let its shaders be guarded. ${cause}`);
}
