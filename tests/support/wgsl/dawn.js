// A GPUDevice in Node.
import { tmpdir } from 'node:os';
import { pathToFileURL } from 'node:url';
import { judge } from '../judges.js';

/** Dawn stops working once these are collected. */
const instances = [];

async function createGpu(flags) {
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
  const { create, globals } = await import(pathToFileURL(judge('dawn')));
  Object.assign(globalThis, globals);
  instances.push(create(flags));
  return instances.at(-1);
}

/** On `lavapipe`, on `swiftshader`, or with any other name on the machine's own driver. */
export function dawnGpu(driver) {
  if (driver === 'lavapipe' || driver === 'swiftshader') {
    process.env.VK_ICD_FILENAMES = judge(driver);
  }
  return createGpu([]);
}

export async function dawnDevice(driver) {
  const adapter = await (await dawnGpu(driver)).requestAdapter();
  if (!adapter) throw new Error(`Dawn finds no adapter on ${driver}`);
  const requiredFeatures = ['shader-f16', 'subgroups'].filter((name) => adapter.features.has(name));
  return adapter.requestDevice({ requiredFeatures });
}

/** Runs nothing and needs no driver, but compiles the most WGSL: experimental features too. */
export async function tintDevice() {
  const gpu = await createGpu(['backend=null', 'enable-dawn-features=allow_unsafe_apis']);
  const adapter = await gpu.requestAdapter();
  return adapter.requestDevice({ requiredFeatures: [...adapter.features] });
}
