// Writes outputs so that each file is either whole or as it was.
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { FileError } from './report.js';

export const STDOUT = '-';

/**
 * @template T
 * @param {string} path
 * @param {() => T} action
 */
function writing(path, action) {
  try {
    return action();
  } catch (cause) {
    throw new FileError('write', path, cause);
  }
}

/** @param {string} path */
const statOf = (path) => writing(path, () => fs.statSync(path, { throwIfNoEntry: false }));

/** @param {string} path */
export const namesFolder = (path) => /[\\/]$/.test(path) || statOf(path)?.isDirectory();

/**
 * Where a write to `path` lands. Unlike realpath, this follows a link to a file yet to be made.
 * @param {string} path
 * @returns {string}
 */
function followLinks(path) {
  const folder = fs.realpathSync.native(dirname(path));
  return fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
    ? followLinks(resolve(folder, fs.readlinkSync(path)))
    : join(folder, basename(path));
}

/**
 * Does all of a write that can be undone, and returns the rest.
 * @param {string} path
 * @param {string | Uint8Array} text
 * @param {string[]} leftovers Receives what to remove on failure.
 * @returns {() => void}
 */
function stage(path, text, leftovers) {
  if (path === STDOUT || path === '/dev/stdout') return () => process.stdout.write(text);
  const existing = statOf(path);
  if (existing?.isDirectory()) throw new FileError('write', path, { message: 'it is a folder' });
  // A rename would replace a device or a pipe with a plain file.
  if (existing && !existing.isFile()) {
    return () => writing(path, () => fs.writeFileSync(path, text));
  }
  return writing(path, () => {
    if (existing) fs.accessSync(path, fs.constants.W_OK);
    const destination = followLinks(path);
    const unique = Math.random().toString(36).slice(2);
    const temporary = join(dirname(destination), `.lowerkit-${unique}.tmp`);
    leftovers.push(temporary);
    fs.writeFileSync(temporary, text, { flag: 'wx' });
    if (existing) fs.chmodSync(temporary, existing.mode);
    return () => writing(path, () => fs.renameSync(temporary, destination));
  });
}

/**
 * Writes every output in full before any takes its name.
 * @param {{ path: string, text: string | Uint8Array }[]} outputs
 * @param {string} [folder] Made first, if it is missing.
 */
export function writeOutputs(outputs, folder) {
  /** @type {string[]} */
  const leftovers = [];
  try {
    const made = folder && writing(folder, () => fs.mkdirSync(folder, { recursive: true }));
    if (made) leftovers.push(made);
    const commits = outputs.map(({ path, text }) => stage(path, text, leftovers));
    for (const commit of commits) commit();
  } catch (error) {
    for (const path of leftovers) fs.rmSync(path, { recursive: true, force: true });
    throw error;
  }
}
