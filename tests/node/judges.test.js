// What becomes of a test whose judge is missing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { execute } from '../support/command.js';

test('a missing judge is a skip, and only our own variable makes it a failure', () => {
  const input = `import { needs } from './tests/support/judges.js';
    process.stdout.write(needs('oracle').skip);`;
  const { LOWERKIT_NO_SKIP, ...inherited } = process.env;
  const run = (more) =>
    execute(process.execPath, ['--input-type=module'], { input, env: { ...inherited, ...more } });
  assert.equal(run({ CI: 'true' }).stdout, 'missing judge: oracle');
  const { status, stderr } = run({ LOWERKIT_NO_SKIP: '1' });
  assert.equal(status, 1);
  assert.match(stderr, /missing judge: oracle/);
});
