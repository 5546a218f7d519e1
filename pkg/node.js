// Node's entry: ready on import.
import { readFileSync } from 'node:fs';
import { initFromBytes } from './api.js';

initFromBytes(readFileSync(new URL('./wasm/lowerkit_bg.wasm', import.meta.url)));

export { init, LowerError, lower, rules } from './api.js';
