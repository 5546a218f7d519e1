import type { Argument, Datum, Sampling, Trial, Verification } from './verify.js';

export type * from './verify.js';

export type Target = 'dxil' | 'amdgcn' | 'nvptx' | 'generic' | 'vulkan' | 'webgpu' | 'webgl';

/**
 * - `precise`: every operation keeps the meaning that its input gave it.
 * - `fast`: the cheapest sequence that is never grossly wrong on finite input.
 * - `upstream`: what LLVM emits, instruction for instruction, faults included.
 */
export type Accuracy = 'precise' | 'fast' | 'upstream';

export type Pass =
  | 'legalize'
  | 'outline'
  | 'min3'
  | 'scalarizer'
  | 'scalarizer<load-store>'
  | 'dxil-mem-intrinsics'
  | 'dxil-intrinsic-expansion'
  | 'dxil-legalize'
  | 'dxil-op-lower'
  | 'verify';

export interface Options {
  /** What to lower for. Default: the module's triple, which is left as it is. */
  target?: Target | undefined;
  /** Replaces the module's triple, as `opt -mtriple` does. */
  triple?: string | undefined;
  /** Such as `'6.3'`. Default: the module's; with neither, there is no min3 fold. */
  shaderModel?: string | undefined;
  /** Such as `'gfx1030'` or `'sm_80'`. Default: the module's, else the most portable. */
  cpu?: string | undefined;
  /** Optional abilities of the device: `'trinary-minmax'`, for SPIR-V. */
  features?: readonly string[] | undefined;
  /** Default: `'precise'`. */
  accuracy?: Accuracy | undefined;
  /**
   * Operations to treat as missing, such as `'atan2'`, `'frem.f32'`, `'%'` or `'OpFRem'`. Also types
   * that the device lacks: `'f64'` and `'i64'`, and for WGSL and SPIR-V `'f16'`, `'i16'` and `'i8'`.
   */
  expand?: readonly string[] | undefined;
  /**
   * Operations to leave alone; `'min3'` and `'outline'` turn those passes off, and `'library'` leaves
   * every call to a math library. `'f64'` and `'i64'`
   * say that a `'webgpu'` device has the type.
   */
  keep?: readonly string[] | undefined;
  /** Runs just these passes, in place of the target's pipeline. `[]` runs none. */
  passes?: readonly Pass[] | undefined;
  /**
   * For GLSL. `true`: this is exactly the text that the driver gets. `false`: the app may add text or
   * defines, so every branch that could be live is lowered. By default the text is a fragment too,
   * but one with a `#version` and no `#include` is taken to have all its defines.
   */
  finished?: boolean | undefined;
  /** The input's name in messages. */
  filename?: string | undefined;
}

/** A range of the input. */
export interface Place {
  /** From 1. */
  line: number;
  /** From 1, in UTF-16 code units, as editors count. */
  column: number;
  /** From 0, in UTF-8 bytes. */
  offset: number;
  /** In UTF-8 bytes. */
  length: number;
}

/** A range of a SPIR-V binary. */
export interface WordPlace extends Pick<Place, 'offset' | 'length'> {
  /** From 0, in 32-bit words. */
  word: number;
  /** What it was compiled from, if the module has debug information. */
  source?: Source;
}

/** A line of the source that a SPIR-V binary was compiled from. */
export interface Source {
  /** As the compiler named it. */
  file: string;
  /** From 1. */
  line: number;
  /** As the compiler counted it, if it did. */
  column?: number;
}

/** One instruction of the input that was replaced. */
export interface Rewrite extends Place {
  /** Its name in every format, such as `'frem'`. */
  operation: string;
  /** Its name in the input's format, such as `'%'` or `'OpFRem'`. */
  sourceName: string;
  /** As LLVM spells it, such as `'float'`. */
  type: string;
  rule: string;
  /** The function that holds the instruction. */
  function: string;
  /**
   * What goes wrong if it is left as it is, or else why it is rewritten, such as
   * `'NaN if the vector is zero'`. The words are for people, and may change.
   */
  risk: string;
  /** 1: it can make a NaN. 2: a wrong value. 3: lost digits. 4: its result is not at fault. */
  rank: 1 | 2 | 3 | 4;
  /** The instructions that it gains, with any call inlined. One on a vector counts once. */
  added: number;
}

/** A range of the output, in bytes: of UTF-8, or of SPIR-V. */
export type Span = Pick<Place, 'offset' | 'length'>;

/** What a rewrite became. */
export interface Trace {
  /**
   * Its index in the `rules` that `verify` gives for the same input and options. A rewrite that
   * changes no arithmetic has none.
   */
  report: number | undefined;
  /** The changed place, and then the helpers or shared functions that it calls. */
  spans: Span[];
}

export interface Warning extends Place {
  /** Such as `'imprecise'`: an operation was left to a target that may miss the bound. */
  code: string;
  /** One line, beginning `file:line:column: `. */
  message: string;
  /** The source excerpt, with carets under the place. */
  frame: string;
}

