// The entry for pages and workers: ready after `await init()`.
export { evaluate, init, LowerError, lower, verify } from './engine.js';
export { lowerDevice, lowerGpu } from './webgpu.js';
