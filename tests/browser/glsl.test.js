// Chromium's WebGL compiles what lowerkit/glsl writes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit/glsl';
import { launchOn, openPage, servePage } from '../support/glsl/chromium.js';
import { EDITS, FRAGMENTS, framesOf, sourceOf } from '../support/glsl/edits.js';
import { needs } from '../support/judges.js';

/** As on a phone whose fragment shaders have no highp. */
const withoutHighp = (code) => code.replace('defined(GL_FRAGMENT_PRECISION_HIGH)', '0');

test('lowered GLSL', needs('chromium'), async (t) => {
  const page = await openPage(await launchOn(t, 'swiftshader'), await servePage(t));
  const errorIn = (version, text) => page.call('driver.js', 'compileError', version, 'frag', text);
  const compiles = async (version, text) =>
    assert.equal(await errorIn(version, text), undefined, text);

  await t.test('compiles, however finished it is taken to be', async () => {
    for (const { version, marked } of EDITS) {
      const source = sourceOf(marked);
      const outputs = [true, undefined].map((finished) => lower(source, { finished }).code);
      for (const text of new Set([source, ...outputs, ...outputs.map(withoutHighp)])) {
        await compiles(version, text);
      }
    }
  });

  await t.test('in fragments compiles in either version, beside other fragments', async () => {
    const other = lower('float other(float x) { return sqrt(x) + pow(x, 3.0); }\n').code;
    for (const [title, marked] of Object.entries(FRAGMENTS)) {
      const { code } = lower(sourceOf(marked));
      const copies = title.includes('second inclusion') ? `${code}\n${code}` : code;
      for (const version of [1, 2]) {
        const [head, tail] = framesOf(version);
        await compiles(version, head + other + copies + tail);
        await compiles(version, `${head}\n${withoutHighp(copies)}${tail}`);
      }
    }
  });

  await t.test("keeps the line of the driver's message", async () => {
    const lineIn = async (...args) => /ERROR: 0:(\d+): 'mistake'/.exec(await errorIn(...args))[1];
    for (const { version, marked } of EDITS) {
      const source = `${sourceOf(marked)}\nfloat g() { return mistake; }`;
      const { code } = lower(source, { finished: true });
      assert.equal(await lineIn(version, code), await lineIn(version, source), code);
    }
  });
});
