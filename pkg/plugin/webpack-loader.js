// Lowers a shader after webpack's other loaders, into what its module's type expects.
import { createShaders, withFrame } from './shaders.js';

/** @import { LoaderContext } from 'webpack' */
/** @import { Report } from './shaders.js' */
/** @import { PluginOptions } from './types/options.js' */

export const raw = true;

/** With no stack, which webpack would print. */
const asError = (/** @type {Report} */ report) =>
  Object.assign(new Error(withFrame(report)), { stack: '' });

/**
 * @this {LoaderContext<PluginOptions>}
 * @param {Buffer} source
 */
export default async function load(source) {
  const lowered = await createShaders(this.getOptions()).lowerLoaded(source, this.resourcePath, {
    warn: (report) => this.emitWarning(asError(report)),
    error(report) {
      throw asError(report);
    },
  });
  if (!lowered) return source;
  return this._module?.type.startsWith('asset') ? Buffer.from(lowered.code) : lowered.module;
}
