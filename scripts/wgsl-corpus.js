// Lowers every .wgsl file under the folders given, and has Tint compile the result:
// `node scripts/wgsl-corpus.js FOLDER... [--expand sin,cos]`. Files that Tint refuses as they are
// do not count.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { lower } from 'lowerkit/wgsl';
import { compileErrors } from '../tests/support/wgsl/compute.js';
import { dawnDevice } from '../tests/support/wgsl/dawn.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { expand: { type: 'string' } },
});
const options = { expand: values.expand?.split(',') };
const device = await dawnDevice('lavapipe');

async function outcomeOf(filename) {
  const source = readFileSync(filename, 'utf8');
  if ((await compileErrors(device, source)).length > 0) return 'not valid alone';
  let code;
  try {
    ({ code } = lower(source, { ...options, filename }));
  } catch (error) {
    console.log(error.message);
    return 'unreadable';
  }
  if (code === source) return 'unchanged';
  const faults = await compileErrors(device, code);
  if (lower(code, options).code !== code) faults.push('lowering it again changes it');
  if (faults.length === 0) return 'lowered and accepted';
  console.log(`${filename}: ${faults.join('\n')}`);
  process.exitCode = 1;
  return 'BROKEN';
}

const counts = {};
for (const folder of positionals) {
  for (const name of readdirSync(folder, { recursive: true }).sort()) {
    if (!name.endsWith('.wgsl') || name.includes('.expected.')) continue;
    const outcome = await outcomeOf(join(folder, name));
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  }
}
console.log(counts);
device.destroy();
process.exit();
