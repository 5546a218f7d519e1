// What a rewrite in SPIR-V says of its risk and its cost.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower } from 'lowerkit';
import { kernel } from './device.js';
import { everyCall, SHAPES } from './every-rule.js';
import { disassemble, needsTools, TRINARY } from './tools.js';

const rewrites = (expression, options) =>
  lower(kernel({ type: 'float', expression }), options).rewrites;

describe('a rewrite in SPIR-V', needsTools, () => {
  test('has words of its own for each fault that is mended by default', () => {
    const all = SHAPES.flatMap(([type, lanes]) => lower(everyCall(type, lanes)).rewrites);
    assert.ok(all.length > 100);
    assert.deepEqual(
      all.filter((it) => it.rank === 4 || /states no bound/.test(it.risk)),
      [],
    );
  });

  test('does not blame an operand that is proved sound', () => {
    const risks = rewrites('pow(a, b) + pow(abs(a), b) + pow(a, 2) + pow(2, b) + sqrt(abs(c))');
    assert.deepEqual(
      risks.map((it) => [it.rank, /negative/.test(it.risk)]),
      [
        [1, true],
        [1, false],
        [1, true],
        [3, false],
      ],
    );
  });

  test('says of each test for a NaN that it can fail', () => {
    const risks = rewrites('T(a != a) + T(b == b) + T(isnan(c))').map((it) => it.risk);
    assert.deepEqual(risks, Array(3).fill('can take a NaN for a number'));
  });

  test('says so if it is a fold, or if the target lacks it', () => {
    const [fold] = rewrites('min(min(a, b), c)', TRINARY);
    assert.deepEqual([fold.rank, fold.added], [4, 0]);
    assert.match(fold.risk, /chain/);
    const [expanded] = rewrites('min3(a, b, c)');
    assert.deepEqual([expanded.rank, expanded.added, expanded.risk], [4, 1, 'the target lacks it']);
  });

  test('counts the instructions that the function gains', () => {
    const binary = kernel({ type: 'float', expression: 'tanh(a) + atan(b, c)' });
    const size = (it) => disassemble(it).split('= OpFunction ')[1].split('\n').length;
    const { code, rewrites } = lower(binary);
    const added = rewrites.reduce((sum, it) => sum + it.added, 0);
    assert.equal(added, size(code) - size(binary));
  });
});
