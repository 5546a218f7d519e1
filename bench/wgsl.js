// Times lowering a WGSL shader, and each helper beside its built-in:
// `npm run bench:wgsl -- [--driver lavapipe|swiftshader|native]`
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { lower } from 'lowerkit/wgsl';
import { installJudges } from '../scripts/setup/judges.js';
import { main } from '../scripts/setup/process.js';
import { prepare } from '../tests/support/wgsl/compute.js';
import { dawnDevice } from '../tests/support/wgsl/dawn.js';
import { GUARDED, sweep } from '../tests/support/wgsl/sweep.js';
import { median } from './timing.js';

const SHADER_BYTES = 5000;
const CALLS = 1000;
/** CPU time may come in ticks of 10 ms. */
const MILLISECONDS_EACH = 2500;
const TRIPS = 256;

/** Lighting code, in which one function in three has calls at risk. */
function generateShader() {
  const effects = ['tanh(glow * 1.5)', 'glow * (time % 2.5)', 'glow * atan2(n.y, n.x)'];
  let code = 'struct Light { position: vec3f, colour: vec3f, range: f32 }\n';
  code += '@group(0) @binding(0) var<uniform> lights: array<Light, 8>;\n';
  for (let index = 0; code.length < SHADER_BYTES; index++) {
    const isAtRisk = index % 3 === 0;
    code += `
// What one light adds at a point.
fn shade${index}(point: vec3f, n: vec3f, eye: vec3f, gloss: f32, time: f32) -> vec3f {
  let light = lights[${index % 8}];
  let toward = normalize(light.position - point);
  let falloff = 1.0 - smoothstep(0.0, light.range, distance(light.position, point));
  let mirrored = max(dot(reflect(-toward, n), normalize(eye - point)), 0.0);
  var glow = light.colour * falloff * max(dot(n, toward), 0.0);
  if (gloss > 0.0) { glow += ${isAtRisk ? 'pow(mirrored, gloss)' : 'mirrored * gloss'}; }
  return ${isAtRisk ? effects[(index / 3) % 3] : 'saturate(glow)'};
}
`;
  }
  return code;
}

function timeLowering() {
  const shader = generateShader();
  const once = () => {
    const start = performance.now();
    lower(shader).code.charCodeAt(1);
    return performance.now() - start;
  };
  const first = once();
  const [, warm] = [0, 1].map(() => median(Array.from({ length: CALLS }, once)));
  const what = `${shader.length} bytes, ${lower(shader).rewrites.length} calls lowered`;
  console.log(`${what}: ${warm.toFixed(2)} ms warm, ${first.toFixed(0)} ms the first time`);
  const wasm = readFileSync(new URL(import.meta.resolve('lowerkit/wgsl.wasm')));
  const kilobytes = (bytes) => `${Math.round(bytes.length / 1e3)} KB`;
  console.log(`wasm: ${kilobytes(gzipSync(wasm, { level: 9 }))} gzipped, ${kilobytes(wasm)} raw`);
}

/** Both operands change on every trip, so that no part of a helper leaves the loop. */
const kernel = (expression) => `
@group(0) @binding(0) var<storage, read_write> data: array<f32>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  var a = data[id.x % 64] + ${expression.startsWith('acosh') ? 1 : 0};
  var b = a * 0.3;
  var sum = 0.0;
  for (var trip = 0; trip < ${TRIPS}; trip++) { sum += ${expression}; a += 0.001; b += 0.0001; }
  if sum == 12345 { data[0] = sum; }
}`;

/** For a driver that runs on this process's threads. The machine's load hardly shows in it. */
const cpuTime = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e3;

/** In turns, so that a change in the machine's load falls on all alike. */
async function meanTimes(device, shaders, workgroups, now) {
  const input = Float32Array.from({ length: 64 }, (_, index) => 0.01 + index / 100);
  const runs = await Promise.all(shaders.map((code) => prepare(device, code, input, workgroups)));
  for (const run of runs) await run();
  const totals = runs.map(() => 0);
  let rounds = 0;
  for (const end = now() + MILLISECONDS_EACH; now() < end; rounds++) {
    for (const [index, run] of runs.entries()) {
      const start = now();
      await run();
      totals[index] += now() - start;
    }
  }
  return totals.map((total) => total / rounds);
}

async function timeHelpers(driver) {
  const device = await dawnDevice(driver);
  const [workgroups, now] =
    driver === 'native' ? [65535, () => performance.now()] : [1024, cpuTime];
  const cases = { ...GUARDED, 'pow(a, 2.2)': (a) => a ** Math.fround(2.2), 'a % 1': (a) => a % 1 };
  const rows = {};
  for (const [expression, truth] of Object.entries(cases)) {
    const ways = ['', 'precise', 'fast'].map(
      (accuracy) => (code) => (accuracy ? lower(code, { accuracy }).code : code),
    );
    const shaders = ways.map((way) => way(kernel(expression)));
    const [own, precise, fast] = await meanTimes(device, shaders, workgroups, now);
    const worst = async (way, element) =>
      Number((await sweep(device, way, expression, truth, { element })).error.toPrecision(2));
    const hasHalves = device.features.has('shader-f16') && expression in GUARDED;
    rows[expression] = {
      'built-in, ns': Number(((own * 1e6) / (workgroups * 64 * TRIPS)).toPrecision(2)),
      'precise, x': Number((precise / own).toFixed(1)),
      'fast, x': Number((fast / own).toFixed(1)),
      'built-in error': await worst(ways[0], 'f32'),
      'precise error': await worst(ways[1], 'f32'),
      ...(hasHalves && { 'f16, ULP': await worst(ways[1], 'f16') }),
    };
  }
  console.log(device.adapterInfo.description || device.adapterInfo.device);
  console.table(rows);
  device.destroy();
}

await main(async () => {
  const { driver } = parseArgs({
    options: { driver: { type: 'string', default: 'lavapipe' } },
  }).values;
  if (!['lavapipe', 'swiftshader', 'native'].includes(driver))
    throw new Error(`no driver ${driver}`);
  console.log(`${cpus()[0]?.model}, Node ${process.version}`);
  timeLowering();
  await installJudges();
  await timeHelpers(driver);
});
