// llc prices the med3, minmax and maxmin folds, and the interpreter checks their values.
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

for (const cpu of ['gfx803', 'gfx942', 'gfx1030', 'gfx1100', 'gfx1200']) {
  test(`on ${cpu} each fold saves under one selector, and costs under neither`, judges, () => {
    const results = foldAndCompile(MODULE, cpu);
    assert.ok(results.length > 20);
    for (const result of results) {
      const saved = [result.SelectionDAG.saved, result.GlobalISel.saved];
      assert.ok(Math.min(...saved) >= 0 && Math.max(...saved) > 0, JSON.stringify(result, null, 1));
    }
  });
}

test('with no cpu named, a fold costs nothing on any', judges, () => {
  for (const cpu of ['gfx1100']) {
    const results = foldAndCompile(MODULE, cpu, { cpu: undefined });
    assert.ok(results.length > 20);
    for (const { name, SelectionDAG, GlobalISel } of results) {
      assert.ok(SelectionDAG.saved >= 0 && GlobalISel.saved >= 0, `${name} on ${cpu}`);
    }
  }
});

test('each shape gets its instruction, and only where that is exact', () => {
  const between = (inner, outer, more) => ({ operands: ['%a', inner, outer], ...more });
  for (const [cpu, shape, expected] of [
    ['gfx1030', between('2.0', '7.0'), 'v_med3_f32 $0, $1, 0x40e00000, 2.0'],
    ['gfx1030', between('2.0', '4.0', NUMBERS), 'v_med3_f32 $0, $1, 4.0, 2.0'],
    ['gfx1030', between('4.0', '2.0')],
    ['gfx1030', between('2.0', '0x7FF8000000000000')],
    ['gfx1030', between('4.0', '2.0', REVERSED)],
    [
      'gfx1030',
      between('4.0', '2.0', { ...REVERSED, flags: 'nnan' }),
      'v_med3_f32 $0, $1, 4.0, 2.0',
    ],
    ['gfx1030', between('-1.0', '0.0')],
    ['gfx1030', between('-1.0', '0.0', { flags: 'nsz' }), 'v_med3_f32 $0, $1, 0, -1.0'],
    ['gfx1030', between('0', '255', SIGNS), 'v_med3_i32 $0, $1, 0xff, 0'],
    ['gfx1030', between('-3', '255', SIGNS)],
    ['gfx1030', between('3', '-2', SIGNS)],
    ['gfx1030', between('9', '3', SIGNS)],
    ['gfx1030', {}],
    ['gfx1100', {}, 'v_maxmin_f32 $0, $1, $2, $3'],
    ['gfx1100', REVERSED, 'v_minmax_f32 $0, $1, $2, $3'],
    ['gfx1100', NUMBERS],
    ['gfx1100', { inner: 'maximumnum' }],
    ['gfx1200', NUMBERS, 'v_maxmin_f32 $0, $1, $2, $3'],
    ['gfx1100', { ...SIGNS, inreg: 'ab' }],
    ['gfx1100', { ...SIGNS, inner: 'umax', inreg: 'ab' }, 'v_maxmin_u32 $0, $1, $2, $3'],
    ['gfx1100', { inreg: 'abc' }],
  ]) {
    assert.equal(template(shape, cpu), expected, `${cpu} ${JSON.stringify(shape)}`);
  }
});

test('a transcendental result is folded only where it needs no wait', () => {
  const shape = {
    convention: 'amdgpu_ps',
    before: '%x = call T @llvm.amdgcn.rcp.f32(T %a)',
    operands: ['%x', '2.0', '4.0'],
  };
  assert.ok(template(shape, 'gfx1030'));
  assert.equal(template(shape, 'gfx942'), undefined);
  assert.equal(
    template({ before: shape.before, operands: ['%x', '%b', '%c'] }, 'gfx1100'),
    undefined,
  );
});

test('keep and upstream turn the folds off, and a second run adds none', () => {
  const cpu = 'gfx1100';
  const { code } = lower(MODULE, { cpu });
  assert.ok(countFolds(code) > 100);
  assert.ok(lower(code, { cpu }).code === code);
  const names = (options) =>
    new Set(rules({ target: 'amdgcn', cpu, ...options }).map((it) => it.rule));
  for (const options of [{}, { keep: ['min3'] }, { accuracy: 'upstream' }]) {
    const isOn = Object.keys(options).length === 0;
    assert.equal(lower(MODULE, { cpu, ...options }).code !== MODULE, isOn);
    for (const rule of ['med3', 'minmax', 'maxmin']) assert.equal(names(options).has(rule), isOn);
  }
  for (const kept of ['minnum', 'maxnum'])
    assert.equal(template({}, cpu, { keep: [kept] }), undefined);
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
  const integers = ['smin smax', 'smax smin', 'umin umax', 'umax umin'].map((it) => {
    const [inner, outer] = it.split(' ');
    return { type: 'i32', inner, outer, inreg: 'ab' };
  });
  const shapes = [
    ...integers,
    {},
    { ...REVERSED, type: 'half' },
    { ...REVERSED, operands: ['%a', '4.0', '2.0'] },
    { ...SIGNS, operands: ['%a', '0', '255'] },
    { ...SIGNS, type: 'i16', operands: ['%a', '3', '255'] },
    { type: 'half', operands: ['%a', '0.0', '7.0'] },
    { type: '<2 x float>', before: '%x = fneg T %a', operands: ['%x', '-1.0', '-0.0'] },
  ];
  const ir = TRIPLE + shapes.map((shape, index) => mixed(`f${index}`, shape)).join('');
  const report = verify(ir, { cpu: 'gfx1100', samples: 4000 });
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
