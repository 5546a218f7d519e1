// Records the render passes that a library makes, and replays one as a subject of measure.js.
import { lower } from 'lowerkit/wgsl';

const CLOCKS = {
  cpu: () => (process.cpuUsage().user + process.cpuUsage().system) / 1e3,
  wall: () => performance.now(),
};

export async function timed(clock, work) {
  const start = CLOCKS[clock]();
  await work();
  return CLOCKS[clock]() - start;
}

let copies = 0;

/** Dawn would otherwise reuse the module, and the pipeline, that it made from the same text. */
export const withNewText = (code) => `${code}\n// Copy ${copies++}`;

const isDawnObject = ({ constructor: type }) =>
  type?.name.startsWith('GPU') && globalThis[type.name] === type;

/** Libraries reuse and reset their descriptors. */
function snapshot(value) {
  if (typeof value !== 'object' || value === null || isDawnObject(value)) return value;
  if (ArrayBuffer.isView(value)) return value.slice();
  if (Array.isArray(value)) return value.map(snapshot);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, snapshot(inner)]));
}

/** Has `object[method]` call `replacement(original, ...args)`. */
function intercept(object, method, replacement) {
  const original = object[method].bind(object);
  object[method] = (...args) => replacement(original, ...args);
}

/** What each shader module, pipeline and texture view was made from. */
const origins = new WeakMap();

function remember(made, origin) {
  origins.set(made, origin);
  return made;
}

const PASS_METHODS = [
  'setPipeline',
  'setBindGroup',
  'setVertexBuffer',
  'setIndexBuffer',
  'setViewport',
  'setStencilReference',
  'draw',
  'drawIndexed',
];

/** Gives a list, to which `device` adds each render pass as it ends. */
export function recordPasses(device) {
  const passes = [];
  for (const method of ['createShaderModule', 'createRenderPipeline']) {
    intercept(device, method, (create, about) => remember(create(about), snapshot(about)));
  }
  intercept(device, 'createTexture', (create, about) => {
    const isTarget = about.usage & GPUTextureUsage.RENDER_ATTACHMENT;
    const usage = about.usage | (isTarget ? GPUTextureUsage.TEXTURE_BINDING : 0);
    const texture = create({ ...about, usage });
    intercept(texture, 'createView', (view, ...args) => remember(view(...args), texture));
    return texture;
  });
  intercept(device, 'createCommandEncoder', (create, ...args) => {
    const encoder = create(...args);
    intercept(encoder, 'beginRenderPass', (begin, about) => {
      const [pass, calls] = [begin(about), []];
      const recorded = { about: snapshot(about), calls };
      intercept(pass, 'end', (end) => {
        passes.push(recorded);
        end();
      });
      for (const method of PASS_METHODS) {
        intercept(pass, method, (call, ...operands) => {
          calls.push([method, ...snapshot(operands)]);
          return call(...operands);
        });
      }
      return pass;
    });
    return encoder;
  });
  return passes;
}

export const pipelinesOf = (pass) => [
  ...new Set(pass.calls.filter(([method]) => method === 'setPipeline').map((call) => call[1])),
];

/** The WGSL of a recorded pipeline's `vertex` or `fragment` stage. */
export const codeOf = (pipeline, stage) => origins.get(origins.get(pipeline)[stage].module).code;

const READ_TEXELS = `
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> texels: array<vec4f>;
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
  texels[id.y * textureDimensions(picture).x + id.x] = textureLoad(picture, id.xy, 0);
}`;

/** As four floats a pixel, whatever the texture's format. */
async function readTexture(device, texture) {
  const size = texture.width * texture.height * 16;
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const texels = device.createBuffer({ size, usage: STORAGE | COPY_SRC });
  const readable = device.createBuffer({ size, usage: COPY_DST | MAP_READ });
  const compute = { module: device.createShaderModule({ code: READ_TEXELS }) };
  const pipeline = device.createComputePipeline({ layout: 'auto', compute });
  const entries = [
    { binding: 0, resource: texture.createView() },
    { binding: 1, resource: { buffer: texels } },
  ];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(texture.width, texture.height);
  pass.end();
  encoder.copyBufferToBuffer(texels, 0, readable, 0, size);
  device.queue.submit([encoder.finish()]);
  await readable.mapAsync(GPUMapMode.READ);
  const picture = new Float32Array(readable.getMappedRange().slice(0));
  for (const buffer of [texels, readable]) buffer.destroy();
  return picture;
}

/** Replays `recorded` with the buffers and textures that the library left, and none of its code. */
export function passSubject(device, recorded, clock) {
  // The prototype's methods do not record.
  const create = (method, about) => GPUDevice.prototype[method].call(device, about);

  function replay(replacements, times, scissor) {
    const encoder = create('createCommandEncoder', {});
    for (let time = 0; time < times; time++) {
      const pass = encoder.beginRenderPass(recorded.about);
      if (scissor) pass.setScissorRect(...scissor);
      for (const [method, ...operands] of recorded.calls) {
        pass[method](...operands.map((operand) => replacements.get(operand) ?? operand));
      }
      pass.end();
    }
    device.queue.submit([encoder.finish()]);
    return device.queue.onSubmittedWorkDone();
  }

  const target = origins.get(recorded.about.colorAttachments[0].view);
  const fewPixels = [target.width >> 1, target.height >> 1, 4, 4];

  function variant(lowering) {
    const prepared = (pipeline, stage) => {
      const code = codeOf(pipeline, stage);
      return lowering ? lower(code, lowering).code : code;
    };
    const sources = pipelinesOf(recorded).map((pipeline) => ({
      pipeline,
      vertex: prepared(pipeline, 'vertex'),
      fragment: prepared(pipeline, 'fragment'),
    }));
    const replacements = new Map();

    function createPipelines() {
      for (const source of sources) {
        const about = origins.get(source.pipeline);
        const [vertex, fragment] = ['vertex', 'fragment'].map((stage) => ({
          ...about[stage],
          module: create('createShaderModule', { code: withNewText(source[stage]) }),
        }));
        const pipeline = create('createRenderPipeline', { ...about, vertex, fragment });
        replacements.set(source.pipeline, pipeline);
      }
      // Drivers on a CPU leave most of their compiling until the first use.
      return replay(replacements, 1, fewPixels);
    }
    return {
      create: () => timed(clock, createPipelines),
      run: (times) => timed(clock, () => replay(replacements, times)),
      picture: () => readTexture(device, target),
    };
  }
  return { variant };
}
