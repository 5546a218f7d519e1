import type { Options } from '../../wgsl/index.js';

export interface PluginOptions extends Omit<Options, 'filename' | 'target'> {
  /** It holds for the formats that have it. `'generic'` lowers only what `expand` names. */
  target?: Options['target'] | 'webgl';
  /** Paths to leave to the bundler, such as those of fragments that do not parse alone. */
  exclude?: RegExp | RegExp[] | undefined;
}
