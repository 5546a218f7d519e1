// The guards in WGSL, through Dawn. A process can load only one driver.
import { test } from 'node:test';
import { lower } from 'lowerkit/wgsl';
import { needs } from '../../support/judges.js';
import { dawnDevice } from '../../support/wgsl/dawn.js';
import { evaluate } from '../../support/wgsl/sweep.js';
import { judgeGuards } from './suite.js';

const isInWgsl = (call, lanes) =>
  !/isnan|isinf/.test(call) && (lanes > 1 || call !== 'normalize(a)');

export function testGuardsOn(driver, types) {
  test(`on ${driver}`, needs('dawn', driver), async (t) => {
    const device = await dawnDevice(driver);
    t.after(() => device.destroy());
    function run(expression, { type, lanes }, rows, options) {
      const transform = (code) => (options ? lower(code, options).code : code);
      const element = type === 'half' ? 'f16' : 'f32';
      return evaluate(device, transform, expression, { element, lanes }, rows);
    }
    await judgeGuards(t, run, types, { has: isInWgsl });
  });
}
