// Input that already holds `dx.op` calls: DXC's disassembly, and our own output.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { evaluate, lower, verify } from 'lowerkit';
import { llvm, needs } from '../support/judges.js';

const OPCODES = {
  cos: 12,
  sin: 13,
  tan: 14,
  acos: 15,
  asin: 16,
  atan: 17,
  cosh: 18,
  sinh: 19,
  tanh: 20,
  exp2: 21,
  log2: 23,
};

/** As DXC prints a library function. `body` sets %r. */
const disassembly = (body, type = 'float') => `target triple = "dxil-ms-dx"

define ${type} @f(float %x) {
  ${body}
  ret ${type} %r
}

; Function Attrs: nounwind readnone
declare float @dx.op.unary.f32(i32, float) #0

declare i1 @dx.op.isSpecialFloat.f16(i32, half) #0

attributes #0 = { nounwind readnone }

!0 = !{i32 1}
`;

const unary = (name, rest = '') =>
  `%r = call float @dx.op.unary.f32(i32 ${OPCODES[name]}, float %x)${rest}`;
const assemble = (code) => execFileSync(llvm('llvm-as'), ['-o', '-'], { input: code });
const calls = (code) => code.split('\n').filter((line) => /= call (float|half) @dx\.op/.test(line));
const rulesOf = (...args) => lower(...args).rewrites.map(({ rule }) => rule);

