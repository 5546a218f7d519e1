// In a fresh process, prints the most bytes that scalarizing takes beyond Node and the two strings:
// `node --expose-gc bench/peak-memory.js FILE`
import { readFileSync } from 'node:fs';

const text = readFileSync(process.argv[2], 'utf8');
globalThis.gc();
const before = process.memoryUsage.rss();
const { lower } = await import('lowerkit');
const { code } = lower(text, { passes: ['scalarizer'] });
console.log(process.resourceUsage().maxRSS * 1024 - before - code.length);
