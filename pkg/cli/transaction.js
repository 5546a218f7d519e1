// Changes a set of files so that all are whole, or all are as they were.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';

/** @typedef {(undo: () => void) => void} OnUndo Takes a step to run if the whole is given up. */

const SIGNALS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']);

/** Node hears of a signal when its loop polls, which it surely does between two immediates. */
async function hearSignals() {
  await setImmediate();
  await setImmediate();
}

/**
 * Runs each stage, and then what each returned. A failure or a signal before that undoes them.
 * @param {((onUndo: OnUndo) => (() => void) | void)[]} stages
 */
export async function transact(stages) {
  /** @type {(() => void)[]} */
  let undoSteps = [];
  function undo() {
    for (const step of undoSteps.reverse()) step();
  }
  function stopListening() {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
  /** @param {NodeJS.Signals} signal */
  function interrupt(signal) {
    undo();
    stopListening();
    // A shell stops its script only if we die of the signal.
    process.kill(process.pid, signal);
  }

  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    const commits = [];
    for (const stage of stages) {
      commits.push(stage((step) => undoSteps.push(step)));
      await hearSignals();
    }
    for (const commit of commits) commit?.();
    undoSteps = [];
    await hearSignals();
  } catch (error) {
    undo();
    throw error;
  } finally {
    stopListening();
  }
}

/**
 * @param {string} folder
 * @param {OnUndo} onUndo
 */
export function stageFolder(folder, onUndo) {
  const made = fs.mkdirSync(folder, { recursive: true });
  if (made) onUndo(() => fs.rmSync(made, { recursive: true, force: true }));
}

/**
 * Writes a new file that is to take the name `path`, and the owner and mode of what has it now.
 * @param {string} path
 * @param {Uint8Array} bytes
 * @param {fs.Stats | undefined} existing
 * @param {OnUndo} onUndo
 */
function stageReplacement(path, bytes, existing, onUndo) {
  const temporary = join(dirname(path), `.lowerkit-${Math.random().toString(36).slice(2)}.tmp`);
  const fd = fs.openSync(temporary, 'wx', existing ? 0o600 : 0o666);
  try {
    if (existing) fs.fchownSync(fd, existing.uid, existing.gid);
    fs.writeFileSync(fd, bytes);
    if (existing) fs.fchmodSync(fd, existing.mode);
  } catch (error) {
    fs.rmSync(temporary);
    throw error;
  } finally {
    fs.closeSync(fd);
  }
  onUndo(() => fs.rmSync(temporary, { force: true }));
  return () => fs.renameSync(temporary, path);
}

/**
 * Writes over the file itself. It keeps its length until the end, so that undoing needs no room.
 * @param {string} path
 * @param {Uint8Array} bytes
 * @param {OnUndo} onUndo
 */
function stageOverwrite(path, bytes, onUndo) {
  const old = fs.readFileSync(path);
  let written = 0;
  onUndo(() => {
    fs.writeFileSync(path, old.subarray(0, written), { flag: 'r+' });
    if (written > old.length) fs.truncateSync(path, old.length);
  });
  const fd = fs.openSync(path, 'r+');
  try {
    while (written < bytes.length) written += fs.writeSync(fd, bytes, written);
  } finally {
    fs.closeSync(fd);
  }
  return () => fs.truncateSync(path, bytes.length);
}

/**
 * Replaces a file where a new one can be all that the old one was, since then not even a crash
 * leaves half of it.
 * @param {string} path With no symbolic link in it.
 * @param {Uint8Array} bytes
 * @param {fs.Stats | undefined} existing
 * @param {OnUndo} onUndo
 */
export function stageFile(path, bytes, existing, onUndo) {
  if (!existing) return stageReplacement(path, bytes, existing, onUndo);
  fs.accessSync(path, fs.constants.W_OK);
  const isMounted = existing.dev !== fs.statSync(dirname(path)).dev;
  if (existing.nlink > 1 || isMounted) return stageOverwrite(path, bytes, onUndo);
  try {
    return stageReplacement(path, bytes, existing, onUndo);
  } catch (/** @type {any} */ error) {
    // We may not add to the folder, or not give a file to that owner.
    if (!['EACCES', 'EPERM', 'EINVAL'].includes(error.code)) throw error;
    return stageOverwrite(path, bytes, onUndo);
  }
}
