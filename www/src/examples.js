import atan2 from '../examples/atan2.ll?raw';
import frem from '../examples/frem.ll?raw';
import gelu from '../examples/gelu.wgsl?raw';
import half from '../examples/half.ll?raw';
import min3 from '../examples/min3.ll?raw';
import tanh from '../examples/tanh.ll?raw';
import tonemap from '../examples/tonemap.spv?inline';
import vortex from '../examples/vortex.ll?raw';
import { BLANK } from './state.js';

/** @import { State } from './state.js' */

/** @param {string} dataUrl */
const bytesOf = (dataUrl) => Uint8Array.from(atob(dataUrl.split(',')[1]), (it) => it.charCodeAt(0));

/** @type {(title: string, state: Partial<State>) => { title: string, state: State }} */
const example = (title, state) => ({ title, state: { ...BLANK, ...state } });

/** The page opens on the first. */
export const EXAMPLES = [
  example('tanh without NaN', { name: 'tanh.ll', source: tanh, expand: ['tanh'] }),
  example('atan2 for DXIL', { name: 'atan2.ll', source: atan2 }),
  example('An exact frem', { name: 'frem.ll', source: frem }),
  example('f16 conversions', { name: 'half.ll', source: half }),
  example('min3 and max3 for AMD', { name: 'min3.ll', source: min3, cpu: 'gfx1030' }),
  example('HLSL, compiled by clang', { name: 'vortex.ll', source: vortex }),
  example('GELU in WGSL', { name: 'gelu.wgsl', source: gelu, format: 'wgsl', rewrite: 1 }),
  example('A SPIR-V shader', { name: 'tonemap.spv', source: bytesOf(tonemap), format: 'spirv' }),
];
