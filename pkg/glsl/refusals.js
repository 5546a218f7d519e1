// Goes back to the app's own text where a driver refuses the lowered one. That mends a fault of
// ours, and for a fault of the app's it gives the driver's message about the app's own text.
import { LowerError } from '../api.js';
import { withInnerCalls } from './inner-calls.js';
import { asItIs, isLowered, shaders, unsettledLinks } from './records.js';

/** @import { Source, Stage } from './records.js' */

/** @typedef {{ source: Source, log: string | null }} Refusal */

/** @param {Refusal[]} refusals */
function report(refusals) {
  for (const { source, log } of refusals) {
    const { onShader, label = '' } = source;
    source.onShader = undefined;
    const reason = log?.match(/[^\n\0]+/)?.[0] ?? 'it gives no reason';
    const message = `${label && `${label}: `}the driver refused the lowered shader: ${reason}`;
    const error = /** @type {any} */ (new LowerError({ code: 'refused', message }));
    onShader?.({ label, warnings: [], rewrites: [], milliseconds: 0, error });
  }
}

/**
 * @param {WebGLRenderingContext} gl
 * @param {WebGLShader} shader
 * @param {Pick<Stage, 'setSource'>} stage
 * @param {string} text
 */
function compile(gl, shader, { setSource = gl.shaderSource.bind(gl) }, text) {
  setSource(shader, text);
  gl.compileShader(shader);
}

// A lost context, or an object that is gone, gives null: neither true nor false.
/** @type {(gl: WebGLRenderingContext, shader: WebGLShader) => boolean | null} */
const compileStatus = (gl, shader) => gl.getShaderParameter(shader, gl.COMPILE_STATUS);

/** @type {(gl: WebGLRenderingContext, program: WebGLProgram) => boolean | null} */
const linkStatus = (gl, program) => gl.getProgramParameter(program, gl.LINK_STATUS);

/**
 * Call this where the app is about to wait for a compile.
 * @param {WebGLRenderingContext} gl
 * @param {WebGLShader} shader
 */
export function settleShader(gl, shader) {
  const state = shaders.get(shader);
  const source = state?.compiled;
  if (!state?.isUnsettled || !source) return;
  state.isUnsettled = false;
  const refusals = withInnerCalls(() => {
    if (compileStatus(gl, shader) !== false) return [];
    const log = gl.getShaderInfoLog(shader);
    compile(gl, shader, state, source.original);
    state.compiled = asItIs(source.original);
    // For the next compile, by which time the app may have enabled an extension.
    state.setSource?.(shader, state.given.code);
    return compileStatus(gl, shader) ? [{ source, log }] : [];
  });
  report(refusals);
}

/**
 * Links `program` from new shaders, and leaves it with those that the app attached.
 * @param {WebGLRenderingContext} gl
 * @param {WebGLProgram} program
 * @param {WebGLShader[]} standIns
 */
function linkFrom(gl, program, standIns) {
  const attached = gl.getAttachedShaders(program) ?? [];
  // A shader that the app has deleted lives only while some program holds it.
  const keeper = gl.createProgram();
  for (const shader of attached) {
    gl.attachShader(keeper, shader);
    gl.detachShader(program, shader);
  }
  for (const shader of standIns) gl.attachShader(program, shader);
  gl.linkProgram(program);
  const status = linkStatus(gl, program);
  for (const shader of standIns) gl.detachShader(program, shader);
  for (const shader of attached) gl.attachShader(program, shader);
  gl.deleteProgram(keeper);
  return status;
}

/**
 * A stage whose lowered text compiles keeps it, unless the link then fails again.
 * @param {WebGLRenderingContext} gl
 * @param {WebGLProgram} program
 * @param {(Stage & { shader: WebGLShader })[]} standIns
 * @returns {Refusal[]}
 */
function relink(gl, program, standIns) {
  const link = () =>
    linkFrom(
      gl,
      program,
      standIns.map((it) => it.shader),
    );
  /** @type {(stage: (typeof standIns)[number], log: string | null) => Refusal} */
  const restore = (stage, log) => {
    compile(gl, stage.shader, stage, stage.compiled.original);
    return { source: stage.compiled, log };
  };
  for (const stage of standIns) compile(gl, stage.shader, stage, stage.compiled.code);
  const lowered = standIns.filter((it) => isLowered(it.compiled));
  const failed = lowered.filter((it) => !compileStatus(gl, it.shader));
  const refusals = failed.map((it) => restore(it, gl.getShaderInfoLog(it.shader)));
  if (failed.length > 0 && link()) return refusals;
  const others = lowered.filter((it) => !failed.includes(it));
  if (others.length === 0) return [];
  const log = gl.getProgramInfoLog(program);
  refusals.push(...others.map((it) => restore(it, log)));
  return link() ? refusals : [];
}

/**
 * Call this where the app is about to wait for a link.
 * @param {WebGLRenderingContext} gl
 * @param {WebGLProgram} program
 */
export function settleProgram(gl, program) {
  const stages = unsettledLinks.get(program);
  if (!stages) return;
  unsettledLinks.delete(program);
  const refusals = withInnerCalls(() => {
    if (linkStatus(gl, program) !== false) return [];
    const standIns = stages.flatMap((stage) => {
      const shader = gl.createShader(stage.type);
      return shader ? { ...stage, shader } : [];
    });
    const found = standIns.length === stages.length ? relink(gl, program, standIns) : [];
    for (const { shader } of standIns) gl.deleteShader(shader);
    return found;
  });
  report(refusals);
}
