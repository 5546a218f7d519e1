// What the page shows of the chosen rewrite is that rewrite's own, as the engine has it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as wgsl from 'lowerkit/wgsl';
import { lowerkit } from '../support/command.js';
import { needs } from '../support/judges.js';
import { scratch } from '../support/scratch.js';
import { LINKS, linkTo, playground, rows, settled, text, texts } from './page.js';

const shader = (body) => `fn f(x: f32, y: f32, v: vec3f) -> f32 {\n  return ${body};\n}\n`;
const POWERS = shader('pow(x, 2.0) + pow(v, vec3f(2.2)).x + pow(x, 2.2)');
const REMAINDERS = shader('(x % 1.0) % y + (v % v).x');
const MIXED = shader('asinh(x) + tanh(x) + atan2(y, x)');

const opening = async (source, fields) => ({
  fragment: await linkTo({ format: 'wgsl', name: 'a.wgsl', source, ...fields }),
});
const choose = (page, index) => page.click(`#rewrite-${index}`);
const chosen = (page) => text(page, '#rewrites [aria-selected=true] b');

async function showsEachPower(page) {
  const reports = wgsl.verify(POWERS, { samples: 1 }).rules;
  const { traced } = wgsl.lower(POWERS);
  for (const [index, exponent] of [2, 2.2, 2.2].entries()) {
    await choose(page, index);
    assert.equal(await text(page, '#plot-note'), `pow(x, ${exponent}) on f32`);
    assert.equal(
      parseInt((await texts(page, '#rule dd'))[2], 10),
      reports[traced[index].report].cost,
    );
    await page.fill('#attempt', '3');
    const [[, correct]] = await rows(page, '#values');
    assert.equal(Math.fround(correct), Math.fround(3 ** Math.fround(exponent)));
  }
}

/** The output's different marked lines. An editor draws only those near its view. */
const markedLines = (page) =>
  page.locator('#output .cm-scroller').evaluate(async (pane) => {
    const lines = new Set();
    for (let top = 0; top < pane.scrollHeight; top += pane.clientHeight) {
      pane.scrollTop = top;
      for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
      for (const line of pane.querySelectorAll('.chosen')) lines.add(line.textContent);
    }
    return [...lines];
  });

async function marksEachRemainder(page) {
  const names = [/_frem_f32_\d$/, /_frem_f32$/, /_frem_vec3f32$/];
  for (const [index, name] of names.entries()) {
    await choose(page, index);
    await page.locator('#output .chosen-span').first().waitFor();
    const [callee] = (await texts(page, '#output .chosen-span')).join('').split('(');
    assert.match(callee, name);
    const helpers = (await markedLines(page)).join('\n').match(/(?<=fn )lk\w{6}_frem\w+/g);
    assert.deepEqual(helpers, [callee]);
  }
}

async function neverMixesRules(page) {
  // Each choice is made while the last is being measured, and read before any answer can come.
  const seen = await page.evaluate(() =>
    [1, 2, 0, 1].map((index) => {
      document.getElementById(`rewrite-${index}`).click();
      const figures = document.querySelectorAll('#legend *, #plot svg, #values td').length;
      return [document.getElementById('rule').textContent, figures];
    }),
  );
  const { traced } = wgsl.lower(MIXED);
  assert.deepEqual(
    seen,
    [1, 2, 0, 1].map((index) => [`Rule${traced[index].rule}`, 0]),
  );
  assert.equal(await text(page, '#plot-note'), 'tanh(x) on f32');
}

async function triesACell(page) {
  const { curve } = wgsl.verify(MIXED, { report: 2, samples: 1 }).rules[2];
  const side = curve.axis.length;
  const [row, column] = [side - 12, side - 14];
  const cell = row * side + column;
  for (const primitives of ['rounded', 'worstCase']) {
    await page.selectOption('#primitives', primitives);
    await settled(page);
    await page.locator('#plot').scrollIntoViewIfNeeded();
    const { x, y, width, height } = await page
      .locator('.heat.lowerkit .axis')
      .evaluate((it) => it.getBoundingClientRect().toJSON());
    await page.mouse.move(
      x + ((column + 0.5) / side) * width,
      y + (1 - (row + 0.5) / side) * height,
    );
    const [error] = /(?<=lowerkit )\S+ ULP/.exec(await text(page, '.readout'));
    await page.mouse.down();
    await page.mouse.up();
    const [[input, , result]] = await rows(page, '#values');
    const expected = curve[`${primitives}Inputs`].slice(2 * cell, 2 * cell + 2);
    assert.deepEqual(input.split(', ').map(Math.fround), [...expected]);
    assert.equal(parseFloat(error), Number(curve[primitives][cell].toPrecision(2)));
    assert.ok(result.endsWith(` ${error}`), `${result} has ${error}`);
  }
}

