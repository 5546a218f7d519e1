// Measures on one driver, which is chosen and set up through the environment.
import { lower } from 'lowerkit/wgsl';
import { prepare } from '../../tests/support/wgsl/compute.js';
import { dawnDevice } from '../../tests/support/wgsl/dawn.js';
import { clockOf } from '../shaders/drivers.js';
import { timed, withNewText } from '../shaders/webgpu.js';
import { INVOCATIONS, long, OF_FLOATS, OF_INTEGERS, operands, repeated, STEPS } from './shaders.js';

const ROUNDS = 5;

const [driver] = process.argv.slice(2);
const clock = clockOf(driver);
// Dawn waits for the device by spinning on `setImmediate`, which would count as CPU time.
if (clock === 'cpu') globalThis.setImmediate = (poll) => setTimeout(poll, 2);
const device = await dawnDevice(driver);

/** A 32-bit shader is the driver's own, with no guards. */
const lowered = (type, code, accuracy) =>
  type.endsWith('64') ? lower(code, { accuracy }).code : code;

async function best(work, rounds = ROUNDS) {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push(await timed(clock, work));
  return Math.min(...times);
}

/** For one operation in one invocation. The trips grow until the work outweighs a dispatch. */
async function nanoseconds(type, step, accuracy) {
  for (let trips = 1; ; trips *= 4) {
    const code = lowered(type, repeated(type, step, trips), accuracy);
    const run = await prepare(device, code, operands(type), INVOCATIONS / 64);
    await run();
    const milliseconds = await best(run);
    if (milliseconds > 30 || trips > 1e6)
      return (milliseconds * 1e6) / (trips * STEPS * INVOCATIONS);
  }
}

async function table(steps, [narrow, wide], modes) {
  const rows = {};
  for (const [name, step] of Object.entries(steps)) {
    const plain = await nanoseconds(narrow, step);
    rows[name] = { [`${narrow}, ns`]: Number(plain.toPrecision(2)) };
    for (const mode of modes) {
      const time = await nanoseconds(wide, step, mode);
      rows[name][`${wide} ${mode}, ns`] = Number(time.toPrecision(2));
      rows[name][`${mode}, times`] = Math.round(time / plain);
    }
  }
  console.table(rows);
}

/** With the first dispatch, since drivers on a CPU leave their compiling until then. */
async function creation(type, accuracy) {
  const code = lowered(type, long(type), accuracy);
  const create = async () => (await prepare(device, withNewText(code), operands(type)))();
  return Math.round(await best(create, 3));
}

console.log(driver);
console.table({
  '200 operations compile in, ms': {
    f32: await creation('f32'),
    'f64 precise': await creation('f64', 'precise'),
    'f64 fast': await creation('f64', 'fast'),
  },
});
await table(OF_FLOATS, ['f32', 'f64'], ['precise', 'fast']);
await table(OF_INTEGERS, ['u32', 'u64'], ['precise']);
// Dawn would keep the process alive.
process.exit();
