// The guards in GLSL ES, in Chromium's WebGL 2 and WebGL 1.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit/glsl';
import { launchOn, needsWebgl, openPage, servePage } from '../../support/glsl/chromium.js';
import { evaluate } from '../../support/glsl/evaluate.js';
import {
  allowedError,
  EXPANDED,
  GUARDED,
  WITH_CONSTANTS,
  WITH_ROUNDED_CONSTANTS,
  worstError,
} from '../../support/wgsl/sweep.js';
import { floored, judgeRemainders } from './remainders.js';
import { judgeGuards } from './suite.js';

/** What each version of WebGL has, and where its promise is narrower than WGSL's. */
const VERSIONS = {
  2: { has: () => true, isExactIn: () => true, atan2: Math.atan2, hasNan: true },
  1: {
    has: (call) => !/(sin|cos|tan)h|isnan|isinf|[!=]=/.test(call),
    isExactIn: (...operands) =>
      operands.every((x) => x === 0 || Math.abs(Math.log2(Math.abs(x))) <= 62),
    atan2: (y, x) => Math.atan2(y + 0, x + 0),
    hasNan: false,
  },
};

/** Those of WGSL's `cases` that `version` has, each with the true value in GLSL. */
function casesIn(version, cases) {
  const { has, isExactIn, atan2 } = VERSIONS[version];
  const mod = (a, d) => (isExactIn(a, d) ? floored(a, d) : Number.NaN);
  function truthOf(call) {
    const divisor = /% (.+)/.exec(call)?.[1];
    if (divisor) return divisor === 'b' ? mod : (a) => mod(a, Number(divisor));
    return call.startsWith('atan2') ? atan2 : cases[call];
  }
  return Object.keys(cases)
    .filter(has)
    .map((call) => [call, truthOf(call)]);
}

/** `shape` is as for `kernel`. With null for `options`, nothing is lowered. */
function runIn(page, shape, call, rows, options = {}) {
  const lowered = (code) => (options ? lower(code, { ...options, finished: true }).code : code);
  return evaluate(page, lowered, call, shape, rows);
}

const sweep = (page, shape, call, truth, options) =>
  worstError((pairs) => runIn(page, shape, call, pairs, options), call, truth);

async function assertWithinBound(page, shape, cases, optionsFor) {
  const faults = [];
  for (const [call, truth] of casesIn(shape.version, cases)) {
    const { error, judged, at } = await sweep(page, shape, call, truth, optionsFor?.(call));
    assert.ok(judged > 500, `${call}: only ${judged} inputs were judged`);
    if (error > allowedError(call)) faults.push(`${call} at ${at}`);
  }
  assert.deepEqual(faults, []);
}

async function judgeShape(t, page, shape, traits) {
  const { has, isExactIn, hasNan } = VERSIONS[shape.version];
  const run = (call, { lanes }, ...rest) => runIn(page, { ...shape, lanes }, call, ...rest);
  await judgeGuards(t, run, ['float'], { has, ...traits });

  const vector = { ...shape, lanes: 3 };
  const remainders = (divisor, options) => [
    { run: (pairs) => run(`a % ${divisor ?? 'b'}`, vector, pairs, options), reference: floored },
  ];
  await t.test('mod', (t) => judgeRemainders(t, remainders, { isPromised: isExactIn, hasNan }));

  await t.test('the guards hold', async () => {
    for (const lanes of [1, 3]) await assertWithinBound(page, { ...shape, lanes }, GUARDED);
  });
  await t.test('constant operands hold', () =>
    assertWithinBound(page, vector, { ...WITH_CONSTANTS, ...WITH_ROUNDED_CONSTANTS }),
  );
  if (shape.version === 2) await t.test('in software', (t) => judgeSoftware(t, page, vector));
}

async function judgeSoftware(t, page, shape) {
  await t.test('the functions hold', () =>
    assertWithinBound(page, shape, { ...GUARDED, ...EXPANDED }, (call) => ({
      expand: [call === 'a % b' ? 'fmod' : call.split('(')[0]],
    })),
  );
  await t.test('rounding is exact', async () => {
    const roundEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
    const { trunc, floor, ceil } = Math;
    for (const [name, truth] of Object.entries({ trunc, floor, ceil, roundEven })) {
      const options = { expand: [name.toLowerCase()] };
      const { error, at } = await sweep(page, shape, `${name}(a)`, (a) => truth(a), options);
      assert.equal(error, 0, `${name} at ${at}`);
    }
  });
}

async function assertBuiltInsFail(page, version) {
  const risky = casesIn(version, GUARDED).filter(([call]) => /^(tanh|pow|a %)/.test(call));
  for (const [call, truth] of risky) {
    const { error } = await sweep(page, { version, lanes: 1 }, call, truth, null);
    assert.ok(error > 0.1, call);
  }
}

function testEachVersion(driver, judgeVersion) {
  test(`on ${driver}`, needsWebgl(driver), async (t) => {
    const page = await openPage(await launchOn(t, driver), await servePage(t));
    for (const version of [2, 1]) {
      await t.test(`WebGL ${version}`, (t) => judgeVersion(t, page, version));
    }
  });
}

export function testGuardsOn(driver) {
  testEachVersion(driver, async (t, page, version) => {
    await t.test('the sweep catches the built-ins', () => assertBuiltInsFail(page, version));
    await judgeShape(t, page, { version });
    await t.test('the guards hold where all is mediump', () => {
      const shape = { version, lanes: 3, precision: 'mediump', operands: 'mediump' };
      return assertWithinBound(page, shape, GUARDED);
    });
  });
}

/** For a driver whose mediump has 16 bits. The operands are highp, and the default is not. */
export function testUnderMediumpOn(driver) {
  testEachVersion(driver, async (t, page, version) => {
    const shape = { version, precision: 'mediump' };
    await t.test('the sweep catches a helper that works in mediump', async () => {
      const lowered = (code) => lower(code, { finished: true }).code;
      const careless = (code) => lowered(code).replace(/highp (?=float lk_v\d)/g, 'mediump ');
      const run = (pairs) => evaluate(page, careless, 'pow(a, b)', { ...shape, lanes: 1 }, pairs);
      assert.ok((await worstError(run, 'pow(a, b)', Math.pow)).error > 0.1);
    });
    await judgeShape(t, page, shape, { floatSlack: 2 ** -8, losesNan: true });
  });
}
