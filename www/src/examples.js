import atan2 from '../examples/atan2.ll?raw';
import curves from '../examples/curves.frag?raw';
import drops from '../examples/drops.wgsl?raw';
import frem from '../examples/frem.ll?raw';
import gelu from '../examples/gelu.wgsl?raw';
import half from '../examples/half.ll?raw';
import min3 from '../examples/min3.ll?raw';
import sunset from '../examples/sunset.wgsl?raw';
import tanh from '../examples/tanh.ll?raw';
import tonemap from '../examples/tonemap.spv?inline';
import vortex from '../examples/vortex.ll?raw';
import zoom from '../examples/zoom.wgsl?raw';
import { BLANK, optionsOf, stemOf } from './state.js';

/** @import { State } from './state.js' */

/** @typedef {{ title: string, story: string, state: State }} Example In a story, `code` is code. */

/** @type {Record<string, string>} */
const STILLS = import.meta.glob('../examples/stills/*.webp', { eager: true, import: 'default' });

/** @param {string} dataUrl */
const bytesOf = (dataUrl) => Uint8Array.from(atob(dataUrl.split(',')[1]), (it) => it.charCodeAt(0));

/** @type {(title: string, state: Partial<State>, story: string) => Example} */
const example = (title, state, story) => ({ title, story, state: { ...BLANK, ...state } });

/** The page opens on the first of these two that the browser can draw. */
export const OPENERS = [
  example(
    'Black holes in a WebGPU shader',
    { name: 'drops.wgsl', source: drops, format: 'wgsl' },
    '`normalize` of a zero vector is NaN, “not a number”, which a GPU draws as black, so lowerkit replaced it with a version that gives zero.',
  ),
  example(
    'Broken curves in a WebGL shader',
    { name: 'curves.frag', source: curves, format: 'glsl' },
    'A GPU may give anything for `pow` of a negative number, so lowerkit replaced it with a version that knows that (−2)³ is −8.',
  ),
];

export const EXAMPLES = [
  ...OPENERS,
  example(
    'Doubles: a deep zoom',
    { name: 'zoom.wgsl', source: zoom, format: 'wgsl' },
    'WebGPU has no `f64`, and `f32` cannot tell these pixels apart, so lowerkit built each double from two 32-bit integers.',
  ),
  example(
    'f16 on a device without it',
    { name: 'sunset.wgsl', source: sunset, format: 'wgsl', expand: ['f16'] },
    'A device without `f16` refuses this whole shader, so lowerkit rewrote it to compute in `f32`.',
  ),
  example(
    'GELU in WGSL',
    { name: 'gelu.wgsl', source: gelu, format: 'wgsl', rewrite: 1 },
    '`tanh` of a large number and `pow` of a negative one can be NaN, “not a number”, so lowerkit replaced both.',
  ),
  example(
    'tanh without NaN',
    { name: 'tanh.ll', source: tanh, expand: ['tanh'] },
    'The usual formula for `tanh` overflows past 88.7, so lowerkit wrote one that is right for every input.',
  ),
  example(
    'atan2 for DXIL',
    { name: 'atan2.ll', source: atan2 },
    'DXIL, the shader format of Direct3D 12, has no `atan2`, so lowerkit built one that is right at zero and infinity too.',
  ),
  example(
    'An exact frem',
    { name: 'frem.ll', source: frem },
    'The usual formula for the remainder, `frem`, makes 7 % 3 come out as 0.99999976, so lowerkit wrote an exact one.',
  ),
  example(
    'f16 conversions',
    { name: 'half.ll', source: half },
    'The target cannot make these conversions of 16-bit floats, so lowerkit spelt them out, with only one rounding.',
  ),
  example(
    'min3 and max3 for AMD',
    { name: 'min3.ll', source: min3, cpu: 'gfx1030' },
    'An AMD GPU finds the least or greatest of three values in one instruction, so lowerkit joined each pair of calls.',
  ),
  example(
    'HLSL, compiled by clang',
    { name: 'vortex.ll', source: vortex },
    'DXIL, the shader format of Direct3D 12, lacks some of what clang emits, so lowerkit rewrote it with what DXIL has.',
  ),
  example(
    'A SPIR-V shader',
    { name: 'tonemap.spv', source: bytesOf(tonemap), format: 'spirv' },
    'Vulkan lets a driver get `Tanh`, `Pow` and `Atan2` wrong for some inputs, so lowerkit replaced them in the binary.',
  ),
];

/** @type {(a: State['source'], b: State['source']) => boolean} */
const isSame = (a, b) => a.length === b.length && String(a) === String(b);

/** The example whose source this is, whatever the options. */
export const exampleIn = (/** @type {State} */ { source }) =>
  EXAMPLES.find((it) => isSame(it.state.source, source));

/** The example that this is, options and all. */
export function exampleOf(/** @type {State} */ state) {
  const example = exampleIn(state);
  const settings = (/** @type {State} */ it) => JSON.stringify([it.format, optionsOf(it)]);
  return example && settings(example.state) === settings(state) ? example : undefined;
}

/**
 * The address of a picture that scripts/playground-pictures.js took.
 * @type {(example: Example, side: 'before' | 'after') => string | undefined}
 */
export const stillOf = ({ state }, side) =>
  STILLS[`../examples/stills/${stemOf(state.name)}-${side}.webp`];
