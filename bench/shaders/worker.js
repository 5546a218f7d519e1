// Measures shaders on one driver, and sends each result to the parent. It is a process of its own
// because a driver is chosen and set up through the environment and the working directory.
import { join } from 'node:path';
import { dawnDevice } from '../../tests/support/wgsl/dawn.js';
import { pretendToBeBrowser } from './canvas.js';
import { clockOf } from './drivers.js';
import { SHADERS } from './list.js';
import { measure } from './measure.js';
import { chainSubject, loopSubject } from './remainders.js';
import { sceneSubject } from './scenes.js';
import { slangShader } from './slang.js';
import { vulkanSubject } from './vulkan.js';
import { recordPasses } from './webgpu.js';

const { driver, names, lowerings, effort, slangFolder, saveTo } = JSON.parse(process.argv[2]);
// Dawn waits for the device by spinning on `setImmediate`, which would count as CPU time.
if (clockOf(driver) === 'cpu') globalThis.setImmediate = (poll) => setTimeout(poll, 2);
const device = await dawnDevice(driver);
pretendToBeBrowser(device);
const setting = { device, passes: recordPasses(device), clock: clockOf(driver), saveTo };

const SUBJECTS = {
  slang: (shader) =>
    vulkanSubject(slangShader(join(slangFolder, shader.path), shader), setting.clock),
  scene: (shader) => sceneSubject(shader, setting),
  chain: () => chainSubject(setting),
  loop: (shader) => loopSubject(shader, setting),
};

async function resultOf(shader) {
  device.pushErrorScope('validation');
  const subject = await SUBJECTS[shader.kind](shader);
  const result = await measure(subject, lowerings, effort).finally(subject.close);
  // A pipeline that does not compile draws nothing, very quickly.
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return result;
}

for (const shader of SHADERS.filter(({ name }) => names.includes(name))) {
  const result = await resultOf(shader).catch((error) => ({ error: error.stack }));
  await new Promise((sent) => process.send({ name: shader.name, ...result }, sent));
}
// Dawn, and the libraries' timers, would keep the process alive.
process.exit();
