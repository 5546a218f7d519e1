// The entry for bundlers that move the code and leave the wasm file behind: esbuild, Rollup, and
// Vite's dev server before version 8. Here the wasm travels inside the code.
import { withEmbeddedWasm } from './api.js';
import { init as initFrom } from './core.js';
import base64 from './wasm/lowerkit_base64.js';

export const init = withEmbeddedWasm(initFrom, base64);

export * from './browser.js';
