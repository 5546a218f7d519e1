// The plugin for Rollup, which by itself knows neither queries nor URLs of assets.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { isBinary } from './formats.js';
import { checkAssets, loadBinary, SHADER_ID, transformText } from './rollup-hooks.js';
import { createShaders, splitId } from './shaders.js';
import { replaceUrls, shaderAt, withFragment } from './urls.js';

/** @import { PluginContext } from 'rollup' */

/** @type {typeof import('./types/rollup.js').default} */
export default function lowerkit(options) {
  const shaders = createShaders(options);

  /**
   * Emits a shader, and gives an expression for its URL.
   * @param {string} file
   * @param {PluginContext} context
   */
  async function emit(file, context) {
    context.addWatchFile(file);
    const source = await shaders.lowerFile(file, context);
    const asset = context.emitFile({ type: 'asset', name: basename(file), source });
    return `import.meta.ROLLUP_FILE_URL_${asset}`;
  }

  return [
    {
      name: 'lowerkit:load',
      async resolveId(source, importer) {
        const { file, query, has } = splitId(source);
        if (!SHADER_ID.test(source) || !(has('raw') || has('url'))) return null;
        const found = await this.resolve(file, importer);
        return found && !found.external && shaders.isOurs(found.id) ? found.id + query : null;
      },
      load: {
        order: 'pre',
        async handler(id) {
          const { file, has } = splitId(id);
          if (!shaders.isOurs(file)) return null;
          if (has('url')) return `export default ${await emit(file, this)};\n`;
          this.addWatchFile(file);
          if (isBinary(file)) return loadBinary(shaders, file, this);
          return has('raw') ? readFile(file, 'utf8') : null;
        },
      },
      transform: {
        order: 'pre',
        async handler(script, id) {
          const code = await replaceUrls(script, async (url) => {
            const file = shaderAt(url, id, shaders, this);
            return file && withFragment(await emit(file, this), url);
          });
          return code === null ? null : { code, map: null };
        },
      },
    },
    {
      name: 'lowerkit',
      transform: {
        // After every preprocessor.
        order: 'post',
        handler(source, id) {
          return splitId(id).has('url') ? null : transformText(shaders, source, id, this);
        },
      },
      generateBundle: {
        order: 'post',
        handler(_options, bundle) {
          return checkAssets(shaders, bundle, this);
        },
      },
    },
  ];
}
