// llc prices the med3 fold, and the interpreter checks its values.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, lower, rules, verify } from 'lowerkit';
import { countFolds, foldAndCompile, TRIPLE } from '../support/amdgcn.js';
import { needs } from '../support/judges.js';
import { mixed, mixedModule } from '../support/med3-shapes.js';

const judges = needs('llc', 'llvm-objdump');
const MODULE = mixedModule();
const REVERSED = { inner: 'minnum', outer: 'maxnum' };
const NUMBERS = { inner: 'maximumnum', outer: 'minimumnum' };
const SIGNS = { type: 'i32', inner: 'smax', outer: 'umin' };

const lowered = (shape, options) => lower(TRIPLE + mixed('f', shape), options).code;
const template = (shape, cpu, options) =>
  /asm "(.*?)"/.exec(lowered(shape, { cpu, ...options }))?.[1];

for (const cpu of ['gfx803', 'gfx900', 'gfx1030']) {
  test(`on ${cpu} each fold saves under one selector, and costs under neither`, judges, () => {
    const results = foldAndCompile(MODULE, cpu);
    assert.ok(results.length > 20);
    for (const result of results) {
      const saved = [result.SelectionDAG.saved, result.GlobalISel.saved];
      assert.ok(Math.min(...saved) >= 0 && Math.max(...saved) > 0, JSON.stringify(result, null, 1));
    }
  });
}

test('each shape gets its instruction, and only where that is exact', () => {
  const between = (inner, outer, more) => ({ operands: ['%a', inner, outer], ...more });
  for (const [shape, expected] of [
    [between('2.0', '7.0'), 'v_med3_f32 $0, $1, 0x40e00000, 2.0'],
    [between('2.0', '4.0', NUMBERS), 'v_med3_f32 $0, $1, 4.0, 2.0'],
    [between('4.0', '2.0')],
    [between('2.0', '0x7FF8000000000000')],
    [between('4.0', '2.0', REVERSED)],
    [between('4.0', '2.0', { ...REVERSED, flags: 'nnan' }), 'v_med3_f32 $0, $1, 4.0, 2.0'],
    [between('-1.0', '0.0')],
    [between('-1.0', '0.0', { flags: 'nsz' }), 'v_med3_f32 $0, $1, 0, -1.0'],
    [between('0', '255', SIGNS), 'v_med3_i32 $0, $1, 0xff, 0'],
    [between('-3', '255', SIGNS)],
    [between('3', '-2', SIGNS)],
    [between('9', '3', SIGNS)],
    [{}],
  ]) {
    assert.equal(template(shape, 'gfx1030'), expected, JSON.stringify(shape));
  }
});

test('keep and upstream turn the folds off, and a second run adds none', () => {
  const cpu = 'gfx1030';
  const { code } = lower(MODULE, { cpu });
  assert.ok(countFolds(code) > 100);
  assert.ok(lower(code, { cpu }).code === code);
  const names = (options) =>
    new Set(rules({ target: 'amdgcn', cpu, ...options }).map((it) => it.rule));
  for (const options of [{}, { keep: ['min3'] }, { accuracy: 'upstream' }]) {
    const isOn = Object.keys(options).length === 0;
    assert.equal(lower(MODULE, { cpu, ...options }).code !== MODULE, isOn);
    assert.equal(names(options).has('med3'), isOn);
  }
  const clamp = { operands: ['%a', '2.0', '4.0'] };
  assert.ok(template(clamp, cpu));
  for (const kept of ['minnum', 'maxnum'])
    assert.equal(template(clamp, cpu, { keep: [kept] }), undefined);
});

test("the interpreter has med3's ways with NaNs and zeros", () => {
  const ir = `define float @f(float %a, float %b, float %c) {
  %y = call float asm "v_med3_f32 $0, $1, $2, $3", "=v,v,v,v"(float %a, float %b, float %c)
  ret float %y
}`;
  for (const [operands, expected] of [
    [[1, 2, 3], 2],
    [[3, 1, 2], 2],
    [[2, 3, 1], 2],
    [[Number.NaN, 4, 2], 2],
    [[-0, 0, -1], 0],
    [[-0, 1, 0], 0],
  ]) {
    assert.equal(evaluate(ir, 'f', operands), expected);
  }
});

test('verify finds every fold exact', () => {
  const shapes = [
    { operands: ['%a', '2.0', '4.0'] },
    { ...REVERSED, flags: 'nnan', operands: ['%a', '4.0', '2.0'] },
    { ...SIGNS, operands: ['%a', '0', '255'] },
    { ...SIGNS, type: 'i16', operands: ['%a', '3', '255'] },
    { type: 'half', operands: ['%a', '0.0', '7.0'] },
    { type: '<2 x float>', before: '%x = fneg T %a', operands: ['%x', '-1.0', '-0.0'] },
  ];
  const ir = TRIPLE + shapes.map((shape, index) => mixed(`f${index}`, shape)).join('');
  const report = verify(ir, { cpu: 'gfx1030', samples: 4000 });
  assert.deepEqual(
    report.functions.map((it) => it.status),
    shapes.map(() => 'same'),
  );
  assert.equal(report.rules.length, shapes.length);
  for (const { bound, status } of report.rules)
    assert.deepEqual([bound, status], ['exact', 'passed']);
  const median = report.rules.find((it) => it.rule === 'med3' && it.type === 'half');
  assert.deepEqual([median.cost, median.constants], [1, [undefined, 0, 7]]);
});
