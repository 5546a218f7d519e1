// Everything that the page shows follows from one State, and a link holds all of it.

/** @import { Accuracy, Options, Target } from 'lowerkit' */

/**
 * @typedef {'llvm' | 'wgsl' | 'glsl' | 'spirv'} Format
 * @typedef {object} State
 * @property {Format} format
 * @property {string} name
 * @property {string | Uint8Array} source Bytes for SPIR-V, else text.
 * @property {string} target Empty for the input's own, as are the next two.
 * @property {string} shaderModel
 * @property {string} cpu
 * @property {string[]} features
 * @property {Accuracy} accuracy
 * @property {string[]} expand
 * @property {string[]} keep
 * @property {number} rewrite The chosen one's index, or -1 to leave the choice to the page.
 * @property {number} variant Likewise, among the sets of flags and constants that its rule met.
 * @property {'rounded' | 'worstCase'} primitives
 * @property {string} attempt What is typed under "Try an input".
 */

/** @type {State} */
export const BLANK = {
  format: 'llvm',
  name: 'input.ll',
  source: '',
  target: '',
  shaderModel: '',
  cpu: '',
  features: [],
  accuracy: 'precise',
  expand: [],
  keep: [],
  rewrite: -1,
  variant: -1,
  primitives: 'rounded',
  attempt: '',
};

export const EXTENSIONS = { llvm: '.ll', wgsl: '.wgsl', glsl: '.glsl', spirv: '.spv' };

const OWN_TARGETS = { wgsl: 'webgpu', glsl: 'webgl', spirv: 'vulkan' };

/** The most that a file or a link may hold. */
export const MOST_BYTES = 32 * 2 ** 20;

/** @param {string} name */
export const stemOf = (name) => name.replace(/\.[^.]*$/, '');

/** The name of an input's result. GLSL's extension may tell its stage, and so it stays. */
export function loweredName(/** @type {State} */ { name, format }) {
  const stage = format === 'glsl' ? /\.(vert|frag|[vf]sh?)$/i.exec(name)?.[0] : undefined;
  return `${stemOf(name)}.lowered${stage ?? EXTENSIONS[format]}`;
}

/**
 * @param {State} state
 * @returns {Options}
 */
export function optionsOf({ name, target, shaderModel, cpu, features, accuracy, expand, keep }) {
  return {
    filename: name,
    accuracy,
    expand,
    keep,
    ...(target && { target: /** @type {Target} */ (target) }),
    ...(shaderModel && { shaderModel }),
    ...(cpu && { cpu }),
    ...(features.length > 0 && { features }),
  };
}

/** @param {State} state */
export function tripleOf({ format, source }) {
  const isLlvm = format === 'llvm' && typeof source === 'string';
  return isLlvm ? /^[ \t]*target\s+triple\s*=\s*"([^"\n]*)"/m.exec(source)?.[1] : undefined;
}

/**
 * The target that the input names. It only decides which controls to show.
 * @param {State} state
 */
export function ownTarget(state) {
  if (state.format !== 'llvm') return OWN_TARGETS[state.format];
  return /^(dxil|amdgcn|nvptx)/.exec(tripleOf(state) ?? '')?.[0] ?? '';
}

/** @param {State} state */
export const targetOf = (state) => state.target || ownTarget(state);
