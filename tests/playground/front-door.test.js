// What a shader author meets: the pictures, the languages, the types and the manual.
import assert from 'node:assert/strict';
import { posix } from 'node:path';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import * as glsl from 'lowerkit/glsl';
import * as wgsl from 'lowerkit/wgsl';
import { compile, needsTools } from '../judge/spirv/tools.js';
import { needs } from '../support/judges.js';
import { PAGES } from '../support/pages.js';
import {
  blackShare,
  chooseExample,
  downloaded,
  example,
  linkTo,
  opened,
  openFile,
  outputOf,
  PHONE,
  paste,
  playground,
  rows,
  settled,
  tabStops,
  text,
  texts,
} from './page.js';

const box = (page, name) => page.getByRole('checkbox', { name });

async function hasTheFaultOnlyBefore(page) {
  assert.ok((await blackShare(page, 'before')) > 0.05);
  assert.equal(await blackShare(page, 'after'), 0);
}

async function opensOnAFault(page, { requests }) {
  assert.equal(await text(page, '#filename'), 'drops.wgsl');
  assert.equal(await page.locator('.frame canvas').count(), 2);
  await hasTheFaultOnlyBefore(page);
  assert.match(await text(page, '#picture-note'), /on your GPU, with WebGPU\. \d+% of the pixels/);
  assert.match(await text(page, '#story'), /^normalize of a zero vector/);
  assert.deepEqual(await texts(page, '#rewrites b'), ['normalize']);
  assert.match((await texts(page, '#output .chosen'))[0], /let facing/);
  assert.ok(!requests.some((it) => /\.webp$|glsl.*\.wasm$/.test(it)));

  const upstream = page.getByRole('radio', { name: 'upstream' });
  assert.ok((await page.isHidden('#target')) && (await upstream.isHidden()));
  await page.click('#toolchain');
  assert.ok((await page.isVisible('#target')) && (await upstream.isVisible()));

  await page.click('#operations summary');
  await page.getByRole('radiogroup', { name: 'normalize' }).getByLabel('keep').check();
  assert.equal(await blackShare(page, 'after'), await blackShare(page, 'before'));
  assert.match(await text(page, '#picture-note'), /both alike/);
  assert.match(await text(page, '#story'), /nothing to change/);
}

/** How many colours a side's picture has. */
async function colours(page, side) {
  await settled(page);
  return page.locator(`#${side} canvas`).evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  });
}

async function drawsTheOtherExamples(page) {
  await chooseExample(page, 'Broken curves in a WebGL shader');
  assert.match(await text(page, '#picture-note'), /with WebGL 2\. \d+% of the pixels differ/);
  assert.deepEqual(await downloaded(page), {
    name: 'curves.lowered.frag',
    bytes: Buffer.from(glsl.lower(example('curves.frag')).code),
  });
  const marked = await texts(page, '#output .cm-line.chosen');
  assert.match(marked.at(-1), /float curve = lk\w+_pow/);
  assert.ok((await texts(page, '#input .tok-typeName')).includes('vec2'));
  assert.ok((await rows(page, '#values')).some((it) => it.join(' ').startsWith('-2, 3 -8 -8')));

  await chooseExample(page, 'f16 on a device without it');
  assert.match(await text(page, '#before'), /refuses.*f16/s);
  assert.ok((await colours(page, 'after')) > 100);

  await chooseExample(page, 'Doubles: a deep zoom');
  assert.match(await text(page, '#before-note'), /in f32/);
  assert.equal(await colours(page, 'before'), 1);
  assert.ok((await colours(page, 'after')) > 20);

  await chooseExample(page, 'GELU in WGSL');
  await settled(page);
  assert.ok(await page.isHidden('#pictures'));
}

async function drawsWhatIsPasted(page) {
  const blackOnALeftQuarter = [
    '@fragment fn f(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4f(step(0.25, uv.x)); }',
    'precision highp float; uniform vec2 resolution;\nvoid main() { gl_FragColor = vec4(step(0.25, gl_FragCoord.x / resolution.x)); }',
    'void mainImage(out vec4 c, vec2 p) { c = vec4(tanh(100.0 * step(0.25, p.x / iResolution.x))); }',
  ];
  for (const source of blackOnALeftQuarter) {
    await paste(page, source);
    assert.equal(await blackShare(page, 'after'), 0.25, source);
  }
  await paste(
    page,
    '@group(0) @binding(0) var<uniform> c: vec4f;\n@fragment fn f() -> @location(0) vec4f { return c; }',
  );
  assert.match(await text(page, '#picture-note'), /^No picture\. .* The browser says: ./);
  assert.equal(await page.locator('.frame canvas').count(), 0);
}

function withoutWebGpu() {
  delete Navigator.prototype.gpu;
}

