// The plugin for webpack, which gives each shader one more loader.
import { fileURLToPath } from 'node:url';
import { isBinary } from './formats.js';
import { createShaders, splitId } from './shaders.js';

/** @import { Compilation, ResolveData } from 'webpack' */
/** @import { Report, Shaders } from './shaders.js' */

const NAME = 'lowerkit';
const LOADER = fileURLToPath(new URL('./webpack-loader.js', import.meta.url));

/**
 * Whether a shader's URL is asked for, and a rule of the project's would give its text.
 * @param {ResolveData} data
 */
function givesTextForUrl({ dependencyType, createData: { resource = '', type = '', loaders } }) {
  const givesUrl =
    ['asset', 'asset/resource', 'asset/inline'].includes(type) ||
    loaders?.some(({ loader }) => /\b(file|url)-loader\b/.test(loader));
  return (dependencyType === 'url' || splitId(resource).has('url')) && !givesUrl;
}

/**
 * @param {Shaders} shaders
 * @param {Compilation} compilation
 */
async function checkCopies(shaders, compilation) {
  const { WebpackError } = compilation.compiler.webpack;
  const warn = (/** @type {Report} */ { message }) =>
    compilation.warnings.push(new WebpackError(message));
  for (const { name, source, info } of compilation.getAssets()) {
    const file = info.sourceFilename ?? name;
    if (info.copied && shaders.isOurs(file))
      await shaders.checkCopy(source.buffer(), file, { warn });
  }
}

/** @type {typeof import('./types/webpack.js').default} */
export default function lowerkit({ exclude, ...options } = {}) {
  const shaders = createShaders({ exclude, ...options });
  // As text, the options are part of a module's identity, so a change of them passes any cache.
  const loader = { loader: LOADER, options: JSON.stringify(options), type: 'module' };
  return {
    apply(compiler) {
      const { rules } = compiler.options.module;
      // First, so that the project's own rules outrank it.
      rules.unshift({
        test: shaders.isOurs,
        resourceQuery: /[?&]url(&|$)/,
        type: 'asset/resource',
      });
      // Last, since a project's rule for `?raw` would read SPIR-V as text.
      const test = (/** @type {string} */ file) => shaders.isOurs(file) && isBinary(file);
      rules.push({ test, resourceQuery: /^\?raw$/, type: 'javascript/auto' });

      // A rule would not reach `!!raw-loader!./sky.wgsl`. The first loader runs last.
      compiler.hooks.normalModuleFactory.tap(NAME, (factory) => {
        factory.hooks.afterResolve.tap(NAME, (data) => {
          const { createData } = data;
          if (!shaders.isOurs(splitId(createData.resource ?? '').file)) return;
          createData.loaders?.unshift(loader);
          createData.request = `${LOADER}?${loader.options}!${createData.request}`;
          if (givesTextForUrl(data)) {
            const type = 'asset/resource';
            const [parser, generator] = [factory.getParser(type), factory.getGenerator(type)];
            const noOptions = { parserOptions: undefined, generatorOptions: undefined };
            Object.assign(createData, { type, parser, generator, ...noOptions });
          }
        });
      });

      compiler.hooks.thisCompilation.tap(NAME, (compilation) => {
        const stage = compiler.webpack.Compilation.PROCESS_ASSETS_STAGE_ANALYSE;
        compilation.hooks.processAssets.tapPromise({ name: NAME, stage }, () =>
          checkCopies(shaders, compilation),
        );
      });
    },
  };
}
