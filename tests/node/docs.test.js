// The documentation's examples run, print what they say, and its links lead somewhere.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/setup/process.js';
import { lowerkit, outputOf } from '../support/command.js';
import { scratch } from '../support/scratch.js';

const docs = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
const read = (page) => readFileSync(join(root, page), 'utf8');

for (const page of ['README.md', ...docs.map((name) => `docs/${name}`)]) {
  const text = read(page);

  test(`${page} has no broken link`, () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
    const broken = targets.filter((target) => !existsSync(join(root, dirname(page), target)));
    assert.deepEqual(broken, []);
  });

  // An example says what it prints in a comment. The others need a GPU or a bundler.
  for (const [index, [, code]] of [...text.matchAll(/^```js\n(.*?)^```/gms)].entries()) {
    const printed = [...code.matchAll(/^console\.log\(.*\); \/\/ (.*\n)/gm)].map(([, it]) => it);
    if (printed.length === 0) continue;
    test(`${page}'s example ${index + 1} prints what it says`, () => {
      const output = outputOf(process.execPath, ['--input-type=module'], { input: code });
      assert.equal(output, printed.join(''));
    });
  }
}

test("the README's commands succeed", () => {
  const cwd = scratch({ 'examples/swirl.ll': read('examples/swirl.ll') });
  const commands = read('README.md').match(/(?<=^npx lowerkit ).*/gm);
  for (const command of commands) assert.equal(lowerkit(command.split(' '), { cwd }).status, 0);
});