function withoutAnyGpu() {
  delete Navigator.prototype.gpu;
  HTMLCanvasElement.prototype.getContext = () => null;
}

async function opensOnWebGl(page) {
  assert.equal(await text(page, '#filename'), 'curves.frag');
  assert.match(await text(page, '#picture-note'), /on your GPU, with WebGL 2/);
}

async function showsStills(page) {
  assert.match(await text(page, '#picture-note'), /no WebGPU, so these are still pictures/);
  await hasTheFaultOnlyBefore(page);
  const stills = {
    'Broken curves in a WebGL shader': 2,
    'Doubles: a deep zoom': 2,
    'f16 on a device without it': 1,
  };
  for (const [label, count] of Object.entries(stills)) {
    await chooseExample(page, label);
    await settled(page);
    assert.equal(await page.locator('.frame img').count(), count, label);
    assert.ok((await blackShare(page, 'after')) < 0.5, label);
  }
  // A still is of the example, and must not pass for the visitor's own shader.
  await page.focus('#input .cm-content');
  await page.keyboard.type('// mine\n');
  assert.match(await text(page, '#picture-note'), /cannot draw/);
  assert.equal(await page.locator('.frame img').count(), 0);
}

async function knowsWhatIsPasted(page) {
  const [llvmIr, inWgsl, inGlsl, bareGlsl] = [
    ['llvm', example('frem.ll'), lower],
    ['wgsl', example('gelu.wgsl'), wgsl.lower],
    ['glsl', example('curves.frag'), glsl.lower],
    ['glsl', 'float f(float x) { return pow(x, 3.0); }', glsl.lower],
  ];
  const everyChange = [inWgsl, inGlsl, llvmIr, inGlsl, inWgsl, llvmIr, bareGlsl, inWgsl, bareGlsl];
  for (const [format, source, lowerIt] of everyChange) {
    await paste(page, source);
    assert.equal(await text(page, '#problems'), '', source);
    assert.equal(await page.inputValue('#format'), format);
    assert.equal(await outputOf(page), lowerIt(source).code);
  }
  assert.match(await text(page, '#story'), /^lowerkit replaced pow at line 1 \(NaN if /);
  await page.focus('#input .cm-content');
  await page.keyboard.press('ControlOrMeta+z');
  assert.equal(await outputOf(page), wgsl.lower(inWgsl[1]).code);

  await paste(page, 'oops )');
  assert.match(await text(page, '#problems'), /^Error input\.wgsl:1:/);
  await chooseExample(page, 'A SPIR-V shader');
  await settled(page);
  await paste(page, inWgsl[1]);
  await opened(page, 'input.wgsl');
}

async function offersTypes(page) {
  const offered = async () => (await texts(page, '#types label:has(:enabled)')).join(' ');
  assert.equal(await offered(), 'f64 i64');
  const source =
    'enable f16; fn f(x: f16, y: f64, n: i64) -> f32 { return f32(x) + f32(y * y) + f32(n * n); }';
  await openFile(page, 'a.wgsl', source);
  assert.equal(await offered(), 'f16 f64 i64');
  assert.deepEqual(await texts(page, '#types label:has(:checked)'), ['f64', 'i64']);
  await box(page, 'f16').check();
  assert.equal(await outputOf(page), wgsl.lower(source, { expand: ['f16'] }).code);
  await box(page, 'i64').uncheck();
  const output = await outputOf(page);
  assert.equal(output, wgsl.lower(source, { expand: ['f16'], keep: ['i64'] }).code);
  assert.match(output, /n: i64/);
}

async function offersEveryTypeForSpirv(page) {
  let last = Buffer.from(
    compile(`#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(binding = 0) buffer Data { float x; int n; };
    void main() {
      x = float(float16_t(x)) + float(double(x) * 0.1lf);
      n = int(int64_t(n) * n >> 32) + int(int16_t(n)) + int(int8_t(n));
    }`),
  );
  const [module, expand] = [last, []];
  await openFile(page, 'a.spv', module);
  for (const type of ['f16', 'f64', 'i64', 'i16', 'i8']) {
    await box(page, type).check();
    expand.push(type);
    const { bytes } = await downloaded(page);
    assert.deepEqual(bytes, Buffer.from(lower(module, { expand }).code));
    assert.ok(!bytes.equals(last), type);
    last = bytes;
  }
}

async function hasTheManual(page, { url }) {
  await page.click('#manual');
  await page.getByRole('heading', { name: 'lowerkit', level: 1 }).waitFor();
  const published = ['index.html', ...PAGES.slice(1).map(([path]) => path.replace(/md$/, 'html'))];
  const [addresses, anchors] = [new Set(), new Set()];
  for (const path of published) {
    await page.goto(new URL(posix.join('manual', path), url).href);
    const found = await page.evaluate(() => ({
      links: [...document.links].filter((it) => it.origin === location.origin).map((it) => it.href),
      anchors: [...document.querySelectorAll('[id]')].map((it) => `${location.href}#${it.id}`),
      broken: [...document.images].filter((it) => it.naturalWidth === 0).map((it) => it.src),
    }));
    assert.deepEqual(found.broken, []);
    for (const link of found.links) addresses.add(link);
    for (const anchor of [page.url(), ...found.anchors]) anchors.add(anchor);
  }
  assert.ok(addresses.size > published.length);
  assert.deepEqual(
    [...addresses].filter((it) => !anchors.has(it)),
    [url],
  );
}

async function putsCodeAndErrorFirst(page) {
  const { height } = PHONE.viewport;
  assert.ok((await page.locator('#input .cm-line').first().boundingBox()).y < height - 100);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await paste(page, `${example('drops.wgsl')} fn (`);
  assert.match(await text(page, '#problems'), /^Error /);
  await page.evaluate(() => scrollTo(0, 0));
  const error = await page.locator('#problems').boundingBox();
  assert.ok(error.y + error.height <= height + 1);

  await chooseExample(page, 'tanh without NaN');
  await settled(page);
  const stops = await tabStops(page, 'manual', 'attempt');
  assert.ok(stops.length > 15);
  for (const [at, stop] of stops.slice(1).entries()) {
    const last = stops[at];
    const isBeside = stop.bottom > last.top && stop.left > last.left;
    assert.ok(isBeside || stop.top >= last.bottom - 1, `${stop.id} is seen after ${last.id}`);
  }
}

async function takesNumbersAsWritten(page) {
  await page.fill('#attempt', '1.0f');
  assert.deepEqual((await rows(page, '#values'))[0].slice(0, 2), ['1', '0.7615942']);
  await chooseExample(page, 'min3 and max3 for AMD');
  const call = (a, b) => `call i32 @llvm.umax.i32(i32 ${a}, i32 ${b})`;
  await paste(
    page,
    `target triple = "amdgcn-amd-amdhsa"
    define i32 @f(i32 %a, i32 %b, i32 %c) {\n%m = ${call('%a', '%b')}\n%n = ${call('%m', '%c')}\nret i32 %n\n}`,
  );
  await settled(page);
  await page.fill('#attempt', '4294967295, 7u, 0');
  const [typed] = await rows(page, '#values');
  assert.deepEqual(typed.slice(0, 3), ['4294967295, 7, 0', '4294967295', '4294967295']);
  await page.fill('#attempt', '4294967296, 7, 0');
  assert.match(await text(page, '#attempt-help'), /Type 3 whole numbers/);
}

async function showsNumbersWhole(page) {
  await page.fill('#attempt', '-1.2345678901234567e-300, -1.2345678901234567e-200');
  assert.match((await rows(page, '#values'))[0][0], /e-300, .*e-200$/);
  const { overflow, lines } = await page.locator('#values').evaluate((it) => ({
    overflow: it.scrollWidth - it.clientWidth,
    lines: [...it.querySelectorAll('.number')].map((number) => number.getClientRects().length),
  }));
  assert.equal(overflow, 0);
  assert.deepEqual([...new Set(lines)], [1]);
}

test("the playground's front door", needs('chromium'), async (t) => {
  const it = await playground(t);
  const front = { fragment: '' };
  await it('opens on a fault, drawn before and after', opensOnAFault, front);
  await it('draws WebGL, f16 and doubles', drawsTheOtherExamples);
  await it('draws a pasted shader, or says why not', drawsWhatIsPasted);
  await it('opens on WebGL where there is no WebGPU', opensOnWebGl, {
    ...front,
    prepare: withoutWebGpu,
  });
  await it('shows stills where there is no GPU', showsStills, { ...front, prepare: withoutAnyGpu });
  await it('knows the language of what is pasted', knowsWhatIsPasted);
  await it("offers each language's types", offersTypes);
  await it('offers every type for SPIR-V', offersEveryTypeForSpirv, { needs: needsTools });
  await it('has the whole manual, with links that work', hasTheManual);
  await it('puts code and error first on a phone', putsCodeAndErrorFirst, { ...front, ...PHONE });
  await it('takes numbers as a shader has them', takesNumbersAsWritten);
  const source =
    'define double @f(double %a, double %b) {\n%r = frem double %a, %b\nret double %r\n}';
  await it('shows long numbers whole at 1280 px', showsNumbersWhole, {
    fragment: await linkTo({ source, target: 'nvptx', expand: ['frem'] }),
    viewport: { width: 1280, height: 720 },
  });
});
