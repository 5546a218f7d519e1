// In a fresh process, prints a verb's milliseconds and the bytes of wasm memory that it took:
// `node bench/node-verb.js VERB FILE OPTIONS`
import { readFileSync } from 'node:fs';
import { timeVerb } from './verb.js';

const [verb, file, options] = process.argv.slice(2);
const name = file.endsWith('.wgsl') ? 'lowerkit_wgsl' : 'lowerkit';
const engine = await import(name.replace('_', '/'));
// Once loaded, this gives the instance that is in use.
const { memory } = (await import(`../pkg/wasm/${name}.js`)).initSync();
const input = readFileSync(file, file.endsWith('.spv') ? undefined : 'utf8');
const before = memory.buffer.byteLength;
console.log(timeVerb(engine, verb, input, JSON.parse(options)), memory.buffer.byteLength - before);
