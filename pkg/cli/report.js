// Shows failures and warnings, and decides the exit code.
import { getSystemErrorMap } from 'node:util';
import { LowerError } from '../api.js';
import { STDERR_FD, writeAll } from './descriptor.js';

const EXIT = { failure: 1, usage: 2, internal: 3 };

/** The command line is wrong. */
export class UsageError extends Error {}

/** A file could not be read or written. */
export class FileError extends Error {
  /**
   * @param {'read' | 'write'} action
   * @param {string} path
   * @param {any} cause
   */
  constructor(action, path, cause) {
    const reason = getSystemErrorMap().get(cause.errno)?.[1] ?? cause.message;
    super(`cannot ${action} ${path}: ${reason}`, { cause });
  }
}

/**
 * @param {'error' | 'warning'} severity
 * @param {{ message: string, frame?: string }} diagnostic
 */
export function show(severity, { message, frame }) {
  try {
    writeAll(STDERR_FD, `${severity}: ${message}\n${frame ? `${frame.trimEnd()}\n` : ''}`);
  } catch {
    // The exit code is all that is left to say it with.
    process.exitCode ||= EXIT.failure;
  }
}

/** @param {unknown} error */
export function isUsageError(error) {
  return (
    error instanceof UsageError || (error instanceof LowerError && error.code === 'invalid-option')
  );
}

/** @param {any} error */
function exitCodeOf(error) {
  if (isUsageError(error)) return EXIT.usage;
  if (error instanceof LowerError) return error.code === 'internal' ? EXIT.internal : EXIT.failure;
  return error instanceof FileError || error.syscall ? EXIT.failure : EXIT.internal;
}

/** @param {any} error */
const isPlaced = (error) => error.offset !== undefined;

/**
 * @param {any} error
 * @param {string} [filename] The input at fault, for a message that does not name it.
 */
export function reportFailure(error, filename) {
  const unnamed = filename && error instanceof LowerError && !isPlaced(error);
  show('error', {
    message: `${unnamed ? `${filename}: ` : ''}${error.message}`,
    frame: error.frame,
  });
  process.exitCode = Math.max(Number(process.exitCode ?? 0), exitCodeOf(error));
}
