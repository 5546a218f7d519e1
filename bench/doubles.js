// Counts the instructions of emulated doubles, and times each operation beside that on 32 bits.
//
//   node bench/doubles.js [DRIVER...]   lavapipe and swiftshader; or native, for the machine's own
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { installJudges } from '../scripts/setup/judges.js';
import { scratch } from '../tests/support/scratch.js';
import { countInstructions } from './doubles/counts.js';
import { CPU_DRIVERS, environmentOf, SWIFTSHADER_SETTINGS } from './shaders/drivers.js';

const worker = fileURLToPath(new URL('doubles/worker.js', import.meta.url));

await installJudges();
countInstructions();
for (const driver of process.argv.length > 2 ? process.argv.slice(2) : CPU_DRIVERS) {
  const setting = { cwd: scratch(SWIFTSHADER_SETTINGS), env: environmentOf(driver) };
  execFileSync(process.execPath, [worker, driver], { ...setting, stdio: 'inherit' });
}
