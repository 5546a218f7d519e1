// Drives the production build in Chromium, and holds what it shows against the package in Node.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { lower, rules } from 'lowerkit';
import * as glsl from 'lowerkit/glsl';
import * as wgsl from 'lowerkit/wgsl';
import { toFragment } from '../../www/src/link.js';
import { BLANK, optionsOf } from '../../www/src/state.js';
import { needs } from '../support/judges.js';
import { SKY_FRAG } from '../support/samples.js';
import {
  chooseExample,
  copied,
  downloaded,
  example,
  LINKS,
  opened,
  openFile,
  outputOf,
  PHONE,
  pick,
  playground,
  rows,
  settled,
  tabStops,
  text,
  texts,
} from './page.js';

const TRIPLE = 'target triple = "dxil-pc-shadermodel6.3-library"\n';
const remainder = (name) =>
  `define float @${name}(float %a, float %b) {\n  %r = frem float %a, %b\n  ret float %r\n}\n`;
const ENGINES = { wgsl: wgsl.lower, frag: glsl.lower };
const lowerAny = (name, ...args) => (ENGINES[name.split('.').at(-1)] ?? lower)(...args);
const rowFor = async (page, input) => (await rows(page, '#values')).find((it) => it[0] === input);

async function showsAPlot(page) {
  assert.equal(await text(page, '#filename'), 'tanh.ll');
  const [ours, upstream] = await texts(page, '#legend > div');
  assert.ok(Number(/up to ([\d.]+) ULP\d/.exec(ours)[1]) <= 2);
  assert.match(upstream, /wrong NaNs/);
  const box = (selector) => page.locator(`#plot ${selector}`).boundingBox();
  assert.ok((await box('.upstream .line')).height > 3 * (await box('.lowerkit .line')).height);
  assert.equal(await page.locator('#plot .upstream .gross').count(), 1);
  assert.equal(await page.locator('#plot .lowerkit .gross').count(), 0);
  assert.deepEqual(await rowFor(page, '100'), ['100', '1', '1', 'NaN ✗']);
  for (const id of ['#notice', '#drop', '#cpu']) assert.ok(await page.isHidden(id), id);
  assert.ok((await texts(page, '#input .tok-keyword')).includes('define'));
}

async function showsEachExample(page, { requests }) {
  const examples = [
    ['tanh without NaN', 'tanh.ll', { expand: ['tanh'] }],
    ['atan2 for DXIL', 'atan2.ll'],
    ['An exact frem', 'frem.ll'],
    ['f16 conversions', 'half.ll'],
    ['min3 and max3 for AMD', 'min3.ll', { cpu: 'gfx1030' }],
    ['HLSL, compiled by clang', 'vortex.ll'],
    ['A SPIR-V shader', 'tonemap.spv'],
    ['GELU in WGSL', 'gelu.wgsl'],
  ];
  for (const [label, name, options] of examples) {
    await chooseExample(page, label);
    const { code, rewrites } = lowerAny(name, example(name), options);
    assert.deepEqual(await downloaded(page), {
      name: name.replace('.', '.lowered.'),
      bytes: Buffer.from(code),
    });
    assert.equal(await page.locator('#rewrites [role=option]').count(), rewrites.length);
    assert.ok((await rows(page, '#values')).length > 3, name);
    assert.equal(await page.locator('#values td:nth-child(3).wrong').count(), 0, name);
    assert.equal(
      requests.some((it) => /wgsl.*\.wasm/.test(it)),
      name.endsWith('.wgsl'),
    );
  }
  assert.ok((await texts(page, '#input .tok-keyword')).includes('fn'));
}

