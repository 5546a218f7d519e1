// With f16 taken out, a shader writes the bytes that it wrote on lavapipe's real f16.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit/wgsl';
import { needs } from '../../support/judges.js';
import { runOn } from '../../support/wgsl/run.js';
import { CASES } from './cases.js';
import { randomShader } from './random.js';

const SEEDS = Number(process.env.LOWERKIT_SEEDS ?? 40);

const emulated = (job) => ({ ...job, code: lower(job.code, { expand: ['f16'] }).code });

async function compare(t, named) {
  const [names, jobs] = [Object.keys(named), Object.values(named)];
  const expected = await runOn('lavapipe', jobs);
  for (const [at, buffers] of expected.entries()) {
    assert.ok(Array.isArray(buffers), `${names[at]}: ${buffers}`);
    assert.notDeepEqual(buffers, jobs[at].buffers, `${names[at]} writes nothing`);
  }
  const lowered = jobs.map(emulated);
  for (const job of lowered) assert.equal(emulated(job).code, job.code);
  for (const driver of ['lavapipe', 'swiftshader']) {
    await t.test(`on ${driver}`, async () => {
      for (const [at, buffers] of (await runOn(driver, lowered)).entries()) {
        assert.ok(Array.isArray(buffers), `${names[at]}: ${buffers}`);
        assert.deepEqual({ [names[at]]: buffers }, { [names[at]]: expected[at] });
      }
    });
  }
}

const DRIVERS = needs('dawn', 'lavapipe', 'swiftshader');

test('pointers, overrides, bitcasts and the order of evaluation', DRIVERS, (t) =>
  compare(t, CASES),
);

test('random layouts with racing neighbours', DRIVERS, (t) => {
  const seeds = Array.from({ length: SEEDS }, (_, seed) => seed + 1);
  return compare(t, Object.fromEntries(seeds.map((seed) => [`seed ${seed}`, randomShader(seed)])));
});
