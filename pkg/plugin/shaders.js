// What the plugins share: which files are shaders, and lowering one in whatever form it comes.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { LowerError } from '../api.js';
import { moduleOf, readModule } from './module.js';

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

export const SHADER_FILE = /\.(wgsl|spv)$/;

/** What a plugin for assets exports in place of the text. */
const ADDRESS = /^data:|^\S+\.(wgsl|spv)(\?\S*)?$/;

/** A browser refuses it, so most likely a preprocessor was meant to run first. */
const INCLUDE = /^[ \t]*#include\b/m;

export const isBinary = (/** @type {string} */ file) => file.endsWith('.spv');

/** For a bundler that prints no `frame` by itself. */
export const withFrame = (/** @type {Report} */ { message, frame }) =>
  frame ? `${message}\n${frame}` : message;

/**
 * An import's file, query and fragment. A `#` elsewhere in a path is part of a name.
 * @param {string} id
 */
export function splitId(id) {
  const [file] = id.split(/\?|(?<=\.wgsl|\.spv)#/);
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

const engineFor = (/** @type {string} */ file) =>
  isBinary(file) ? import('../node.js') : import('../wgsl/node.js');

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
    const engine = await engineFor(file);
    try {
      const filename = isPreprocessed ? `${file} (preprocessed)` : file;
      const result = engine.lower(source, { ...options, filename });
      for (const warning of result.warnings) reporter.warn(report(warning));
      const code = typeof result.code === 'string' ? withoutBom(result.code) : result.code;
      if (typeof code === 'string' && INCLUDE.test(code)) {
        const message = `${file} still has an #include, and what that names is not lowered. ${preprocessorHint}`;
        reporter.warn({ id: file, message: message.trimEnd() });
      }
      given.add(digestOf(code));
      return /** @type {string | Uint8Array} */ (code);
    } catch (error) {
      if (!(error instanceof LowerError)) throw error;
      return reporter.error(report(error));
    }
  }

  /**
   * @param {string} file
   * @param {Reporter} reporter
   */
  const lowerFile = async (file, reporter) => lower(await readFile(file), file, reporter);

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
    if (found && (found.text === undefined || ADDRESS.test(found.text) || isBinary(file))) {
      reporter.warn(notLowered(file, 'another plugin has made it something other than its text'));
      return undefined;
    }
    const text = found?.text ?? loaded;
    const onDisk = await readFile(file, 'utf8').catch(() => text);
    const isPreprocessed = withoutBom(onDisk) !== withoutBom(text);
    const code = await lower(found ? text : source, file, reporter, isPreprocessed);
    const module = found
      ? loaded.slice(0, found.start) + JSON.stringify(code) + loaded.slice(found.end)
      : moduleOf(code);
    return { code, module };
  }

  /**
   * @param {string | Uint8Array} source
   * @param {string} file
   */
  async function needsLowering(source, file) {
    const digest = digestOf(source);
    if (given.has(digest)) return false;
    const engine = await engineFor(file);
    try {
      return digestOf(engine.lower(source, options).code) !== digest;
    } catch (error) {
      if (!(error instanceof LowerError)) throw error;
      return true;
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

  return { isOurs, lowerFile, lowerLoaded, needsLowering, checkCopy };
}
