// One plugin for every bundler: importing a shader gives its lowered code.
import { readFile } from 'node:fs/promises';
import { createUnplugin } from 'unplugin';

/** @import { UnpluginFactory } from 'unplugin' */
/** @import { PluginOptions } from './options.js' */

const SHADER = /\.(wgsl|spv)(\?raw)?$/;

/**
 * @param {string} file
 * @param {RegExp | RegExp[]} exclude
 */
function isOurs(file, exclude) {
  const path = file.replaceAll('\\', '/');
  // Another plugin's virtual module is no file.
  const isShader = SHADER.test(path) && !path.startsWith('\0');
  return isShader && ![exclude].flat().some((pattern) => path.search(pattern) >= 0);
}

/**
 * The source of a module whose default export is `code`.
 * @param {string | Uint8Array} code
 */
function moduleOf(code) {
  if (typeof code === 'string') {
    // A BOM belongs to the file and not to its text, and a browser refuses a shader that has one.
    return `export default ${JSON.stringify(code.replace(/^\uFEFF/, ''))};\n`;
  }
  const base64 = Buffer.from(code).toString('base64');
  return `export default Uint8Array.from(atob('${base64}'), (c) => c.charCodeAt(0));\n`;
}

/**
 * An error or a warning, as bundlers show it.
 * @param {{ message: string, frame?: string, line?: number, column?: number }} diagnostic
 * @param {string} file
 * @param {boolean} showsFrame Whether the bundler prints a `frame` by itself.
 */
function report({ message, frame, line, column }, file, showsFrame) {
  const loc = line && column ? { loc: { file, line, column: column - 1 } } : {};
  if (showsFrame || !frame) return { message, id: file, frame, ...loc };
  return { message: `${message}\n${frame}`, id: file, ...loc };
}

/** @type {UnpluginFactory<PluginOptions | undefined, false>} */
const factory = ({ exclude = [], ...options } = {}, { framework }) => ({
  name: 'lowerkit',
  // Ahead of Vite's own handling of `?raw`.
  enforce: 'pre',
  load: {
    filter: { id: SHADER },
    async handler(id) {
      const filename = id.replace(/\?raw$/, '');
      if (!isOurs(filename, exclude)) return null;
      this.addWatchFile(filename);
      const engine = filename.endsWith('.spv') ? import('../node.js') : import('../wgsl/node.js');
      const [{ lower, LowerError }, bytes] = await Promise.all([engine, readFile(filename)]);
      const showsFrame = framework === 'vite' || framework === 'rollup';
      try {
        const { code, warnings } = lower(bytes, { ...options, filename });
        for (const warning of warnings) this.warn(report(warning, filename, showsFrame));
        return moduleOf(code);
      } catch (error) {
        if (!(error instanceof LowerError)) throw error;
        // Under webpack and esbuild this fails the build, but returns.
        this.error(report(/** @type {Error} */ (error), filename, showsFrame));
        return moduleOf('');
      }
    },
  },
  webpack(compiler) {
    // Last, so that it outranks a rule that would read our JavaScript as the shader's text.
    const test = (/** @type {string} */ file) => isOurs(file, exclude);
    compiler.options.module.rules.push({
      test,
      resourceQuery: /^(\?raw)?$/,
      type: 'javascript/auto',
    });
  },
  rollup: {
    // Rollup alone does not resolve a path that has a query.
    async resolveId(source, importer) {
      if (!SHADER.test(source) || !source.endsWith('?raw')) return null;
      const file = await this.resolve(source.replace(/\?raw$/, ''), importer);
      return file && !file.external ? `${file.id}?raw` : null;
    },
  },
});

export const plugin = createUnplugin(factory);
