// Builds a project's main.js with a real bundler and our plugin, as an ES module in dist/.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import forEsbuild from 'lowerkit/esbuild';
import forRollup from 'lowerkit/rollup';
import forVite from 'lowerkit/vite';
import forWebpack from 'lowerkit/webpack';
import { rollup } from 'rollup';
import * as vite from 'vite';
import webpack from 'webpack';
import { scratch } from './scratch.js';

export const PLUGINS = {
  vite: forVite,
  rollup: forRollup,
  esbuild: forEsbuild,
  webpack: forWebpack,
};

/** Each takes the project and some of the bundler's own options, and gives the warnings. */
export const BUNDLERS = {
  async vite(root, config) {
    const warnings = [];
    const customLogger = { ...vite.createLogger('silent'), warn: (text) => warnings.push(text) };
    const rolldownOptions = {
      input: join(root, 'main.js'),
      preserveEntrySignatures: 'strict',
      output: { entryFileNames: 'main.js' },
    };
    const build = { rolldownOptions, ...config.build };
    await vite.build({ root, base: './', logLevel: 'warn', customLogger, ...config, build });
    return warnings;
  },
  async rollup(root, config) {
    const warnings = [];
    const onwarn = ({ message }) => warnings.push(message);
    const bundle = await rollup({ input: join(root, 'main.js'), onwarn, ...config });
    await bundle.write({ dir: join(root, 'dist') });
    return warnings;
  },
  async esbuild(root, config) {
    const paths = { absWorkingDir: root, entryPoints: ['main.js'], outdir: 'dist' };
    const common = { bundle: true, format: 'esm', logLevel: 'silent' };
    const { warnings } = await esbuild.build({ ...paths, ...common, ...config });
    return warnings.map((it) => it.text);
  },
  async webpack(root, config) {
    const compiler = webpack({
      mode: 'none',
      context: root,
      entry: './main.js',
      target: 'node20',
      output: {
        path: join(root, 'dist'),
        filename: '[name].js',
        publicPath: '',
        library: { type: 'module' },
      },
      experiments: { outputModule: true },
      ...config,
    });
    const stats = await promisify(compiler.run).call(compiler);
    await promisify(compiler.close).call(compiler);
    if (stats.hasErrors()) throw stats.compilation.errors[0];
    return stats.compilation.warnings.map((it) => it.message);
  },
};

/** Bundles the main.js of `files`, by default with our plugin alone, and runs it. */
export async function buildAndRun(name, files, config = {}) {
  const root = scratch({ 'package.json': '{ "type": "module" }', ...files });
  const warnings = await BUNDLERS[name](root, { plugins: [PLUGINS[name]()], ...config });
  const address = pathToFileURL(join(root, 'dist/main.js'));
  async function bytesAt(url) {
    const target = new URL(url, address);
    if (target.protocol === 'file:') return new Uint8Array(readFileSync(target));
    return new Uint8Array(await (await fetch(target)).arrayBuffer());
  }
  return {
    ...(await import(address)),
    root,
    warnings: warnings.join('\n'),
    emitted: readdirSync(join(root, 'dist'), { recursive: true }),
    bytesAt,
    textAt: async (url) => Buffer.from(await bytesAt(url)).toString(),
  };
}

export const exporting = (path) => `export { default as shader } from ${JSON.stringify(path)};`;
export const urlOf = (path) => `new URL('${path}', import.meta.url)`;
