// The plugins, each under its real bundler. tests/browser/bundlers.test.js has workers and servers.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { glsl as esbuildGlsl } from 'esbuild-plugin-glsl';
import * as core from 'lowerkit';
import { lower } from 'lowerkit/wgsl';
import { createServer } from 'vite';
import viteGlsl from 'vite-plugin-glsl';
import { BUNDLERS, buildAndRun, exporting, PLUGINS, urlOf } from '../support/bundlers.js';
import { scratch } from '../support/scratch.js';

const SHADER = 'fn f(é: f32) -> f32 { return tanh(é) % 3; } // `${"\\\n';

/** A module whose one function is `%a % %a`. */
const SPIRV = new Uint8Array(
  Uint32Array.from([
    ...[0x07230203, 0x10000, 0, 7, 0],
    ...[0x20011, 1, 0x20011, 5, 0x3000e, 0, 1],
    ...[0x30016, 1, 32, 0x40021, 2, 1, 1],
    ...[0x50036, 1, 3, 0, 2, 0x30037, 1, 4, 0x200f8, 5, 0x5008c, 1, 6, 4, 4, 0x200fe, 6, 0x10038],
  ]).buffer,
);

const LOWERED = lower(SHADER).code;
const RAW_LOADER = createRequire(import.meta.url).resolve('raw-loader');

const FILES = {
  'package.json': '{ "type": "module" }',
  'my shaders/ü.wgsl': `\uFEFF${SHADER}`,
  's.wgsl': SHADER,
  'large.wgsl': SHADER + '// Too large to inline.\n'.repeat(400),
  'a.spv': SPIRV,
  'broken.wgsl': 'fn f() -> f32 {\n  return tanh(return);\n}\n',
  'override.wgsl': 'override a = 2.0;\noverride b = pow(a, a);\n',
  'whole.wgsl': '#include "./part.wgsl"\nfn g(x: f32) -> f32 { return sinh(h(x)); }\n',
  'part.wgsl': 'fn h(x: f32) -> f32 { return tanh(x); }\n',
  'mistaken.wgsl': '#include "./broken.wgsl"\n',
};

const build = (name, main, config, files) =>
  buildAndRun(name, { ...FILES, ...files, 'main.js': main }, config);

for (const [name, lowerkit] of Object.entries(PLUGINS)) {
  test(`${name} lowers what is imported`, async () => {
    const options = { keep: ['tanh'] };
    const main = `export { default as plain } from './my shaders/ü.wgsl';
      export { default as raw } from './my shaders/ü.wgsl?raw';
      export { default as binary } from './a.spv';
      export { default as rawBinary } from './a.spv?raw';
      export { default as warned } from './override.wgsl';`;
    // Projects that imported shaders as text before have such a rule.
    const rules = name === 'webpack' && {
      module: { rules: [{ resourceQuery: /raw/, type: 'asset/source' }] },
    };
    const built = await build(name, main, { plugins: [lowerkit(options)], ...rules });
    assert.equal(built.plain, lower(SHADER, options).code);
    assert.equal(built.raw, built.plain);
    assert.deepEqual([built.binary, built.rawBinary], Array(2).fill(core.lower(SPIRV).code));
    assert.notDeepEqual(built.binary, SPIRV);
    assert.match(built.warnings, /override\.wgsl:2:14: pow is left/);
  });

  test(`${name} lowers what a URL names`, async () => {
    const { urls, quoted, bytesAt, textAt, warnings } = await build(
      name,
      `import small from './s.wgsl?url';
      import large from './large.wgsl?url';
      import binary from './a.spv?url';
      // ${urlOf('./broken.wgsl')}
      export const quoted = "${urlOf('./broken.wgsl')}";
      export const urls = {
        small: [small, ${urlOf('./s.wgsl')}, ${urlOf('s.wgsl')}, ${urlOf('./my shaders/ü.wgsl')}],
        large: [large, ${urlOf('./large.wgsl')}],
        binary: [binary, ${urlOf('./a.spv')}],
      };`,
    );
    for (const url of urls.small) assert.equal(await textAt(url), LOWERED);
    for (const url of urls.large) assert.equal(await textAt(url), lower(FILES['large.wgsl']).code);
    for (const url of urls.binary) assert.deepEqual(await bytesAt(url), core.lower(SPIRV).code);
    assert.deepEqual([quoted, warnings], [urlOf('./broken.wgsl'), '']);
  });

  test(`${name} lowers a URL that has a fragment or a comment`, async () => {
    const main = `export const urls = [${['./large.wgsl#a', './large.wgsl?v=1#a'].map(urlOf)}];`;
    const { urls, textAt } = await build(name, main);
    for (const url of urls) {
      assert.deepEqual([await textAt(url), url.hash], [lower(FILES['large.wgsl']).code, '#a']);
    }
    for (const comma of [',', ' /* sky */,', ', // sky\n']) {
      const path = comma === ',' ? './s.wgsl#a' : './s.wgsl';
      const built = await build(
        name,
        `export const url = new URL('${path}'${comma} import.meta.url);`,
      );
      assert.equal(await built.textAt(built.url), LOWERED, comma);
    }
  });

  test(`${name} names an asset by what it holds after lowering`, async () => {
    const main = `export const url = ${urlOf('./large.wgsl')};`;
    const assets = [];
    for (const keep of [[], ['tanh']]) {
      const { emitted } = await build(name, main, { plugins: [lowerkit({ keep })] });
      assets.push(...emitted.filter((file) => file.endsWith('.wgsl')));
    }
    assert.equal(new Set(assets).size, 2);
  });

  test(`${name} lowers a URL that is made at run time, or warns`, async () => {
    const main = `export const at = (name) => new URL(\`./some/\${name}.wgsl\`, import.meta.url);`;
    const { at, textAt, warnings } = await build(name, main, {}, { 'some/s.wgsl': SHADER });
    if (name === 'vite' || name === 'webpack') assert.equal(await textAt(at('s')), LOWERED);
    else assert.match(warnings, /some\/\$\{name\}\.wgsl is not lowered: .*main\.js/);
  });

  test(`${name} fails on a broken shader, with its place`, async () => {
    const asUrl = `export const url = ${urlOf('./broken.wgsl')};`;
    for (const main of [exporting('./broken.wgsl'), exporting('./broken.wgsl?url'), asUrl]) {
      await assert.rejects(build(name, main), /broken\.wgsl:2:15: expected an expression/);
    }
  });
}

