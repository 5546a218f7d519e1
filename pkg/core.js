// The API over the engine for LLVM IR and SPIR-V.
import { createApi } from './api.js';
import * as engine from './wasm/lowerkit.js';

const api = createApi(engine, 'lowerkit/lowerkit.wasm');

export const { init, initFromBytes, lower, verify } = api;

/** @type {(input: unknown, subject: unknown, args?: unknown) => any} */
export const evaluate = (input, subject, args) =>
  typeof subject === 'object' && subject !== null
    ? api.evaluate(input, subject, args)
    : api.callEngine(() => engine.evaluate(input, subject, args));

/** @type {typeof import('./index.js').rules} */
export const rules = (options) => api.callEngine(() => engine.rules(options));

/** @type {typeof import('./index.js').identify} */
export const identify = (input, filename) => api.callEngine(() => engine.identify(input, filename));

export { LowerError } from './api.js';
