// Two shaders of our own that do little but take remainders.
import { lower } from 'lowerkit/wgsl';
import { compile } from '../../tests/judge/spirv/tools.js';
import { prepare } from '../../tests/support/wgsl/compute.js';
import { vulkanSubject } from './vulkan.js';
import { timed, withNewText } from './webgpu.js';

const CHAIN = `
@group(0) @binding(0) var<storage, read_write> data: array<f32>;
@compute @workgroup_size(1) fn main() {
  var v = vec4(data[0], data[1], data[2], data[3]);
  let w = v.wzyx + 0.7155;
${Array.from({ length: 50 }, (_, step) => `  v = (v * w + ${step}.0) % w;`).join('\n')}
  data[0] = dot(v, v);
}`;

/** Fifty vec4 `%`, each on the result of the last. Only its pipeline's creation is of interest. */
export function chainSubject({ device, clock }) {
  const input = Float32Array.of(1.5, 2.25, 3.1, 4.7);
  function variant(lowering) {
    const code = lowering ? lower(CHAIN, lowering).code : CHAIN;
    let dispatch;
    async function create() {
      dispatch = await prepare(device, withNewText(code), input);
      await dispatch();
    }
    return { create: () => timed(clock, create) };
  }
  return { variant };
}

const LOOP = `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Operands { float first, divisor, spacing; };
layout(binding = 1) buffer Sums { float sums[]; };
void main() {
  uint index = gl_GlobalInvocationID.x;
  float sum = 0;
  for (int trip = 0; trip < 16; trip++) sum += mod(first + float(index + trip) * spacing, divisor);
  sums[index] = sum;
}`;

/** Takes 65,536 dividends from `first` on, `spacing` apart, modulo 3. */
export function loopSubject({ first, spacing }, { clock }) {
  const uniforms = Float32Array.of(first, 3, spacing);
  const stages = { comp: compile(LOOP) };
  return vulkanSubject({ stages, bindings: 'rw', size: [128, 128], uniforms }, clock);
}
