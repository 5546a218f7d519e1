// Draws a WGSL fragment shader.
import { toImage } from './drawing.js';

/** @import { Compile, Drawing } from './drawing.js' */

/** One triangle over the whole picture. The first row is the bottom one, as in WebGL. */
const VERTEX = `
struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@vertex fn main(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32(index & 1), f32(index >> 1)) * 2;
  return Corner(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), uv);
}`;
const FORMAT = 'rgba8unorm';

/** @type {Map<boolean, Promise<GPUDevice | undefined>>} */
const devices = new Map();

/** @param {boolean} allowsF16 */
async function requestDevice(allowsF16) {
  const adapter = await navigator.gpu?.requestAdapter();
  const hasF16 = allowsF16 && adapter?.features.has('shader-f16');
  const device = await adapter?.requestDevice({ requiredFeatures: hasF16 ? ['shader-f16'] : [] });
  device?.lost.then(() => devices.delete(allowsF16));
  return device;
}

/** @type {(device: GPUDevice, pipeline: GPURenderPipeline, width: number, height: number) => Promise<ImageData>} */
async function draw(device, pipeline, width, height) {
  device.pushErrorScope('validation');
  const { RENDER_ATTACHMENT, COPY_SRC } = GPUTextureUsage;
  const size = [width, height];
  const texture = device.createTexture({
    size,
    format: FORMAT,
    usage: RENDER_ATTACHMENT | COPY_SRC,
  });
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ size: 4 * width * height, usage });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(pipeline);
  pass.draw(3);
  pass.end();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * width }, size);
  device.queue.submit([encoder.finish()]);
  try {
    // A failed run leaves black, which must not pass for the shader's fault.
    const error = await device.popErrorScope();
    if (error) throw new Error(error.message);
    await buffer.mapAsync(GPUMapMode.READ);
    return toImage(new Uint8ClampedArray(buffer.getMappedRange()), width);
  } finally {
    buffer.destroy();
    texture.destroy();
  }
}

/** @type {(device: GPUDevice, code: string) => Promise<Drawing>} */
async function compile(device, code) {
  // The scope keeps a refusal out of the console.
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  if (await device.popErrorScope()) {
    const { messages } = await module.getCompilationInfo();
    const error = messages.find((it) => it.type === 'error');
    throw new Error(`line ${error?.lineNum}: ${error?.message}`);
  }
  const pipeline = await device.createRenderPipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [] }),
    vertex: { module: device.createShaderModule({ code: VERTEX }) },
    fragment: { module, targets: [{ format: FORMAT }] },
  });
  return { draw: (width, height) => draw(device, pipeline, width, height), free() {} };
}

/**
 * Undefined where there is no WebGPU. A picture's width must be a multiple of 64.
 * @param {boolean} allowsF16 False gives a device without f16, even on a GPU that has it.
 * @returns {Promise<Compile | undefined>}
 */
export async function webGpu(allowsF16) {
  if (!devices.has(allowsF16)) {
    devices.set(
      allowsF16,
      requestDevice(allowsF16).catch(() => undefined),
    );
  }
  const device = await devices.get(allowsF16);
  return device && ((code) => compile(device, code));
}
