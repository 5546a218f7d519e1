// The entry for pages and workers: ready after `await init()`.
export { evaluate, identify, init, LowerError, lower, rules, verify } from './core.js';
