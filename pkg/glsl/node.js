// Node's entry: ready on import.
import { readFileSync } from 'node:fs';
import { initFromBytes } from './engine.js';

initFromBytes(readFileSync(new URL('../wasm/lowerkit_glsl_bg.wasm', import.meta.url)));

export * from './browser.js';
