// Real libraries in Chromium's WebGL, with and without `import 'lowerkit/auto'`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  launchOn,
  needsWebgl,
  openPage,
  servePage,
  WEBGL_DRIVERS,
} from '../support/glsl/chromium.js';
import { floatsOf } from '../support/glsl/evaluate.js';
import { LIBRARY_SCENES } from '../support/glsl/scenes/list.js';
import { WEBGL_LIBRARIES } from '../support/judges.js';
import { compare, describe } from '../support/picture.js';

const SIZE = [96, 64];
const NOTHING_AT_RISK = ['pixi/sprites'];

/** A function that draws a scene in a new page. It fails if the driver or lowerkit complains. */
async function painterOn(t, driver) {
  const [browser, url] = [await launchOn(t, driver), await servePage(t)];
  return async (name, { hasAuto }) => {
    const page = await openPage(browser, url);
    await page.call('stage.js', 'watchDriver');
    if (hasAuto) await page.call('stage.js', 'importAuto');
    await page.call('stage.js', 'createScene', name, SIZE);
    const picture = floatsOf(await page.call('stage.js', 'picture'));
    const { compiled, linkErrors } = await page.call('stage.js', 'driverSaw');
    await page.close();
    // A lowered shader that the driver refused would show here, though the original then took its place.
    const compileErrors = compiled.flatMap(({ error }) => error ?? []);
    assert.deepEqual([...compileErrors, ...linkErrors, ...page.complaints], []);
    return { picture, sources: compiled.map(({ source }) => source) };
  };
}

const beforeAndAfter = (paint, name) =>
  Promise.all([false, true].map((hasAuto) => paint(name, { hasAuto })));

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test('the libraries', needsWebgl('swiftshader', ...Object.keys(WEBGL_LIBRARIES)), async (t) => {
  const paint = await painterOn(t, 'swiftshader');

  for (const name of LIBRARY_SCENES) {
    await t.test(`${name} draws the same picture`, async () => {
      const [before, after] = await beforeAndAfter(paint, name);
      assert.equal(after.sources.length, before.sources.length);
      const isLowered = after.sources.some((source) => !before.sources.includes(source));
      assert.equal(isLowered, !NOTHING_AT_RISK.includes(name));
      const { colours, nans } = describe(before.picture);
      assert.ok(colours > 50 && nans === 0, `${colours} colours, and ${nans} is NaN`);
      assert.equal(describe(after.picture).nans, 0);
      const { largest, visible } = compare(before.picture, after.picture);
      assert.equal(visible, 0, `a channel changes by ${largest}`);
    });
  }

  await t.test('noise from a sine may get another pattern, but is as strong', async () => {
    const clean = (await paint('pixi/sprites', { hasAuto: false })).picture;
    const [before, after] = (await beforeAndAfter(paint, 'pixi/noise')).map(({ picture }) =>
      mean(picture.map((value, at) => Math.abs(value - clean[at]))),
    );
    assert.ok(before > 0.02 && Math.abs(after / before - 1) < 0.05, `${after}, from ${before}`);
  });
});

/** Whether the value at `at` is one of a black pixel's. */
const isBlack = (picture, at) =>
  [0, 1, 2].every((channel) => picture[at - (at % 4) + channel] === 0);
const blackPixels = (picture) => picture.filter((_, at) => isBlack(picture, at)).length / 4;

for (const driver of WEBGL_DRIVERS) {
  const title = `on ${driver}, one zero normal under bloom makes a black patch, which the import mends`;
  test(title, needsWebgl(driver), async (t) => {
    const paint = await painterOn(t, driver);
    const sound = (await paint('three/sound-normals', { hasAuto: false })).picture;
    const [broken, mended] = (await beforeAndAfter(paint, 'three/zero-normal')).map(
      (it) => it.picture,
    );
    assert.equal(blackPixels(sound), 0);
    assert.ok(blackPixels(broken) > 100, `only ${blackPixels(broken)} pixels are black`);
    assert.equal(blackPixels(mended), 0);
    const outsidePatch = (picture) => picture.filter((_, at) => !isBlack(broken, at));
    assert.equal(compare(outsidePatch(broken), outsidePatch(mended)).visible, 0);
    // The faces at that corner are still lit by another normal than the sound one.
    const [was, is] = [broken, mended].map((picture) => compare(sound, picture).largest);
    assert.ok(is < was / 4, `a channel is ${is} from the sound picture's, and was ${was}`);
  });
}