test('an excluded shader is left to the bundler', async () => {
  for (const [name, path, config] of [
    ['vite', './broken.wgsl?raw', {}],
    ['esbuild', './broken.wgsl', { loader: { '.wgsl': 'text' } }],
    ['webpack', './broken.wgsl', { module: { rules: [{ test: /wgsl/, type: 'asset/source' }] } }],
  ]) {
    const plugins = [PLUGINS[name]({ exclude: /broken\.wgsl$/ })];
    const { shader, warnings } = await build(name, exporting(path), { ...config, plugins });
    assert.deepEqual([shader, warnings], [FILES['broken.wgsl'], '']);
  }
});

test("a project's rule that shaders are assets holds", async () => {
  for (const [name, config] of [
    ['vite', { assetsInclude: ['**/*.wgsl'] }],
    ['vite', { assetsInclude: ['**/*.wgsl'], build: { assetsInlineLimit: 0 } }],
    ['esbuild', { loader: { '.wgsl': 'file' } }],
    ['esbuild', { loader: { '.wgsl': 'dataurl' } }],
    ['webpack', { module: { rules: [{ test: /wgsl/, type: 'asset/resource' }] } }],
    ['webpack', { module: { rules: [{ test: /wgsl/, type: 'asset/inline' }] } }],
  ]) {
    const { shader, textAt } = await build(name, exporting('./s.wgsl'), config);
    assert.equal(await textAt(shader), LOWERED, JSON.stringify(config));
  }
});

test("Vite's own forms of URL are lowered", async () => {
  const main = `import inline from './large.wgsl?url&inline';
    export const urls = [inline, ${['./large.wgsl?inline', '/large.wgsl', '@/large.wgsl'].map(urlOf)}];`;
  const config = { resolve: { alias: { '@': '' } } };
  const { urls, textAt } = await build('vite', main, config);
  for (const url of urls) assert.equal(await textAt(url), lower(FILES['large.wgsl']).code);
  assert.deepEqual(
    urls.map((url) => `${url}`.startsWith('data:')),
    [true, true, false, false],
  );
});

test("Vite's manifest lists a shader by its own path", async () => {
  const main = `export { default } from './a.spv?url';
    export const urls = [${['./s.wgsl', './twin/s.wgsl'].map(urlOf)}];`;
  const config = { build: { manifest: true, assetsInlineLimit: 0 } };
  const { root, textAt } = await build('vite', main, config, { 'twin/s.wgsl': SHADER });
  const manifest = JSON.parse(readFileSync(join(root, 'dist/.vite/manifest.json')));
  assert.deepEqual(Object.keys(manifest).sort(), ['a.spv', 'main.js', 's.wgsl', 'twin/s.wgsl']);
  assert.equal(manifest['a.spv'].src, 'a.spv');
  assert.equal(await textAt(manifest['twin/s.wgsl'].file), LOWERED);
});

