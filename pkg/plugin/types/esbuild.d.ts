import type { Plugin } from 'esbuild';
import type { PluginOptions as CommonOptions } from './options.js';

export interface PluginOptions extends CommonOptions {
  /** A plugin that loads shaders, such as esbuild-plugin-glsl. What it gives is lowered. */
  preprocessor?: Plugin | undefined;
}

/** Lowers each WGSL, GLSL or SPIR-V file that is imported, or named in a `new URL`. */
export default function lowerkit(options?: PluginOptions): Plugin;
