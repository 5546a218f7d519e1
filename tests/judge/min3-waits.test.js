// No fold may cost a wait that llc would have added. MIN3_ROUNDS=10 makes the run ten times as long.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower } from 'lowerkit';
import { countFolds, processors, SELECTORS } from '../support/amdgcn.js';
import { generateHazards } from '../support/hazard-programs.js';
import { needs } from '../support/judges.js';
import { lostWaits } from '../support/lost-waits.js';
import { times } from './native/inputs.js';

const ROUNDS = Number(process.env.MIN3_ROUNDS ?? 1);

/** One processor for each set of hazards that llc knows. gfx7's are among gfx8's. */
const FOLDED = 'gfx600 gfx803 gfx906 gfx1010 gfx1030'.split(' ');
const NOT_FOLDED = 'gfx908 gfx90a gfx942 gfx950 gfx1100 gfx1150 gfx1200 gfx1250'.split(' ');

const modes = (cpu) => [
  { cpu },
  { cpu, accuracy: 'upstream' },
  { cpu, accuracy: 'fast', passes: ['min3'] },
  {},
  { accuracy: 'upstream', passes: ['min3'] },
];

/** Lowers `count` new functions for each case, a processor and options. Gives the folds checked. */
async function assertNoneLost(cases, count, selector) {
  const lost = [];
  let folds = 0;
  for (const [seed, [cpu, options]] of cases.entries()) {
    const { code } = lower(generateHazards(cpu, count, seed), options);
    if (countFolds(code) === 0) continue;
    const found = await lostWaits(code, cpu, selector);
    lost.push(...found.lost.map((it) => `seed ${seed}, ${JSON.stringify(options)}: ${it}`));
    folds += found.folds;
  }
  assert.ok(lost.length === 0, lost.join('\n'));
  return folds;
}

describe('waits', { ...needs('llc'), concurrency: 2 }, () => {
  for (const selector of Object.keys(SELECTORS)) {
    for (const cpu of [...FOLDED, ...NOT_FOLDED]) {
      test(`no mode loses one on ${cpu} under ${selector}`, async (t) => {
        const cases = times(ROUNDS, () => modes(cpu).map((options) => [cpu, options])).flat();
        const folds = await assertNoneLost(cases, 200, selector);
        t.diagnostic(`${folds} folds`);
        assert.ok(folds > 500 || !FOLDED.includes(cpu));
      });
    }

    test(`the default loses none on any processor under ${selector}`, async (t) => {
      const cpus = processors().filter((name) => name.startsWith('gfx'));
      const cases = cpus.map((cpu) => [cpu, { cpu }]);
      const folds = await assertNoneLost(cases, 12 * ROUNDS, selector);
      t.diagnostic(`${folds} folds`);
      assert.ok(folds > 300);
    });
  }

  // This shows that the check can fail, and why each of these is left out.
  for (const cpu of NOT_FOLDED) {
    test(`folds made for gfx900 would lose one on ${cpu}`, async () => {
      const { code } = lower(generateHazards(cpu, 100, 1), { cpu: 'gfx900' });
      const { lost } = await lostWaits(code, cpu, 'SelectionDAG');
      assert.ok(lost.length > 0);
    });
  }
});
