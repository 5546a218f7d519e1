// Writes to an open file, pipe or terminal: all of the bytes, or an error.
import { writeSync } from 'node:fs';
import { isatty } from 'node:tty';

export const STDOUT_FD = 1;
export const STDERR_FD = 2;

/** @param {number} milliseconds */
const sleep = (milliseconds) =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/**
 * Node's own streams overlook a write to a file that stops short, and `console` hides every error.
 * @param {number} fd
 * @param {string | Uint8Array} data
 */
export function writeAll(fd, data) {
  // Only those streams can show Unicode on a Windows console.
  if (isatty(fd) && (fd === STDOUT_FD || fd === STDERR_FD)) {
    process[fd === STDOUT_FD ? 'stdout' : 'stderr'].write(data);
    return;
  }
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  let written = 0;
  while (written < bytes.length) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (/** @type {any} */ error) {
      // A reader that stops early, as `head` does, is no failure.
      if (error.code === 'EPIPE') return;
      // Whoever shares a pipe can make it non-blocking, and then a full one refuses a write.
      if (error.code !== 'EAGAIN') throw error;
      sleep(1);
    }
  }
}
