// Lowers a shader from Node and lists what changed: `node examples/node.js`
import { readFileSync } from 'node:fs';
import { lower } from 'lowerkit';

const shader = readFileSync(new URL('swirl.ll', import.meta.url));
const { code, rewrites } = lower(shader, { accuracy: 'fast' });

console.log(code);
for (const { line, operation, type, rule } of rewrites) {
  console.log(`; line ${line}: ${operation} on ${type}, by the rule ${rule}`);
}
