// llc judges the min3 fold: its assembler takes our templates, and its two selectors price them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import { compile, countFolds, foldAndCompile, SELECTORS, size, TRIPLE } from '../support/amdgcn.js';
import { outputOf } from '../support/command.js';
import { llvm, needs } from '../support/judges.js';
import { generatePrograms } from '../support/min3-programs.js';

const judges = needs('llc', 'llvm-objdump');
const CPUS = ['gfx803', 'gfx900', 'gfx1010', 'gfx1030'];
const hasLiterals = (cpu) => cpu.length === 'gfx1010'.length;

/** Calls `op` on each pair of `links`, in which `%0` is the first result. `T` is the type. */
function shape(op, type, { links = ['%a %b', '%0 %c'], inreg = '', before = '', convention = '' }) {
  const params = [...'abcde'].map((it) => `T${inreg.includes(it) ? ' inreg' : ''} %${it}`);
  const calls = links.map((link, index) => {
    const [x, y] = link.replace(/%(\d)/g, '%link$1').split(' ');
    return `  %link${index} = call T @llvm.${op}(T ${x}, T ${y})`;
  });
  const body = [before, ...calls, `  ret T %link${links.length - 1}`].join('\n');
  return `define ${convention} T @NAME(${params.join(', ')}) {\n${body}\n}\n`.replace(
    /\bT\b/g,
    type,
  );
}

/** What every operation and scalar type is tried in. */
const FORMS = {
  left: {},
  right: { links: ['%a %b', '%c %0'] },
  inline: { links: ['%a %b', '%0 SMALL'] },
  inner_inline: { links: ['SMALL %a', '%0 %b'] },
  literal: { links: ['%a %b', '%0 LARGE'], needsLiterals: true },
  scalar: { inreg: 'b' },
  two_scalars: { inreg: 'ac', needsLiterals: true },
  four: { links: ['%a %b', '%0 %c', '%1 %d'] },
  tree: { links: ['%a %b', '%c %d', '%0 %1'] },
};
const FLOAT_FORMS = {
  shader: { convention: 'amdgpu_ps' },
  negated: { before: '%n = fneg T %a', links: ['%n %b', '%0 %c'] },
  subtracted: { before: '%n = fsub T -0.0, %c', links: ['%a %b', '%0 %n'] },
  absolute: { before: '%n = call T @llvm.fabs(T %b)', links: ['%a %n', '%0 %c'] },
  negated_absolute: {
    before: '%m = call T @llvm.fabs(T %a)\n%n = fneg T %m',
    links: ['%n %b', '%0 %c'],
  },
  absolute_negated: {
    before: '%m = fneg T %a\n%n = call T @llvm.fabs(T %m)',
    links: ['%n %b', '%0 %c'],
  },
  negated_scalar: { inreg: 'a', before: '%n = fneg T %a', links: ['%n %b', '%0 %c'] },
};

/** By name: the function, its folds, and whether a move may use up the saving. */
function shapes(cpu) {
  const all = new Map();
  function add(name, text, folds, mayTie = false) {
    all.set(name, { text: text.replace('NAME', name), folds, mayTie });
  }
  for (const op of ['smin', 'smax', 'umin', 'umax', 'minnum', 'maxnum']) {
    const isFloat = op.endsWith('num');
    const [wide, narrow] = isFloat ? ['float', 'half'] : ['i32', 'i16'];
    const [small, large] = isFloat ? ['-2.0', '7.0'] : ['-5', '-700'];
    // Min and max differ only in their mnemonic.
    const forms = op.includes('max') ? { left: {} } : { ...FORMS, ...(isFloat && FLOAT_FORMS) };
    for (const type of [wide, narrow]) {
      const folds = Number(type === wide || cpu !== 'gfx803');
      for (const [name, form] of Object.entries(forms)) {
        const text = shape(op, type, form).replace('SMALL', small).replace('LARGE', large);
        add(`${op}_${type}_${name}`, text, folds, form.needsLiterals && !hasLiterals(cpu));
      }
    }
    add(`${op}_vector`, shape(op, `<3 x ${wide}>`, {}), 3);
    add(`${op}_scalar_vector`, shape(op, `<2 x ${wide}>`, { inreg: 'c' }), 2);
    add(`${op}_packed`, shape(op, `<2 x ${narrow}>`, {}), 0);
    add(`${op}_uniform`, shape(op, wide, { inreg: 'abc' }), 0);
    const five = shape(op, wide, { links: ['%a %b', '%0 %c', '%1 %d', '%2 %e'] });
    add(`${op}_five`, five, 2);
  }
  return all;
}

