// The entry for pages and workers: ready after `await init()`.
export { init, LowerError, lower, rules } from './core.js';
