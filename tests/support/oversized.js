// Inputs that ask for much. Beside each is what its `limit` error says; without that, it is accepted.

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n, n + 1)).join('\n');
const nested = (count, open, core, close) => open.repeat(count) + core + close.repeat(count);
const TOO_LONG = [() => new Uint8Array((256 << 20) + 1), '256 MiB'];

const define = (body, more = '') => `define void @f(float %x${more}) {\n${body}\nret void\n}\n`;
const HUGE = '[1000000000 x float]';

export const LLVM = [
  TOO_LONG,
  [() => `%t = type ${nested(257, '[1 x ', 'i8', ']')}`, '256'],
  [() => `%t = type ${nested(250, '[1 x ', 'i8', ']')}`],
  [() => `!0 = ${nested(100_000, '!{', '', '}')}`],
  [() => define('%4000000000 = frem float %x, %x')],
  [() => define('fadd <4000000000 x float> %v, splat (float 1.0)', ', <4000000000 x float> %v')],
  [() => define(`%a = alloca ${HUGE}\nstore ${HUGE} zeroinitializer, ptr %a`)],
];

const WIDE = '<1024 x float>';
const onWide = (count, line) => define(times(count, line), `, ${WIDE} %v0, i32 %i`);
const PRODUCT = `call ${WIDE} @llvm.matrix.multiply(${WIDE} %v0, ${WIDE} %v0, i32 32, i32 32, i32 32)`;
const LONG_NAME = `%${'n'.repeat(100_000)}`;
const [VALUES, OUTPUT] = ['4194304 values', 'output is past'];

/** Small inputs that would be huge once lowered. */
export const DXIL = [
  [() => onWide(3000, (n, m) => `%v${m} = frem ${WIDE} %v${n}, %v0`), VALUES],
  [() => onWide(3000, (n, m) => `%v${m} = insertelement ${WIDE} %v${n}, float %x, i32 %i`), VALUES],
  [() => onWide(300, () => PRODUCT), VALUES],
  [() => onWide(1, () => `br label %l\nl: phi ${WIDE} ${Array(20_000).fill('[%v0, %0]')}`), VALUES],
  [() => onWide(20_000, () => `freeze ${WIDE} splat (float undef)`), VALUES],
  [
    () => times(2000, (n) => onWide(1, () => `frem ${WIDE} %v0, %v0`).replace('@f', `@f${n}`)),
    OUTPUT,
  ],
  [
    () =>
      `@g = global { i8, [99999999 x i8] } { i8 1, [99999999 x i8] zeroinitializer }
      ${define('load i8, ptr @g')}`,
    '16 MiB',
  ],
  // Each use of the lane becomes a use of the long name.
  [
    () =>
      define(`${LONG_NAME} = fadd float %x, %x
        %v = insertelement <2 x float> poison, float ${LONG_NAME}, i32 0
        %lane = extractelement <2 x float> %v, i32 0
        call void (...) @f(${Array(50_000).fill('float %lane')})`),
    OUTPUT,
  ],
];

/** A library whose one function takes `count` remainders, with ids from `first` on. */
function library(count, first, bound = first + count) {
  const head = [
    [17, 1],
    [17, 5],
    [14, 0, 1],
    [22, 1, 32],
    [33, 2, 1, 1],
  ];
  const body = Array.from({ length: count }, (_, n) => [140, 1, first + n, 4, 4]);
  const all = [...head, [54, 1, 3, 0, 2], [55, 1, 4], [248, 5], ...body, [254, first], [56]];
  const words = all.flatMap(([opcode, ...rest]) => [((rest.length + 1) << 16) | opcode, ...rest]);
  return new Uint8Array(Uint32Array.from([0x07230203, 0x10000, 0, bound, 0].concat(words)).buffer);
}

export const SPIRV = [
  [() => library(1, 6, 2 ** 32 - 1), '4194303 ids'],
  [() => library(1, 4_194_300), '4194303 ids'],
  [() => library(1000, 4_000_000)],
];

const inFunction = (body) => `fn f(x: f32) { var y = tanh(x); ${body} }`;
const doubling = (count) => times(count, (n, m) => `const a${m} = array(a${n}, a${n});`);
const wrapping = (keyword, count) => times(count, (n, m) => `${keyword} a${m} = array(a${n});`);
const TABLE = `const table = array(${times(2000, (n) => `${n}.5,`)});`;
const [COPIES, NESTING] = ['elements copied', '1024 arrays and structs'];

export const WGSL = [
  TOO_LONG,
  [() => ';'.repeat(20e6), '2097152 tokens'],
  [() => inFunction('y += x;'.repeat(60_000)), '262144 tokens in a function'],
  [() => times(33_000, (n) => `fn f${n}() {}`), '32768 declarations'],
  [() => times(100, (n) => `const a${n} = array(${'1, '.repeat(2000)});`), 'outside functions'],
  [() => `${doubling(26)} const a0 = 1f;`, COPIES],
  [() => inFunction(`const a0 = 1.0; ${doubling(26)}`), COPIES],
  [
    () =>
      inFunction(`const a0 = 1; ${doubling(26).replace(/a(\d+) = .*/g, '$& { let a$1 = 0; }')}`),
    COPIES,
  ],
  [
    () => `struct s0 { a: f32 } ${times(26, (n, m) => `struct s${m} { a: s${n}, b: s${n} }`)}`,
    COPIES,
  ],
  [() => TABLE + inFunction('y += table[u32(x)];'.repeat(3000)), COPIES],
  [() => TABLE + inFunction('y += table[u32(x)];'.repeat(20))],
  // A table that states its type is not copied; nor is one that a parameter hides, or a named type.
  [() => TABLE.replace('array', 'array<f32, 2000>') + inFunction('y += table[7];'.repeat(3000))],
  [() => TABLE + times(600, (n) => `fn g${n}(table: f32) -> f32 { return table; }`)],
  [
    () => `struct S { ${times(2000, (n) => `m${n}: f32,`)} }
    ${times(600, (n) => `fn g${n}(p: ptr<function, S>) { var s: S; }`)}`,
  ],
  // Scalars do not double, though they come from a table.
  [
    () => `${TABLE} const t = array(table, table); const a0 = t[0][0];
    ${times(40, (n, m) => `const a${m} = a${n} * a${n};`)}`,
  ],
  [() => inFunction(`let a0 = x; ${wrapping('let', 5000)}`), NESTING],
  [() => inFunction(`const a0 = 1; ${wrapping('const', 1020)} let b = a1020;`)],
  [
    () =>
      `alias a0 = f32; ${times(500, (n, m) => `alias a${m} = ${nested(9, 'array<', `a${n}`, ', 1>')};`)}`,
    NESTING,
  ],
  [() => inFunction(`y = ${nested(30, '(', 'x', `${' + x'.repeat(900)})`)};`), '1024 operators'],
  [
    () => inFunction(`y = ${nested(30, 'max(', 'x', `${' + x'.repeat(900)}, x)`)};`),
    '1024 operators',
  ],
  [() => inFunction(nested(120, '{', `y = x${' + x'.repeat(1020)};`, '}'))],
  [() => inFunction(nested(1000, '{', '', '}')), 'brace nesting'],
  [() => `const a = array(${'1, '.repeat(2048)});`, '2047 elements'],
  [() => 'struct S { a: array<array<f32, 100000>, 100000> }', 'too large'],
];
