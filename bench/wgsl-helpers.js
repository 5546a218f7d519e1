// Times each WGSL helper beside its built-in on a driver, and measures the error of both.
import { lower } from 'lowerkit/wgsl';
import { installJudges } from '../scripts/setup/judges.js';
import { prepare } from '../tests/support/wgsl/compute.js';
import { dawnDevice } from '../tests/support/wgsl/dawn.js';
import { GUARDED, sweep } from '../tests/support/wgsl/sweep.js';
import { stopDawnSpinning } from './shaders/drivers.js';

/** CPU time may come in ticks of 10 ms. */
const MILLISECONDS_EACH = 2500;
const TRIPS = 256;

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

export async function timeHelpers(driver) {
  await installJudges();
  if (driver !== 'native') stopDawnSpinning();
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
