// The entry for code that is bundled for Node, and so leaves the wasm file behind.
import { initFromBytes } from './core.js';
import base64 from './wasm/lowerkit_base64.js';

initFromBytes(Buffer.from(base64, 'base64'));

export * from './browser.js';
