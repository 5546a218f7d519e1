// GLSL through the plugins, each under its real bundler.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { glsl as esbuildGlsl } from 'esbuild-plugin-glsl';
import { lower } from 'lowerkit/glsl';
import * as wgsl from 'lowerkit/wgsl';
import viteGlsl from 'vite-plugin-glsl';
import { buildAndRun, exporting, PLUGINS, urlOf } from '../support/bundlers.js';
import { SKY_FRAG } from '../support/samples.js';
import { scratch } from '../support/scratch.js';

const EXTENSIONS = ['glsl', 'vert', 'frag', 'vs', 'fs', 'vsh', 'fsh'];
const RAW_LOADER = createRequire(import.meta.url).resolve('raw-loader');

/** Its branch is dead unless the app defines something. */
const SHADER = `${SKY_FRAG}#ifdef FOG\nfloat fog(float x) { return sinh(x); } // é \`\${"\n#endif\n`;

const lowered = (text, options) => lower(text, { ...options, finished: false }).code;

const UNREADABLE = {
  'desktop.frag': SKY_FRAG.replace('300 es', '330 core'),
  'vulkan.glsl': '#version 450\nlayout(push_constant) uniform P { float x; };\nvoid main() {}\n',
  'broken.frag': SKY_FRAG.replace('tanh(', 'tanh(('),
};

const FILES = {
  ...Object.fromEntries(EXTENSIONS.map((it) => [`s.${it}`, SHADER])),
  ...UNREADABLE,
  'bom.frag': `\uFEFF${SHADER}`,
  's.wgsl': 'fn f(x: f32) -> f32 { return tanh(x); }',
  'whole.frag': `${SKY_FRAG}#include "./part.glsl"\n`,
  'part.glsl': '// A part.\nfloat h(float x) {\n  return asin(x);\n}\n',
  'three.frag': '#include <common>\nvec3 unit(vec3 v) { return normalize(v); }\n',
  'App.fs': 'module App\nprintfn "%d" 1\n',
};

const build = (name, main, config) => buildAndRun(name, { ...FILES, 'main.js': main }, config);

/** A module that exports the default of each path, in one array. */
const listing = (paths) => `${paths.map((it, at) => `import s${at} from './${it}';`).join('')}
  export const all = [${paths.map((_, at) => `s${at}`)}];`;

for (const [name, lowerkit] of Object.entries(PLUGINS)) {
  test(`${name} lowers GLSL in every form, and every branch of it`, async () => {
    const paths = [...EXTENSIONS.map((it) => `s.${it}`), 'bom.frag', 's.frag?raw'];
    const main = `${listing(paths)} import url from './s.vert?url';
      export const urls = [url, ${urlOf('./s.glsl')}, ${urlOf('./s.fs#a')}];`;
    const { all, urls, textAt, warnings } = await build(name, main);
    const texts = [...all, ...(await Promise.all(urls.map(textAt)))];
    assert.deepEqual([new Set(texts), warnings], [new Set([lowered(SHADER)]), '']);
    assert.match(texts[0], /return lk\w+_sinh\(x\)/);
  });

  test(`${name} passes on GLSL that it cannot read, with a warning`, async () => {
    const names = Object.keys(UNREADABLE);
    const main = `${listing(names)} export const urls = [${names.map((it) => urlOf(`./${it}`))}];`;
    const { all, urls, textAt, warnings } = await build(name, main);
    assert.deepEqual(all, Object.values(UNREADABLE));
    assert.deepEqual(await Promise.all(urls.map(textAt)), all);
    assert.match(warnings, /desktop\.frag is not lowered: .*SPIR-V.*`exclude`/);
    assert.match(warnings, /vulkan\.glsl is not lowered: .*SPIR-V/);
    assert.match(warnings, /broken\.frag is not lowered: .*broken\.frag:\d+:\d+: /);
  });

  test(`${name} takes one set of options for WGSL and GLSL`, async () => {
    const main = listing(['s.frag', 's.wgsl']);
    for (const target of ['webgpu', 'webgl']) {
      const options = { expand: ['f16'], keep: ['%', 'sinh'] };
      const { all } = await build(name, main, { plugins: [lowerkit({ ...options, target })] });
      assert.deepEqual(all, [lowered(SHADER, options), wgsl.lower(FILES['s.wgsl'], options).code]);
    }
    const plugins = [lowerkit({ keep: ['tahn'] })];
    await assert.rejects(build(name, exporting('./s.frag'), { plugins }), /tahn/);
  });
}

