// Runs in a page: has a library draw one scene, and watches what reaches the driver.

/** Each shader that was compiled: its `source` as the driver got it, `stage`, and any `error`. */
const compiled = [];
const linkErrors = [];
let scene;

/** Call it before lowerkit is loaded, so that it lies between that and the browser. */
export function watchDriver() {
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const { compileShader, linkProgram, getShaderSource, getShaderParameter } = prototype;
    prototype.compileShader = function (shader) {
      compileShader.call(this, shader);
      const about = (name) => getShaderParameter.call(this, shader, this[name]);
      compiled.push({
        source: getShaderSource.call(this, shader),
        stage: about('SHADER_TYPE') === this.VERTEX_SHADER ? 'vert' : 'frag',
        error: about('COMPILE_STATUS') ? undefined : this.getShaderInfoLog(shader),
      });
    };
    prototype.linkProgram = function (program) {
      linkProgram.call(this, program);
      if (this.getProgramParameter(program, this.LINK_STATUS)) return;
      linkErrors.push(this.getProgramInfoLog(program));
    };
  }
}

export const driverSaw = () => ({ compiled, linkErrors });

export async function importAuto() {
  await import('lowerkit/auto');
}

/** In place of `importAuto`, where there are options. */
export async function lowerEachContext(options) {
  const { init, lowerContext } = await import('lowerkit/glsl');
  await init();
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    const context = getContext.call(this, kind, ...rest);
    if (context && kind.includes('webgl')) lowerContext(context, options);
    return context;
  };
}

/** `name` is from scenes/list.js. */
export const loadLibrary = (name) => import(`./scenes/${name.split('/')[0]}.js`);

export async function createScene(name, [width, height]) {
  const [, title, version = '2'] = name.split(/[/@]/);
  // Some effects make their noise from it, and it must be the same in each page.
  let state = 1;
  Math.random = () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  scene = await (await loadLibrary(name)).createScene(title, canvas, +version);
  if (scene.gl instanceof WebGL2RenderingContext !== (version === '2')) {
    throw new Error(`${name} did not get WebGL ${version}`);
  }
}

function pixels(width, height) {
  const { gl } = scene;
  const bytes = new Uint8Array(width * height * 4);
  const bound = gl.getParameter(gl.FRAMEBUFFER_BINDING);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  gl.bindFramebuffer(gl.FRAMEBUFFER, bound);
  return bytes;
}

/** Reading a pixel waits for the driver, where `finish` does not. */
export function drawFrames(count) {
  for (let frame = 0; frame < count; frame++) {
    scene.draw();
    pixels(1, 1);
  }
}

/** Draws a frame, and gives base64 of its RGBA values, as floats from 0 to 1. */
export function picture() {
  scene.draw();
  const { drawingBufferWidth: width, drawingBufferHeight: height } = scene.gl;
  const values = scene.read?.() ?? Array.from(pixels(width, height), (it) => it / 255);
  return new Uint8Array(Float32Array.from(values).buffer).toBase64();
}