/** Each min3's mnemonic, modifiers and constants, whatever its registers and their order. */
function meanings(code) {
  const folds = code.filter((line) => /^v_m(in|ax)3/.test(line));
  const words = (line) =>
    line
      .replace(/ op_sel.*/, '')
      .replace(/\b[vs]\d+/g, 'r')
      .split(/,? /);
  return folds.map((line) => words(line).sort().join(' ')).sort();
}

for (const cpu of CPUS) {
  test(`on ${cpu} each shape folds, costs nothing, and saves under GlobalISel`, judges, () => {
    const all = shapes(cpu);
    const results = foldAndCompile(
      TRIPLE + Array.from(all.values(), (it) => it.text).join(''),
      cpu,
    );
    const expected = [...all]
      .filter(([, it]) => it.folds)
      .map(([name, it]) => `${name} ${it.folds}`);
    assert.deepEqual(
      results.map(({ name, folds }) => `${name} ${folds}`),
      expected,
    );
    for (const result of results) {
      const { SelectionDAG, GlobalISel } = result;
      const report = JSON.stringify(result, null, 1);
      assert.ok(SelectionDAG.saved >= 0, report);
      assert.ok(GlobalISel.saved >= (all.get(result.name).mayTie ? 0 : 1), report);
      // SelectionDAG makes its own min3 of the input, which must be the same as ours.
      const ours = meanings(GlobalISel.after);
      assert.deepEqual(ours, meanings(SelectionDAG.before).slice(0, ours.length), report);
      assert.equal(ours.length, result.folds, report);
    }
  });
}

test('what is folded for the oldest processor assembles for it', judges, () => {
  const ir = TRIPLE + Array.from(shapes('gfx803').values(), (it) => it.text).join('');
  const { code } = lower(ir, { cpu: 'gfx600' });
  assert.ok(countFolds(code) > 40);
  // llvm-objdump cannot read this generation.
  const flags = ['-mcpu=gfx600', '-filetype=obj', '-o', '/dev/null'];
  for (const selector of Object.values(SELECTORS)) {
    outputOf(llvm('llc'), [...flags, ...selector], { input: code });
  }
});

test('GlobalISel survives a literal that a fold shares with a clamp', judges, () => {
  const before = `%low = call T @llvm.smax(T %d, T 0)
%clamped = call T @llvm.smin(T %low, T 700)
store T %clamped, ptr addrspace(3) null`;
  const folded = (literal) => {
    const ir = shape('smin', 'i32', { before, links: ['%a %b', `%0 ${literal}`] });
    const { code } = lower(TRIPLE + ir, { cpu: 'gfx900' });
    compile(code, 'gfx900', 'GlobalISel');
    return countFolds(code);
  };
  assert.deepEqual([folded(700), folded(701)], [0, 1]);
});

test('a kernel folds a thread id with its arguments', judges, () => {
  const ir = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = call i32 @llvm.smin.i32(i32 %id, i32 %a)
  %y = call i32 @llvm.smin.i32(i32 %x, i32 5)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
`;
  for (const cpu of ['gfx803', 'gfx1030']) {
    const { code } = lower(ir, { cpu });
    const saved = Object.keys(SELECTORS).map(
      (it) => size(compile(ir, cpu, it).get('k')) - size(compile(code, cpu, it).get('k')),
    );
    assert.deepEqual(saved, [0, 1]);
  }
});

test('GlobalISel survives a lane read of a uniform value in a vector register', judges, () => {
  const before = `%product = fmul T %d, %e
%n = call T @llvm.amdgcn.readfirstlane.f32(T %product)`;
  const ir = TRIPLE + shape('minnum', 'float', { before, inreg: 'de', links: ['%n %b', '%0 %c'] });
  for (const accuracy of ['precise', 'upstream']) {
    const { code } = lower(ir, { cpu: 'gfx1030', accuracy });
    compile(code, 'gfx1030', 'GlobalISel');
    assert.equal(countFolds(code), Number(accuracy === 'upstream'));
  }
});

for (const cpu of ['gfx900', 'gfx1030']) {
  test(`on ${cpu} seeded programs gain under GlobalISel, and rarely lose`, judges, () => {
    const results = foldAndCompile(generatePrograms(300, 1), cpu);
    const sum = (measure) => results.reduce((total, result) => total + measure(result), 0);
    assert.ok(results.length > 100);
    assert.ok(sum((it) => it.GlobalISel.saved) >= sum((it) => it.folds));
    // llc can simplify a redundant program in ways that the assembly then hides.
    const losers = results.filter((it) => it.SelectionDAG.saved < 0 || it.GlobalISel.saved < 0);
    assert.ok(losers.length < results.length / 40, JSON.stringify(losers, null, 1));
  });
}
