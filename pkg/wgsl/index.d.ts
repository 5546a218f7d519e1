import type { Options as AllOptions, Rewrite, Warning, WasmSource } from '../index.js';

import type { Sampling, Verification } from '../verify.js';

export type { Accuracy, ErrorCode, Place, Rewrite, Warning, WasmSource } from '../index.js';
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

/** As much of `GPUDevice` as is needed, so that these types need no WebGPU library. */
export interface ShaderDevice {
  createShaderModule(descriptor: { code: string }): unknown;
}

/**
 * Makes `device` lower every shader that it is given from now on, and returns it. A shader that
 * cannot be lowered goes to the browser unchanged, with one console warning. Calling it again
 * replaces the options. Throws a {@link LowerError} for a wrong option, or before `init`.
 */
export function lowerDevice<Device extends ShaderDevice>(device: Device, options?: Options): Device;
