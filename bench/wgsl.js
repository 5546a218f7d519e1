// Times lowering WGSL beside naga, and measures each helper. Name a part to run only it:
// `npm run bench:wgsl -- [lowering] [helpers] [--driver lavapipe|swiftshader|native]`
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { main } from '../scripts/setup/process.js';
import { measureHelpers } from './wgsl-helpers.js';
import { timeLowering } from './wgsl-lowering.js';

const PARTS = { lowering: timeLowering, helpers: measureHelpers };
const DRIVERS = ['lavapipe', 'swiftshader', 'native'];

function expectOneOf(names, name) {
  if (!names.includes(name)) throw new Error(`${name} is not one of ${names.join(', ')}`);
}

await main(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { driver: { type: 'string', default: 'lavapipe' } },
  });
  const parts = positionals.length > 0 ? positionals : Object.keys(PARTS);
  for (const part of parts) expectOneOf(Object.keys(PARTS), part);
  expectOneOf(DRIVERS, values.driver);
  console.log(`${cpus()[0]?.model}, Node ${process.version}`);
  for (const part of parts) await PARTS[part](values.driver);
});