async function agreesWithTheCommand(page) {
  const { stdout } = lowerkit(['verify', 'a.wgsl'], { cwd: scratch({ 'a.wgsl': MIXED }) });
  const figures = [];
  for (const primitives of ['rounded', 'worstCase']) {
    await page.selectOption('#primitives', primitives);
    figures.push(Number(/up to (\S+) ULP/.exec(await text(page, '#legend .lowerkit'))[1]));
  }
  const cells = /^tanh\.guard.*/m.exec(stdout)[0].split(/ {2,}/);
  assert.deepEqual(figures, cells.filter((it) => /^\S+ ULP$/.test(it)).map(parseFloat));
}

async function followsThePrimitives(page) {
  const [trial] = wgsl.evaluate(MIXED, { report: 1 }, [[0.7]]);
  assert.notEqual(trial.rounded.actual, trial.worstCase.actual);
  await page.fill('#attempt', '0.7');
  for (const primitives of ['worstCase', 'rounded']) {
    await page.selectOption('#primitives', primitives);
    const [[, , result]] = await rows(page, '#values');
    assert.equal(Math.fround(parseFloat(result)), trial[primitives].actual);
  }
}

async function keepsTheLineInView(page) {
  await choose(page, 1);
  await page.waitForFunction(() => {
    const call = document.querySelector('#output .chosen-span');
    const pane = document.querySelector('#output .cm-scroller').getBoundingClientRect();
    const { top, bottom } = call?.getBoundingClientRect() ?? {};
    return call?.textContent.includes('frem') && top >= pane.top && bottom <= pane.bottom;
  });
}

async function keepsTheChoice(page) {
  const set = (name, mode) =>
    page.getByRole('radiogroup', { name, exact: true }).getByLabel(mode).check();
  await page.fill('#attempt', '3');
  await page.click('#operations summary');
  await set('asinh', 'keep');
  assert.deepEqual(await texts(page, '#rewrites b'), ['tanh', 'atan2']);
  assert.deepEqual([await chosen(page), await page.inputValue('#attempt')], ['tanh', '3']);
  await set('asinh', 'auto');
  assert.equal(await chosen(page), 'tanh');
  await set('tanh', 'keep');
  assert.deepEqual([await chosen(page), await page.inputValue('#attempt')], ['asinh', '']);
}

async function opensAVariant(page) {
  assert.equal(await page.getAttribute('#rewrites [aria-selected=true]', 'id'), 'rewrite-2');
  assert.equal(await page.inputValue('#variant'), '1');
  assert.equal(await text(page, '#plot-note'), 'pow(x, y) on float');
  await page.selectOption('#variant', '0');
  assert.equal(await text(page, '#plot-note'), 'pow(x, 2) on float');
}

test("the playground's chosen rewrite", needs('chromium'), async (t) => {
  const it = await playground(t);
  const tanh = await opening(MIXED, { rewrite: 1 });
  const long =
    shader('tanh(x)') + '\n'.repeat(200) + shader('x % y').replace('f(', 'g(') + '\n'.repeat(200);
  await it('has its own plot, cost and values', showsEachPower, await opening(POWERS));
  await it('marks its own call and helpers', marksEachRemainder, await opening(REMAINDERS));
  await it("never has another rule's figures", neverMixesRules, await opening(MIXED));
  await it(
    'tries the input that coloured a cell',
    triesACell,
    await opening(MIXED, { rewrite: 2 }),
  );
  await it('has the figures of `lowerkit verify`', agreesWithTheCommand, tanh);
  await it('has values that follow the primitives', followsThePrimitives, tanh);
  await it('keeps its changed line in view', keepsTheLineInView, await opening(long));
  await it('stays when another operation is kept', keepsTheChoice, tanh);
  await it("is a link's, with the link's variant", opensAVariant, { fragment: LINKS[0].fragment });
});
