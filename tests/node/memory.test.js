import assert from 'node:assert/strict';
import { test } from 'node:test';
import { outputOf } from '../support/command.js';

test('100,000 calls, failing ones among them, leave memory flat', () => {
  const flags = ['--expose-gc', 'tests/support/many-calls.js'];
  const { calls, failures, before, after } = JSON.parse(outputOf(process.execPath, flags));
  assert.ok(calls >= 100_000 && failures > calls / 4, `${failures} of ${calls} failed`);
  assert.equal(before.engines.length, 2);
  assert.deepEqual(after.engines, before.engines);
  // The smallest object, kept for every other call, would be more.
  assert.ok(after.heap - before.heap < 500_000, `the heap grew by ${after.heap - before.heap}`);
});
