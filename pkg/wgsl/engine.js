// The API over the engine for WGSL.
import { createApi } from '../api.js';
import * as engine from '../wasm/lowerkit_wgsl.js';

export const { evaluate, init, initFromBytes, lower, verify } = createApi(
  engine,
  'lowerkit/wgsl.wasm',
);

export { LowerError } from '../api.js';
