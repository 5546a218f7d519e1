// Runs WGSL's built-ins on a device, and judges them by JavaScript's doubles.
import { isZeroOrNormal } from '../numbers.js';

/** @type {[string, (a: number, b: number) => number][]} */
const BUILT_INS = [
  ['tanh(a)', Math.tanh],
  ['sinh(a)', Math.sinh],
  ['cosh(a)', Math.cosh],
  ['asinh(a)', Math.asinh],
  ['acosh(a)', Math.acosh],
  ['atanh(a)', Math.atanh],
  ['atan2(a, b)', Math.atan2],
  ['pow(a, b)', Math.pow],
  ['a % b', (a, b) => a % b],
];

/** The plainest come first, since the first wrong result is the one shown. */
const SIZES = [100, 2, 3, 1, 7, 0.5, 10, 45, 89, 1e4, 1e10, 1e20, 1e30, 0.999, 1.001, 1.5, 20];
const SMALL = [0.1, 0.01, 1e-3, 1e-4, 1e-6, 1e-10, 1e-20, 1e-30];
const OPERANDS = [...[...SIZES, ...SMALL].flatMap((x) => [x, -x]), 0].map(Math.fround);
const PAIRS = OPERANDS.flatMap((a) => OPERANDS.map((b) => [a, b]));

/** Operands come from a buffer, so that no compiler can fold them. */
export const SHADER = `
@group(0) @binding(0) var<storage> operands: array<vec2f>;
@group(0) @binding(1) var<storage, read_write> results: array<array<f32, ${BUILT_INS.length}>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&operands) { return; }
  let a = operands[id.x].x;
  let b = operands[id.x].y;
  results[id.x] = array(${BUILT_INS.map(([expression]) => expression).join(', ')});
}`;

/**
 * @param {GPUDevice} device
 * @param {string} code `SHADER`, lowered or not.
 */
export async function run(device, code) {
  const compute = { module: device.createShaderModule({ code }) };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
  device.pushErrorScope('validation');
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const [input, size] = [new Float32Array(PAIRS.flat()), PAIRS.length * BUILT_INS.length * 4];
  const operands = device.createBuffer({ size: input.byteLength, usage: STORAGE | COPY_DST });
  const results = device.createBuffer({ size, usage: STORAGE | COPY_SRC });
  const readable = device.createBuffer({ size, usage: COPY_DST | MAP_READ });
  device.queue.writeBuffer(operands, 0, input);

  const entries = [operands, results].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(Math.ceil(PAIRS.length / 64));
  pass.end();
  encoder.copyBufferToBuffer(results, 0, readable, 0, size);
  device.queue.submit([encoder.finish()]);
  // A failed run leaves zeros, which must not pass for the device's answers.
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await readable.mapAsync(GPUMapMode.READ);
  return new Float32Array(readable.getMappedRange().slice(0));
}

/** @param {Float32Array} results */
export function judge(results) {
  return BUILT_INS.map(([expression, truth], column) => {
    const isBinary = /\bb\b/.test(expression);
    const tolerance = expression.includes('%') ? 0 : 1e-3;
    const cases = PAIRS.flatMap(([a, b], row) => {
      const expected = truth(a, b);
      const hasUnderflowed = expected === 0 && a !== 0 && expression.startsWith('pow');
      const isRepeat = !isBinary && b !== 0;
      if (isRepeat || hasUnderflowed || !isZeroOrNormal(expected, 'float')) return [];
      return { a, b, expected, actual: results[row * BUILT_INS.length + column] };
    });
    const wrong = cases.filter(
      ({ expected, actual }) => !(Math.abs(actual - expected) <= tolerance * Math.abs(expected)),
    );
    return { expression, tried: cases.length, wrong };
  });
}
