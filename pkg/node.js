// Node's entry: ready on import.
import { readFileSync } from 'node:fs';
import { initFromBytes } from './core.js';

initFromBytes(readFileSync(new URL('./wasm/lowerkit_bg.wasm', import.meta.url)));

export { evaluate, identify, init, LowerError, lower, rules, verify } from './core.js';
