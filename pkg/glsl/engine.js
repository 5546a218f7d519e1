// The API over the engine for GLSL.
import { createApi } from '../api.js';
import * as engine from '../wasm/lowerkit_glsl.js';

export const { evaluate, init, initFromBytes, lower, verify } = createApi(
  engine,
  'lowerkit/glsl.wasm',
);

export { LowerError } from '../api.js';