async function followsTyping(page) {
  await page.click('#input .cm-content');
  await page.keyboard.press('ControlOrMeta+a');
  const source = `${TRIPLE}; é😀\n${remainder('"😀"')}`;
  await page.keyboard.insertText(source);
  assert.equal(await copied(page, '#copy'), lower(source).code);
  assert.deepEqual(await texts(page, '#input .changed'), ['  %r = frem float %a, %b']);
  assert.ok((await texts(page, '#output .changed')).every((it) => !source.includes(it) || !it));
  assert.equal(page.workers().length, 2);

  await page.focus('#input .cm-content');
  await page.keyboard.type('define void @"😀b"() { ret void oops }');
  assert.deepEqual(await texts(page, '#input .cm-lintRange-error'), ['oops']);
  assert.match(await text(page, '#problems'), /^Error tanh\.ll:7:33: /);
  assert.ok(await page.isDisabled('#download'));
  await page.click('#problems button');
  for (const _ of 'oops') await page.keyboard.press('Delete');
  assert.equal(await text(page, '#problems'), '');
  assert.equal(await page.locator('.cm-lintRange').count(), 0);

  await page.selectOption('#format', 'wgsl');
  await page.focus('#input .cm-content');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText('override a: f32;\noverride b = pow(a, a);\n');
  assert.match(await text(page, '#problems'), /^Warning tanh\.wgsl:2:14: /);
  assert.equal((await texts(page, '#input .cm-lintRange-warning')).join(''), 'pow');
  assert.ok(await page.isEnabled('#download'));
}

async function highlightsARewrite(page) {
  await chooseExample(page, 'f16 conversions');
  await page.getByRole('option', { name: 'f16-to-f64' }).click();
  assert.match(await text(page, '#input .cm-line.chosen'), /%wide = call/);
  await page.locator('#output .chosen', { hasText: '%wide =' }).waitFor();
  const result = await texts(page, '#output .chosen');
  assert.ok(result.every((it) => it.startsWith('  %wide')));
  const facts = await texts(page, '#rule dd');
  const { rule } = lower(example('half.ll')).rewrites[1];
  assert.deepEqual(facts, [rule, 'exact', `${result.length} instructions`]);

  await page.locator('#input .tok-keyword', { hasText: 'fptrunc' }).click();
  assert.match(await text(page, '#rewrites [aria-selected=true]'), /f64-to-f16/);

  await chooseExample(page, 'GELU in WGSL');
  await page.getByRole('option', { name: 'pow' }).click();
  assert.equal((await texts(page, '#input .chosen-span')).join(''), 'pow');
  const helper = (await texts(page, '#output .chosen')).join('\n');
  assert.match(helper, /fn \w+_pow_[^}]*}$/);
  assert.doesNotMatch(helper, /tanh/);

  await chooseExample(page, 'A SPIR-V shader');
  await page.locator('#output .chosen', { hasText: 'Tanh' }).waitFor();
  const [id] = (await text(page, '#input .cm-line.chosen')).match(/%\d+ = /);
  assert.ok((await texts(page, '#output .chosen')).at(-1).includes(id));

  const powers = ['2.0', '%x'].map(
    (y, at) => `%p${at} = call float @llvm.pow.f32(float %x, float ${y})`,
  );
  await openFile(
    page,
    'p.ll',
    `${TRIPLE}define void @f(float %x) {\n${powers.join('\n')}\nret void\n}`,
  );
  assert.equal(await text(page, '#plot-note'), 'pow(x, 2) on float');
  await page.getByRole('option', { name: 'line 4' }).click();
  assert.equal(await text(page, '#plot-note'), 'pow(x, y) on float');
  const { bound, cost } = rules({ target: 'dxil' }).find(
    (it) => it.operation === 'pow' && it.type === 'float',
  );
  assert.deepEqual((await texts(page, '#rule dd')).slice(1), [bound, `${cost} instructions`]);
}

