// Runs WGSL on a GPUDevice. It imports nothing, so that a page can load it too.

/** The errors that the device's compiler finds in `code`. */
export async function compileErrors(device, code) {
  device.pushErrorScope('validation');
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  await device.popErrorScope();
  return messages.filter((it) => it.type === 'error').map((it) => `${it.lineNum}: ${it.message}`);
}

/**
 * Prepares `code`, whose binding 0 is a storage array that starts out as `input`. Gives a function
 * that runs `main` in that many workgroups, and gives the array.
 */
export async function prepare(device, code, input, workgroups = 1) {
  const errors = await compileErrors(device, code);
  if (errors.length > 0) throw new Error(`${errors.join('\n')}\n${code}`);
  const compute = { module: device.createShaderModule({ code }), entryPoint: 'main' };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const size = input.byteLength;
  const data = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  const readable = device.createBuffer({ size, usage: COPY_DST | MAP_READ });
  const entries = [{ binding: 0, resource: { buffer: data } }];
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return async () => {
    device.queue.writeBuffer(data, 0, input);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(workgroups);
    pass.end();
    encoder.copyBufferToBuffer(data, 0, readable, 0, size);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(GPUMapMode.READ);
    const output = new Float32Array(readable.getMappedRange().slice(0));
    readable.unmap();
    return output;
  };
}

export const compute = async (...args) => (await prepare(...args))();
