// The exact rules, against LLVM's own code for each intrinsic.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needs } from '../support/judges.js';
import { assertSame } from './differential/index.js';

const INTEGERS = ['i1', 'i8', 'i16', 'i32', 'i64'];
const FLOATS = ['half', 'float', 'double'];
const MODES = ['tonearest', 'towardzero', 'upward', 'downward', 'tonearestaway'];

const words = (text) => text.split(' ');
const each = (names, types, make) =>
  words(names).flatMap((name) => types.map((type) => ({ name, type, ...make(name, type) })));

/** In `args`, T is the type. */
const call = (names, types, args, resultOf = (type) => type, before = () => '') =>
  each(names, types, (name, type) => ({
    result: resultOf(type),
    body: `${before(type)}\n%r = call ${resultOf(type)} @llvm.${name}(${args})`.replaceAll(
      'T',
      type,
    ),
  }));

const VECTOR = `
  %v0 = insertelement <3 x T> poison, T %a, i32 0
  %v1 = insertelement <3 x T> %v0, T %b, i32 1
  %v = insertelement <3 x T> %v1, T %c, i32 2`;
const reduce = (names, types, args = '<3 x T> %v') =>
  call(names.replace(/\w+/g, 'vector.reduce.$&'), types, args, undefined, () => VECTOR);

const OVERFLOWS = 'uadd sadd usub ssub umul smul'.replace(/\w+/g, '$&.with.overflow');
const flagged = (type) => `{ ${type}, i1 }`;
const shiftCount = (type) => `%s = and T %b, ${type.slice(1) - 1}`;

const integerCases = [
  ...call('ctpop bitreverse', INTEGERS, 'T %a'),
  ...call('bswap', INTEGERS.slice(2), 'T %a'),
  ...call('ctlz cttz abs', INTEGERS, 'T %a, i1 false'),
  ...call('ctlz cttz', INTEGERS.slice(1), 'T %s, i1 true', undefined, () => '%s = or T %a, 16'),
  ...call('uadd.sat sadd.sat usub.sat ssub.sat smin umax', INTEGERS, 'T %a, T %b'),
  ...call('ushl.sat sshl.sat', INTEGERS.slice(1), 'T %a, T %s', undefined, shiftCount),
  ...call('fshl fshr', INTEGERS.slice(1), 'T %a, T %b, T %c'),
  ...call('scmp ucmp', INTEGERS.slice(1), 'T %a, T %b', () => 'i16'),
  ...call(OVERFLOWS, INTEGERS, 'T %a, T %b', flagged),
  ...reduce('add mul and or xor smin smax umin umax', ['i1', 'i8', 'i32']),
  ...each(OVERFLOWS, ['i16', 'i32'], (name, type) => ({
    result: `<3 x ${type}>`,
    body: `${VECTOR}
      %w = shufflevector <3 x T> %v, <3 x T> poison, <3 x i32> <i32 1, i32 2, i32 0>
      %both = call { <3 x T>, <3 x i1> } @llvm.${name}(<3 x T> %v, <3 x T> %w)
      br label %next
    next:
      %whole = phi { <3 x T>, <3 x i1> } [ %both, %entry ]
      %value = extractvalue { <3 x T>, <3 x i1> } %both, 0
      %flag = extractvalue { <3 x T>, <3 x i1> } %whole, 1
      %r = select <3 x i1> %flag, <3 x T> %v, <3 x T> %value`.replaceAll('T', type),
  })),
];

const fma = (name, type, before) => ({
  name,
  type,
  rounds: 1_000_000,
  body: `${before}\n%r = call T @llvm.fma(T %a, T %b, T %z)`.replaceAll('T', type),
});

const narrowing = (type, result, mode, index) => ({
  name: `fptrunc.round ${mode} to ${result}`,
  type,
  result,
  body: `%r = call ${result} @llvm.fptrunc.round(${type} %a, metadata !"round.${mode}")`,
  reference:
    result === 'float'
      ? `%r = call float @narrow_double(double %a, i32 ${index})`
      : `%wide = ${type === 'float' ? 'fpext' : 'bitcast'} ${type} %a to double
         %exact = call float @round_to_half(double %wide, i32 ${index})
         %r = fptrunc float %exact to half`,
});

