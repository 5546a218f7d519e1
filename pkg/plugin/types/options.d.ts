import type { Options } from '../../wgsl/index.js';

export interface PluginOptions extends Omit<Options, 'filename'> {
  /** Paths to leave to the bundler, such as those of fragments that do not parse alone. */
  exclude?: RegExp | RegExp[] | undefined;
}
