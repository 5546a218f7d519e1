// Node's entry: ready on import.
import { readFileSync } from 'node:fs';
import { initFromBytes } from './core.js';

initFromBytes(readFileSync(new URL('./wasm/lowerkit_bg.wasm', import.meta.url)));

export { init, LowerError, lower, rules } from './core.js';