const floatCases = [
  ...call('floor ceil trunc round roundeven rint nearbyint fabs', FLOATS, 'T %a'),
  ...call('sqrt', FLOATS, 'T %a').map((it) => ({ ...it, rounds: 300_000 })),
  ...call('copysign minimum maximum minimumnum maximumnum', FLOATS, 'T %a, T %b'),
  ...call('ldexp', FLOATS, 'T %a, i32 %s', undefined, () => '%s = trunc i64 %n to i32'),
  ...[-14, 15, -20, 200].flatMap((n) => call('ldexp', ['half', 'float'], `T %a, i32 ${n}`)),
  ...call('frexp', FLOATS, 'T %a', (type) => `{ ${type}, i32 }`),
  ...INTEGERS.slice(1).flatMap((to) => call('fptosi.sat fptoui.sat', FLOATS, 'T %a', () => to)),
  ...[3, 516, 504, 264, 32, 64, 1, 2, 144, 96, 60, 960, 1022, 341, 682].flatMap((mask) =>
    call('is.fpclass', FLOATS, `T %a, i32 ${mask}`, () => 'i1'),
  ),
  ...reduce('fminimum fmaximum', FLOATS),
  ...['%d', '0.0', '-0.0', '1.0'].flatMap((start) =>
    reduce('fadd fmul', ['float'], `T ${start}, <3 x T> %v`),
  ),
  ...['half', 'float'].flatMap((type) => [
    fma('fma', type, '%z = fneg T %c'),
    fma('fma that cancels', type, '%p = fmul T %a, %b\n%z = fsub T %c, %p'),
    fma('fma near the product', type, '%p = fmul T %a, %b\n%z = fmul T %c, %p'),
  ]),
  ...MODES.flatMap((mode, index) => [
    narrowing('double', 'float', mode, index),
    narrowing('double', 'half', mode, index),
    narrowing('float', 'half', mode, index),
  ]),
];

const EXPANDED = words(
  'ctpop bitreverse bswap ctlz cttz uadd.with.overflow umul.with.overflow smul.with.overflow ' +
    'floor ceil trunc round roundeven fabs copysign sqrt fma.f32 is.fpclass smin smax umin umax',
);

const leftovers = (code) => code.match(/call .*@llvm\..*/g) ?? [];

for (const [kind, cases] of Object.entries({ integer: integerCases, float: floatCases })) {
  test(`${kind} intrinsics keep their meaning on dxil`, needs('clang'), () => {
    assert.deepEqual(leftovers(assertSame(cases, { target: 'dxil' })), []);
  });

  test(`${kind} intrinsics keep their meaning from plain arithmetic`, needs('clang'), () => {
    const expanded = cases.filter(({ name }) => EXPANDED.includes(name));
    const code = assertSame(expanded, { target: 'generic', expand: EXPANDED });
    assert.deepEqual(
      leftovers(code).filter((it) => !it.includes('@llvm.fma.f64')),
      [],
    );
  });
}

test("LLVM's overflowing multiplies are exact too", needs('clang'), () => {
  const cases = call('umul.with.overflow smul.with.overflow', INTEGERS, 'T %a, T %b', flagged);
  const passes = ['dxil-intrinsic-expansion', 'dxil-op-lower'];
  assert.deepEqual(leftovers(assertSame(cases, { accuracy: 'upstream', passes })), []);
});

test('a float fma needs no double and no i64', needs('clang'), () => {
  const code = assertSame([{ ...fma('fma', 'float', '%z = fneg T %c'), rounds: 9 }], {
    target: 'dxil',
  });
  assert.doesNotMatch(code.replace(/.*(getelementptr|load) i64.*/g, ''), /double|i64/);
});
