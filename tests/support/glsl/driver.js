// Runs in a page: compiles and runs shaders in WebGL 1 or 2.

const WIDTH = 64;
const contexts = new Map();

/** With every extension that the driver has. */
export function contextFor(version) {
  if (!contexts.has(version)) {
    const gl = new OffscreenCanvas(1, 1).getContext(version === 2 ? 'webgl2' : 'webgl');
    for (const name of gl.getSupportedExtensions()) gl.getExtension(name);
    contexts.set(version, gl);
  }
  return contexts.get(version);
}

function shaderOf(gl, stage, source) {
  const shader = gl.createShader(stage === 'vert' ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  return shader;
}

/** The compiler's messages, or undefined if it accepts `source`. `stage` is `vert` or `frag`. */
export function compileError(version, stage, source) {
  const gl = contextFor(version);
  const shader = shaderOf(gl, stage, source);
  const isGood = gl.getShaderParameter(shader, gl.COMPILE_STATUS);
  const error = isGood ? undefined : gl.getShaderInfoLog(shader);
  gl.deleteShader(shader);
  if (gl.isContextLost()) throw new Error('the context is lost');
  return error;
}

function link(gl, sources) {
  const program = gl.createProgram();
  const shaders = Object.entries(sources).map(([stage, source]) => shaderOf(gl, stage, source));
  for (const shader of shaders) gl.attachShader(program, shader);
  gl.linkProgram(program);
  const logs = () => [
    ...shaders.map((it) => gl.getShaderInfoLog(it)),
    gl.getProgramInfoLog(program),
  ];
  const error = gl.getProgramParameter(program, gl.LINK_STATUS) ? undefined : logs().join('');
  for (const shader of shaders) gl.deleteShader(shader);
  return { program, error };
}

/** Likewise for a program of `{ vert, frag }`. */
export function linkError(version, sources) {
  const { program, error } = link(contextFor(version), sources);
  contextFor(version).deleteProgram(program);
  return error;
}

const programs = new Map();

function programOf(gl, version, frag) {
  if (!programs.has(frag)) {
    const head = version === 2 ? '#version 300 es\nin' : 'attribute';
    const vert = `${head} vec4 corner; void main() { gl_Position = corner; }`;
    const { program, error } = link(gl, { vert, frag });
    if (error !== undefined) throw new Error(`${error}\n${frag}`);
    programs.set(frag, program);
  }
  return programs.get(frag);
}

function textureOf(gl, version, unit, height, data) {
  const texture = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  const format = version === 2 ? gl.RGBA32F : gl.RGBA;
  gl.texImage2D(gl.TEXTURE_2D, 0, format, WIDTH, height, 0, gl.RGBA, gl.FLOAT, data);
  for (const name of ['MIN_FILTER', 'MAG_FILTER', 'WRAP_S', 'WRAP_T']) {
    const value = name.includes('WRAP') ? gl.CLAMP_TO_EDGE : gl.NEAREST;
    gl.texParameteri(gl.TEXTURE_2D, gl[`TEXTURE_${name}`], value);
  }
  return texture;
}

/** Runs a shader from kernel.js. Each operand, and the result, is base64 of `lanes` floats a pixel. */
export function runKernel({ version, lanes }, source, encoded) {
  const operands = encoded.map((text) => new Float32Array(Uint8Array.fromBase64(text).buffer));
  const place = (at) => Math.floor(at / lanes) * 4 + (at % lanes);
  const gl = contextFor(version);
  const program = programOf(gl, version, source);
  const height = Math.ceil(operands[0].length / (lanes * WIDTH));
  const padded = (values) => {
    const data = new Float32Array(4 * WIDTH * height).fill(1);
    for (let at = 0; at < values.length; at++) data[place(at)] = values[at];
    return data;
  };
  const textures = [...operands, []].map((it, unit) =>
    textureOf(gl, version, unit, height, padded(it)),
  );
  const [framebuffer, corners] = [gl.createFramebuffer(), gl.createBuffer()];
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, textures.at(-1), 0);
  gl.bindBuffer(gl.ARRAY_BUFFER, corners);
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.useProgram(program);
  for (const [unit, name] of ['as', 'bs', 'cs'].entries()) {
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  }
  gl.uniform2f(gl.getUniformLocation(program, 'size'), WIDTH, height);
  gl.viewport(0, 0, WIDTH, height);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const results = padded([]);
  gl.readPixels(0, 0, WIDTH, height, gl.RGBA, gl.FLOAT, results);
  const error = gl.getError();
  if (error) throw new Error(`WebGL error ${error}`);
  for (const texture of textures) gl.deleteTexture(texture);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteBuffer(corners);
  return new Uint8Array(operands[0].map((_, at) => results[place(at)]).buffer).toBase64();
}
