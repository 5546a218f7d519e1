// Lowers shaders, and runs them on both drivers.
import assert from 'node:assert/strict';
import { lower } from 'lowerkit/wgsl';
import { needs } from '../../support/judges.js';
import { runOn } from '../../support/wgsl/run.js';
import { fromWgsl } from '../spirv/translators.js';

export const JUDGES = needs('dawn', 'lavapipe', 'swiftshader', 'naga');

/** naga must take it too, and knows no extension that relaxes a uniform's layout. */
function lowered(source, options) {
  const { code, warnings } = lower(source, options);
  assert.deepEqual(warnings, []);
  assert.equal(lower(code, options).code, code);
  fromWgsl(code);
  return code;
}

/**
 * Each job is as `runOn` takes it, with a `name`, perhaps `options`, and a `check` of the buffers.
 */
export async function checkOnDrivers(t, jobs) {
  const runs = jobs.map(({ code, options, buffers, workgroups }) => ({
    code: lowered(code, options),
    buffers,
    workgroups,
  }));
  for (const driver of ['swiftshader', 'lavapipe']) {
    const results = await runOn(driver, runs);
    for (const [at, { name, check }] of jobs.entries()) {
      await t.test(`${name}, on ${driver}`, () => {
        assert.ok(Array.isArray(results[at]), `${results[at]}`);
        check(results[at]);
      });
    }
  }
}