async function obeysItsControls(page) {
  const source = `${example('atan2.ll')}${remainder('f')}${example('min3.ll').replace(/target.*/, '')}
    define i1 @g(half %x) {\n%y = call i1 @llvm.dx.isnan.f16(half %x)\nret i1 %y\n}`;
  await openFile(page, 'all.ll', source);
  const seen = new Set([await outputOf(page)]);
  async function expect(options) {
    const output = await outputOf(page);
    assert.equal(output, lower(source, options).code);
    assert.ok(!seen.has(output), `${JSON.stringify(options)} changes something`);
    seen.add(output);
  }
  await page.selectOption('#shader-model', '6.9');
  await expect({ shaderModel: '6.9' });
  await page.getByRole('radio', { name: 'upstream' }).check();
  await expect({ shaderModel: '6.9', accuracy: 'upstream' });
  assert.deepEqual(await rowFor(page, '0, 0'), ['0, 0', '0', '0', '1.5707964 ✗']);
  await page.getByRole('radio', { name: 'fast' }).check();
  await page.selectOption('#target', 'amdgcn');
  const options = { target: 'amdgcn', accuracy: 'fast' };
  await expect(options);
  await page.fill('#cpu', 'gfx1O30');
  await page.press('#cpu', 'Enter');
  assert.match(await text(page, '#problems'), /gfx1O30/);
  await page.fill('#cpu', 'gfx1030');
  await page.press('#cpu', 'Enter');
  options.cpu = 'gfx1030';
  await expect(options);
  await page.getByRole('radio', { name: 'precise' }).check();
  options.accuracy = 'precise';
  await expect(options);

  const operation = (name, mode) =>
    page.getByRole('radiogroup', { name, exact: true }).getByLabel(mode).check();
  await page.click('#operations summary');
  await operation('min3', 'keep');
  await page.fill('#operation-filter', 'frem.f32');
  await operation('frem.f32', 'expand');
  await page.keyboard.press('Escape');
  await expect({ ...options, keep: ['min3'], expand: ['frem.f32'] });
  assert.equal(await text(page, '#overrides'), 'expand frem.f32; keep min3');
}

async function opensFiles(page) {
  const source = `${TRIPLE}${remainder('f')}`.replaceAll('\n', '\r\n');
  await openFile(page, 'größe.ll', `\ufeff${source}`);
  assert.equal((await texts(page, '#input .chosen-span')).join(''), '%r = frem float %a, %b');
  await page.click('#input .cm-content');
  await page.keyboard.type('; more');
  assert.equal(await outputOf(page), lower(`${source}; more`).code);

  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], 'dropped.bin'));
      return transfer;
    },
    [...example('tonemap.spv')],
  );
  await page.dispatchEvent('#input .cm-content', 'dragenter', { dataTransfer });
  assert.ok(await page.isVisible('#drop'));
  await page.dispatchEvent('#input .cm-content', 'drop', { dataTransfer });
  await opened(page, 'dropped.bin');
  assert.ok(await page.isHidden('#drop'));
  assert.deepEqual(await texts(page, '#rewrites b'), ['Tanh', 'Pow', 'Atan2']);

  await openFile(page, 'sky.txt', 'fn wrap (x: f32) -> f32 { return x % 360.0; }');
  assert.deepEqual(await texts(page, '#rewrites b'), ['%']);
  await page.click('#operations summary');
  await page.getByRole('radiogroup', { name: 'tanh', exact: true }).waitFor();
  assert.ok(!(await texts(page, '.operation code')).includes('frem'));
  await page.getByRole('radiogroup', { name: '%', exact: true }).getByLabel('keep').check();
  await page.keyboard.press('Escape');
  await page.getByText('Nothing to lower').waitFor();

  await openFile(page, 'cut.spv', example('tonemap.spv').subarray(0, 1000));
  assert.match(await text(page, '#problems'), /^Error cut\.spv/);
  await pick(page, 'a.bc', [0x42, 0x43, 0xc0, 0xde]);
  await page.getByRole('alert').getByText('llvm-dis').waitFor();
  await pick(page, 'a.png', [0x89, 0x50]);
  await page.getByRole('alert').getByText('neither UTF-8').waitFor();
  assert.equal(await text(page, '#filename'), 'cut.spv');
  // A file's extension has the last word.
  for (const name of ['sky.ll', 'sky.wgsl']) {
    await openFile(page, name, SKY_FRAG);
    assert.match(await text(page, '#problems'), /^Error .*GLSL.*lowerkit\/glsl/);
  }
}

