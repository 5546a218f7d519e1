// Makes a WebGL context, or all of a class, lower every shader. It imports no engine.
import { createCachedLower } from '../live/cache.js';
import { patchMethod } from '../live/patch.js';
import { sharedMap } from '../live/shared.js';
import { isInnerCall, withInnerCalls } from './inner-calls.js';
import { asItIs, isLowered, noteCompile, noteLink, shaders, stateOf } from './records.js';
import { settleProgram, settleShader } from './refusals.js';

/** @import { Settings } from '../live/settings.js' */
/** @import { Source } from './records.js' */

/**
 * By context or prototype.
 * @type {WeakMap<object, (original: string) => Source>}
 */
const lowerings = sharedMap('webgl.lowerings');

/** Each takes a program first, and waits for its link anyway, or changes what a second link would give. */
const AFTER_LINK =
  `useProgram validateProgram getProgramInfoLog getAttribLocation getUniformLocation
  getActiveAttrib getActiveUniform getActiveUniforms getUniformIndices getFragDataLocation
  getUniformBlockIndex getActiveUniformBlockName getActiveUniformBlockParameter uniformBlockBinding
  getTransformFeedbackVarying attachShader bindAttribLocation transformFeedbackVaryings`.split(
    /\s+/,
  );

/** KHR_parallel_shader_compile's. */
const COMPLETION_STATUS = 0x91b1;

/** three.js leaves the name empty unless the material has one. */
const labelOf = (/** @type {string} */ text) =>
  (/#define SHADER_NAME[ \t]+(\S.*)/.exec(text) ??
    /#define SHADER_TYPE[ \t]+(\S.*)/.exec(text))?.[1].trim() ?? '';

/** @param {Settings} settings */
function createLowering(settings) {
  const options = { ...settings.options, finished: true };
  const lowerCached = createCachedLower({ ...settings, options });
  return (/** @type {string} */ original) => {
    const label = labelOf(original);
    return { original, code: lowerCached(original, label), label, onShader: settings.onShader };
  };
}

/**
 * A context's own settings outrank those of its prototype.
 * @param {object} target A context, or the prototype of WebGL 1's or 2's.
 * @param {Settings} settings
 */
export function patchContext(target, settings) {
  const lowering = createLowering(settings);
  lowerings.set(target, lowering);

  /** @type {(name: string, replacement: Parameters<typeof patchMethod>[2]) => void} */
  const patch = (name, replacement) => {
    if (!(name in target)) return;
    patchMethod(target, name, (next, gl, ...args) =>
      isInnerCall() ? next(...args) : replacement(next, gl, ...args),
    );
  };

  /** @type {(name: string, note: (gl: any, first: any, result: any) => void) => void} */
  const after = (name, note) =>
    patch(name, (next, gl, ...args) => {
      const result = withInnerCalls(() => next(...args));
      note(gl, args[0], result);
      return result;
    });

  /** @type {(name: string, settle: (gl: any, ...args: any[]) => unknown) => void} */
  const before = (name, settle) =>
    patch(name, (next, gl, ...args) => {
      settle(gl, ...args);
      return next(...args);
    });

  patch('shaderSource', (next, gl, ...args) => {
    const [shader, text] = args;
    // A lost context may have given null for a shader. What then happens is the browser's to say.
    if (Object(shader) !== shader || args.length < 2) return next(...args);
    // WebGL takes whatever converts to a string.
    const source = (lowerings.get(gl) ?? lowerings.get(target) ?? lowering)(`${text}`);
    withInnerCalls(() => next(shader, source.code));
    Object.assign(stateOf(gl, shader), { given: source, setSource: next });
    return undefined;
  });

  patch('getShaderSource', (next, _gl, ...args) => {
    const text = next(...args);
    const given = shaders.get(args[0])?.given;
    return text && given && isLowered(given) ? given.original : text;
  });

  after('createShader', (_gl, type, shader) => {
    if (shader) shaders.set(shader, { type, given: asItIs('') });
  });
  after('compileShader', noteCompile);
  after('linkProgram', (gl, program) => {
    // A program that is in use can draw with no further call.
    if (noteLink(gl, program) && gl.getParameter(gl.CURRENT_PROGRAM) === program) {
      settleProgram(gl, program);
    }
  });

  before('getShaderInfoLog', settleShader);
  before('getShaderParameter', (gl, shader, name) => {
    if (name === gl.COMPILE_STATUS) settleShader(gl, shader);
  });
  before('getProgramParameter', (gl, program, name) => {
    const doesNotWait = [COMPLETION_STATUS, gl.DELETE_STATUS, gl.ATTACHED_SHADERS].includes(name);
    if (!doesNotWait) settleProgram(gl, program);
  });
  for (const name of AFTER_LINK) before(name, settleProgram);
}
