import type { Options as AllOptions, LowerResult as AnyResult, WasmSource } from '../index.js';
import type { Argument, Sampling, Trial, Verification } from '../verify.js';
import type { ShaderReport } from '../wgsl/index.js';

export type {
  Accuracy,
  ErrorCode,
  Place,
  Rewrite,
  Span,
  Trace,
  Warning,
  WasmSource,
} from '../index.js';
export { LowerError } from '../index.js';
export type * from '../verify.js';
export type { ShaderReport };

export interface Options
  extends Pick<AllOptions, 'accuracy' | 'expand' | 'keep' | 'filename' | 'finished'> {
  /** Default: `'webgl'`. `'generic'` lowers only what `expand` names. */
  target?: 'webgl' | 'generic' | undefined;
}

export interface LowerResult extends AnyResult {
  /** The input with its calls redirected, and the helpers after its `#version` and `#extension`s. */
  code: string;
}

/**
 * Loads the GLSL engine in a page or worker, by default from the file beside this module. It may
 * be called many times, and again after a failure. Node is ready on import.
 */
export function init(source?: WasmSource): Promise<void>;

/** Lowers GLSL ES 1.00 or 3.00, given as a string or as UTF-8 bytes. Throws a {@link LowerError}. */
export function lower(input: string | Uint8Array, options?: Options): LowerResult;

/** Lowers a shader, and measures each rule applied. Its `functions` are the helpers. */
export function verify(input: string | Uint8Array, options?: Options & Sampling): Verification;

/**
 * Runs one rule of the lowering on each of `inputs`, which are lists of its operands that are not
 * constants. Throws a {@link LowerError}.
 */
export function evaluate(
  input: string | Uint8Array,
  rule: Options & { report: number },
  inputs: readonly (readonly Argument[])[],
): Trial[];

export interface ContextOptions extends Omit<Options, 'finished'> {
  /**
   * Called once for each different shader, in place of the console's warnings. Called again, with
   * an `error` whose code is `'refused'`, if the driver takes only the original.
   */
  onShader?: ((report: ShaderReport) => void) | undefined;
}

/** Enough to tell a WebGL context, so that these types need no DOM library. */
export interface ShaderContext {
  shaderSource(shader: never, source: string): void;
}

/**
 * Makes a WebGL 1 or 2 context lower every shader that it is given from now on, and returns it. A
 * shader that cannot be lowered goes to the browser unchanged, with one console warning. Calling it
 * again replaces the options. Throws a {@link LowerError} for a wrong option, or before `init`.
 */
export function lowerContext<Context extends ShaderContext>(
  gl: Context,
  options?: ContextOptions,
): Context;
