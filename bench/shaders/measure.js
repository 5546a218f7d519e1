// Times one shader before and after lowering, and compares what it draws.
//
// A subject's `variant(options)` is the shader lowered with those options, or as it is without
// any. A variant has `create()`, which gives milliseconds. Most also have `run(times)`, which
// does too, and `picture()`.

/** Shorter samples drown in the cost of submitting them. */
const LEAST_SAMPLE_MILLISECONDS = 10;
const MOST_REPEATS = 2000;
const CREATION = { leastRounds: 1, mostRounds: 7, milliseconds: 1200 };
const RUNNING = { leastRounds: 4, mostRounds: 15, milliseconds: 1200 };
/** One step of an 8-bit colour. */
const VISIBLE = 1 / 255;

/** Each variant's best time. They take turns, so that the machine's load falls on all alike. */
async function bestTimes(variants, sample, { leastRounds, mostRounds, milliseconds }, effort) {
  const best = variants.map(() => Number.POSITIVE_INFINITY);
  let spent = 0;
  const wantsMore = (round) =>
    round < leastRounds * effort || (round < mostRounds * effort && spent < milliseconds * effort);
  for (let round = 0; wantsMore(round); round++) {
    for (const [index, variant] of variants.entries()) {
      const time = await sample(variant);
      best[index] = Math.min(best[index], time);
      spent += time;
    }
  }
  return best;
}

async function repeatsFor(variant) {
  let times = 1;
  while (times < MOST_REPEATS && (await variant.run(times)) < LEAST_SAMPLE_MILLISECONDS) times *= 2;
  return times;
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

async function measureCreation(variants, effort) {
  // The first pipeline also pays for starting the compiler, and for the code that samples textures.
  await variants[0].create();
  const times = await bestTimes(variants, (variant) => variant.create(), CREATION, effort);
  return times.map((time, index) => ({ creation: index === 0 ? time : time / times[0] }));
}

async function measureRuns(variants, effort) {
  const pictures = [];
  for (const variant of variants) {
    await variant.run(1);
    pictures.push(await variant.picture());
  }
  const repeats = await repeatsFor(variants[0]);
  const times = await bestTimes(variants, (variant) => variant.run(repeats), RUNNING, effort);
  return times.map((time, index) =>
    index === 0
      ? { run: time / repeats, ...describe(pictures[0]) }
      : { run: time / times[0], ...compare(pictures[0], pictures[index]) },
  );
}

/**
 * `lowerings` maps names to options. The result has milliseconds under `before`, and ratios to
 * those under each name, and under `noise` for a second copy of the shader as it is.
 */
export async function measure(subject, lowerings, effort) {
  const named = Object.entries({ before: undefined, ...lowerings, noise: undefined });
  const variants = named.map(([, options]) => subject.variant(options));
  const creation = await measureCreation(variants, effort);
  const runs = variants[0].run ? await measureRuns(variants, effort) : [];
  return Object.fromEntries(named.map(([name], at) => [name, { ...creation[at], ...runs[at] }]));
}