test('a shader that Vite inlines into HTML or CSS gets a warning, unless it needs nothing', async () => {
  for (const [shader, expected] of [
    ['s.wgsl', ['css', 'html']],
    ['a.spv', ['css', 'html']],
    ['safe.wgsl', undefined],
  ]) {
    const root = scratch({
      ...FILES,
      'safe.wgsl': LOWERED,
      'index.html': `<link rel="stylesheet" href="./a.css"><embed src="./${shader}">`,
      'a.css': `a { --shader: url(./${shader}) }`,
    });
    const config = { plugins: [PLUGINS.vite()], build: { rolldownOptions: {} } };
    const warnings = (await BUNDLERS.vite(root, config)).join('\n');
    assert.deepEqual(warnings.match(/\w+(?= is not lowered)/g)?.sort(), expected, shader);
  }
});

test("a URL in Vite's server code is lowered in development, and a build warns", async (t) => {
  const main = `export const url = ${urlOf('./s.wgsl')};`;
  const { root, warnings } = await build('vite', main, { build: { ssr: true } });
  assert.match(warnings, /s\.wgsl is not lowered: .*main\.js.* server code/);
  const server = await createServer({
    root,
    plugins: [PLUGINS.vite()],
    server: { middlewareMode: true, ws: false, watch: null },
  });
  t.after(() => server.close());
  assert.equal(readFileSync((await server.ssrLoadModule('/main.js')).url, 'utf8'), LOWERED);
});

/** A plugin for Rollup or Vite that makes each WGSL file into the module that `wrap` gives. */
const wrapping = (wrap) => ({
  name: 'wrap',
  transform: (text, id) => (id.endsWith('.wgsl') ? wrap(JSON.stringify(text)) : null),
});

test('what vite-plugin-glsl gives is lowered, in either order', async () => {
  for (const options of [{}, { minify: true }]) {
    const main = exporting('./whole.wgsl');
    const alone = await build('vite', main, { plugins: [viteGlsl(options)] });
    assert.equal(lower(alone.shader).rewrites.length, 2);
    const pair = [viteGlsl(options), PLUGINS.vite()];
    for (const plugins of [pair, pair.toReversed()]) {
      assert.equal((await build('vite', main, { plugins })).shader, lower(alone.shader).code);
    }
  }
});

test('an error in preprocessed text says that its lines are not those of the file', async () => {
  const plugins = [PLUGINS.vite(), viteGlsl()];
  const failing = build('vite', exporting('./mistaken.wgsl'), { plugins });
  await assert.rejects(failing, /mistaken\.wgsl \(preprocessed\):2:15: expected an expression/);
});

test('a string is lowered however a plugin exports it, and the rest of its module stays', async () => {
  for (const name of ['rollup', 'vite']) {
    for (const wrap of [
      (text) => `export default ${text}; export const more = 1;`,
      (text) => `var text = ${text}, more = 1; export { text as default, more };`,
      (text) => `export const more = 1, text = ${text}; export default text;`,
    ]) {
      const pair = [wrapping(wrap), PLUGINS[name]()];
      for (const plugins of [pair, pair.toReversed()]) {
        const main = "export { default as shader, more } from './s.wgsl';";
        const { shader, more } = await build(name, main, { plugins });
        assert.deepEqual([shader, more], [LOWERED, 1]);
      }
    }
  }
});

test('a shader that a plugin makes into something else is kept, with a warning', async () => {
  for (const [wrap, expected] of [
    [(text) => `export default { text: ${text} };`, { text: SHADER }],
    [() => "export default 'assets/s.wgsl';", 'assets/s.wgsl'],
  ]) {
    const plugins = [PLUGINS.rollup(), wrapping(wrap)];
    const { shader, warnings } = await build('rollup', exporting('./s.wgsl'), { plugins });
    assert.deepEqual(shader, expected);
    assert.match(warnings, /s\.wgsl is not lowered: another plugin .*`exclude`/);
  }
});

test('a shader that also parses as JavaScript is a shader', async () => {
  const files = { 'k.wgsl': 'const k = 2.0; // export default 1' };
  assert.equal((await build('rollup', exporting('./k.wgsl'), {}, files)).shader, files['k.wgsl']);
});

test("what webpack's raw-loader gives is lowered", async () => {
  const main = `${exporting('./s.wgsl')} export const url = ${urlOf('./s.wgsl')};`;
  for (const esModule of [true, false]) {
    const module = { rules: [{ test: /\.wgsl$/, loader: RAW_LOADER, options: { esModule } }] };
    const { shader, url, textAt } = await build('webpack', main, { module });
    assert.deepEqual([shader, await textAt(url)], [LOWERED, LOWERED]);
  }
  assert.equal((await build('webpack', exporting(`!!${RAW_LOADER}!./s.wgsl`))).shader, LOWERED);
});

