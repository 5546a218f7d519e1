// Runs real f16 models with f16 emulated: `node bench/f16.js [embedding] [tokens] [time]`.
// It fails if a result is wrong. Times are only shown.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { lower } from 'lowerkit/wgsl';
import { installJudges } from '../scripts/setup/judges.js';
import { main } from '../scripts/setup/process.js';
import { BUILDS } from '../tests/support/onnx/builds.js';
import { openChromium } from './f16/chromium.js';
import { install } from './f16/install.js';
import { openOnLavapipe } from './f16/lavapipe.js';
import { FILES } from './f16/models.js';
import { timed } from './timing.js';

const SENTENCE =
  'A lighthouse keeper counts the ships that pass before dawn, and writes each name in a book.';
const PROMPT = 'Once upon a time, in a small village by the sea,';
const LEAST_COSINE = 0.9999;
const DECODED_TOKENS = 16;

/** Options for lowerGpu. The `generic` target has no guards. */
const VERSIONS = {
  real: undefined,
  noise: undefined,
  'real, guarded': {},
  'emulated, no guards': { target: 'generic', expand: ['f16'] },
  emulated: { expand: ['f16'] },
};

const sum = (values) => values.reduce((a, b) => a + b, 0);
const dot = (a, b) => sum(a.map((value, index) => value * b[index]));
const cosineOf = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

function report(line, isRight = true) {
  console.log(`  ${line}${isRight ? '' : '  WRONG'}`);
  if (!isRight) process.exitCode = 1;
}

const loweringOf = (shaders) =>
  `${shaders.length} shaders lowered in ${sum(shaders.map((it) => it.milliseconds)).toFixed(1)} ms`;

function tokenizerOf({ models, modules }, name) {
  const { Tokenizer } = createRequire(join(modules, 'index.js'))('@huggingface/tokenizers');
  const read = (file) => JSON.parse(readFileSync(join(models, name, file), 'utf8'));
  return new Tokenizer(read('tokenizer.json'), read('tokenizer_config.json'));
}

const open = ({ models }, build, { model }, lowering) =>
  openOnLavapipe({ build, file: join(models, FILES[model]), lowering });

async function resultOnLavapipe(folders, build, task) {
  const model = await open(folders, build, task);
  return (await model.run(task).finally(model.close)).result;
}

async function checkEmbedding({ folders, chromium, builds, tasks: [task] }) {
  console.log("MiniLM in f16: the cosine to the f32 model's embedding");
  const truth = await resultOnLavapipe(folders, builds[0], { ...task, model: 'f32' });
  function reportEmulated(name, { result, shaders }) {
    const cosine = cosineOf(result, truth);
    report(
      `${name}, emulated on SwiftShader: ${cosine.toFixed(7)}; ${loweringOf(shaders)}`,
      cosine >= LEAST_COSINE,
    );
  }
  for (const build of builds) {
    const real = await resultOnLavapipe(folders, build, task);
    report(`${build}, real on lavapipe: ${cosineOf(real, truth).toFixed(7)}`);
    reportEmulated(build, await chromium.onnxruntime(build, task));
  }
  reportEmulated('transformers.js', await chromium.transformers(SENTENCE));
}

async function checkTokens({ folders, chromium, builds, tasks }) {
  console.log(`SmolLM2 in q4f16: ${DECODED_TOKENS} tokens after "${PROMPT}"`);
  const task = { ...tasks[1], count: DECODED_TOKENS };
  const tokenizer = tokenizerOf(folders, 'smollm');
  const quoted = (tokens) => JSON.stringify(tokenizer.decode(tokens));
  // Real f16 is no judge: where two tokens nearly tie, its two builds choose differently.
  const truth = await resultOnLavapipe(folders, builds[0], { ...task, model: 'q4' });
  report(`the same weights in f32: ${quoted(truth)}`);
  for (const build of builds) {
    const real = await resultOnLavapipe(folders, build, task);
    report(`${build}, real on lavapipe: ${quoted(real)}`);
    const { result, shaders } = await chromium.onnxruntime(build, task);
    report(`${build}, emulated on SwiftShader: ${quoted(result)}`, `${result}` === `${truth}`);
    const parting = result.findIndex((token, index) => token !== real[index]);
    report(
      `  the first ${parting < 0 ? task.count : parting} are real f16's; ${loweringOf(shaders)}`,
    );
  }
}

/** Each version's quickest run. They take turns, after a first run that compiles the shaders. */
async function quickestRuns({ folders, rounds }, build, task) {
  const models = [];
  for (const lowering of Object.values(VERSIONS))
    models.push(await open(folders, build, task, lowering));
  for (const model of models) await model.run(task);
  const quickest = [];
  for (let round = 0; round < rounds; round++) {
    for (const [index, model] of models.entries()) {
      const run = await model.run(task);
      if (round === 0 || run.milliseconds < quickest[index].milliseconds) quickest[index] = run;
    }
  }
  for (const model of models) model.close();
  return quickest;
}

/** A pipeline that does not compile computes nothing, very quickly. */
const agree = (task, a, b) => (task.count ? `${a}` === `${b}` : cosineOf(a, b) >= LEAST_COSINE);

function timeToLower(shaders) {
  const lowerAll = () => shaders.map((code) => lower(code, VERSIONS.emulated));
  return Math.min(...Array.from({ length: 50 }, () => timed(lowerAll)));
}

async function showTimes(setting) {
  console.log('CPU time on lavapipe, over that of real f16');
  for (const task of setting.tasks) {
    for (const build of setting.builds) {
      const [real, ...others] = await quickestRuns(setting, build, task);
      const lowering = `${real.shaders.length} shaders lower in ${timeToLower(real.shaders).toFixed(1)} ms`;
      report(`${task.model}, ${build}: ${real.milliseconds.toFixed(0)} ms; its ${lowering}, warm`);
      for (const [index, { milliseconds, result }] of others.entries()) {
        const ratio = (milliseconds / real.milliseconds).toFixed(2);
        report(`  ${ratio}x ${Object.keys(VERSIONS)[index + 1]}`, agree(task, result, real.result));
      }
    }
  }
}

const PARTS = { embedding: checkEmbedding, tokens: checkTokens, time: showTimes };

await main(async () => {
  const options = { build: { type: 'string' }, rounds: { type: 'string', default: '5' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const parts = positionals.length > 0 ? positionals : Object.keys(PARTS);
  const builds = values.build ? [values.build] : Object.keys(BUILDS);
  const rounds = Number(values.rounds);
  if (!parts.every((it) => it in PARTS) || !(builds[0] in BUILDS) || !(rounds >= 1)) {
    throw new Error(
      'usage: bench/f16.js [embedding] [tokens] [time] [--build jsep|native] [--rounds N]',
    );
  }
  await installJudges();
  const folders = await install();
  const tasks = [
    { model: 'f16', tokens: tokenizerOf(folders, 'minilm').encode(SENTENCE).ids },
    { model: 'q4f16', tokens: tokenizerOf(folders, 'smollm').encode(PROMPT).ids, count: 4 },
  ];
  const chromium = await openChromium(folders);
  try {
    for (const part of parts) await PARTS[part]({ folders, chromium, builds, tasks, rounds });
  } finally {
    await chromium.close();
  }
});
