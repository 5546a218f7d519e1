// In a fresh process, prints a verb's milliseconds and the bytes of wasm memory that it took:
// `node bench/node-verb.js VERB FILE OPTIONS`
import { readFileSync } from 'node:fs';
import { languageOf, timeVerb } from './verb.js';

const [verb, file, options] = process.argv.slice(2);
const name = ['lowerkit', ...languageOf(file)];
const engine = await import(name.join('/'));
// Once loaded, this gives the instance that is in use.
const { memory } = (await import(`../pkg/wasm/${name.join('_')}.js`)).initSync();
const input = readFileSync(file, file.endsWith('.spv') ? undefined : 'utf8');
const before = memory.buffer.byteLength;
console.log(timeVerb(engine, verb, input, JSON.parse(options)), memory.buffer.byteLength - before);
