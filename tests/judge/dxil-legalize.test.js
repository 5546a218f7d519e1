// Narrow integers, memory, bitcasts and switches compute the same once they are legal DXIL.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needs } from '../support/judges.js';
import { picker } from '../support/picker.js';
import { assertSame } from './differential/index.js';

const DXIL = { target: 'dxil' };

/** A loop of arithmetic on one width, whose body comes after its users in the text. */
function narrowProgram(width, pick) {
  const [t, values, lines] = [`i${width}`, ['%x', '%y', '%state'], []];
  const emit = (text) => {
    lines.push(`%v${lines.length} = ${text}`);
    return `%v${lines.length - 1}`;
  };
  const any = () => pick([...values, ...values.slice(-2), pick([1, -1, -2])]);
  const other = pick([3, 8, 16, 24, 32, 33, 64].filter((it) => it !== width));
  const convert = (value, from, to) =>
    emit(`${to < from ? 'trunc' : pick(['zext', 'sext'])} i${from} ${value} to i${to}`);
  // Neither 0 nor -1.
  const divisor = () => emit(`or ${t} ${emit(`and ${t} ${any()}, -2`)}, 2`);
  const predicate = () => pick(['eq', 'ne', 'ult', 'uge', 'slt', 'sgt']);
  const steps = [
    () => emit(`${pick(['add', 'sub', 'mul', 'xor'])} ${t} ${any()}, ${any()}`),
    () => emit(`${pick(['add', 'and', 'or'])} ${t} ${any()}, ${any()}`),
    () => emit(`${pick(['udiv', 'urem', 'sdiv', 'srem'])} ${t} ${any()}, ${divisor()}`),
    () => emit(`${pick(['shl', 'lshr', 'ashr'])} ${t} ${any()}, ${emit(`and ${t} ${any()}, 3`)}`),
    () =>
      emit(
        `select i1 ${emit(`icmp ${predicate()} ${t} ${any()}, ${any()}`)}, ${t} ${any()}, ${t} %y`,
      ),
    () => convert(convert(pick(values), width, other), other, width),
    () => {
      const kind = pick(['s', 'u']);
      const half = emit(`fmul double ${emit(`${kind}itofp ${t} ${any()} to double`)}, 0.5`);
      return emit(`fpto${kind}i double ${half} to ${t}`);
    },
  ];
  for (let step = 0; step < 10; step++) values.push(pick(steps)());
  const body = `
    %x = trunc i64 %a to ${t}
    %y = trunc i64 %b to ${t}
    br label %head
  head:
    %state = phi ${t} [ -3, %entry ], [ %next, %latch ]
    %count = phi ${t} [ -2, %entry ], [ %more, %latch ]
    br label %body
  latch:
    %sum = add ${t} ${values.at(-1)}, ${values.at(-2)}
    %next = xor ${t} %sum, ${values.at(-3)}
    %more = add ${t} %count, 1
    switch ${t} %more, label %head [ ${t} 1, label %exit ]
  body:
    ${lines.join('\n')}
    br label %latch
  exit:
    %wide = ${pick(['zext', 'sext'])} ${t} %next to i64
    %r = sub i64 %wide, %c`;
  return { name: body, type: 'i64', body, rounds: 2000 };
}

test('narrow integers wrap around, in legal types', needs('clang'), () => {
  const pick = picker(1);
  const widths = [8, 8, 8, 8, 3, 5, 17, 24, 31, 33, 48, 63];
  const cases = widths.flatMap((width) =>
    Array.from({ length: 12 }, () => narrowProgram(width, pick)),
  );
  const types = new Set(assertSame(cases, DXIL).match(/(?<![.\w])i\d+\b/g));
  assert.deepEqual([...types].sort(), ['i1', 'i16', 'i32', 'i64']);
});

const BITCASTS = [
  ['i64', '<2 x i32>'],
  ['i64', '<4 x i16>'],
  ['double', '<2 x i32>'],
  ['double', '<4 x i16>'],
  ['i32', '<2 x half>'],
  ['i32', '<4 x i8>'],
  ['i24', '<3 x i8>'],
  ['i4', '<4 x i1>'],
  ['<2 x float>', '<4 x i16>'],
  ['<1 x i32>', 'float'],
];

