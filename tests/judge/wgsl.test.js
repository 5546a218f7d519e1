// Lowered WGSL, compiled by Tint and run by Dawn on lavapipe.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower, lowerDevice } from 'lowerkit/wgsl';
import { needs } from '../support/judges.js';
import { compileErrors, compute } from '../support/wgsl/compute.js';
import { dawnDevice } from '../support/wgsl/dawn.js';
import { EDITS, INPUT, shaderOf } from '../support/wgsl/edits.js';
import { damaged, randomBody } from '../support/wgsl/random.js';
import {
  allowedError,
  EXPANDED,
  GUARDED,
  sweep,
  WITH_CONSTANTS,
  WITH_ROUNDED_CONSTANTS,
} from '../support/wgsl/sweep.js';
import { finish, UNFINISHED } from '../support/wgsl/unfinished.js';
import { random } from './native/inputs.js';

const SHAPES = [
  { element: 'f32', lanes: 1 },
  { element: 'f32', lanes: 3 },
  { element: 'f16', lanes: 1 },
  { element: 'f16', lanes: 4 },
];

test('on lavapipe', needs('dawn', 'lavapipe'), async (t) => {
  const device = await dawnDevice('lavapipe');
  t.after(() => device.destroy());
  const run = async (code, input = INPUT) =>
    (await compute(device, code, new Float32Array(input)))[3];

  async function assertWithinBound(cases, shapes, optionsFor) {
    for (const [expression, truth] of Object.entries(cases)) {
      for (const shape of shapes) {
        const lowered = (code) => lower(code, optionsFor?.(expression)).code;
        const { error, judged, at } = await sweep(device, lowered, expression, truth, shape);
        const label = `${expression} on ${shape.lanes} x ${shape.element}`;
        assert.ok(judged > 500, `${label}: only ${judged} inputs were judged`);
        assert.ok(error <= allowedError(expression, shape.element), `${label} ${at}`);
      }
    }
  }

  await t.test('the sweep catches the built-ins', async () => {
    for (const expression of ['tanh(a)', 'sinh(a)', 'atan2(a, b)', 'pow(a, b)', 'a % b']) {
      const { error } = await sweep(device, (code) => code, expression, GUARDED[expression]);
      assert.ok(error > 0.1, expression);
    }
  });

  await t.test('the guards hold', () => assertWithinBound(GUARDED, SHAPES));

  await t.test('constant operands hold', () =>
    assertWithinBound(WITH_CONSTANTS, SHAPES.slice(1, 3)),
  );

  await t.test('so do constants that the compiler rounds', () =>
    assertWithinBound(WITH_ROUNDED_CONSTANTS, SHAPES.slice(0, 2)),
  );

  await t.test('the software versions hold', () =>
    assertWithinBound({ ...GUARDED, ...EXPANDED }, SHAPES.slice(1, 3), (expression) => ({
      expand: [expression === 'a % b' ? 'frem' : expression.split('(')[0]],
    })),
  );

  await t.test('software rounding is exact', async () => {
    const roundeven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
    for (const name of ['trunc', 'floor', 'ceil', 'roundeven']) {
      const lowered = (code) => lower(code, { expand: [name] }).code;
      const [call, truth] = [`${name.replace('even', '')}(a)`, Math[name] ?? roundeven];
      for (const shape of SHAPES.slice(1, 3)) {
        const { error, at } = await sweep(device, lowered, call, (a) => truth(a), shape);
        assert.equal(error, 0, `${call} ${at}`);
      }
    }
  });

  await t.test('the guards hold, and rename nothing, where the built-ins are hidden', async () => {
    const names = 'select min max abs trunc floor fract sqrt exp2 log2 ldexp fma countLeadingZeros';
    const hiders = `${names} vec2 vec3`
      .split(' ')
      .map((name) => `fn ${name}() {}`)
      .join(' ');
    const lowered = (kernel) => {
      const { code } = lower(kernel.replace('vec3<f32>', 'vec3f') + hiders);
      assert.ok(code.includes(hiders), code);
      return code;
    };
    for (const [expression, truth] of Object.entries(GUARDED)) {
      for (const shape of SHAPES.slice(1, 3)) {
        const { error, at } = await sweep(device, lowered, expression, truth, shape);
        assert.ok(error <= allowedError(expression, shape.element), `${expression} ${at}`);
      }
    }
  });

  await t.test('a sequence with a rare branch holds', () =>
    assertWithinBound({ 'sin(a)': Math.sin }, SHAPES.slice(0, 2), () => ({
      target: 'generic',
      expand: ['sin'],
    })),
  );

  await t.test('every mode compiles, with everything expanded or nothing', async () => {
    const calls = Object.keys({ ...GUARDED, ...EXPANDED });
    const names = calls.map((call) => (call === 'a % b' ? 'frem' : call.split('(')[0]));
    const functions = ['f32', 'f16', 'vec2f', 'vec3h'].map(
      (type) => `fn on_${type}(a: ${type}, b: ${type}) -> ${type} { return ${calls.join('+')}; }`,
    );
    const source = `enable f16;\n${functions.join('\n')}`;
    const all = [{ expand: names }, { expand: names, target: 'generic' }, {}];
    const modes = all.flatMap((options) => [options, { ...options, accuracy: 'fast' }]);
    for (const options of [...modes, { accuracy: 'upstream', expand: ['tanh', 'atan2', 'pow'] }]) {
      const { code } = lower(source, options);
      assert.notEqual(code, source);
      assert.deepEqual(await compileErrors(device, code), [], JSON.stringify(options));
    }
  });

  await t.test('fast is never grossly wrong', async () => {
    const body = `out = tanh(big) + 10 * pow(1 - three, three - 1) + atan2(data[3], data[3])
      + 100 * ((three + 4) % three);`;
    assert.equal(await run(lower(shaderOf({ body }), { accuracy: 'fast' }).code), 141);
  });

  await t.test("with no real result, the answer is the built-in's", async () => {
    for (const call of ['pow(-three, 0.5)', 'pow(-big, 1 / three)', 'acosh(-x)', 'atanh(big)']) {
      const source = shaderOf({ body: `out = ${call};` });
      assert.equal(await run(lower(source).code), await run(source), call);
    }
  });

  for (const [name, edit] of Object.entries(EDITS)) {
    await t.test(name, async () => assert.equal(await run(lower(shaderOf(edit)).code), edit.out));
  }

  for (const [name, { builds, ...parts }] of Object.entries(UNFINISHED)) {
    await t.test(`before its preprocessor: ${name}`, async () => {
      const { code } = lower(shaderOf(parts));
      for (const build of builds) assert.equal(await run(finish(code, build)), build.out);
    });
  }

  await t.test('random shaders, damaged or not, keep their meaning', async () => {
    const [rng, outcomes, small] = [random(2), new Set(), [50, ...INPUT.slice(1)]];
    for (let round = 0; round < 90; round++) {
      const body = round % 4 ? damaged(randomBody(rng), rng) : randomBody(rng);
      const source = shaderOf({ body });
      if ((await compileErrors(device, source)).length > 0) continue;
      const wanted = await run(source, small);
      if (Number.isNaN(wanted)) continue;
      assert.equal((await run(lower(source).code, small)) + 0, wanted + 0, source);
      outcomes.add(wanted);
    }
    assert.ok(outcomes.size > 25, `only ${outcomes.size} results`);
  });

  await t.test('a long chain of remainders still compiles', async () => {
    const source = shaderOf({ body: `out = big${' % 7'.repeat(300)};` });
    assert.deepEqual(await compileErrors(device, source), []);
    assert.equal(await run(lower(source).code), 2);
  });

  await t.test('files that are lowered apart can be joined', async () => {
    const library = 'fn wrap(a: f32, b: f32) -> f32 { return a % b; }';
    const main = shaderOf({ body: 'out = x % three;' });
    assert.equal(await run(lower(library).code + lower(main).code), 1);
  });

  await t.test('lowerDevice', async () => {
    const source = shaderOf({ body: 'out = pow(1 - three, three);' });
    assert.notEqual(await run(source), -8);
    lowerDevice(device);
    assert.equal(await run(source), -8);
  });
});
