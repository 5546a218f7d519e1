// What the plugins share: which files are shaders, and lowering one in whatever form it comes.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { LowerError } from '../api.js';
import { EXTENSION, isBinary, isGlsl, lowerAs, SHADER_FILE } from './formats.js';
import { isScript, moduleOf, readModule } from './module.js';

/** @import { PluginOptions } from './types/options.js' */

/**
 * @typedef {object} Report An error or a warning, as Rollup takes it.
 * @property {string} message
 * @property {string} id
 * @property {string} [frame]
 * @property {{ file: string, line: number, column: number }} [loc]
 */
/** @typedef {{ warn(report: Report): void, error(report: Report): never }} Reporter */
/** @typedef {ReturnType<typeof createShaders>} Shaders */

/** What a plugin for assets exports in place of the text. */
const ADDRESS = new RegExp(`^data:|^\\S+${EXTENSION}(\\?\\S*)?$`);

const END_OF_FILE_NAME = new RegExp(`\\?|(?<=${EXTENSION})#`);

/** A browser refuses it, so most likely a preprocessor was meant to run first. */
const INCLUDE = /^[ \t]*#include\b/m;

/** Less `#include <name>`, which three.js and Babylon.js expand as the app runs. */
const GLSL_INCLUDE = /^[ \t]*#include\b(?![ \t]*<)/m;

/** For a bundler that prints no `frame` by itself. */
export const withFrame = (/** @type {Report} */ { message, frame }) =>
  frame ? `${message}\n${frame}` : message;

/**
 * An import's file, query and fragment. A `#` elsewhere in a path is part of a name.
 * @param {string} id
 */
export function splitId(id) {
  const [file] = id.split(END_OF_FILE_NAME);
  const [query] = id.slice(file.length).split('#');
  const has = (/** @type {string} */ key) => new URLSearchParams(query).has(key);
  return { file, query, fragment: id.slice(file.length + query.length), has };
}

/**
 * @param {string} file
 * @param {string} reason
 * @returns {Report}
 */
export const notLowered = (file, reason) => ({
  id: file,
  message: `${file} is not lowered: ${reason}. If that is meant, add it to lowerkit's \`exclude\`.`,
});

export const digestOf = (/** @type {string | Uint8Array} */ code) =>
  createHash('sha256').update(code).digest('hex');

// A BOM belongs to the file and not to its text, and a browser refuses a shader that has one.
const withoutBom = (/** @type {string} */ text) => text.replace(/^\uFEFF/, '');

const asText = (/** @type {string | Uint8Array} */ source) =>
  typeof source === 'string' ? source : Buffer.from(source).toString();

/** A wrong option is wrong for every file. */
const isPassedOver = (/** @type {string} */ file, /** @type {LowerError} */ error) =>
  isGlsl(file) && error.code !== 'invalid-option';

/**
 * @param {PluginOptions} [pluginOptions]
 * @param {string} [preprocessorHint] How to have a preprocessor run first, under this bundler.
 */
