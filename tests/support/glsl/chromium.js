// Pages in Chromium whose WebGL runs on a driver of our choice.
import { join } from 'node:path';
import { root } from '../../../scripts/setup/process.js';
import { launch, serveTogether } from '../browser.js';
import { judge, needs, WEBGL_LIBRARIES } from '../judges.js';

const ONLY_LOOPBACK = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

/** Without the second flag, Chromium falls back to SwiftShader in silence. */
const onBackEnd = (name) => [`--use-angle=${name}`, '--ignore-gpu-blocklist'];

const DRIVERS = {
  swiftshader: { judges: ['swiftshader'], flags: [], renderer: /SwiftShader/ },
  lavapipe: {
    judges: ['lavapipe'],
    flags: onBackEnd('vulkan'),
    environment: () => ({ VK_ICD_FILENAMES: judge('lavapipe') }),
    renderer: /Vulkan.*llvmpipe/,
  },
  // Mesa's OpenGL ES. As on a phone, its mediump has 16 bits, where that of the others has 32.
  llvmpipe: {
    judges: ['llvmpipe', 'egl', 'gles'],
    flags: onBackEnd('gles-egl'),
    environment: () => ({ EGL_PLATFORM: 'surfaceless', LIBGL_ALWAYS_SOFTWARE: '1' }),
    renderer: /llvmpipe.*OpenGL ES/,
  },
};

export const WEBGL_DRIVERS = Object.keys(DRIVERS);

export const needsWebgl = (driver, ...more) =>
  needs('chromium', ...DRIVERS[driver].judges, ...more);

/** Runs in the page. */
function rendererName() {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  return gl?.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
}

/** A browser that closes when `t` ends. It throws unless WebGL really is on `driver`. */
export async function launchOn(t, driver, { env = process.env, flags = [] } = {}) {
  const args = [...DRIVERS[driver].flags, ONLY_LOOPBACK, ...flags];
  const browser = await launch(t, args, { env: { ...env, ...DRIVERS[driver].environment?.() } });
  const page = await browser.newPage();
  const renderer = await page.evaluate(rendererName);
  await page.close();
  if (!DRIVERS[driver].renderer.test(renderer)) {
    throw new Error(`Chromium's WebGL is on ${renderer}, not on ${driver}`);
  }
  return browser;
}

/** Serves the package, the tests' files and the libraries. Gives the address of a page among them. */
export async function servePage(t) {
  const ours = ['pkg', 'tests', 'node_modules'].map((name) => [name, join(root, name)]);
  const theirs = Object.keys(WEBGL_LIBRARIES)
    .filter(judge)
    .map((name) => [name, judge(name)]);
  const address = await serveTogether(t, Object.fromEntries([...ours, ...theirs]));
  return `${address}/tests/support/glsl/page.html`;
}

/**
 * Opens `url`. `call(module, name, ...args)` runs an export of a module there, and `complaints`
 * collects the page's errors and lowerkit's warnings.
 */
export async function openPage(browser, url) {
  const page = await browser.newPage();
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => {
    if (/lowerkit/.test(message.text())) complaints.push(message.text());
  });
  await page.goto(url);
  const inPage = async ([module, name, args]) => (await import(module))[name](...args);
  const call = (module, name, ...args) =>
    page.evaluate(inPage, [new URL(module, url).href, name, args]);
  return { call, complaints, close: () => page.close() };
}
