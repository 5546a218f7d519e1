// The plugin for Vite.
import * as fs from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isBinary } from './formats.js';
import { loadBinary, SHADER_ID, transformText } from './rollup-hooks.js';
import { createShaders, digestOf, notLowered, splitId } from './shaders.js';
import { NAMES_SHADER_URL, replaceUrls } from './urls.js';
import { createCheckPlugin, createManifestPlugin } from './vite-output.js';

/** @import { Plugin, ResolvedConfig } from 'vite' */
/** @import { Reporter, Shaders } from './shaders.js' */

const PREPROCESSOR_HINT =
  'A preprocessor sees only an import with no query, and in a worker only from `worker.plugins`';

const withSlashes = (/** @type {string} */ path) => path.replaceAll('\\', '/');

/**
 * @param {Shaders} shaders
 * @param {Map<string, string>} originals Each lowered copy's shader, both as paths from the root.
 * @returns {Plugin[]}
 */
function createPlugins(shaders, originals) {
  /** @type {ResolvedConfig} */
  let config;

  const copiesFolder = () => withSlashes(join(config.cacheDir, 'lowerkit/'));

  const fromRoot = (/** @type {string} */ file) => withSlashes(relative(config.root, file));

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
    const folder = digestOf(fromRoot(file) + digestOf(code)).slice(0, 16);
    const copy = join(copiesFolder(), folder, basename(file));
    originals.set(fromRoot(copy), fromRoot(file));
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
          const folder = dirname(splitId(id).file);
          const code = await replaceUrls(script, async (url) => {
            const { file: path, query, fragment } = splitId(url);
            const beside = resolve(folder, path);
            if (options?.ssr && config.command === 'build') {
              const reason = `${id} names it in a URL, of which Vite makes no asset in server code`;
              if (shaders.isOurs(beside)) this.warn(notLowered(beside, reason));
              return undefined;
            }
            const file = fs.existsSync(beside) ? beside : (await this.resolve(path, id))?.id;
            if (!file || !isSource(file)) return undefined;
            const copy = relative(folder, await loweredCopy(file, this));
            return JSON.stringify(`./${withSlashes(copy)}${query}${fragment}`);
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

/** @type {typeof import('./types/vite.js').default} */
export default function lowerkit(options) {
  const shaders = createShaders(options, PREPROCESSOR_HINT);
  const originals = new Map();
  // In a build, each worker has plugins of its own.
  const plugins = () => createPlugins(shaders, originals);
  return [
    ...plugins(),
    { name: 'lowerkit:workers', enforce: 'post', config: () => ({ worker: { plugins } }) },
    createCheckPlugin(shaders),
    createManifestPlugin(originals),
  ];
}
