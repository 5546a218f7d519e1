// The entry for pages and workers: ready after `await init()`.
export { lowerDevice } from './device.js';
export { init, LowerError, lower, verify } from './engine.js';
export { lowerGpu } from './gpu.js';