test('bitcasts regroup lanes with shifts', needs('clang'), () => {
  const bits = (type) =>
    (type.match(/(\d+) x/)?.[1] ?? 1) *
    ({ half: 16, float: 32, double: 64 }[type.match(/[a-z]{4,}/)] ?? type.match(/i(\d+)/)[1]);
  const cases = BITCASTS.flatMap((pair) => [pair, pair.toReversed()]).map(([from, result]) => ({
    name: `${from} to ${result}`,
    type: `i${bits(from)}`,
    result,
    body: `%x = bitcast i${bits(from)} %a to ${from}\n%r = bitcast ${from} %x to ${result}`,
  }));
  assert.doesNotMatch(assertSame(cases, DXIL), /bitcast.*</);
});

const PRELUDE = `
  %record = type { i32, [2 x float], i16, i16 }
  @table = internal global [2 x [2 x i32]] [[2 x i32] [i32 1, i32 -2], [2 x i32] [i32 772, i32 4]]
`;

const FILLED = `
  %p = alloca [4 x i32]
  %q = alloca %record
  store i32 %a, ptr %p
  ${[1, 2, 3].map((i) => `%p${i} = getelementptr i8, ptr %p, i32 ${4 * i}\nstore i32 %${'abcd'[i]}, ptr %p${i}`).join('\n')}
  %byte = trunc i64 %n to i8
  call void @llvm.memset.p0.i32(ptr %q, i8 -91, i32 16, i1 false)`;

const copy = (kind, to, from, length) =>
  `call void @llvm.${kind}.p0.p0.i32(ptr ${to}, ptr ${from}, i32 ${length}, i1 false)`;
const inTable = (offset) => `getelementptr inbounds (i8, ptr @table, i32 ${offset})`;
const storeByte = (offset, pointer) => `
  %read = load i8, ptr ${pointer}
  %sum = add i8 %read, %byte
  %at = getelementptr i8, ptr %p, i32 ${offset}
  store i8 %sum, ptr %at`;

test('memory is reached by its elements', needs('clang'), () => {
  const cases = [
    'call void @llvm.memset.p0.i32(ptr %p1, i8 %byte, i32 8, i1 false)',
    `call void @llvm.memset.p0.i64(ptr %q, i8 %byte, i64 14, i1 false)\n${copy('memcpy', '%p', '%q', 16)}`,
    copy('memcpy', '%p1', '%q', 12),
    copy('memcpy', '%p', inTable(4), 12),
    copy('memcpy', '%p1', '%in', 8),
    copy('memcpy', '%p', '%q', 0),
    copy('memmove', '%p1', '%p', 12),
    copy('memmove', '%p', '%p1', 12),
    storeByte(0, '%p3'),
    storeByte(7, inTable(9)),
    `%slot = alloca i8\nstore i8 %byte, ptr %slot\n${storeByte(13, '%slot')}`,
  ].map((change) => ({
    name: change,
    type: 'i32',
    result: '<4 x i32>',
    body: `${FILLED}\n${change}\n%r = load <4 x i32>, ptr %p, align 4`,
  }));
  const code = assertSame(cases, DXIL, PRELUDE);
  assert.doesNotMatch(code, /llvm\.mem|(load|store|alloca|add) i8/);
});

test('a switch that cannot miss loses its unreachable default', needs('clang'), () => {
  const cases = [
    ['%one', '%two', '[ %a, %one ], [ %b, %two ]'],
    ['%join', '%two', '[ %a, %entry ], [ %b, %two ], [ 0, %one ]'],
    ['%one', '%one', '[ %c, %one ], [ 0, %two ]'],
  ].map(([zero, one, incoming]) => ({
    name: incoming,
    type: 'i32',
    body: `
      %bit = and i32 %d, 1
      switch i32 %bit, label %never [ i32 0, label ${zero} i32 1, label ${one} ]
    one:
      %own = add i32 %a, 1
      br label %join
    two:
      br label %join
    never:
      unreachable
    join:
      %met = phi i32 ${incoming}
      %r = add i32 %met, ${zero === one ? '%own' : '%c'}`,
  }));
  assert.doesNotMatch(assertSame(cases, DXIL), /unreachable|never/);
});
