// As much of a browser as three.js and Babylon.js need to draw in Node.

/** Whoever asks `navigator.gpu` for a device gets `device`. */
export function pretendToBeBrowser(device) {
  // Dawn's own sets have no `forEach`.
  const features = new Set(device.features);
  Object.defineProperty(device, 'features', { value: features });
  const { limits, adapterInfo: info } = device;
  const adapter = { features, limits, info, requestDevice: async () => device };
  const gpu = { requestAdapter: async () => adapter, getPreferredCanvasFormat: () => 'rgba8unorm' };
  globalThis.self = globalThis;
  globalThis.requestAnimationFrame = () => 0;
  globalThis.cancelAnimationFrame = () => {};
  const value = { gpu, userAgent: '', platform: '' };
  Object.defineProperty(globalThis, 'navigator', { value, configurable: true });
}

export function offscreenCanvas([width, height]) {
  let texture;
  const context = {
    configure({ device, format, usage }) {
      texture = device.createTexture({ size: [width, height], format, usage });
    },
    unconfigure() {},
    getCurrentTexture: () => texture,
  };
  return {
    width,
    height,
    style: {},
    getContext: () => context,
    setAttribute() {},
    addEventListener() {},
    removeEventListener() {},
  };
}
