// The plugin for Vite.
import * as fs from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { checkAssets, loadBinary, SHADER_ID, transformText } from './rollup-hooks.js';
import { createShaders, digestOf, isBinary, splitId } from './shaders.js';
import { NAMES_SHADER_URL, replaceUrls } from './urls.js';

/** @import { Plugin, ResolvedConfig } from 'vite' */
/** @import { Reporter, Shaders } from './shaders.js' */

const PREPROCESSOR_HINT =
  'A preprocessor sees only an import with no query, and in a worker only from `worker.plugins`';

const withSlashes = (/** @type {string} */ path) => path.replaceAll('\\', '/');

/**
 * @param {Shaders} shaders
 * @returns {Plugin[]}
 */
function createPlugins(shaders) {
  /** @type {ResolvedConfig} */
  let config;

  const copiesFolder = () => withSlashes(join(config.cacheDir, 'lowerkit/'));

  /** A path in `publicDir` comes as an id too, and is no file. */
  const isSource = (/** @type {string} */ file) =>
    shaders.isOurs(file) && !withSlashes(file).startsWith(copiesFolder()) && fs.existsSync(file);

  /** @param {string} id */
  function isAsset(id) {
    const { file, has } = splitId(id);
    return has('url') || (config.assetsInclude(file) && !has('raw'));
  }

  /**
   * Vite reads an asset from disk with no hook between. So we point it at a lowered copy, which it
   * serves, inlines, hashes and emits by its own rules.
   * @param {string} file
   * @param {Reporter & { addWatchFile(file: string): void }} context
   */
  async function loweredCopy(file, context) {
    context.addWatchFile(file);
    const code = await shaders.lowerFile(file, context);
    const copy = join(copiesFolder(), digestOf(code).slice(0, 16), basename(file));
    if (!fs.existsSync(copy)) {
      // Another build may be reading this folder.
      const temporary = `${copy}.${process.pid}.tmp`;
      fs.mkdirSync(dirname(copy), { recursive: true });
      fs.writeFileSync(temporary, code);
      fs.renameSync(temporary, copy);
    }
    return copy;
  }

  return [
    {
      name: 'lowerkit:load',
      // Ahead of Vite's own handling of assets.
      enforce: 'pre',
      configResolved(resolved) {
        config = resolved;
      },
      load: {
        filter: { id: SHADER_ID },
        async handler(id) {
          const { file, query, has } = splitId(id);
          if (!isSource(file)) return null;
          if (isAsset(id)) {
            const copy = withSlashes(await loweredCopy(file, this));
            const asset = copy + (has('url') ? query : `?url${query.replace('?', '&')}`);
            return `export { default } from ${JSON.stringify(asset)};\n`;
          }
          if (!isBinary(file)) return null;
          this.addWatchFile(file);
          return loadBinary(shaders, file, this);
        },
      },
      transform: {
        filter: { code: NAMES_SHADER_URL },
        async handler(script, id, options) {
          // Vite makes no asset of a URL in server code.
          if (options?.ssr) return null;
          const folder = dirname(splitId(id).file);
          const code = await replaceUrls(script, async (url) => {
            const { file: path, query } = splitId(url);
            const beside = resolve(folder, path);
            const file = fs.existsSync(beside) ? beside : (await this.resolve(path, id))?.id;
            if (!file || !isSource(file)) return undefined;
            const copy = relative(folder, await loweredCopy(file, this));
            return JSON.stringify(`./${withSlashes(copy)}${query}`);
          });
          return code === null ? null : { code, map: null };
        },
      },
    },
    {
      name: 'lowerkit',
      // After every preprocessor.
      enforce: 'post',
      transform: {
        filter: { id: SHADER_ID },
        handler(source, id) {
          return isAsset(id) ? null : transformText(shaders, source, id, this);
        },
      },
    },
  ];
}

/**
 * Sees to what is done once for the whole build, workers included.
 * @param {Shaders} shaders
 * @returns {Plugin}
 */
function createBuildPlugin(shaders) {
  let publicDir = '';
  return {
    name: 'lowerkit:build',
    enforce: 'post',
    // In a build, each worker has plugins of its own.
    config: () => ({ worker: { plugins: () => createPlugins(shaders) } }),
    configResolved(config) {
      publicDir = config.build.copyPublicDir ? config.publicDir : '';
    },
    async generateBundle(_options, bundle) {
      await checkAssets(shaders, bundle, this);
      if (!fs.existsSync(publicDir)) return;
      const names = fs.readdirSync(publicDir, { recursive: true, encoding: 'utf8' });
      for (const file of names.map((name) => join(publicDir, name)).filter(shaders.isOurs)) {
        if (fs.statSync(file).isFile()) await shaders.checkCopy(fs.readFileSync(file), file, this);
      }
    },
  };
}

/** @type {typeof import('./types/vite.js').default} */
export default function lowerkit(options) {
  const shaders = createShaders(options, PREPROCESSOR_HINT);
  return [...createPlugins(shaders), createBuildPlugin(shaders)];
}
