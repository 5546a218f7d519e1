// The entry for bundlers that leave files behind, with the wasm inside the code, as for the core.
import { withEmbeddedWasm } from '../api.js';
import base64 from '../wasm/lowerkit_glsl_base64.js';
import { init as initFrom } from './engine.js';

export const init = withEmbeddedWasm(initFrom, base64);

export * from './browser.js';
