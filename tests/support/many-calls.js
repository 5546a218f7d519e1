// Calls every verb over and over, and prints what memory is held before and after. Needs --expose-gc.
import { readFileSync } from 'node:fs';
import { ANGLE, DXIL_ANGLE, MISSPELT } from './samples.js';

const instances = [];
const { Instance } = WebAssembly;
WebAssembly.Instance = class extends Instance {
  constructor(...args) {
    super(...args);
    instances.push(this);
  }
};
const { evaluate, LowerError, lower, rules, verify } = await import('lowerkit');
const wgsl = await import('lowerkit/wgsl');

const SPIRV = readFileSync('www/examples/tonemap.spv');
const SHADER = 'fn f(x: f32) -> f32 { return tanh(x); }';

/** Each call, and how many times a round has it. The slow ones allocate far more. */
const CALLS = [
  [100, (n) => lower(DXIL_ANGLE.replace('@angle', `@f${n}`)).rewrites],
  [200, (n) => lower(MISSPELT, { target: 'dxil', filename: `${n}.ll` })],
  [100, (n) => lower(ANGLE, { [`option${n}`]: n })],
  [40, () => lower(SPIRV).rewrites],
  [100, (n) => lower(SPIRV.subarray(0, 20 + (n % 100)))],
  [200, (n) => evaluate(ANGLE, 'angle', [n, 1])],
  [50, () => evaluate(ANGLE, 'angle', ['wrong'])],
  [1, () => rules({ target: 'nvptx' })],
  [1, () => verify(DXIL_ANGLE, { samples: 1, onProgress() {} })],
  [1, () => wgsl.verify(SHADER, { samples: 1 })],
  [50, () => verify(MISSPELT)],
  [60, (n) => wgsl.lower(SHADER.replace('fn f', `fn f${n}`)).rewrites],
  [100, (n) => wgsl.lower(SHADER.slice(0, 1 + (n % 30)))],
];

let [calls, failures] = [0, 0];

function run(rounds) {
  for (let round = 0; round < rounds; round++) {
    for (const [count, call] of CALLS) {
      for (let index = 0; index < count; index++) {
        try {
          call(calls++);
        } catch (error) {
          if (!(error instanceof LowerError) || error.code === 'internal') throw error;
          failures++;
        }
      }
    }
  }
  // Buffers are counted as free only by the second.
  globalThis.gc();
  globalThis.gc();
  const sizeOf = (it) =>
    it.buffer?.byteLength ?? (it instanceof WebAssembly.Table ? it.length : []);
  const engines = instances.map(({ exports }) => Object.values(exports).flatMap(sizeOf));
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return { engines, heap: heapUsed + arrayBuffers };
}

const before = run(10);
const after = run(90);
console.log(JSON.stringify({ calls, failures, before, after }));
