import type { SpirvWarning, Warning } from './index.js';

/** A float or a signed integer; a bigint for an i64; 0 or 1 for an i1; an array for a vector. */
export type Datum = number | bigint | (number | bigint)[];

/** An integer may be signed or unsigned. A float is rounded to its parameter's type. */
export type Argument = number | bigint | boolean | readonly (number | bigint | boolean)[];

export interface Sampling {
  /** Random inputs for each rule. A rule with no more inputs than this gets them all. */
  samples?: number | undefined;
  /** Default: 0. */
  seed?: number | undefined;
  /** Measures just the rule at this index of `rules`, and no function. The rest are skipped. */
  report?: number | undefined;
  /** Called now and then with the fraction done. */
  onProgress?: ((fraction: number) => void) | undefined;
}

export interface Verification {
  /** Nothing has the status `'failed'`, and if there are rewrites, some were checked. */
  ok: boolean;
  /** One sentence: the verdict, and what was and was not checked. */
  summary: string;
  rules: RuleReport[];
  functions: FunctionReport[];
  /** As `lower` gives them. */
  warnings: (Warning | SpirvWarning)[];
}

/** One rule, on one type, with one set of flags and constant operands. */
export interface RuleReport {
  operation: string;
  /** As the input's format names the operation. */
  sourceName: string;
  /** As LLVM IR spells it. A rule that works lane by lane is measured on one lane. */
  type: string;
  rule: string;
  /** Fast-math flags, such as `'nnan afn'`, and then a comparison's predicate. */
  flags: string;
  /** For each operand, its value if it is a constant. */
  constants: (Datum | undefined)[];
  /**
   * The index of an earlier report that differs only in a constant which compilers may round
   * differently, such as an exponent of 2.2.
   */
  resembles: number | undefined;
  /** The operands that are not constants, and the result, if the rule can be run. */
  parameters: NumberType[];
  result: NumberType | undefined;
  /** What it is held to with correctly rounded primitives. */
  bound: string;
  /** What it is held to with the target's primitives at their worst. */
  worstCaseBound: string;
  /** In instructions. */
  cost: number;
  status: 'passed' | 'failed' | 'skipped';
  /** Why it was skipped. */
  reason: string | undefined;
  /** The inputs that were within the promise, and so were judged. */
  samples: number;
  /** Whether every possible input was tried. */
  exhaustive: boolean;
  /** With correctly rounded primitives. This is no promise about hardware. */
  rounded: Measure;
  /** With primitives as bad as the target allows. */
  worstCase: Measure;
  /** For a float result of one or two float inputs. */
  curve: Curve | undefined;
}

export interface NumberType {
  element: 'i1' | 'i8' | 'i16' | 'i32' | 'i64' | 'f16' | 'f32' | 'f64';
  /** 0 for a scalar. Two results, such as a sine and a cosine, count as two lanes. */
  lanes: number;
}

/** A rule, run on one input. */
export interface Trial {
  /** As the parameters' types hold it. */
  input: Datum[];
  /** The true value, rounded to the result's type. */
  expected: Datum;
  /** With correctly rounded primitives. */
  rounded: Outcome;
  /** With primitives as bad as the target allows. */
  worstCase: Outcome;
}

export interface Outcome {
  /** `undefined` if the rule has undefined behaviour for this input. */
  actual: Datum | undefined;
  /** As in a {@link Witness}. For a vector, that of the worst lane. */
  ulp: number;
  /** Whether the rule promises anything for this input. */
  promised: boolean;
  /** Whether the result breaks that promise. */
  broken: boolean;
}

export interface Measure {
  /** The first input that breaks the promise. */
  failure: Witness | undefined;
  /** The largest error among the results that are not counted below. */
  worst: Witness | undefined;
  wrongNaNs: Tally;
  wrongInfinities: Tally;
  /** Zeros of the wrong sign. */
  wrongZeros: Tally;
}

export interface Tally {
  count: number;
  first: Witness | undefined;
}

export interface Witness {
  /** The operands that are not constants. */
  input: Datum[];
  expected: Datum;
  actual: Datum;
  /** In units in the last place. Infinite for a wrong NaN or infinity. */
  ulp: number;
}

/** Error against input: the worst of a few inputs around each point. */
export interface Curve {
  /** Points that ascend through the whole range, closest together around ±1. */
  axis: Float64Array;
  /** In ULP; NaN outside the promise. With two inputs, a row for each point of the first. */
  rounded: Float64Array;
  worstCase: Float64Array;
  /** For each error, the one or two operands that had it. */
  roundedInputs: Float64Array;
  worstCaseInputs: Float64Array;
}

/** A function, run before and after lowering with correctly rounded primitives. */
export interface FunctionReport {
  name: string;
  /** It `'differs'` by its inexact rules alone, and has `'failed'` if the rest change a result. */
  status: 'same' | 'differs' | 'failed' | 'skipped';
  /** Why it cannot run on its own. */
  reason: string | undefined;
  /** Its rewrites that are no rule's, such as scalarizing. Only running it can check them. */
  rewrites: number;
  samples: number;
  /** The largest difference. */
  worst: Witness | undefined;
}
