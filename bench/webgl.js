// The frame time of real WebGL scenes with `import 'lowerkit/auto'`, over their time without it.
// docs/development.md has the options: `npm run bench:webgl -- [NAME...] [--driver NAME]`
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { installJudges } from '../scripts/setup/judges.js';
import { main } from '../scripts/setup/process.js';
import { withCleanUp } from '../tests/support/browser.js';
import { launchOn, openPage, servePage } from '../tests/support/glsl/chromium.js';
import { floatsOf } from '../tests/support/glsl/evaluate.js';
import { LIBRARY_SCENES } from '../tests/support/glsl/scenes/list.js';
import { scratch } from '../tests/support/scratch.js';
import { CPU_DRIVERS, environmentOf, SWIFTSHADER_SETTINGS } from './shaders/drivers.js';
import { measure } from './shaders/measure.js';
import { listOf, MODES } from './shaders/options.js';
import { printHeader, printRow, printSummaries } from './shaders/report.js';
import { cpuClock } from './webgl/clock.js';

const SIZE = [512, 384];
/** Shorter samples drown in the cost of a call into the page. */
const LEAST_SAMPLE_MILLISECONDS = 100;
const NO_CACHE = ['--disable-gpu-program-cache', '--disable-gpu-shader-disk-cache'];
const OPTIONS = {
  driver: { type: 'string', default: CPU_DRIVERS.join() },
  mode: { type: 'string', default: MODES.join() },
  keep: { type: 'string' },
  effort: { type: 'string', default: '1' },
};

/** The scene in a page of its own, as `measure` takes it. The default options are the import's. */
function variantOf(scope, { browser, url, time }, name, options) {
  let page;
  scope.after(() => page?.close());
  const stage = (...call) => page.call('stage.js', ...call);
  return {
    leastSample: LEAST_SAMPLE_MILLISECONDS,
    async create() {
      await page?.close();
      page = await openPage(browser, url);
      if (options?.accuracy === 'precise' && !options.keep) await stage('importAuto');
      else if (options) await stage('lowerEachContext', options);
      await stage('loadLibrary', name);
      const spent = await time(() =>
        stage('createScene', name, SIZE).then(() => stage('drawFrames', 1)),
      );
      if (page.complaints.length > 0) throw new Error(`${name}: ${page.complaints[0]}`);
      return spent;
    },
    run: (frames) => time(() => stage('drawFrames', frames)),
    picture: async () => floatsOf(await stage('picture')),
  };
}

async function benchmark(scope, driver, { names, lowerings, effort }) {
  const browser = await launchOn(scope, driver, { env: environmentOf(driver), flags: NO_CACHE });
  const site = { browser, url: await servePage(scope), time: await cpuClock(browser) };
  const [modes, rows] = [Object.keys(lowerings), []];
  printHeader(driver, modes, ['frame time', 'set-up and first frame']);
  for (const name of names) {
    const result = await withCleanUp((pages) =>
      measure({ variant: (options) => variantOf(pages, site, name, options) }, lowerings, effort),
    );
    rows.push({ name, isReal: true, ...result });
    printRow(rows.at(-1), modes);
  }
  printSummaries(rows, modes);
}

await main(async () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: OPTIONS });
  const drivers = listOf(values.driver, CPU_DRIVERS);
  const keep = values.keep?.split(',');
  const isNamed = (name) => positionals.length === 0 || positionals.some((it) => name.includes(it));
  const job = {
    names: LIBRARY_SCENES.filter(isNamed),
    lowerings: Object.fromEntries(
      listOf(values.mode, MODES).map((accuracy) => [accuracy, { accuracy, keep }]),
    ),
    effort: Number(values.effort),
  };
  if (job.names.length === 0) throw new Error('no scene has such a name');
  if (!(job.effort > 0)) throw new Error('--effort takes a positive number');
  if (process.platform !== 'linux') throw new Error("the clock reads Linux's /proc");
  await installJudges();
  process.chdir(scratch(SWIFTSHADER_SETTINGS));
  console.log(`${cpus()[0]?.model}, Node ${process.version}`);
  for (const driver of drivers) await withCleanUp((scope) => benchmark(scope, driver, job));
});
