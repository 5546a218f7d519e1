// The entry for pages and workers: ready after `await init()`.
export { evaluate, init, LowerError, lower, verify } from './engine.js';
export { lowerContext } from './lower-context.js';
