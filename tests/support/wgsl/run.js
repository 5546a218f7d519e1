// Runs shaders on one driver. A process can load only one, so each batch gets a process.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { compileErrors } from './compute.js';
import { dawnDevice } from './dawn.js';

const SELF = fileURLToPath(import.meta.url);

/**
 * Each job has `code`, the `buffers` of its bindings, and perhaps `workgroups` and `constants`.
 * Gives for each the buffers afterwards, as arrays of the same kinds, or else an error's text.
 */
export async function runOn(driver, jobs) {
  const child = fork(SELF, [driver], { serialization: 'advanced', execArgv: [] });
  child.send(jobs);
  const died = once(child, 'exit').then(([code, signal]) => [
    new Error(`${driver}: ${signal ?? code}`),
  ]);
  const [results] = await Promise.race([once(child, 'message'), died]);
  if (results instanceof Error) throw results;
  child.kill();
  return results;
}

async function run(device, { code, buffers, workgroups = 1, constants }) {
  const errors = await compileErrors(device, code);
  if (errors.length > 0) return errors.join('\n');
  device.pushErrorScope('validation');
  const compute = { module: device.createShaderModule({ code }), constants };
  const pipeline = device.createComputePipeline({ layout: 'auto', compute });
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const entries = buffers.map((data, binding) => {
    const usage = STORAGE | UNIFORM | COPY_SRC | COPY_DST;
    const buffer = device.createBuffer({ size: data.byteLength, usage });
    device.queue.writeBuffer(buffer, 0, data.slice());
    return { binding, resource: { buffer } };
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(workgroups);
  pass.end();
  const copies = entries.map(({ resource: { buffer } }) => {
    const copy = device.createBuffer({ size: buffer.size, usage: COPY_DST | MAP_READ });
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
    return copy;
  });
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) return error.message;
  await Promise.all(copies.map((copy) => copy.mapAsync(GPUMapMode.READ)));
  return copies.map((copy, at) => new buffers[at].constructor(copy.getMappedRange().slice(0)));
}

if (process.argv[1] === SELF) {
  const [jobs] = await once(process, 'message');
  const [device, results] = [await dawnDevice(process.argv[2]), []];
  for (const job of jobs) results.push(await run(device, job));
  process.send(results);
}
