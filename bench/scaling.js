// Times each verb on each shape at two sizes, through each interface:
// `npm run bench:scaling -- [--via node,command,chromium,rust] [--verb lower,...] [ll spv wgsl glsl]`
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { installJudges } from '../scripts/setup/judges.js';
import { main, root, run } from '../scripts/setup/process.js';
import { useRust } from '../scripts/setup/rust.js';
import { launch, serve } from '../tests/support/browser.js';
import { scratch } from '../tests/support/scratch.js';
import { FORMATS } from './shapes.js';

const VERBS = ['lower', 'rewrites', 'verify', 'evaluate'];
const GROWTH = 10;

function printedNumbers(command, args) {
  const { status, stdout, stderr } = spawnSync(command, args, { encoding: 'utf8', cwd: root });
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed:\n${stderr}`);
  return stdout.trim().split(' ').map(Number);
}

/** Each makes a function from a verb, a file and options to milliseconds, and maybe bytes. */
const INTERFACES = {
  node: () => (verb, file, options) =>
    printedNumbers(process.execPath, ['bench/node-verb.js', verb, file, JSON.stringify(options)]),

  command: () => (verb, file, options) => {
    const words = { lower: [], rewrites: ['check'], verify: ['verify'] }[verb];
    if (!words) return [];
    const features = (options.features ?? []).map((name) => `--features=${name}`);
    const args = [join(root, 'pkg/cli/main.js'), ...words, file, ...features];
    const start = performance.now();
    const { status } = spawnSync(process.execPath, args, { stdio: 'ignore' });
    // `check` fails if it finds anything.
    if (status > Number(verb === 'rewrites')) throw new Error(`${args.join(' ')} failed`);
    return [performance.now() - start];
  },

  async chromium(context) {
    const folder = scratch({ 'index.html': '' });
    for (const name of ['pkg', 'bench']) symlinkSync(join(root, name), join(folder, name));
    const page = await (await launch(context)).newPage();
    await page.goto(`${await serve(context, folder)}/index.html`);
    const inPage = async ([verb, name, options]) => {
      const { languageOf, timeVerb } = await import('/bench/verb.js');
      const engine = await import(['/pkg', ...languageOf(name), 'browser.js'].join('/'));
      await engine.init();
      const response = await fetch(name);
      const input = await (name.endsWith('.spv') ? response.bytes() : response.text());
      return [timeVerb(engine, verb, input, options)];
    };
    return async (verb, file, options) => {
      await page.route(`**/${basename(file)}`, (route) =>
        route.fulfill({ body: readFileSync(file) }),
      );
      return page.evaluate(inPage, [verb, basename(file), options]);
    };
  },

  async rust() {
    await useRust();
    const flags = ['--quiet', '--release', '--features', 'glsl,wgsl', '--example', 'time'];
    await run('cargo', ['build', ...flags]);
    return (verb, file) => printedNumbers('cargo', ['run', ...flags, '--', verb, file]);
  },
};

const rounded = (value) => value.toFixed(value < 10 ? 1 : 0);

/** The larger input's figure, and how many times the smaller's it is. */
const growth = (small, large, unit, scale = 1) =>
  large === undefined ? '' : `${rounded(large / scale)} ${unit} (${rounded(large / small)}x)`;

await main(async () => {
  const list = (names) => ({ type: 'string', default: names.join() });
  const options = { via: list(Object.keys(INTERFACES)), verb: list(VERBS) };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  await installJudges();
  const cleanups = [];
  const context = { after: (cleanup) => cleanups.push(cleanup) };
  const row = (cells) => console.log(cells.map((cell) => cell.padEnd(18)).join(''));
  try {
    const timers = [];
    for (const name of values.via.split(',')) timers.push(await INTERFACES[name](context));
    row(['', '', '', ...values.via.split(','), values.via.includes('node') ? 'wasm memory' : '']);
    for (const ending of positionals.length > 0 ? positionals : Object.keys(FORMATS)) {
      const { shapes, count, options = {} } = FORMATS[ending];
      for (const [shape, generate] of Object.entries(shapes)) {
        const name = `input.${ending}`;
        const write = (times) => join(scratch({ [name]: generate(count * times) }), name);
        for (const verb of values.verb.split(',')) {
          if (verb === 'evaluate' && ending !== 'll') continue;
          // It runs each function a thousand times, so it gets a tenth as much.
          const least = verb === 'verify' && ending === 'll' ? 1 / GROWTH : 1;
          const files = [write(least), write(least * GROWTH)];
          const [times, memory] = [[], []];
          for (const time of timers) {
            const small = await time(verb, files[0], options);
            const large = await time(verb, files[1], options);
            times.push(growth(small[0], large[0], 'ms'));
            memory.push(growth(small[1], large[1], 'MB', 1e6));
          }
          const size = `${(statSync(files[1]).size / 1e6).toFixed(1)} MB .${ending}`;
          row([shape, size, verb, ...times, memory.join('')]);
        }
      }
    }
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
});
