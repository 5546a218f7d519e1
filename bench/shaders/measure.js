// Times one shader before and after lowering, and compares what it draws.
//
// A subject's `variant(options)` is the shader lowered with those options, or as it is without
// any. A variant has `create()`, which gives milliseconds. Most also have `run(times)`, which
// does too, and `picture()`. `leastSample` asks for longer runs.
import { compare, describe } from '../../tests/support/picture.js';

/** Shorter samples drown in the cost of submitting them. */
const LEAST_SAMPLE_MILLISECONDS = 8;
const MOST_REPEATS = 2000;
const ROUNDS = { least: 2, most: 8, milliseconds: 3000 };
const RUNS_EACH_ROUND = 2;

async function repeatsFor({ run, leastSample = LEAST_SAMPLE_MILLISECONDS }) {
  let times = 1;
  while (times < MOST_REPEATS && (await run(times)) < leastSample) times *= 2;
  return times;
}

/**
 * Each variant's best times. They take turns, so that the machine's load falls on all alike. Each
 * round makes new pipelines, since now and then one of SwiftShader's runs at half speed for life.
 */
async function bestTimes(variants, effort) {
  const samples = variants.map(() => ({ creation: [], run: [] }));
  const order = [...variants.keys()];
  let repeats;
  let spent = 0;
  async function sampleEach(what, sample) {
    for (const index of order) {
      const time = await sample(variants[index]);
      samples[index][what].push(time);
      spent += time;
    }
  }
  const wantsMore = (round) =>
    round < Math.max(ROUNDS.least, ROUNDS.least * effort) ||
    (round < ROUNDS.most * effort && spent < ROUNDS.milliseconds * effort);

  for (let round = 0; wantsMore(round); round++) {
    // Whichever goes first finds the processor's caches cold.
    order.reverse();
    await sampleEach('creation', (variant) => variant.create());
    if (!variants[0].run) continue;
    repeats ??= await repeatsFor(variants[0]);
    for (let turn = 0; turn < RUNS_EACH_ROUND; turn++) {
      await sampleEach('run', (variant) => variant.run(repeats));
    }
  }
  return samples.map(({ creation, run }) => ({
    creation: Math.min(...creation),
    run: repeats && Math.min(...run) / repeats,
  }));
}

async function picturesOf(variants) {
  const pictures = [];
  for (const variant of variants) {
    await variant.run(1);
    pictures.push(await variant.picture());
  }
  return pictures;
}

/**
 * `lowerings` maps names to options. The result has milliseconds under `before`, and ratios to
 * those under each name, and under `noise` for a second copy of the shader as it is.
 */
export async function measure(subject, lowerings, effort) {
  const named = Object.entries({ ...lowerings, noise: undefined });
  const variants = [subject.variant(), ...named.map(([, options]) => subject.variant(options))];
  const [before, ...after] = await bestTimes(variants, effort);
  const [picture, ...picturesAfter] = before.run ? await picturesOf(variants) : [];
  const ratios = (index) => ({
    creation: after[index].creation / before.creation,
    ...(picture && {
      run: after[index].run / before.run,
      ...compare(picture, picturesAfter[index]),
    }),
  });
  return {
    before: { ...before, ...(picture && describe(picture)) },
    ...Object.fromEntries(named.map(([name], index) => [name, ratios(index)])),
  };
}
