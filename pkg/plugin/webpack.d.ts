import type { WebpackPluginInstance } from 'webpack';
import type { PluginOptions } from './options.js';

export type { PluginOptions };

/** Makes an import of a `.wgsl` or `.spv` file give its lowered code. */
export default function lowerkit(options?: PluginOptions): WebpackPluginInstance;
