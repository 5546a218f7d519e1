// Sends each output where its path leads: to a file, a device or an open descriptor.
import * as fs from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { STDOUT_FD, writeAll } from './descriptor.js';
import { FileError } from './report.js';
import { stageFile, stageFolder, transact } from './transaction.js';

export const STDOUT = '-';

/** Where /dev/stderr and its kin lead, on macOS and on Linux. Captures the process, and the fd. */
const DESCRIPTOR = /^\/(?:dev|proc\/(\d+)(?:\/task\/\d+)?)\/fd\/(\d+)$/;

/**
 * @template T
 * @param {string} path
 * @param {() => T} action
 */
function writing(path, action) {
  try {
    return action();
  } catch (cause) {
    throw new FileError('write', path === STDOUT ? 'standard output' : path, cause);
  }
}

/**
 * Writes lines to standard output.
 * @param {string} text
 */
export const print = (text) => writing(STDOUT, () => writeAll(STDOUT_FD, `${text}\n`));

/** @param {string} path */
const statOf = (path) => fs.statSync(path, { throwIfNoEntry: false });

/** @param {string} path */
export const namesFolder = (path) =>
  /[\\/]$/.test(path) || writing(path, () => statOf(path))?.isDirectory();

/**
 * Unlike `join`, this keeps each `..`, which after a link leads elsewhere than its text says.
 * @param {string} folder
 * @param {string} path
 */
export const inFolder = (folder, path) => (folder.endsWith(sep) ? folder : folder + sep) + path;

/**
 * The real path of a folder that may be yet to be made.
 * @param {string} path
 * @returns {string}
 */
function realFolder(path) {
  const parent = dirname(path);
  const here = parent === path ? path : join(realFolder(parent), basename(path));
  return fs.existsSync(here) ? fs.realpathSync.native(here) : here;
}

/**
 * Where a write to `path` lands. Unlike realpath, this follows a link to a file yet to be made,
 * and stops at a descriptor.
 * @param {string} path
 * @returns {string}
 */
function followLinks(path) {
  const folder = fs.realpathSync.native(dirname(path));
  const here = join(folder, basename(path));
  if (DESCRIPTOR.test(here)) return here;
  const isLink = fs.lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink) return here;
  const target = fs.readlinkSync(here);
  return followLinks(isAbsolute(target) ? target : inFolder(folder, target));
}

/**
 * Node keeps pipes to itself at low numbers, where a forgotten `5>file` would send the output.
 * @param {string} path A descriptor of ours under /proc.
 */
function isPipeToOurselves(path) {
  const pipe = fs.readlinkSync(path);
  const readsIt = (/** @type {string} */ number) => {
    const link = join(dirname(path), number);
    const mode = fs.lstatSync(link, { throwIfNoEntry: false })?.mode ?? 0;
    return (mode & fs.constants.S_IRUSR) !== 0 && fs.readlinkSync(link) === pipe;
  };
  return pipe.startsWith('pipe:') && fs.readdirSync(dirname(path)).some(readsIt);
}

/**
 * Writes to a descriptor, a device or a pipe, none of which a new file could stand in for.
 * @param {string} path
 * @param {string | Uint8Array} text
 */
function writeStream(path, text) {
  const [, pid, number] = DESCRIPTOR.exec(path) ?? [];
  if (number && (!pid || pid === fs.readlinkSync('/proc/self'))) {
    if (pid && isPipeToOurselves(path)) throw new Error('it is not open for writing');
    // To open it anew would lose its position, and fails on a socket.
    return writeAll(Number(number), text);
  }
  const fd = fs.openSync(path, number ? 'a' : 'w');
  try {
    writeAll(fd, text);
  } finally {
    fs.closeSync(fd);
  }
}

/**
 * @param {{ path: string, text: string | Uint8Array }} output
 * @param {string} [folder] The real path of its folder, if we are to make that.
 */
function locate({ path, text }, folder) {
  if (path === STDOUT) return { path, text, destination: `/dev/fd/${STDOUT_FD}`, isStream: true };
  const place = folder ? join(folder, basename(path)) : path;
  const existing = writing(path, () => statOf(place));
  if (existing?.isDirectory()) throw new FileError('write', path, { message: 'it is a folder' });
  const isFolderThere = fs.existsSync(dirname(place));
  const destination = isFolderThere ? writing(path, () => followLinks(place)) : place;
  const isStream = DESCRIPTOR.test(destination) || existing?.isFile() === false;
  return { path, text, destination, existing, isStream };
}

/**
 * Links can make two names one file, and one output would then be lost.
 * @param {ReturnType<typeof locate>[]} files
 */
function refuseTwins(files) {
  const pathByFile = new Map();
  for (const { path, destination, existing } of files) {
    const file = existing && existing.nlink > 1 ? `${existing.dev}:${existing.ino}` : destination;
    const twin = pathByFile.get(file);
    if (twin) throw new FileError('write', path, { message: `it is the same file as ${twin}` });
    pathByFile.set(file, path);
  }
}

/**
 * Writes all of the files or none.
 * @param {{ path: string, text: string | Uint8Array }[]} outputs
 * @param {string} [folder] Made first, if it is missing.
 */
export async function writeOutputs(outputs, folder) {
  const real = folder && writing(folder, () => realFolder(folder));
  const located = outputs.map((output) => locate(output, real));
  const files = located.filter(({ isStream }) => !isStream);
  refuseTwins(files);
  // A stream can block for ever, so it goes while a signal would find nothing to undo.
  for (const { path, text, destination, isStream } of located) {
    if (isStream) writing(path, () => writeStream(destination, text));
  }
  if (files.length === 0) return;

  /** @type {Parameters<typeof transact>[0]} */
  const stages = files.map(({ path, text, destination, existing }) => (onUndo) => {
    const bytes = typeof text === 'string' ? Buffer.from(text) : text;
    const commit = writing(path, () => stageFile(destination, bytes, existing, onUndo));
    return () => writing(path, commit);
  });
  if (real) stages.unshift((onUndo) => writing(folder, () => stageFolder(real, onUndo)));
  await transact(stages);
}