test("a URL is a URL, though webpack's rule for shaders gives text", async () => {
  const main = `import url from './s.wgsl?url'; ${exporting('./s.wgsl')}
    const named = (name) => new URL(\`./some/\${name}.wgsl\`, import.meta.url);
    export const urls = [url, ${urlOf('./s.wgsl')}, named('s')];`;
  for (const rule of [{ type: 'asset/source' }, { type: 'javascript/auto', loader: RAW_LOADER }]) {
    const module = { rules: [{ test: /\.wgsl$/, ...rule }] };
    const built = await build('webpack', main, { module }, { 'some/s.wgsl': SHADER });
    assert.equal(built.shader, LOWERED);
    for (const url of built.urls) assert.equal(await built.textAt(url), LOWERED);
  }
});

test("webpack's cache on disk does not outlive a change of options", async () => {
  const root = scratch({ ...FILES, 'main.js': exporting('./s.wgsl') });
  const cache = { type: 'filesystem', cacheDirectory: join(root, 'cache') };
  for (const keep of [[], ['tanh']]) {
    await BUNDLERS.webpack(root, { cache, plugins: [PLUGINS.webpack({ keep })] });
    const { shader } = await import(`${pathToFileURL(join(root, 'dist/main.js'))}?${keep}`);
    assert.equal(shader, lower(SHADER, { keep }).code);
  }
});

test('what esbuild-plugin-glsl gives is lowered, and a wrong order says how', async () => {
  const main = exporting('./whole.wgsl');
  const alone = await build('esbuild', main, { plugins: [esbuildGlsl()] });
  assert.equal(lower(alone.shader).rewrites.length, 2);
  const joined = [PLUGINS.esbuild({ preprocessor: esbuildGlsl() })];
  assert.equal(
    (await build('esbuild', main, { plugins: joined })).shader,
    lower(alone.shader).code,
  );
  const plugins = [esbuildGlsl(), PLUGINS.esbuild()];
  const remedy = /whole\.wgsl.*preprocessor: glsl/;
  await assert.rejects(build('esbuild', main, { plugins }), remedy);
  assert.match((await build('esbuild', main, { plugins: plugins.toReversed() })).warnings, remedy);
});

test('an #include that a query keeps from the preprocessor gets a warning', async () => {
  const { shader, warnings } = await build('vite', exporting('./whole.wgsl?raw'));
  assert.equal(shader, lower(FILES['whole.wgsl']).code);
  assert.match(warnings, /whole\.wgsl still has an #include.* no query/);
});

test('a URL in a script that another esbuild plugin loads gets a warning', async () => {
  const loading = (filter) => ({
    name: 'load',
    setup: (build) => build.onLoad({ filter }, ({ path }) => ({ contents: readFileSync(path) })),
  });
  const script = `export const urls = [${['./s.wgsl', './part.wgsl'].map(urlOf)}];`;
  const ours = PLUGINS.esbuild({ exclude: /part/ });
  for (const [file, plugins, expected] of [
    ['view.js', [loading(/view/), ours], ['s.wgsl']],
    ['view.svelte', [ours, loading(/view/)], ['s.wgsl']],
    ['view.js', [ours, loading(/view/)], null],
  ]) {
    const main = `export * from './${file}';`;
    const { warnings } = await build('esbuild', main, { plugins }, { [file]: script });
    assert.deepEqual(warnings.match(/\w+\.wgsl(?= is not lowered: .*view)/g), expected);
  }
});

test('a shader that is only copied gets a warning, unless it needs nothing', async () => {
  const copies = { 'risky.wgsl': SHADER, 'safe.wgsl': LOWERED };
  const entries = Object.entries(copies);
  const forRollup = {
    name: 'copy',
    generateBundle() {
      for (const [fileName, source] of entries) this.emitFile({ type: 'asset', fileName, source });
    },
  };
  // As copy-webpack-plugin marks them.
  const forWebpack = ({ hooks, webpack }) =>
    hooks.thisCompilation.tap('copy', (compilation) => {
      for (const [file, source] of entries) {
        compilation.emitAsset(file, new webpack.sources.RawSource(source), { copied: true });
      }
    });
  for (const [name, config] of [
    ['vite', { publicDir: scratch(copies) }],
    ['vite', { plugins: [PLUGINS.vite(), forRollup] }],
    ['rollup', { plugins: [PLUGINS.rollup(), forRollup] }],
    ['webpack', { plugins: [PLUGINS.webpack(), forWebpack] }],
  ]) {
    const { warnings } = await build(name, 'export const nothing = 0;', config);
    assert.deepEqual(warnings.match(/\w+\.wgsl(?= is not lowered: it is copied)/g), ['risky.wgsl']);
  }
});
