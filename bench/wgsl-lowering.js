// Times lowering WGSL in Node: a small shader, then large ones beside native naga.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { lower } from 'lowerkit/wgsl';
import { cargoInstall, useRust } from '../scripts/setup/rust.js';
import { NAGA_VERSION } from '../tests/support/judges.js';
import { scratch } from '../tests/support/scratch.js';
import { median, timed } from './timing.js';
import { manyFunctions, SHAPES } from './wgsl-shaders.js';

const SMALL_BYTES = 5000;
const SMALL_CALLS = 1000;
const LARGE_BYTES = 500_000;
const GROWTH = 10;
const WARM_UP_ROUNDS = 2;
const ROUNDS = 11;

/** Reading a character makes V8 flatten the text, as any use of it would. */
const lowering = (shader) => () => lower(shader).code.charCodeAt(1);

/** The median milliseconds of each job. In turns, so that the machine's load falls on all alike. */
function medianTimes(jobs, rounds = ROUNDS) {
  const all = Array.from({ length: WARM_UP_ROUNDS + rounds }, () => jobs.map(timed));
  return jobs.map((_, job) => median(all.slice(WARM_UP_ROUNDS).map((round) => round[job])));
}

function timeSmallShader() {
  const shader = manyFunctions(SMALL_BYTES);
  const first = timed(lowering(shader));
  const [, [warm]] = [0, 1].map(() => medianTimes([lowering(shader)], SMALL_CALLS));
  const what = `${shader.length} bytes, ${lower(shader).rewrites.length} calls lowered`;
  console.log(`${what}: ${warm.toFixed(2)} ms warm, ${first.toFixed(0)} ms the first time`);
}

function printWasmSize() {
  const wasm = readFileSync(new URL(import.meta.resolve('lowerkit/wgsl.wasm')));
  const kilobytes = (bytes) => `${Math.round(bytes.length / 1e3)} KB`;
  console.log(`wasm: ${kilobytes(gzipSync(wasm, { level: 9 }))} gzipped, ${kilobytes(wasm)} raw`);
}

async function timeBesideNaga() {
  await useRust();
  const naga = join(await cargoInstall('naga-cli', NAGA_VERSION), 'naga');
  const parsing = (shader) => {
    const file = join(scratch({ 'input.wgsl': shader }), 'input.wgsl');
    return () => execFileSync(naga, ['--validate', '0', file]);
  };
  const rounded = (value) => Number(value.toPrecision(3));
  const [speed, growth] = [{}, {}];
  for (const [shape, generate] of Object.entries(SHAPES)) {
    const shaders = [generate(LARGE_BYTES), generate(LARGE_BYTES / GROWTH)];
    const jobs = shaders.flatMap((shader) => [lowering(shader), parsing(shader)]);
    const [ours, nagas, oursOnTenth, nagasOnTenth] = medianTimes(jobs);
    speed[shape] = {
      'calls lowered': lower(shaders[0]).rewrites.length,
      'lowerkit, ms': rounded(ours),
      'naga, ms': rounded(nagas),
      'naga / lowerkit': rounded(nagas / ours),
    };
    growth[shape] = {
      'lowerkit on a tenth, ms': rounded(oursOnTenth),
      'lowerkit, x': rounded(ours / oursOnTenth),
      'naga, x': rounded(nagas / nagasOnTenth),
    };
  }
  const [start] = medianTimes([parsing('')]);
  console.log(`
${LARGE_BYTES / 1e3} KB of WGSL, medians of ${ROUNDS} runs taken in turns.
lowerkit: one warm call of lower() in Node, from a string to the lowered string.
naga: \`naga --validate 0 FILE\`, naga-cli ${NAGA_VERSION}, a native release build. It parses and types
the shader, with its checks off, and writes nothing. Its time includes reading the file and starting
the process: an empty file takes ${start.toFixed(1)} ms.`);
  console.table(speed);
  console.log(`How many times as long ${GROWTH} times the input takes:`);
  console.table(growth);
}

export async function timeLowering() {
  timeSmallShader();
  printWasmSize();
  await timeBesideNaga();
}
