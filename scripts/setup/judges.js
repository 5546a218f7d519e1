// Installs the outside judges that are missing, where this machine allows it.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import {
  CONDA_LLVM,
  CONDA_VULKAN,
  DAWN,
  judge,
  LLVM_VERSION,
  NAGA_VERSION,
  ONNXRUNTIME,
  PUPPETEER,
  WEBGL_LIBRARIES,
} from '../../tests/support/judges.js';
import { cache, cached, withLock } from './cache.js';
import { condaCreate, hasConda } from './conda.js';
import { cachedPackage, npmInstall } from './npm.js';
import { probe, run, toStderr } from './process.js';
import { cargoInstall } from './rust.js';

const DEBIAN_PACKAGES = {
  llc: `llvm-${LLVM_VERSION}`,
  FileCheck: `llvm-${LLVM_VERSION}-tools`,
  clang: `clang-${LLVM_VERSION}`,
  libclc: `libclc-${LLVM_VERSION}`,
  chromium: 'chromium',
  chromedriver: 'chromium-driver',
  firefox: 'firefox-esr',
  egl: 'libegl1',
  gles: 'libgles2',
  llvmpipe: 'libgl1-mesa-dri',
  'spirv-cross': 'spirv-cross',
};
const CONDA_PACKAGES = { llc: 'llvm-tools', FileCheck: 'llvmdev', clang: 'clang' };
const VULKAN_PACKAGES = [
  'spirv-tools',
  'glslang',
  'mesa-lavapipe',
  'libvulkan-headers',
  'libvulkan-loader',
];

const missingFrom = (packages) => Object.keys(packages).filter((name) => !judge(name));

async function installFromDebian() {
  const options = { ...toStderr, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  const apt = (...args) =>
    run('apt-get', ['-qq', '-o', 'DPkg::Lock::Timeout=600', ...args], options);
  await apt('update');
  // One package that this release lacks must not keep out the others.
  const offered = missingFrom(DEBIAN_PACKAGES)
    .map((name) => DEBIAN_PACKAGES[name])
    .filter((name) => probe('apt-cache', ['show', name]));
  console.error(`Installing ${offered.join(', ')}`);
  await apt('install', '--no-install-recommends', ...offered);
}

function installFromConda() {
  const packages = Object.values(CONDA_PACKAGES).map((name) => `${name}=${LLVM_VERSION}`);
  return cached(CONDA_LLVM, (folder) => condaCreate(folder, packages));
}

async function installDawn(folder) {
  await npmInstall(folder, DAWN);
  if (process.platform !== 'linux') return;
  // Dawn looks for Vulkan's loader beside itself, and the machine may have none.
  const beside = join(folder, `node_modules/webgpu/dist/linux-${process.arch}/libvulkan.so.1`);
  symlinkSync(join(cache, CONDA_VULKAN, 'lib/libvulkan.so.1'), beside);
}

/** A failure here is only a warning: the tests that need a missing judge name it. */
const warn = (error) => console.error(`warning: could not install a judge: ${error.message}`);

export async function installJudges() {
  const canUseApt = () => process.getuid?.() === 0 && probe('apt-get', ['--version']);
  if (missingFrom(DEBIAN_PACKAGES).length > 0 && canUseApt()) {
    await withLock(join(cache, 'apt'), installFromDebian).catch(warn);
  }
  if (missingFrom(CONDA_PACKAGES).length > 0 && hasConda()) await installFromConda().catch(warn);
  if (!judge('vulkan') && hasConda()) {
    await cached(CONDA_VULKAN, (folder) => condaCreate(folder, VULKAN_PACKAGES)).catch(warn);
  }
  await cached(DAWN, installDawn).catch(warn);
  for (const name of [ONNXRUNTIME, PUPPETEER, ...Object.values(WEBGL_LIBRARIES)]) {
    await cachedPackage(name).catch(warn);
  }
}

/** Apart from the rest, since it needs Rust and takes minutes to build. */
export const installNaga = () => cargoInstall('naga-cli', NAGA_VERSION).catch(warn);
