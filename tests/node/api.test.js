import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import * as lowerkit from 'lowerkit';
import { cases } from '../support/api-suite.js';
import { outputOf } from '../support/command.js';
import { DXIL_ANGLE } from '../support/samples.js';

for (const [name, check] of Object.entries(cases)) test(name, () => check(lowerkit));

test('copies a Buffer for rewrites, though its slice would not', () => {
  const input = Buffer.from(DXIL_ANGLE);
  const result = lowerkit.lower(input);
  input.fill(0);
  assert.deepEqual(result.rewrites, lowerkit.lower(DXIL_ANGLE).rewrites);
});

test('exports the wasm file', () => {
  const path = createRequire(import.meta.url).resolve('lowerkit/lowerkit.wasm');
  assert.ok(WebAssembly.validate(readFileSync(path)));
});

test('turns a trap into a LowerError, and works afterwards', () => {
  // The input is twice the memory that this process allows wasm.
  const script = `
    import { lower } from 'lowerkit';
    try {
      lower(new Uint8Array(16 << 20).fill(10), { target: 'dxil' });
    } catch ({ name, code, cause }) {
      console.log(name, code, cause.name);
    }
    console.log(lower(${JSON.stringify(DXIL_ANGLE)}).code);`;
  const flags = ['--wasm-max-mem-pages=128', '--input-type=module'];
  assert.equal(
    outputOf(process.execPath, flags, { input: script }),
    `LowerError internal RuntimeError\n${lowerkit.lower(DXIL_ANGLE).code}\n`,
  );
});

test('the Node example runs', () => {
  assert.match(outputOf(process.execPath, ['examples/node.js']), /^; line \d+: atan2 on float/m);
});
