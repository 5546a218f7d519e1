// The API over the engine for LLVM IR and SPIR-V.
import { createApi } from './api.js';
import * as engine from './wasm/lowerkit.js';

const api = createApi(engine, 'lowerkit/lowerkit.wasm');

export const { init, initFromBytes, lower, verify } = api;

/** @type {typeof import('./index.js').evaluate} */
export const evaluate = (input, name, args) =>
  api.callEngine(() => engine.evaluate(input, name, args));

/** @type {typeof import('./index.js').rules} */
export const rules = (options) => api.callEngine(() => engine.rules(options));

/** @type {typeof import('./index.js').identify} */
export const identify = (input, filename) => api.callEngine(() => engine.identify(input, filename));

export { LowerError } from './api.js';