async function measures(page) {
  await page.fill('#attempt', '-90');
  assert.deepEqual((await rows(page, '#values'))[0], ['-90', '-1', '-1', 'NaN ✗']);
  await page.fill('#attempt', 'ninety');
  assert.match(await text(page, '#attempt-help'), /Type 1 number/);
  await page.locator('#plot svg').hover({ position: { x: 90, y: 80 } });
  assert.match(await text(page, '.readout'), /lowerkit 0 ULP\supstream a wrong NaN/);
  await page.mouse.down();
  await page.mouse.up();
  assert.ok(Number(await page.inputValue('#attempt')) < -89);
  const rounded = await text(page, '#legend .lowerkit');
  await page.selectOption('#primitives', 'worstCase');
  assert.notEqual(await text(page, '#legend .lowerkit'), rounded);

  await chooseExample(page, 'An exact frem');
  assert.deepEqual(await rowFor(page, '7, 3'), ['7, 3', '1', '1', '0.99999976 ✗']);
  assert.equal(await page.locator('.heat.lowerkit [class^=band]').count(), 1);
  assert.ok((await page.locator('.heat.upstream [class^=band]').count()) > 3);
  await page.getByRole('radio', { name: 'fast' }).check();
  await settled(page);
  await page.fill('#attempt', '1, inf');
  assert.match(await text(page, '#attempt-help'), /nothing is promised/);

  await openFile(page, 'a.wgsl', 'fn f(x: f32) -> f32 { return asinh(x); }');
  await page.fill('#attempt', '-3');
  const [[, correct]] = await rows(page, '#values');
  assert.equal(Math.fround(correct), Math.fround(Math.asinh(-3)));
}

async function testsTheGpu(page) {
  await page.click('#test-gpu');
  assert.match(await text(page, '#gpu-verdict'), /^[1-9] of 9 built-ins .* After lowering: none/);
  const found = await rows(page, '#gpu-results');
  assert.match(found[0][1], /tanh\(100\) gives NaN, not 1/);
  assert.deepEqual(
    found.map((it) => /^✓ all \d\d+ right/.test(it[2])),
    Array(9).fill(true),
  );

  await page.keyboard.press('Escape');
  await page.evaluate(() => delete Navigator.prototype.gpu);
  await page.click('#test-gpu');
  assert.match(await text(page, '#gpu-verdict'), /no WebGPU/);
  assert.deepEqual(await rows(page, '#gpu-results'), []);
}

async function opensLinks(page, { url }) {
  for (const { fragment, state } of LINKS) {
    await page.goto(url + fragment);
    await opened(page, state.name);
    const { code, rewrites } = lowerAny(state.name, state.source, optionsOf(state));
    assert.deepEqual((await downloaded(page)).bytes, Buffer.from(code));
    assert.equal((await texts(page, '#rule dd'))[0], rewrites[Math.max(state.rewrite, 0)].rule);
    const shown = {
      target: 'target',
      shaderModel: 'shader-model',
      cpu: 'cpu',
      attempt: 'attempt',
      primitives: 'primitives',
      format: 'format',
    };
    for (const [field, id] of Object.entries(shown)) {
      assert.equal(await page.inputValue(`#${id}`), state[field]);
    }
    const { accuracy } = state;
    assert.ok(await page.getByRole('radio', { name: accuracy }).isChecked());
    for (const type of state.expand.filter((it) => /^[fi]\d+$/.test(it))) {
      assert.ok(await page.getByRole('checkbox', { name: type }).isChecked());
    }
    assert.equal(await page.isChecked('#trinary'), state.features.length > 0);
  }
  await page.goto(url + LINKS[0].fragment.slice(0, 60));
  await page.getByRole('alert').getByText('damaged').waitFor();
}

async function makesLinks(page) {
  await page.click('#input .cm-content');
  await page.keyboard.type('; mine');
  await page.getByRole('radio', { name: 'fast' }).check();
  await page.fill('#attempt', '3');
  const link = await copied(page, '#share');
  const shown = await text(page, 'main');
  assert.equal(page.url(), link);

  await chooseExample(page, 'An exact frem');
  await page.waitForURL((it) => it.href !== link);
  await page.goBack();
  await opened(page, 'tanh.ll');
  assert.match(await text(page, '#input'), /; mine/);
  await page.reload();
  await opened(page, 'tanh.ll');
  const outsideEditors = (all) => all.slice(all.indexOf('Rewrites'));
  assert.equal(outsideEditors(await text(page, 'main')), outsideEditors(shown));
}

async function showsMarkupAsText(page, { url }) {
  const markup = '<u id=mine>a</u>';
  const source = `${TRIPLE}; ${markup}\n${remainder(`"${markup}"`)}`;
  await openFile(page, `${markup}.ll`.replace('/', ''), source);
  assert.ok((await text(page, '#output')).includes(markup));
  assert.equal(await page.locator('#mine').count(), 0);
  const fields = { name: markup, target: markup, cpu: markup, keep: [markup], attempt: markup };
  await page.goto(url + (await toFragment({ ...BLANK, source, ...fields })));
  await opened(page, markup);
  await page.click('#operations summary');
  await page.locator('.operation code', { hasText: markup }).waitFor();
  assert.ok((await text(page, '#problems')).includes(markup));
  assert.equal(await page.locator('#mine').count(), 0);
}

