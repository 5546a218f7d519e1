// The plugin for esbuild, where one plugin alone loads each file.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { isBinary, isGlsl, SHADER_FILE } from './formats.js';
import { createShaders, notLowered, splitId, withFrame } from './shaders.js';
import { findUrls, replaceUrls, shaderAt, withFragment } from './urls.js';

/** @import * as Esbuild from 'esbuild' */
/** @import { Report, Reporter, Shaders } from './shaders.js' */

const NAME = 'lowerkit';
const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const PREPROCESSOR_HINT =
  'Give a preprocessor to lowerkit, as in lowerkit({ preprocessor: glsl() })';
const GLSL_TAKEN = `another plugin loaded it, or is listed after lowerkit and might have. ${PREPROCESSOR_HINT}, and list lowerkit last`;
const GLSL_PASSED_ON = 'it was left for the plugins after lowerkit. List lowerkit last';

/** @param {Report} report */
const asMessage = (report) => ({ text: withFrame(report), location: report.loc });

/**
 * Runs `load`, and adds what it reports to its result.
 * @param {string} file
 * @param {(reporter: Reporter) => Promise<Esbuild.OnLoadResult>} load
 * @returns {Promise<Esbuild.OnLoadResult>}
 */
async function reporting(file, load) {
  /** @type {Record<'errors' | 'warnings', Esbuild.PartialMessage[]>} */
  const { errors, warnings } = { errors: [], warnings: [] };
  try {
    const result = await load({
      warn: (report) => warnings.push(asMessage(report)),
      error(report) {
        errors.push(asMessage(report));
        throw new Error(report.message);
      },
    });
    return { ...result, warnings: [...(result.warnings ?? []), ...warnings] };
  } catch (error) {
    if (errors.length === 0) throw error;
    return { errors, warnings, watchFiles: [file] };
  }
}

/**
 * The loader that the import or the project asks for, if any.
 * @param {Esbuild.OnLoadArgs} args
 * @param {Esbuild.BuildOptions} options
 * @returns {Esbuild.Loader | undefined}
 */
function loaderFor({ path, suffix, with: attributes }, { loader, outdir, outfile }) {
  const { has } = splitId(path + suffix);
  const configured = loader?.[extname(path)];
  if (has('url')) return configured !== 'dataurl' && (outdir || outfile) ? 'file' : 'dataurl';
  if (attributes.type === 'bytes') return 'binary';
  return has('raw') || attributes.type === 'text' || configured === 'text' ? undefined : configured;
}

/**
 * A warning for each shader that a URL names, in scripts that we could not change.
 * @param {string[]} scripts
 * @param {Shaders} shaders
 */
async function missedUrls(scripts, shaders) {
  /** @type {Esbuild.PartialMessage[]} */
  const warnings = [];
  // Another plugin's virtual module is no file.
  for (const script of scripts.filter(existsSync)) {
    for (const { url } of findUrls(await readFile(script, 'utf8'))) {
      const file = resolve(dirname(script), splitId(url).file);
      const reason = `${script} names it in a URL, and another plugin loaded that. Import it with \`?url\``;
      if (shaders.isOurs(file)) warnings.push(asMessage(notLowered(file, reason)));
    }
  }
  return warnings;
}

/** @type {typeof import('./types/esbuild.js').default} */
export default function lowerkit({ preprocessor, ...options } = {}) {
  const shaders = createShaders(options, PREPROCESSOR_HINT);
  return {
    name: NAME,
    async setup(build) {
      const { initialOptions } = build;
      /** @type {Parameters<Esbuild.PluginBuild['onLoad']>[]} */
      const preprocessorHooks = [];
      const loaded = new Set();
      /** GLSL that we left for a later plugin. */
      const passedOn = new Set();
      const isLast = initialOptions.plugins?.at(-1)?.name === NAME;

      /** @param {Esbuild.OnLoadArgs} args */
      async function preprocess(args) {
        for (const [{ filter, namespace = args.namespace }, hook] of preprocessorHooks) {
          const result =
            namespace === args.namespace && filter.test(args.path) && (await hook(args));
          if (result && (result.contents !== undefined || result.errors?.length)) return result;
        }
        return undefined;
      }

      build.onLoad({ filter: SHADER_FILE, namespace: 'file' }, async (args) => {
        const { path } = args;
        if (!shaders.isOurs(path)) return undefined;
        const prepared = isBinary(path) ? undefined : await preprocess(args);
        // A later plugin may be there to load it, and would never be asked.
        const mayBeTheirs = isGlsl(path) && !isLast && !splitId(path + args.suffix).has('url');
        if (mayBeTheirs && !prepared) {
          passedOn.add(path);
          return undefined;
        }
        loaded.add(path);
        if (prepared?.errors?.length) return prepared;
        const result = await reporting(path, async (reporter) => {
          const source = prepared?.contents ?? (await readFile(path));
          const lowered = await shaders.lowerLoaded(source, path, reporter);
          if (!lowered) return { ...prepared };
          const loader = loaderFor(args, initialOptions);
          const contents = loader ? lowered.code : lowered.module;
          return { ...prepared, contents, loader: loader ?? 'js' };
        });
        // Also after an error, which an edit to an included file may mend.
        return { ...result, watchFiles: [path, ...(prepared?.watchFiles ?? [])] };
      });

      await preprocessor?.setup({
        ...build,
        onLoad(...hook) {
          preprocessorHooks.push(hook);
          build.onLoad(...hook);
        },
      });

      if (initialOptions.bundle) {
        build.onLoad({ filter: SCRIPT_FILE, namespace: 'file' }, ({ path }) =>
          reporting(path, async (reporter) => {
            loaded.add(path);
            const contents = await replaceUrls(await readFile(path, 'utf8'), async (url) => {
              const file = shaderAt(url, path, shaders, reporter);
              return file && withFragment(`require(${JSON.stringify(`${file}?url`)})`, url);
            });
            return contents === null ? {} : { contents, loader: 'default' };
          }),
        );
      }

      // Only its list of inputs shows a file that another plugin took.
      initialOptions.metafile = true;
      build.onEnd(async ({ metafile }) => {
        const [taken, scripts] = /** @type {string[][]} */ ([[], []]);
        for (const [input, { format }] of Object.entries(metafile?.inputs ?? {})) {
          const path = splitId(input.replace(/ with \{.*/, '')).file;
          const file = resolve(initialOptions.absWorkingDir ?? '', path);
          if (loaded.has(file)) continue;
          if (shaders.isOurs(file)) taken.push(file);
          else if (format === 'esm' && initialOptions.bundle) scripts.push(file);
        }
        const reason = `another plugin loaded it. ${PREPROCESSOR_HINT}`;
        const errors = taken
          .filter((file) => !isGlsl(file))
          .map((file) => asMessage(notLowered(file, reason)));
        const warnings = await missedUrls(scripts, shaders);
        const warn = (/** @type {Report} */ report) => warnings.push(asMessage(report));
        for (const file of taken.filter(isGlsl))
          await shaders.warnOfMissed(file, GLSL_TAKEN, { warn });
        // A failed build lists no inputs, and may have failed since no later plugin wanted the file.
        if (!metafile) for (const file of passedOn) warn(notLowered(file, GLSL_PASSED_ON));
        passedOn.clear();
        return { errors, warnings };
      });
    },
  };
}
