// What the host sees of a shader without its f16: bindings, stages, and the use of workgroup memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit/wgsl';
import { needs } from '../../support/judges.js';
import { picker } from '../../support/picker.js';
import { compileErrors } from '../../support/wgsl/compute.js';
import { dawnDevice } from '../../support/wgsl/dawn.js';
import { typeMaker } from './types.js';

const emulate = (source) => lower(`enable f16; ${source}`, { expand: ['f16'] }).code;

test('on a device without f16', needs('dawn', 'swiftshader'), async (t) => {
  const device = await dawnDevice('swiftshader');
  t.after(() => device.destroy());
  assert.ok(!device.features.has('shader-f16'));

  async function errorOf(create) {
    device.pushErrorScope('validation');
    create();
    return (await device.popErrorScope())?.message;
  }

  function pipelineFor(source, layout = 'auto') {
    const module = device.createShaderModule({ code: emulate(source) });
    return device.createComputePipeline({ layout, compute: { module } });
  }

  await t.test('a binding needs the words that it needed, no more and no fewer', async () => {
    for (let seed = 1; seed <= 40; seed++) {
      const { declarations, random, roundUp } = typeMaker(picker(seed));
      const { name, size } = random(2);
      const [type, space] = seed % 2 ? ['read-only-storage', 'storage'] : ['uniform', 'uniform'];
      const source = `${declarations.join('\n')} @group(0) @binding(0) var<${space}> data: ${name};
        @compute @workgroup_size(1) fn main() { let unused = &data; }`;
      const refuses = (minBindingSize) =>
        errorOf(() => {
          const entry = {
            binding: 0,
            visibility: GPUShaderStage.COMPUTE,
            buffer: { type, minBindingSize },
          };
          const bindGroupLayouts = [device.createBindGroupLayout({ entries: [entry] })];
          pipelineFor(source, device.createPipelineLayout({ bindGroupLayouts }));
        });
      assert.equal(await refuses(roundUp(size, 4)), undefined, source);
      assert.match(await refuses(roundUp(size, 4) - 1), /minBindingSize/, source);
    }
  });

  await t.test('workgroup memory that fitted still does', async () => {
    for (const counts of [[8192], [4096], [2048, 2816], [1024, 1024, 4000], [8, 8, 8168]]) {
      const variables = counts.map((count, at) => `var<workgroup> t${at}: array<f16, ${count}>;`);
      const stores = counts.map((_, at) => `t${at}[i] = 1;`);
      const source = `${variables.join('\n')} @compute @workgroup_size(1)
        fn main(@builtin(local_invocation_index) i: u32) { ${stores.join(' ')} }`;
      assert.equal(await errorOf(() => pipelineFor(source)), undefined, source);
    }
  });

  await t.test('stages pass halves to each other', async () => {
    const code = emulate(`
      struct Varyings { @builtin(position) at: vec4f, @location(0) tint: vec3h }
      @vertex fn place(@location(0) at: vec2h) -> Varyings { return Varyings(vec4f(vec4h(at, 0, 1)), at.xyx); }
      @fragment fn shade(in: Varyings) -> @location(0) vec4h { return vec4(in.tint, 1); }`);
    const module = device.createShaderModule({ code });
    const attributes = [{ shaderLocation: 0, offset: 0, format: 'float16x2' }];
    const vertex = { module, buffers: [{ arrayStride: 4, attributes }] };
    const fragment = { module, targets: [{ format: 'rgba16float' }] };
    assert.equal(
      await errorOf(() => device.createRenderPipeline({ layout: 'auto', vertex, fragment })),
      undefined,
    );
  });

  await t.test('a load from a buffer that is only read stays uniform', async () => {
    const shader = (space) =>
      emulate(`@group(0) @binding(0) var<${space}> data: array<vec4h, 4>;
        @compute @workgroup_size(4) fn main() { let p = &data[1]; if (p.y > 0) { workgroupBarrier(); } }`);
    assert.deepEqual(await compileErrors(device, shader('uniform')), []);
    assert.deepEqual(await compileErrors(device, shader('storage, read')), []);
    assert.match((await compileErrors(device, shader('storage, read_write')))[0], /uniform/);
  });
});
