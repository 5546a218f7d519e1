// A small f16 shader, run as a library would run it. It imports little, so that a page can load it.
import { compute } from './compute.js';

/** Adds each pair of neighbours into the first, and negates the second. */
export const PAIRS = `enable f16;
@group(0) @binding(0) var<storage, read_write> data: array<f16>;
@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
  data[2 * id.x] += data[2 * id.x + 1];
  data[2 * id.x + 1] *= -1h;
}`;

/** From 1, 2, 0.5 and -4, the bits of 3, -2, -3.5 and 4. */
const INPUT = [0x3c00, 0x4000, 0x3800, 0xc400];
export const PAIRS_OUTPUT = [0x4200, 0xc000, 0xc300, 0x4400];

export async function runPairs(device) {
  const { buffer } = await compute(device, PAIRS, Uint16Array.from(INPUT), INPUT.length / 2);
  return [...new Uint16Array(buffer)];
}

/** A set of features, as each way of reading it shows it. */
export function readings(features) {
  const visited = [];
  features.forEach((it) => void visited.push(it));
  const lists = [features, features.keys(), features.values(), visited].map((it) => [...it].sort());
  return { hasF16: features.has('shader-f16'), size: features.size, lists };
}

/** What `readings` must give for the features of `real` and f16. */
export const withF16 = (real) => readings(new Set([...real, 'shader-f16']));
