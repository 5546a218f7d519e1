// The time of real shaders after lowering, over their time before. docs/development.md has the
// options: `npm run bench:shaders -- [NAME...] [--slang FOLDER] [--all] [--driver NAME]`
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { installJudges } from '../scripts/setup/judges.js';
import { main } from '../scripts/setup/process.js';
import { scratch } from '../tests/support/scratch.js';
import { CPU_DRIVERS, environmentOf, SWIFTSHADER_SETTINGS } from './shaders/drivers.js';
import { SHADERS } from './shaders/list.js';
import { listOf, MODES } from './shaders/options.js';
import { printHeader, printRow, printSummaries } from './shaders/report.js';

const OPTIONS = {
  slang: { type: 'string', default: process.env.SLANG_SHADERS ?? '' },
  all: { type: 'boolean' },
  driver: { type: 'string', default: CPU_DRIVERS.join() },
  mode: { type: 'string', default: MODES.join() },
  keep: { type: 'string' },
  effort: { type: 'string', default: '1' },
  'save-wgsl': { type: 'string' },
};

function chooseShaders(filters, { all, slang }) {
  const isNamed = ({ name }) => filters.length === 0 || filters.some((it) => name.includes(it));
  const chosen = SHADERS.filter((shader) => isNamed(shader) && (all || !shader.isHeldOut));
  if (chosen.length === 0) throw new Error('no shader has such a name; held-out ones need --all');
  if (!slang && chosen.some(({ kind }) => kind === 'slang')) {
    throw new Error('give a checkout of libretro/slang-shaders, by --slang or SLANG_SHADERS');
  }
  return chosen;
}

async function benchmark(job, modes) {
  const worker = fork(new URL('shaders/worker.js', import.meta.url), [JSON.stringify(job)], {
    cwd: scratch(SWIFTSHADER_SETTINGS),
    env: environmentOf(job.driver),
    // V8's compiler and collector would otherwise add their threads' time to a shader's.
    execArgv: ['--single-threaded'],
    serialization: 'advanced',
  });
  printHeader(job.driver, modes);
  const rows = [];
  worker.on('message', (result) => {
    if (result.error) return console.error(`${result.name}: ${result.error}`);
    rows.push({ ...SHADERS.find(({ name }) => name === result.name), ...result });
    printRow(rows.at(-1), modes);
  });
  await once(worker, 'close');
  const missing = job.names.length - rows.length;
  if (missing > 0) throw new Error(`${missing} of the shaders gave no result on ${job.driver}`);
  printSummaries(rows, modes);
}

await main(async () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: OPTIONS });
  const drivers = listOf(values.driver, [...CPU_DRIVERS, 'native']);
  const modes = listOf(values.mode, MODES);
  const keep = values.keep?.split(',');
  const job = {
    names: chooseShaders(positionals, values).map(({ name }) => name),
    lowerings: Object.fromEntries(modes.map((accuracy) => [accuracy, { accuracy, keep }])),
    effort: Number(values.effort),
    slangFolder: resolve(values.slang),
    saveTo: values['save-wgsl'] && resolve(values['save-wgsl']),
  };
  if (!(job.effort > 0)) throw new Error('--effort takes a positive number');
  if (job.saveTo) mkdirSync(job.saveTo, { recursive: true });
  await installJudges();
  console.log(`${cpus()[0]?.model}, Node ${process.version}`);
  for (const driver of drivers) await benchmark({ ...job, driver }, modes);
});
