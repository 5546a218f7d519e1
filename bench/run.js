// Times lowerkit in Node beside native opt: `npm run bench -- [--rounds N] [MEASURE...]`
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { lower, verify } from 'lowerkit';
import { installJudges } from '../scripts/setup/judges.js';
import { main, root } from '../scripts/setup/process.js';
import { outputOf } from '../tests/support/command.js';
import { llvm } from '../tests/support/judges.js';
import { scratch } from '../tests/support/scratch.js';
import { generateModule } from './generate.js';
import { LARGE_BYTES, libclc, SHADER_MODULES } from './modules.js';
import { median, timed } from './timing.js';

const SCALARIZE = ['-passes=scalarizer'];
const SHADER_BYTES = 6000;
const SHADER_CALLS = 2000;
const FILES = 1000;

const milliseconds = (value) => `${value.toFixed(value < 10 ? 2 : 0)} ms`;
const size = (bytes) =>
  bytes < 1e6 ? `${Math.round(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
const report = (label, figures) => console.log(`${label.padEnd(40)} ${figures}`);
const asFile = (text) => join(scratch({ 'input.ll': text }), 'input.ll');

/** Reading a character makes V8 flatten the string, so that no work is put off past the timer. */
const lowerToFlatString = (text, options) => lower(text, options).code.charCodeAt(1);

/** Times both in turns, so that a change in the machine's load falls on both. */
function race(label, rounds, module, options, optFlags) {
  const file = asFile(module);
  const text = readFileSync(file, 'utf8');
  const ours = () => lowerToFlatString(text, options);
  // opt prints all of its text, and is spared the cost of storing it.
  const flags = ['-S', ...optFlags, '-disable-verify', file];
  const opt = () => outputOf(llvm('opt'), flags, { stdio: ['ignore', 'ignore', 'pipe'] });

  const first = timed(ours);
  const turns = Array.from({ length: rounds }, () => [timed(ours), llvm('opt') && timed(opt)]);
  const [ourTime, optTime] = [0, 1].map((side) => median(turns.map((turn) => turn[side])));
  const beside = optTime
    ? `opt ${milliseconds(optTime)}, ${(optTime / ourTime).toFixed(1)}x`
    : 'missing judge: opt';
  const speed = `${Math.round(text.length / 1e3 / ourTime)} MB/s`;
  const figures = `${milliseconds(ourTime)} (${speed}; first call ${milliseconds(first)}), ${beside}`;
  report(`${label}, ${size(text.length)}`, figures);
}

const MEASURES = {
  scalarizer(rounds) {
    for (const [name, make] of Object.entries({ ...SHADER_MODULES, libclc })) {
      race(`scalarizer, ${name}`, rounds, make(), { passes: ['scalarizer'] }, SCALARIZE);
    }
  },
  dxil(rounds) {
    for (const [name, make] of Object.entries(SHADER_MODULES)) {
      race(`dxil, ${name}`, rounds, make(), {}, SCALARIZE);
    }
  },
  libclc: (rounds) => race('libclc for amdgcn', rounds, libclc(), {}, []),
  shader() {
    const text = readFileSync(asFile(generateModule(SHADER_BYTES)), 'utf8');
    const sample = () =>
      Array.from({ length: SHADER_CALLS }, () => timed(() => lowerToFlatString(text)));
    sample();
    report(`one shader, warm, ${size(text.length)}`, milliseconds(median(sample())));
  },
  verify(rounds) {
    const atan2 = `define void @f(float %y, float %x) {
      %a = call float @llvm.atan2.f32(float %y, float %x)
      ret void
    }`;
    // generic has one model of its primitives, and dxil two.
    for (const options of [{ target: 'generic', expand: ['atan2'] }, { target: 'dxil' }]) {
      const run = () => timed(() => verify(atan2, { ...options, samples: 1e6 }));
      const rate = 1e3 / median(Array.from({ length: rounds }, run));
      report(`verify f32 atan2, ${options.target}`, `${rate.toFixed(1)} million inputs a second`);
    }
    const shader = generateModule(SHADER_BYTES);
    const times = Array.from({ length: rounds }, () => timed(() => verify(shader)));
    report(`verify one shader, ${size(shader.length)}`, milliseconds(median(times)));
  },
  import(rounds) {
    const args = ['bench/first-result.js', join(root, 'examples/swirl.ll')];
    const times = Array.from({ length: rounds }, () => Number(outputOf(process.execPath, args)));
    report('import to first result', milliseconds(median(times)));
  },
  memory(rounds) {
    const args = ['--expose-gc', 'bench/peak-memory.js', asFile(generateModule(LARGE_BYTES))];
    const peaks = Array.from({ length: rounds }, () => Number(outputOf(process.execPath, args)));
    report('peak memory beyond the two strings', size(median(peaks)));
  },
  files(rounds) {
    const names = Array.from({ length: FILES }, (_, index) => `${index}.ll`);
    const texts = names.map((name, index) => [name, generateModule(SHADER_BYTES, index + 1)]);
    const cwd = scratch(Object.fromEntries(texts));
    const args = [join(root, 'pkg/cli/main.js'), ...names, '-o', 'lowered/'];
    const run = () => timed(() => outputOf(process.execPath, args, { cwd }));
    report(
      `${FILES} shaders in one command`,
      milliseconds(median(Array.from({ length: rounds }, run))),
    );
  },
  size() {
    const wasm = readFileSync(join(root, 'pkg/wasm/lowerkit_bg.wasm'));
    report(
      'wasm',
      `${size(gzipSync(wasm, { level: 9 }).length)} gzipped, ${size(wasm.length)} raw`,
    );
  },
};

await main(async () => {
  const options = { rounds: { type: 'string', default: '5' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const rounds = Number(values.rounds);
  if (!Number.isInteger(rounds) || rounds < 1) throw new Error('--rounds takes a whole number');
  const known = Object.keys(MEASURES);
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Error(`no measure ${unknown}; there are ${known.join(', ')}`);

  await installJudges();
  console.log(`${cpus()[0]?.model}, Node ${process.version}, medians of ${rounds}`);
  for (const name of positionals.length > 0 ? positionals : known) MEASURES[name](rounds);
});
