// Prints the milliseconds from importing the package to having lowered one file.
import { readFileSync } from 'node:fs';

const text = readFileSync(process.argv[2], 'utf8');
const start = performance.now();
const { lower } = await import('lowerkit');
lower(text);
console.log(performance.now() - start);
