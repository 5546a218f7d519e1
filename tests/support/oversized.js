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
const IN_EACH_OTHER = '512 brackets in each other';

export const WGSL = [
  TOO_LONG,
  [() => ';'.repeat(20e6), '8388608 tokens'],
  ...['(', 'abs(', 'x[', 'array<'].map((opener) => {
    const closer = { '[': ']', '<': '>' }[opener.at(-1)] ?? ')';
    return [() => inFunction(`_ = ${nested(1e5, opener, 'x', closer)};`), IN_EACH_OTHER];
  }),
  [() => inFunction(nested(1e5, '{ ', '', '}')), IN_EACH_OTHER],
  [() => nested(1e5, '@if(A) { ', '', '}'), IN_EACH_OTHER],
  [() => nested(1e5, '#ifdef A\n', '', '#endif\n'), '64 `#if` in each other'],
  [
    () =>
      inFunction(
        nested(250, 'if x > 0 { ', `y = ${nested(250, 'x||x&&x|x<x<<x+x*-(', 'x', ')')};`, '}'),
      ),
  ],
  // Length and chains have no limit of their own, and nothing is copied.
  [() => inFunction('y += x;'.repeat(200_000))],
  [
    () =>
      inFunction(`y = ${'- '.repeat(1e5)}x${' + x'.repeat(1e5)}; _ = vec2(x)${'.yx'.repeat(1e5)};`),
  ],
  [() => inFunction(`if x > 0 {} ${'else if x > 1 {}'.repeat(1e5)}`)],
  [() => times(1e5, (n, m) => `fn h${n}() { h${m}(); }`)],
  [() => times(1e5, (n, m) => `const a${n} = a${m} + 1;`)],
  [() => times(1e5, (n, m) => `struct s${n} { a: s${m}, b: s${m} }`)],
  [() => `${doubling(1000)} const a0 = 1.0; ${inFunction('let b = a200;'.repeat(1000))}`],
  [() => inFunction(`let a0 = x; ${wrapping('let', 5000)}`)],
  [() => TABLE + inFunction('y += table[u32(x)];'.repeat(30_000))],
  [() => times(50_000, () => '@if(A) const a = 1;') + times(50_000, (n) => `const b${n} = a;`)],
  [() => inFunction('@if(A) let z = x; y = z % y;'.repeat(50_000))],
  [() => inFunction('#{a} #{b} % x;'.repeat(50_000))],
];
