// The two WebGPU builds of onnxruntime-web, whose shaders differ, in a page or in Node.

export const BUILDS = { jsep: 'ort.all.min.mjs', native: 'ort.webgpu.min.mjs' };

/** `dist` is the URL of the package's folder of that name. */
export async function loadBuild(dist, build) {
  const ort = await import(`${dist}/${BUILDS[build]}`);
  ort.env.wasm.numThreads = 1;
  return ort;
}

/** `model` is bytes or a URL. */
export const sessionOf = (ort, model) =>
  ort.InferenceSession.create(model, { executionProviders: ['webgpu'], logSeverityLevel: 3 });