export type SpirvWarning = Pick<Warning, 'code' | 'message'> & WordPlace;

export interface LowerResult {
  code: string;
  warnings: Warning[];
  /** Worked out when first read, by lowering again. */
  readonly rewrites: Rewrite[];
  /** The same, each with its report and its spans. Worked out when first read; not enumerable. */
  readonly traced: (Rewrite & Trace)[];
}

export interface SpirvResult {
  /** A new array, in the input's byte order. */
  code: Uint8Array;
  warnings: SpirvWarning[];
  /** Worked out when first read, by lowering again. */
  readonly rewrites: (Omit<Rewrite, keyof Place> & WordPlace)[];
  /** The same, each with its report and its spans. Worked out when first read; not enumerable. */
  readonly traced: (Omit<Rewrite, keyof Place> & WordPlace & Trace)[];
}

export interface RuleInfo {
  operation: string;
  /** The operation's name in SPIR-V, if it has one. */
  spirvName?: string;
  /** Its name in WGSL, if it has one that `expand` and `keep` take. */
  wgslName?: string;
  /** The same for GLSL. */
  glslName?: string;
  /** As LLVM spells it, such as `'float'`. */
  type: string;
  rule: string;
  accuracy: Accuracy;
  /** The worst error with correctly rounded primitives, in words, such as `'exact'`. */
  bound: string;
  /** The same with the target's primitives at their worst. */
  worstCaseBound: string;
  /** In instructions. */
  cost: number;
}

export type ErrorCode =
  | 'invalid-option'
  | 'no-target'
  | 'invalid-input'
  | 'syntax'
  | 'invalid-ir'
  | 'unsupported'
  | 'limit'
  | 'invalid-argument'
  | 'trap'
  | 'refused'
  | 'internal'
  | 'not-initialized'
  | 'init-failed';

/**
 * Every failure. Where the input is at fault it has a place and a frame, and its one-line
 * `message` begins `file:line:column: `. The engine works afterwards.
 */
export class LowerError extends Error {
  constructor(
    failure: Pick<
      LowerError,
      'code' | 'message' | 'frame' | 'filename' | keyof (Place & WordPlace)
    >,
    options?: { cause?: unknown },
  );
  name: 'LowerError';
  code: ErrorCode;
  /** The source excerpt, with carets under the place. */
  frame?: string;
  filename?: string;
  /** From 1. */
  line?: number;
  /** From 1, in UTF-16 code units. */
  column?: number;
  /** For SPIR-V, in place of a line, a column and a frame: from 0, in 32-bit words. */
  word?: number;
  /** For SPIR-V with debug information. The `message` then begins with it. */
  source?: Source;
  /** From 0, in UTF-8 bytes. */
  offset?: number;
  /** In UTF-8 bytes. */
  length?: number;
}

/**
 * The engine's `.wasm` file: its URL, its bytes, or a `WebAssembly.Module`. That last is spelt
 * `object` so that these types need no DOM library.
 */
export type WasmSource = string | { href: string } | ArrayBuffer | ArrayBufferView | object;

/**
 * Loads the engine in a page or worker, by default from the file beside this module. It may be
 * called many times, and again after a failure. Node is ready on import, where it does nothing.
 */
export function init(source?: WasmSource): Promise<void>;

/**
 * Lowers a SPIR-V binary, or LLVM IR text given as a string or as UTF-8 bytes. `code` is a
 * `Uint8Array` for SPIR-V, and a string for text. Throws a {@link LowerError}.
 */
export function lower(input: string, options?: Options): LowerResult;
export function lower(input: string | Uint8Array, options?: Options): LowerResult | SpirvResult;

/**
 * The format to read an input as: SPIR-V by its first word, and text by the extension of `filename`
 * or else by what it declares. `'wgsl'` and `'glsl'` are for the entries of those names. Throws a
 * {@link LowerError} that names a binary of another kind.
 */
export function identify(
  input: string | Uint8Array,
  filename?: string,
): 'llvm' | 'spirv' | 'wgsl' | 'glsl';

/** Lists what a target lowers, with each rule's bound and cost. Throws a {@link LowerError}. */
export function rules(options?: Options): RuleInfo[];

/**
 * Lowers the input, and measures each rule applied and each function that can run on its own.
 * Throws a {@link LowerError} where `lower` would.
 */
export function verify(input: string | Uint8Array, options?: Options & Sampling): Verification;

/**
 * Runs one function of the input, as it is, with correctly rounded operations. A void function
 * gives `undefined`. Throws a {@link LowerError}.
 */
export function evaluate(
  input: string | Uint8Array,
  functionName: string,
  args?: readonly Argument[],
): Datum | undefined;

/**
 * Runs one rule of the lowering on each of `inputs`, which are lists of its operands that are not
 * constants. Throws a {@link LowerError}.
 */
export function evaluate(
  input: string | Uint8Array,
  rule: Options & { report: number },
  inputs: readonly (readonly Argument[])[],
): Trial[];
