// Builds runner.c for some operations, and judges a device by it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { llvm } from '../../support/judges.js';
import { scratch } from '../../support/scratch.js';
import { inputCount } from './operations.js';

export const HERE = fileURLToPath(new URL('.', import.meta.url));

/** Inputs to one checksum, and to one invocation. */
export const BLOCK = 32;
/** Inputs to one dispatch: three u64 each, followed by the checksums. */
export const BATCH = Math.min(inputCount(2 ** 16), 2 ** 18);
/** Of 64 invocations. */
export const WORKGROUPS = BATCH / BLOCK / 64;

/** A function that runs the program. `lowered` is the IR that `compare` calls. */
export function runner(operations, lowered = '') {
  const rows = operations.map(({ name, type, c, host = c }) => `row(${name}, ${type}, ${host})`);
  const folder = scratch({
    'operations.h': `#define BLOCK ${BLOCK}\n#define EACH(row) ${rows.join(' ')}\n`,
    'lowered.ll': lowered,
  });
  const flags = ['-O2', '-ffp-contract=off', '-fwrapv', '-Wno-override-module', '-I.', '-lm'];
  const files = [join(HERE, 'runner.c'), 'lowered.ll', '-o', 'runner'];
  execFileSync(llvm('clang'), [...files, ...flags], { cwd: folder });
  return (...args) =>
    execFileSync(join(folder, 'runner'), args.map(String), { maxBuffer: 2 ** 26 });
}

/** `dispatch` takes a batch's buffer, and gives the bytes of its checksums. */
export async function assertSameAsHost(operations, dispatch) {
  const run = runner(operations);
  const words = (bytes) => new Uint32Array(new Uint8Array(bytes).buffer);
  for (let first = 0; first < inputCount(BATCH); first += BATCH) {
    const buffer = run('batch', first, BATCH);
    const wanted = words(buffer.subarray(24 * BATCH));
    const got = words(await dispatch(buffer.fill(0, 24 * BATCH)));
    const faults = {};
    for (const [at, sum] of wanted.entries()) {
      const block = Math.floor(at / operations.length);
      if (got[at] !== sum)
        faults[operations[at % operations.length].name] ??= first + block * BLOCK;
    }
    assert.deepEqual(faults, {}, `the first wrong blocks begin at ${JSON.stringify(faults)}`);
  }
}
