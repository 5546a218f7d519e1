// The tool cache must survive set-ups that overlap or are cut short.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { root } from '../../scripts/setup/process.js';
import { scratch } from '../support/scratch.js';

/** Sets up a tool whose install logs its two halves, and may fail between them. */
function setUp(cacheHome, { fail = false } = {}) {
  const script = `
    import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
    import { setTimeout } from 'node:timers/promises';
    import { cached } from './scripts/setup/cache.js';
    const tool = await cached('tool', async (folder) => {
      mkdirSync(folder);
      appendFileSync(folder + '/log', 'begun ');
      appendFileSync(folder + '/../installs', '+');
      await setTimeout(500);
      if (${fail}) throw new Error('cut short');
      appendFileSync(folder + '/log', 'done');
    });
    process.stdout.write(readFileSync(tool + '/log'));`;
  const options = { cwd: root, env: { ...process.env, XDG_CACHE_HOME: cacheHome } };
  return promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], options);
}

test('concurrent set-ups install a tool once, and all see it whole', async () => {
  const home = scratch();
  for (const { stdout } of await Promise.all([setUp(home), setUp(home), setUp(home)])) {
    assert.equal(stdout, 'begun done');
  }
  assert.equal(readFileSync(join(home, 'lowerkit/installs'), 'utf8'), '+');
});

test('an install that was cut short starts again', async () => {
  const home = scratch();
  await assert.rejects(setUp(home, { fail: true }), /cut short/);
  assert.equal((await setUp(home)).stdout, 'begun done');
});