describe("DXC's calls", needs('llvm-as'), () => {
  for (const name of Object.keys(OPCODES)) {
    test(`${name} is lowered as that operation`, () => {
      const source = disassembly(unary(name, ', !dx.precise !0  ; a comment'));
      const { code, rewrites } = lower(source);
      assemble(code);
      assert.deepEqual(
        rewrites.map((it) => [it.operation, it.rule, it.line]),
        [[name, `${name}.precise`, 4]],
      );
      const wanted = name === 'exp2' ? 2 ** 0.75 : Math[name](0.75);
      assert.ok(Math.abs(evaluate(code, 'f', [0.75]) / wanted - 1) < 3e-7);
      assert.equal(verify(source).summary, 'ok: checked 1 rule, 1 function');
    });
  }

  test('outside a precise expression are lowered too, but for the two that are good to 2^-21', () => {
    const left = Object.keys(OPCODES).filter(
      (name) => rulesOf(disassembly(unary(name))).length === 0,
    );
    assert.deepEqual(left, ['exp2', 'log2']);
    assert.deepEqual(rulesOf(disassembly(unary('log2')), { expand: ['log2'] }), ['log2.precise']);
  });

  test('follow the mode, `expand` and `keep`', () => {
    const [tanh, sin] = ['tanh', 'sin'].map((name) => disassembly(unary(name)));
    assert.deepEqual(rulesOf(tanh, { accuracy: 'fast' }), ['tanh.fast']);
    assert.deepEqual(rulesOf(sin, { accuracy: 'fast', expand: ['sin'] }), ['sin.fast']);
    assert.doesNotMatch(lower(tanh, { expand: ['tanh'] }).code, /\(i32 20,/);
    for (const options of [{ accuracy: 'fast' }, { accuracy: 'upstream' }, { keep: ['sin'] }]) {
      assert.equal(lower(sin, options).code, sin);
    }
    assert.deepEqual(rulesOf(tanh, { target: 'generic', expand: ['tanh'] }), ['tanh.precise']);
    for (const comment of [' ; lowerkit-keep', '  ; Sin(value) ; lowerkit-keep']) {
      assert.deepEqual(rulesOf(disassembly(unary('sin', comment))), []);
    }
    assert.deepEqual(rulesOf(disassembly(unary('sin', ' ;\n; lowerkit-keep'))), ['sin.precise']);
  });

  test('stay as they are where DXIL gets them right, or where they are not well formed', () => {
    for (const opcode of ['6', '24', '35', '999', 'undef']) {
      const source = disassembly(`%r = call float @dx.op.unary.f32(i32 ${opcode}, float %x)`);
      assert.deepEqual([lower(source).code, rulesOf(source)], [source, []]);
    }
  });

  test('on a half are classified by bits before shader model 6.9', () => {
    const source = (opcode) =>
      disassembly(
        `%h = fptrunc float %x to half ; lowerkit-keep
        %r = call i1 @dx.op.isSpecialFloat.f16(i32 ${opcode}, half %h)`,
        'i1',
      );
    const answers = (opcode) =>
      [NaN, Infinity, 1e-6, 1].map((x) => evaluate(lower(source(opcode)).code, 'f', [x])).join('');
    assert.deepEqual([8, 9, 10, 11].map(answers), ['1000', '0100', '0011', '0001']);
    assert.doesNotMatch(lower(source(10)).code, /isSpecialFloat/);
    assert.deepEqual(rulesOf(source(10), { shaderModel: '6.9' }), []);
  });

  test("take their declaration with them, since DXC's validator refuses an unused one", () => {
    const { code } = lower(disassembly(unary('tanh')), { expand: ['exp2', 'fabs'] });
    assert.doesNotMatch(code, /dx\.op\.unary/);
  });
});

describe('a new call', needs('llvm-as'), () => {
  const marks = (source, options) => {
    const { code } = lower(source, options);
    assemble(code);
    return [...new Set(calls(code).map((line) => line.split('!dx.precise').length - 1))];
  };

  test('is precise where the instruction was', () => {
    for (const accuracy of ['precise', 'fast', 'upstream']) {
      assert.deepEqual(marks(disassembly('%r = frem float %x, 2.0'), { accuracy }), [1]);
      assert.deepEqual(marks(disassembly('%r = frem fast float %x, 2.0'), { accuracy }), [0]);
    }
    const marked = disassembly(unary('tanh', ', !dx.precise !0'));
    assert.deepEqual([marks(marked), marks(marked, { accuracy: 'fast' })], [[1], [1]]);
  });

  test("is not precise on a min16float, which DXC's validator refuses", () => {
    const source = (bits) => `target datalayout = "e-f16:${bits}"
      target triple = "dxil-ms-dx"
      define half @f(half %x) {
        %r = call half @dx.op.unary.f16(i32 20, half %x)
        ret half %r
      }
      declare half @dx.op.unary.f16(i32, half)`;
    assert.deepEqual([marks(source(32)), marks(source(16))], [[0], [1]]);
  });

  test('for one lane of a call is as precise as that call', () => {
    const source = `target triple = "dxil-ms-dx"
      define <2 x float> @f(<2 x float> %x) {
        %r = call <2 x float> @dx.op.unary.v2f32(i32 23, <2 x float> %x)
        ret <2 x float> %r
      }
      declare <2 x float> @dx.op.unary.v2f32(i32, <2 x float>)`;
    assert.deepEqual(marks(source), [0]);
  });

  test("is precise where a rule's bound needs its steps as they are", () => {
    const source = disassembly(unary('sin'));
    assert.deepEqual(marks(source), [1]);
    assert.deepEqual(marks(source, { accuracy: 'fast', expand: ['sin'] }), [0]);
  });
});

test('the comment also keeps a min out of a fold', () => {
  const source = (comment) => `define i32 @f(i32 %a, i32 %b, i32 %c) {
    %inner = call i32 @llvm.smin.i32(i32 %a, i32 %b) ${comment}
    %r = call i32 @llvm.smin.i32(i32 %inner, i32 %c)
    ret i32 %r
  }`;
  const options = { target: 'amdgcn', cpu: 'gfx1030' };
  assert.deepEqual(
    ['', '; lowerkit-keep'].map((it) => rulesOf(source(it), options)),
    [['min3'], []],
  );
});

test('lowering twice changes nothing', () => {
  const names = [...Object.keys(OPCODES), 'exp', 'exp10', 'log', 'log10', 'round', 'sqrt'];
  const shapes = { half: 'f16', float: 'f32', double: 'f64', '<2 x float>': 'v2f32' };
  const sources = ['../../examples/swirl.ll', '../../www/examples/vortex.ll'].map((path) =>
    readFileSync(new URL(path, import.meta.url), 'utf8'),
  );
  for (const [type, suffix] of Object.entries(shapes)) {
    for (const flags of ['', 'afn', 'fast']) {
      const call = (name, operands) =>
        `call ${flags} ${type} @llvm.${name}.${suffix}(${operands.map((it) => `${type} ${it}`)})`;
      const steps = [
        ...names.map((name) => call(name, ['%x'])),
        ...['pow', 'atan2'].map((name) => call(name, ['%x', '%y'])),
        `frem ${flags} ${type} %x, %y`,
      ];
      // All on one line, which a comment must not cut short.
      sources.push(
        ...steps.map(
          (step) => `define ${type} @f(${type} %x, ${type} %y) { %r = ${step} ret ${type} %r }`,
        ),
      );
    }
  }
  for (const source of sources) {
    for (const target of source.includes('llvm.dx.') ? ['dxil'] : ['dxil', 'vulkan', 'nvptx']) {
      for (const accuracy of ['precise', 'fast']) {
        const once = lower(source, { target, accuracy }).code;
        const twice = lower(once, { target, accuracy });
        assert.deepEqual(
          [twice.code, twice.rewrites],
          [once, []],
          `${target}, ${accuracy}: ${source}`,
        );
      }
    }
  }
});
