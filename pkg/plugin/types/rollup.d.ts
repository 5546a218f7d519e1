import type { Plugin } from 'rollup';
import type { PluginOptions } from './options.js';

export type { PluginOptions };

/** Lowers each WGSL, GLSL or SPIR-V file that is imported, or named in a `new URL`. */
export default function lowerkit(options?: PluginOptions): Plugin[];
