// What `lowerkit/auto` costs a page: its size, and the time that it takes over real scenes' shaders,
// from cold. `npm run bench:auto -- [NAME...] [--rounds N]`
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { cachedPackage } from '../scripts/setup/npm.js';
import { main, root } from '../scripts/setup/process.js';
import { launch, serveTogether } from '../tests/support/browser.js';
import { judge, WEBGL_LIBRARIES } from '../tests/support/judges.js';
import { median } from './timing.js';

const SCENES = {
  webgl: [
    'three/standard',
    'three/physical',
    'three/bloom',
    'babylon/pbr',
    'pixi/sprites',
    'pixi/filters',
  ],
  webgpu: ['three/standard', 'three/physical', 'three/sky', 'pixi/blur'],
};

/** Chromium is busy for a while after it opens a page. */
const SETTLING_MS = 700;

/** Each page has a process of its own, so V8 has compiled nothing for it. */
async function inNewPage(browser, site, module, work) {
  const page = await browser.newPage();
  await page.goto(`${site}/bench/auto/page.html`);
  const inPage = async ([url, name, args]) => (await import(url))[name](...args);
  const call = (name, ...args) => page.evaluate(inPage, [`/bench/auto/${module}`, name, args]);
  return work(call, page).finally(() => page.close());
}

/** Adds `cpu`, the main thread's own time, which a busy machine hardly changes. */
async function timeOnce(call, page, api, shaders) {
  page.on('console', (message) => {
    if (message.text().startsWith('lowerkit:')) console.warn(message.text());
  });
  await call('prepare', shaders);
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const clock = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * metrics.find((it) => it.name === 'ThreadTime').value;
  };
  await setTimeout(SETTLING_MS);
  const start = await clock();
  const times = await call('replay', api);
  return { ...times, cpu: (await clock()) - start };
}

function summarize(shaders, rounds) {
  const of = (pick, name) => +pick(rounds.map((it) => it[name])).toFixed(1);
  return {
    shaders: shaders.length,
    KB: Math.round(shaders.join('').length / 1000),
    changed: rounds[0].changed,
    'script ms': of(median, 'loading'),
    'in all': of(median, 'total'),
    best: of((all) => Math.min(...all), 'total'),
    CPU: of(median, 'cpu'),
  };
}

async function measure(scope, names, count) {
  const folders = ['bench', 'node_modules', 'pkg', 'tests'].map((it) => [it, join(root, it)]);
  for (const library of ['babylon', 'pixi']) {
    await cachedPackage(WEBGL_LIBRARIES[library]);
    folders.push([library, judge(library)]);
  }
  const site = await serveTogether(scope, Object.fromEntries(folders));
  const start = () => launch(scope, ['--enable-unsafe-webgpu']);

  // In a browser of its own, whose driver would otherwise still be compiling while we time.
  const drawer = await start();
  const captured = [];
  for (const [api, scenes] of Object.entries(SCENES)) {
    for (const scene of scenes) {
      const title = `${api} ${scene}`;
      if (names.length > 0 && !names.some((name) => title.includes(name))) continue;
      const capture = (call) => call('capture', api, scene);
      captured.push({ title, api, shaders: await inNewPage(drawer, site, 'capture.js', capture) });
    }
  }
  await drawer.close();

  const browser = await start();
  console.log(`${cpus()[0]?.model}, Chromium ${browser.version()}`);
  const rows = {};
  for (const { title, api, shaders } of captured) {
    const time = (call, page) => timeOnce(call, page, api, shaders);
    const rounds = [];
    while (rounds.length < count) rounds.push(await inNewPage(browser, site, 'replay.js', time));
    rows[title] = summarize(shaders, rounds);
  }
  console.table(rows);
}

await main(async () => {
  const options = { rounds: { type: 'string', default: '9' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (!(values.rounds >= 1)) throw new Error(`--rounds takes a count, not ${values.rounds}`);
  const size = gzipSync(readFileSync(join(root, 'pkg/wasm/auto.js'))).length;
  console.log(`${(size / 1000).toFixed(1)} KB gzipped`);
  const closers = [];
  try {
    await measure({ after: (close) => closers.push(close) }, positionals, +values.rounds);
  } finally {
    for (const close of closers) await close();
  }
});
