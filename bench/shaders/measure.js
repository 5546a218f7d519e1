// Times one shader before and after lowering, and compares what it draws.
//
// A subject's `variant(options)` is the shader lowered with those options, or as it is without
// any. A variant has `create()`, which gives milliseconds. Most also have `run(times)`, which
// does too, and `picture()`.

/** Shorter samples drown in the cost of submitting them. */
const LEAST_SAMPLE_MILLISECONDS = 8;
const MOST_REPEATS = 2000;
const ROUNDS = { least: 2, most: 8, milliseconds: 3000 };
const RUNS_EACH_ROUND = 2;
/** One step of an 8-bit colour. */
const VISIBLE = 1 / 255;

async function repeatsFor(variant) {
  let times = 1;
  while (times < MOST_REPEATS && (await variant.run(times)) < LEAST_SAMPLE_MILLISECONDS) times *= 2;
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

/** Counts 8-bit colours, so that a blank picture shows. */
function describe(picture) {
  const colours = new Set();
  const level = (at) => Math.round(Math.min(Math.max(picture[at], 0), 1) * 255);
  for (let at = 0; at < picture.length; at += 4) {
    colours.add((level(at) << 16) | (level(at + 1) << 8) | level(at + 2));
  }
  return { colours: colours.size, nans: picture.filter(Number.isNaN).length / picture.length };
}

/** The largest difference, and the share of values that visibly differ. A screen shows NaN as 0. */
function compare(before, after) {
  let [largest, visible] = [0, 0];
  for (let at = 0; at < before.length; at++) {
    const difference = Math.abs((before[at] || 0) - (after[at] || 0)) || 0;
    largest = Math.max(largest, difference);
    if (difference > VISIBLE * 1.5) visible++;
  }
  return { largest, visible: visible / before.length };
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