test('what vite-plugin-glsl gives of GLSL is lowered, in either order', async () => {
  for (const options of [{}, { minify: true }]) {
    const main = listing(['whole.frag', 'desktop.frag']);
    const [whole, desktop] = (await build('vite', main, { plugins: [viteGlsl(options)] })).all;
    assert.match(lowered(whole), /lk\w+_tanh\(glow.*return lk\w+_asin\(x\)/s);
    const pair = [viteGlsl(options), PLUGINS.vite()];
    for (const plugins of [pair, pair.toReversed()]) {
      assert.deepEqual((await build('vite', main, { plugins })).all, [lowered(whole), desktop]);
    }
  }
});

test("what webpack's raw-loader or asset/source gives of GLSL is lowered", async () => {
  for (const rule of [{ loader: RAW_LOADER }, { type: 'asset/source' }]) {
    const module = { rules: [{ test: /\.frag$/, ...rule }] };
    const { all } = await build('webpack', listing(['s.frag', 'desktop.frag']), { module });
    assert.deepEqual(all, [lowered(SHADER), FILES['desktop.frag']]);
  }
});

test("esbuild's other plugins keep their GLSL, unless one is given as the preprocessor", async () => {
  const main = exporting('./whole.frag');
  for (const options of [{}, { minify: true }]) {
    const alone = await build('esbuild', main, { plugins: [esbuildGlsl(options)] });
    const ours = PLUGINS.esbuild({ preprocessor: esbuildGlsl(options) });
    const joined = await build('esbuild', main, { plugins: [ours, { name: 'later', setup() {} }] });
    assert.deepEqual([joined.shader, joined.warnings], [lowered(alone.shader), '']);
    assert.match(joined.shader, /return lk\w+_asin\(x\)/);
    const pair = [esbuildGlsl(options), PLUGINS.esbuild()];
    for (const plugins of [pair, pair.toReversed()]) {
      const { shader, warnings } = await build('esbuild', main, { plugins });
      assert.equal(shader, alone.shader);
      assert.match(warnings, /whole\.frag is not lowered: .*preprocessor: glsl/);
    }
  }
});

test('where no later plugin of esbuild takes the GLSL, the failure says what to do', async () => {
  const plugins = [PLUGINS.esbuild(), { name: 'later', setup() {} }];
  await assert.rejects(build('esbuild', exporting('./s.frag'), { plugins }), ({ warnings }) =>
    /s\.frag is not lowered: .*List lowerkit last/.test(warnings[0].text),
  );
});

test("an #include of a file gets a warning, and one of three.js's does not", async () => {
  const { all, warnings } = await build('rollup', listing(['whole.frag', 'three.frag']));
  assert.deepEqual(warnings.match(/\w+\.frag(?= still has an #include)/g), ['whole.frag']);
  assert.match(all[1], /#include <common>.*return lk\w+_normalize\(v\)/s);
});

test('F# that another plugin compiles is no shader', async () => {
  for (const script of ['globalThis.ran = 1;', 'export const one = (globalThis.ran = 1);']) {
    const transform = (_, id) => (id.endsWith('.fs') ? script : null);
    const onLoad = (build) => build.onLoad({ filter: /\.fs$/ }, () => ({ contents: script }));
    const folder = scratch({ 'compile.cjs': `module.exports = () => '${script}';` });
    const module = { rules: [{ test: /\.fs$/, loader: `${folder}/compile.cjs` }] };
    for (const [name, config] of [
      ['vite', { plugins: [PLUGINS.vite(), { name: 'compile', transform }] }],
      ['rollup', { plugins: [PLUGINS.rollup(), { name: 'compile', transform }] }],
      ['esbuild', { plugins: [PLUGINS.esbuild(), { name: 'compile', setup: onLoad }] }],
      ['webpack', { module }],
    ]) {
      delete globalThis.ran;
      const { warnings } = await build(name, "import './App.fs'; export const a = 0;", config);
      assert.deepEqual([globalThis.ran, warnings], [1, ''], name);
    }
  }
});

test('GLSL that is only copied gets a warning, if it could be lowered', async () => {
  const publicDir = scratch({ ...UNREADABLE, 'risky.frag': SHADER, 'safe.frag': lowered(SHADER) });
  const { warnings, root } = await build('vite', 'export const nothing = 0;', { publicDir });
  assert.deepEqual(warnings.match(/\w+\.\w+(?= is not lowered)/g), ['risky.frag']);
  assert.equal(readFileSync(`${root}/dist/risky.frag`, 'utf8'), SHADER);
});
