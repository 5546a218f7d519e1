// The entry for bundlers' dev servers. Before version 8, Vite's moves a dependency's code away
// from its files, and the URL of the wasm breaks; so here the wasm travels inside the code.
import { withEmbeddedWasm } from './api.js';
import { init as initFrom } from './core.js';
import base64 from './wasm/lowerkit_base64.js';

export const init = withEmbeddedWasm(initFrom, base64);

export * from './browser.js';
