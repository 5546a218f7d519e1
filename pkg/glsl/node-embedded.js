// The entry for code that is bundled for Node, with the wasm inside the code, as for the core.
import base64 from '../wasm/lowerkit_glsl_base64.js';
import { initFromBytes } from './engine.js';

initFromBytes(Buffer.from(base64, 'base64'));

export * from './browser.js';