async function worksByKeyboard(page) {
  await chooseExample(page, 'HLSL, compiled by clang');
  await settled(page);
  assert.equal(
    (await tabStops(page, 'manual', 'attempt')).map((it) => it.id).join(' '),
    'theme share test-gpu example format open input copy download output accuracy types operations toolchain target shader-model rewrites primitives attempt',
  );
  await page.press('#rewrites', 'ArrowDown');
  assert.equal((await texts(page, '#rule dd'))[0], 'frem.fast');
  await page.press('#rewrites', 'End');
  assert.match(await text(page, '#plot'), /changes only the form/);
}

async function suitsAPhoneInTheDark(page) {
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 64);
  assert.ok(await isDark());
  await page.click('#theme');
  await page.reload();
  assert.ok(!(await isDark()));
  for (const label of ['HLSL, compiled by clang', 'An exact frem']) {
    await chooseExample(page, label);
    await settled(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.ok((await page.locator('#plot svg').boundingBox()).height > 180);
  }
  await page.locator('#open').evaluate((it) => it.scrollIntoView());
  await pick(page, 'a.png', [0x89, 0x50]);
  await page.getByRole('alert').getByText('neither UTF-8').waitFor();
  assert.ok((await page.locator('#notice-text').boundingBox()).y >= 0, 'the refusal is in view');
}

async function takesAMegabyte(page) {
  const functions = Array.from({ length: 1000 }, (_, index) => {
    const steps = Array.from(
      { length: 30 },
      (_, at) => `  %value${at + 1} = fadd float %value${at}, %b\n`,
    );
    return `define float @f${index}(float %a, float %b) {\n  %value0 = frem float %a, %b\n${steps.join('')}  ret float %value30\n}\n`;
  });
  const source = TRIPLE + functions.join('');
  assert.ok(source.length > 2 ** 20);
  await pick(page, 'large.ll', source);
  await page.locator('#input', { hasText: '@f0' }).waitFor();
  await page.focus('#input .cm-content');
  await page.keyboard.type('; typed\n');

  const digest = (code) => createHash('sha256').update(code).digest('hex');
  assert.equal(digest(await outputOf(page)), digest(lower(`; typed\n${source}`).code));
  await page.press('#rewrites', 'End');
  await page.locator('#output', { hasText: '@f999' }).waitFor();
  assert.equal(await text(page, '#rewrite-count'), '901–1000');
  // What keeps it alive: the page draws only what is in view, and never runs the engine itself.
  assert.ok((await page.locator('*').count()) < 5000);
  const loaded = await page.evaluate(() =>
    performance.getEntriesByType('resource').map((it) => it.name),
  );
  assert.match(loaded.join(), /\.js/);
  assert.doesNotMatch(loaded.join(), /\.wasm/);
}

test('the playground', needs('chromium'), async (t) => {
  const it = await playground(t);
  await it('shows an example with its plot', showsAPlot);
  await it("shows each example, and loads WGSL's engine only for WGSL", showsEachExample);
  await it('follows typing with a diff, and underlines errors and warnings', followsTyping);
  await it('highlights the chosen rewrite, with its bound and cost', highlightsARewrite);
  await it('obeys its controls', obeysItsControls);
  await it('opens picked and dropped files', opensFiles);
  await it('plots error, and runs special and typed inputs', measures);
  await it('tests the GPU', testsTheGpu);
  await it('opens links from every release', opensLinks, { fragment: LINKS[0].fragment });
  await it('keeps its whole state in a link', makesLinks);
  await it('shows markup from a file or link as text', showsMarkupAsText);
  await it('works by keyboard', worksByKeyboard);
  const phone = { ...PHONE, colorScheme: 'dark' };
  await it('suits a phone, in the dark and the light', suitsAPhoneInTheDark, phone);
  await it('stays alive under a megabyte', takesAMegabyte);
});
