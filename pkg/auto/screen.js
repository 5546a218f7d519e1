// Passes over a shader in which nothing can be at risk, so that many pages never start the engine.
// It may err only toward the engine. tests/node/auto.test.js holds it to that for every built-in.

const GUARDED = 'pow|sqrt|normalize|smoothstep|a?(?:sin|cos|tan)h?';

/** `x != x` tests for NaN. A comparison with a lone number cannot. */
const COMPARISON = String.raw`[!=]=(?! *-?\.?\d[\w.]* *[),;?{&|])`;

/** The engine has a message for a type that the device lacks. */
export const SUSPECT_WGSL = new RegExp(
  String.raw`\b(?:${GUARDED}|atan2|f16|[fiu]64)\b|%|${COMPARISON}`,
);

/** A backslash can join two lines in the middle of a name. */
export const SUSPECT_GLSL = new RegExp(
  String.raw`\b(?:${GUARDED}|mod|isnan|isinf)\b|\\|${COMPARISON}`,
);
