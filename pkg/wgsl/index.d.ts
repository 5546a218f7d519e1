import type {
  Options as AllOptions,
  LowerError,
  Rewrite,
  Trace,
  Warning,
  WasmSource,
} from '../index.js';

import type { Argument, Sampling, Trial, Verification } from '../verify.js';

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

export interface Options extends Pick<AllOptions, 'accuracy' | 'expand' | 'keep' | 'filename'> {
  /** Default: `'webgpu'`. `'generic'` lowers only what `expand` names. */
  target?: 'webgpu' | 'vulkan' | 'generic' | undefined;
}

export interface LowerResult {
  /** The input with its calls redirected, line for line, and then the helpers. */
  code: string;
  warnings: Warning[];
  /** Worked out when first read, by lowering again. */
  readonly rewrites: Rewrite[];
  /** The same, each with its report and its spans. Worked out when first read; not enumerable. */
  readonly traced: (Rewrite & Trace)[];
}

/**
 * Loads the WGSL engine in a page or worker, by default from the file beside this module. It may
 * be called many times, and again after a failure. Node is ready on import.
 */
export function init(source?: WasmSource): Promise<void>;

/** Lowers a WGSL module, given as a string or as UTF-8 bytes. Throws a {@link LowerError}. */
export function lower(input: string | Uint8Array, options?: Options): LowerResult;

/** Lowers a WGSL module, and measures each rule applied. Its `functions` are the helpers. */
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

/** What was done to one shader. */
export interface ShaderReport {
  /** The descriptor's, or in GLSL the `#define SHADER_NAME`, or `''`. */
  label: string;
  warnings: Warning[];
  /** Worked out when first read, by lowering again. */
  readonly rewrites: Rewrite[];
  /** The time that lowering took. */
  milliseconds: number;
  /** Why the shader goes to the browser unchanged, if it could not be lowered. */
  error?: LowerError;
}

export interface DeviceOptions extends Options {
  /** Called once for each different shader, in place of the console's warnings. */
  onShader?: ((report: ShaderReport) => void) | undefined;
}

export interface GpuOptions extends DeviceOptions {
  /** Features to report, and emulate, where an adapter lacks them. Default: none. */
  provide?: readonly 'shader-f16'[] | undefined;
}

/** As much of `GPUDevice` as is needed, so that these types need no WebGPU library. */
export interface ShaderDevice {
  readonly features?: { has(feature: string): boolean };
  createShaderModule(descriptor: { code: string }): unknown;
}

/** As much of `GPU` as is needed. */
export interface AdapterSource {
  requestAdapter(): Promise<unknown>;
}

/**
 * Makes `device` lower every shader that it is given from now on, and returns it. If it lacks
 * `shader-f16`, `shader-f64` or `shader-int64`, that type is emulated. A shader that cannot be
 * lowered goes to the browser unchanged, with one console warning. Calling it again replaces the
 * options. Throws a {@link LowerError} for a wrong option, or before `init`.
 */
export function lowerDevice<Device extends ShaderDevice>(
  device: Device,
  options?: DeviceOptions,
): Device;

/**
 * Does {@link lowerDevice} to every device of every adapter that `gpu` gives from now on, and
 * returns `gpu`. Calling it again replaces the options. Throws a {@link LowerError} for a wrong
 * option, or before `init`.
 */
export function lowerGpu<Gpu extends AdapterSource>(gpu: Gpu, options?: GpuOptions): Gpu;