export function createShaders({ exclude = [], ...options } = {}, preprocessorHint = '') {
  /** The digest of each shader that came from us. */
  const given = new Set();

  /** @param {string} file */
  function isOurs(file) {
    const path = file.replaceAll('\\', '/');
    // Another plugin's virtual module is no file.
    const isShader = SHADER_FILE.test(path) && !path.startsWith('\0');
    return isShader && ![exclude].flat().some((pattern) => path.search(pattern) >= 0);
  }

  /**
   * Gives undefined, after a warning, for GLSL that cannot be lowered.
   * @param {string | Uint8Array} source
   * @param {string} file
   * @param {Reporter} reporter
   * @param {boolean} [isPreprocessed] Whether the lines of `source` may not be those of the file.
   */
  async function lower(source, file, reporter, isPreprocessed = false) {
    /** @param {{ message: string, frame?: string, line?: number, column?: number }} diagnostic */
    function report({ message, frame, line, column }) {
      const loc = line && column && !isPreprocessed && { loc: { file, line, column: column - 1 } };
      return { message, id: file, frame, ...loc };
    }
    try {
      const filename = isPreprocessed ? `${file} (preprocessed)` : file;
      const result = await lowerAs(source, file, { ...options, filename });
      for (const warning of result.warnings) reporter.warn(report(warning));
      const code = typeof result.code === 'string' ? withoutBom(result.code) : result.code;
      if (typeof code === 'string' && (isGlsl(file) ? GLSL_INCLUDE : INCLUDE).test(code)) {
        const message = `${file} still has an #include, and what that names is not lowered. ${preprocessorHint}`;
        reporter.warn({ id: file, message: message.trimEnd() });
      }
      given.add(digestOf(code));
      return /** @type {string | Uint8Array} */ (code);
    } catch (error) {
      if (!(error instanceof LowerError)) throw error;
      if (!isPassedOver(file, error)) return reporter.error(report(error));
      reporter.warn({ ...report(error), ...notLowered(file, error.message) });
      return undefined;
    }
  }

  /**
   * @param {string} file
   * @param {Reporter} reporter
   */
  async function lowerFile(file, reporter) {
    const source = await readFile(file);
    return (await lower(source, file, reporter)) ?? source;
  }

  /**
   * Warns that a shader went its own way, unless it is GLSL that would stay as it is anyway.
   * @param {string} file
   * @param {string} reason
   * @param {Pick<Reporter, 'warn'>} reporter
   */
  async function warnOfMissed(file, reason, reporter) {
    const isHarmless =
      isGlsl(file) && !(await needsLowering(await readFile(file).catch(() => ''), file));
    if (!isHarmless) reporter.warn(notLowered(file, reason));
  }

  /**
   * Lowers what the other plugins left: a shader, or a module that exports one. Gives it in both
   * forms, or warns and gives undefined.
   * @param {string | Uint8Array} source
   * @param {string} file
   * @param {Reporter} reporter
   */
  async function lowerLoaded(source, file, reporter) {
    const loaded = asText(source);
    const found = readModule(loaded);
    const text = found?.text ?? loaded;
    const onDisk = await readFile(file, 'utf8').catch(() => text);
    const isPreprocessed = withoutBom(onDisk) !== withoutBom(text);
    const isOther = found
      ? found.text === undefined || ADDRESS.test(found.text) || isBinary(file)
      : isGlsl(file) && isPreprocessed && isScript(loaded);
    if (isOther) {
      await warnOfMissed(
        file,
        'another plugin has made it something other than its text',
        reporter,
      );
      return undefined;
    }
    const lowered = await lower(found ? text : source, file, reporter, isPreprocessed);
    // What another plugin made, and we cannot read, may be no shader at all.
    if (lowered === undefined && !found && isPreprocessed) return undefined;
    const code = lowered ?? (found ? text : source);
    const module = found
      ? loaded.slice(0, found.start) + JSON.stringify(code) + loaded.slice(found.end)
      : moduleOf(lowered ?? text);
    return { code, module };
  }

  /**
   * @param {string | Uint8Array} source
   * @param {string} file
   */
  async function needsLowering(source, file) {
    const digest = digestOf(source);
    if (given.has(digest)) return false;
    try {
      return digestOf((await lowerAs(source, file, options)).code) !== digest;
    } catch (error) {
      if (!(error instanceof LowerError)) throw error;
      return !isPassedOver(file, error);
    }
  }

  /**
   * Warns of a shader that reaches the output by a way of its own, unless it needs nothing.
   * @param {string | Uint8Array} source
   * @param {string} file
   * @param {Pick<Reporter, 'warn'>} reporter
   */
  async function checkCopy(source, file, reporter) {
    if (!(await needsLowering(source, file))) return;
    reporter.warn(notLowered(file, 'it is copied to the output, and not imported'));
  }

  return { isOurs, lowerFile, lowerLoaded, needsLowering, checkCopy, warnOfMissed };
}
