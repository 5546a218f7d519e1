// The min3 fold's options, reports and limits.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower, rules } from 'lowerkit';
import { countFolds, processors, TRIPLE } from '../support/amdgcn.js';
import { needs } from '../support/judges.js';
import { generatePrograms } from '../support/min3-programs.js';
import { times } from './native/inputs.js';

const min = (result, a, b) => `  %${result} = call i32 @llvm.smin.i32(i32 ${a}, i32 ${b})\n`;
const define = (body, attributes = '"target-cpu"="gfx900"') =>
  `${TRIPLE}define i32 @f(i32 %a, i32 %b, i32 %c) ${attributes} {\nentry:\n${body}}\n`;
const pair = (third) => `${min('x', '%a', '%b')}${min('y', '%x', third)}  ret i32 %y\n`;
const PAIR = pair('%c');

test('a fold needs a cpu, and suits both the option and the attribute', () => {
  function third(own, cpu) {
    const { code } = lower(define(pair(1000), own ? `"target-cpu"="${own}"` : ''), { cpu });
    return /asm "v_min3_i32 \$0, \$1, \$2, (.*?)"/.exec(code)?.[1];
  }
  for (const [first, second, expected] of [
    [undefined, undefined, undefined],
    ['generic', undefined, undefined],
    ['gfx1030', undefined, '0x3e8'],
    ['gfx1030', 'gfx1010', '0x3e8'],
    ['gfx1030', 'fiji', '$3'],
    ['gfx1030', 'gfx1100', undefined],
  ]) {
    assert.deepEqual([third(first, second), third(second, first)], [expected, expected]);
  }
  assert.equal(third('gfx9999', 'gfx1030'), undefined);
  assert.throws(() => lower(define(PAIR), { cpu: 'gxf1030' }), {
    code: 'invalid-option',
    message: /did you mean 'gfx1030'/,
  });
});

test(
  'every processor is known, and folds up to gfx10 but for the matrix ones',
  needs('llc'),
  () => {
    const names = processors();
    assert.ok(names.length > 60);
    for (const cpu of names) {
      const isLeftOut = /^(generic|gfx(908|90a|94|95|9-4|11|12))/.test(cpu);
      assert.equal(countFolds(lower(define(PAIR, ''), { cpu }).code), Number(!isLeftOut), cpu);
    }
  },
);

test('nothing is folded where it is kept, or for another target', () => {
  const ir = define(PAIR);
  for (const options of [
    { keep: ['min3'] },
    { keep: ['smin'] },
    { target: 'nvptx' },
    { target: 'generic', passes: ['min3'] },
  ]) {
    assert.equal(lower(ir, options).code, ir);
  }
});

test('a fold is a rewrite, and a listed rule', () => {
  const { rewrites } = lower(define(PAIR));
  assert.deepEqual(
    rewrites.map((it) => [it.operation, it.rule, it.line]),
    [['smin', 'min3', 5]],
  );
  const listed = (options) =>
    rules({ target: 'amdgcn', ...options }).filter(
      (it) => it.operation === 'umax' && it.rule === 'max3',
    );
  assert.deepEqual(
    [undefined, 'gfx803', 'gfx900', 'gfx1100'].map((cpu) => listed({ cpu }).length),
    [0, 1, 2, 0],
  );
  assert.deepEqual(listed({ cpu: 'gfx900', keep: ['min3'] }), []);
});

test('lowering again changes nothing', () => {
  const ir = generatePrograms(1000, 2);
  for (const cpu of ['gfx803', 'gfx900', 'gfx1030']) {
    for (const accuracy of ['precise', 'upstream']) {
      const { code } = lower(ir, { cpu, accuracy });
      assert.ok(countFolds(code) > 50);
      assert.ok(lower(code, { cpu, accuracy }).code === code, `${cpu}, ${accuracy}`);
    }
  }
});

test('values that use themselves are left alone', () => {
  const knot = `${min('x', '%x', '%a')}${min('y', '%z', '%b')}${min('z', '%y', '%c')}  ret i32 %a\n`;
  const unreachable = define(`  ret i32 %a\ndead:\n${knot}`);
  assert.equal(lower(unreachable).code, unreachable);
  assert.equal(lower(define(knot), { passes: ['min3'] }).code, define(knot));
});

const comparison = (i) => `  %t${i} = icmp eq i32 %a, ${i}\n`;
const LARGE = {
  'a long chain': (n) =>
    `  %v0 = add i32 %a, %b\n${times(n, (i) => `  %w${i} = xor i32 %c, ${i}\n${min(`v${i + 1}`, `%v${i}`, `%w${i}`)}`).join('')}  ret i32 %v${n}\n`,
  'many early exits': (n) =>
    `${times(n, (i) => `${comparison(i)}  br i1 %t${i}, label %end, label %b${i}\nb${i}:\n`).join('')}  br label %end\nend:\n${PAIR}`,
  'deeply nested loops': (n) =>
    `${times(n, (i) => `  br label %h${i}\nh${i}:\n${comparison(i)}`).join('')}${times(n, (i) => `  br i1 %t${i}, label %h${n - 1 - i}, label %e${i}\ne${i}:\n`).join('')}${PAIR}`,
};

for (const [name, make] of Object.entries(LARGE)) {
  test(`the fold takes linear time on ${name}`, () => {
    const ir = define(make(40_000));
    function time(options) {
      const start = performance.now();
      const folds = countFolds(lower(ir, options).code);
      return { folds, took: performance.now() - start };
    }
    const [without, folded] = [time({ keep: ['min3'] }), time({})];
    assert.equal(folded.folds, name === 'a long chain' ? 20_000 : 1);
    // Quadratic work would take hundreds of times as long as reading does.
    assert.ok(folded.took < 40 * without.took + 500, `${folded.took} ms against ${without.took}`);
  });
}
