import type { Options } from '../wgsl/index.js';

export interface PluginOptions extends Omit<Options, 'filename'> {
  /** Shaders to leave to other plugins, such as fragments that do not parse alone: globs or patterns. */
  exclude?: string | RegExp | (string | RegExp)[] | undefined;
}
