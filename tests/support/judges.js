// Finds the outside programs that judge our output.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { machine } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { cache, isCached } from '../../scripts/setup/cache.js';

export const LLVM_VERSION = 22;
export const CONDA_LLVM = `llvm-${LLVM_VERSION}`;
/** SPIRV-Tools, glslang, lavapipe, and Vulkan's loader and headers. */
export const CONDA_VULKAN = 'vulkan-1';

/** Dawn, with Tint, as a Node module. At 130 MB it is too large for a dev dependency. */
export const DAWN = 'webgpu@0.6.2';

/** A library whose shaders use f16. At 150 MB it is too large as well. */
export const ONNXRUNTIME = 'onnxruntime-web@1.31.1';

/** Libraries that draw or compute with WebGL. Each is 100 MB or more. */
export const WEBGL_LIBRARIES = {
  babylon: 'babylonjs@9.39.0',
  pixi: 'pixi.js@8.23.0',
  tfjs: '@tensorflow/tfjs@4.22.0',
};

/** Drives a stock Firefox, which Playwright cannot. */
export const PUPPETEER = 'puppeteer-core@24.43.1';

/** The crate naga-cli, which `cargoInstall` builds. */
export const NAGA_VERSION = '30.0.1';
const NAGA = `naga-${NAGA_VERSION}`;

const onPath = (name) => which.sync(name, { nothrow: true }) ?? undefined;

/** Where the machine may keep LLVM 22: where its llvm-config says, or where Debian puts it. */
function findLlvmFolders() {
  const folders = [`/usr/lib/llvm-${LLVM_VERSION}/bin`];
  const config = onPath(`llvm-config-${LLVM_VERSION}`) ?? onPath('llvm-config');
  if (config) {
    const printed = execFileSync(config, ['--version', '--bindir'], { encoding: 'utf8' });
    const [version, folder] = printed.split(/\r?\n/);
    if (version.startsWith(`${LLVM_VERSION}.`)) folders.unshift(folder);
  }
  return folders;
}

const machineFolders = findLlvmFolders();
const condaFolders = ['bin', 'libexec/llvm'].map((folder) => join(cache, CONDA_LLVM, folder));

/** The path of one of LLVM 22's tools, such as `llvm-as` or `clang`, or undefined. */
export function llvm(tool) {
  const folders = [...machineFolders, ...(isCached(CONDA_LLVM) ? condaFolders : [])];
  return folders.map((folder) => join(folder, tool)).find(existsSync);
}

const inVulkan = (path) => (isCached(CONDA_VULKAN) ? join(cache, CONDA_VULKAN, path) : undefined);
const inPackage = (name, path) =>
  isCached(name) ? join(cache, name, 'node_modules', path) : undefined;

const debianLibrary = (name) => [`/usr/lib/${machine()}-linux-gnu/${name}`].find(existsSync);

const otherJudges = {
  vulkan: () => inVulkan('.'),
  lavapipe: () => inVulkan(`share/vulkan/icd.d/lvp_icd.${machine()}.json`),
  swiftshader: () => ['/usr/lib/chromium/vk_swiftshader_icd.json'].find(existsSync),
  egl: () => debianLibrary('libEGL.so.1'),
  gles: () => debianLibrary('libGLESv2.so.2'),
  llvmpipe: () => debianLibrary('dri/swrast_dri.so'),
  dawn: () => inPackage(DAWN, 'webgpu/index.js'),
  onnxruntime: () => inPackage(ONNXRUNTIME, 'onnxruntime-web/dist'),
  babylon: () => inPackage(WEBGL_LIBRARIES.babylon, 'babylonjs'),
  pixi: () => inPackage(WEBGL_LIBRARIES.pixi, 'pixi.js/dist'),
  tfjs: () => inPackage(WEBGL_LIBRARIES.tfjs, '@tensorflow/tfjs/dist'),
  naga: () => (isCached(NAGA) ? join(cache, NAGA, 'bin/naga') : undefined),
  'spirv-cross': () => onPath('spirv-cross'),
  chromium: () => process.env.CHROMIUM || onPath('chromium') || onPath('chromium-browser'),
  chromedriver: () => process.env.CHROMEDRIVER || onPath('chromedriver'),
  firefox: () => process.env.FIREFOX || onPath('firefox') || onPath('firefox-esr'),
  puppeteer: () => inPackage(PUPPETEER, 'puppeteer-core'),
  libclc: () => ['/usr/lib/clc/amdgcn-amd-amdhsa.bc'].find(existsSync),
};

/** The path of one of the judges above or of an LLVM tool, or undefined. */
export function judge(name) {
  return Object.hasOwn(otherJudges, name) ? otherJudges[name]() : llvm(name);
}

/** Options for node:test that skip a test unless it can run. With LOWERKIT_NO_SKIP, that throws. */
export function skipUnless(canRun, reason) {
  if (canRun) return {};
  if (process.env.LOWERKIT_NO_SKIP) throw new Error(`${reason} (LOWERKIT_NO_SKIP is set)`);
  return { skip: reason };
}

/** Options for node:test that skip a test whose judges are missing. */
export function needs(...names) {
  const missing = names.filter((name) => !judge(name));
  return skipUnless(missing.length === 0, `missing judge: ${missing.join(', ')}`);
}
