// Holds one model on lavapipe, and performs each task that the parent sends. It is a process of its
// own because onnxruntime-web has one device.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { lowerGpu } from 'lowerkit/wgsl';
import { judge } from '../../tests/support/judges.js';
import { loadBuild, sessionOf } from '../../tests/support/onnx/builds.js';
import { dawnGpu } from '../../tests/support/wgsl/dawn.js';
import { perform } from './models.js';

const { build, file, lowering } = JSON.parse(process.argv[2]);
// Dawn waits for the device by spinning on `setImmediate`, which would count as CPU time.
globalThis.setImmediate = (poll) => setTimeout(poll, 2);

const gpu = await dawnGpu('lavapipe');
Object.defineProperty(globalThis, 'navigator', { value: { gpu } });
if (lowering) lowerGpu(gpu, lowering);

const shaders = new Set();
const { createShaderModule } = GPUDevice.prototype;
GPUDevice.prototype.createShaderModule = function (descriptor) {
  shaders.add(descriptor.code);
  return createShaderModule.call(this, descriptor);
};

// Dawn refuses shared memory, which is what the library has.
const { writeBuffer } = GPUQueue.prototype;
GPUQueue.prototype.writeBuffer = function (buffer, offset, data, start = 0, length = undefined) {
  const view = ArrayBuffer.isView(data) ? data : new Uint8Array(data);
  return writeBuffer.call(this, buffer, offset, view.slice(start, length && start + length));
};

const ort = await loadBuild(pathToFileURL(judge('onnxruntime')), build);
const session = await sessionOf(ort, readFileSync(file));

process.on('message', async (task) => {
  const before = process.cpuUsage();
  const result = await perform(ort, session, task);
  const { user, system } = process.cpuUsage(before);
  process.send({ result, milliseconds: (user + system) / 1000, shaders: [...shaders] });
});
// Dawn would keep the process alive.
process.on('disconnect', () => process.exit());
process.send('ready');
