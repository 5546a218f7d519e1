// The plugins, each under its real bundler.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as core from 'lowerkit';
import forEsbuild from 'lowerkit/esbuild';
import forRollup from 'lowerkit/rollup';
import forVite from 'lowerkit/vite';
import forWebpack from 'lowerkit/webpack';
import { lower } from 'lowerkit/wgsl';
import { rollup } from 'rollup';
import * as vite from 'vite';
import webpack from 'webpack';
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

const FILES = {
  'my shaders/ü.wgsl': `\uFEFF${SHADER}`,
  'a.spv': SPIRV,
  'broken.wgsl': 'fn f() -> f32 {\n  return tanh(missing);\n}\n',
  'override.wgsl': 'override a = 2.0;\noverride b = pow(a, a);\n',
  'main.js': `export { default as plain } from './my shaders/ü.wgsl';
    export { default as raw } from './my shaders/ü.wgsl?raw';
    export { default as binary } from './a.spv';
    export { default as warned } from './override.wgsl';`,
  'broken.js': "export { default } from './broken.wgsl';",
};

/** Each gives the bundle as one ES module, and adds to `warnings`. */
const BUNDLERS = {
  async vite(entry, options, warnings) {
    const customLogger = { ...vite.createLogger('silent'), warn: (text) => warnings.push(text) };
    const build = { write: false, lib: { entry, formats: ['es'], fileName: 'out' } };
    const config = { root: join(entry, '..'), logLevel: 'warn', customLogger, build };
    const [{ output }] = await vite.build({ ...config, plugins: [forVite(options)] });
    return output[0].code;
  },
  async rollup(input, options, warnings) {
    const onwarn = ({ message }) => warnings.push(message);
    const bundle = await rollup({ input, onwarn, plugins: [forRollup(options)] });
    return (await bundle.generate({})).output[0].code;
  },
  async esbuild(entry, options, warnings) {
    const config = { bundle: true, format: 'esm', write: false, logLevel: 'silent' };
    const plugins = [forEsbuild(options)];
    const result = await esbuild.build({ ...config, entryPoints: [entry], plugins });
    warnings.push(...result.warnings.map((it) => it.text));
    return result.outputFiles[0].text;
  },
  async webpack(entry, options, warnings) {
    const output = { path: scratch(), filename: 'out.js', library: { type: 'module' } };
    const config = { mode: 'none', entry, output, experiments: { outputModule: true } };
    // Projects that imported shaders as text before have such a rule.
    const module = { rules: [{ resourceQuery: /raw/, type: 'asset/source' }] };
    const stats = await promisify(webpack)({ ...config, module, plugins: [forWebpack(options)] });
    if (stats.hasErrors()) throw stats.compilation.errors[0];
    warnings.push(...stats.compilation.warnings.map((it) => it.message));
    return readFileSync(join(output.path, 'out.js'), 'utf8');
  },
};

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`${name} lowers what is imported`, async () => {
    const [options, warnings] = [{ keep: ['tanh'] }, []];
    const code = await bundle(join(scratch(FILES), 'main.js'), options, warnings);
    const built = await import(`data:text/javascript,${encodeURIComponent(code)}`);
    assert.equal(built.plain, lower(SHADER, options).code);
    assert.equal(built.raw, built.plain);
    assert.deepEqual(built.binary, core.lower(SPIRV).code);
    assert.notDeepEqual(built.binary, SPIRV);
    assert.match(warnings.join('\n'), /override\.wgsl:2:14: pow is left/);
  });

  test(`${name} fails on a broken shader, with its place`, async () => {
    const failing = bundle(join(scratch(FILES), 'broken.js'), undefined, []);
    await assert.rejects(failing, /broken\.wgsl:2:15: .*missing/);
  });
}

test('an excluded shader is left to the bundler', async () => {
  const root = scratch({ ...FILES, 'main.js': "export { default } from './broken.wgsl?raw';" });
  const code = await BUNDLERS.vite(join(root, 'main.js'), { exclude: /broken\.wgsl$/ }, []);
  assert.match(code, /tanh\(missing\)/);
});
