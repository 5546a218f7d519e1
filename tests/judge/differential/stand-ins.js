// Gives each dx.op call a body, made of LLVM's own intrinsics.

const intrinsic = (name) => (t, x) => `%r = call ${t} @llvm.${name}(${x.join(', ')})`;
const toWord = (t, name) =>
  t === 'i32' ? `add i32 ${name}, 0` : `${t === 'i64' ? 'trunc' : 'zext'} ${t} ${name} to i32`;

const search = (name) => (t) =>
  `
  %n = call ${t} @llvm.${name}(${t} %x0, i1 false)
  %word = ${toWord(t, '%n')}
  %none = icmp eq ${t} %x0, 0
  %r = select i1 %none, i32 -1, i32 %word`;

const classTest = (mask) => (_, x) => `%r = call i1 @llvm.is.fpclass(${x[0]}, i32 ${mask})`;

const pair = (result, first, second) => `
  %half = insertvalue ${result} poison, ${first}, 0
  %r = insertvalue ${result} %half, ${second}, 1`;

const WORDS = `
  %low = trunc i64 %bits to i32
  %top = lshr i64 %bits, 32
  %high = trunc i64 %top to i32`;

const wholeProduct = (extend) => (_t, _x, result) =>
  `
  %a = ${extend} i32 %x0 to i64
  %b = ${extend} i32 %x1 to i64
  %bits = mul i64 %a, %b ${WORDS} ${pair(result, 'i32 %high', 'i32 %low')}`;

const multiplyAdd = (f) => (t) => `%p = ${f}mul ${t} %x0, %x1\n%r = ${f}add ${t} %p, %x2`;

const BODIES = {
  6: intrinsic('fabs'),
  8: classTest(3),
  9: classTest(516),
  10: classTest(504),
  11: classTest(264),
  // As far off as D3D allows.
  25: (t) => `%s = call ${t} @llvm.sqrt(${t} %x0)\n%r = fdiv ${t} 0x3FF0000080000000, %s`,
  24: intrinsic('sqrt'),
  26: intrinsic('roundeven'),
  27: intrinsic('floor'),
  28: intrinsic('ceil'),
  29: intrinsic('trunc'),
  30: intrinsic('bitreverse'),
  31: (t) => `%n = call ${t} @llvm.ctpop(${t} %x0)\n%r = ${toWord(t, '%n')}`,
  32: search('cttz'),
  33: search('ctlz'),
  35: intrinsic('maximumnum'),
  36: intrinsic('minimumnum'),
  37: intrinsic('smax'),
  38: intrinsic('smin'),
  39: intrinsic('umax'),
  40: intrinsic('umin'),
  41: wholeProduct('sext'),
  42: wholeProduct('zext'),
  44: (_t, _x, result) => `
    %sum = add i32 %x0, %x1
    %carry = icmp ult i32 %sum, %x1 ${pair(result, 'i32 %sum', 'i1 %carry')}`,
  46: multiplyAdd('f'),
  47: intrinsic('fma'),
  48: multiplyAdd(''),
  101: () => `
    %low = insertelement <2 x i32> poison, i32 %x0, i32 0
    %both = insertelement <2 x i32> %low, i32 %x1, i32 1
    %r = bitcast <2 x i32> %both to double`,
  102: (_t, _x, result) =>
    `%bits = bitcast double %x0 to i64 ${WORDS} ${pair(result, 'i32 %low', 'i32 %high')}`,
  // Toward zero.
  130: () => `
    %half = fptrunc float %x0 to half
    %bits = bitcast half %half to i16
    %back = fpext half %half to float
    %is = call float @llvm.fabs(float %back)
    %was = call float @llvm.fabs(float %x0)
    %grew = fcmp ogt float %is, %was
    %step = zext i1 %grew to i32
    %word = zext i16 %bits to i32
    %r = sub i32 %word, %step`,
};

export function withStandIns(code) {
  const definitions = new Map();
  const CALL = /call (\S+) @dx\.op\.([\w.]+)\(i32 (\d+), (.*)\)/g;
  const calls = code.replace(CALL, (_, result, name, opcode, args) => {
    const types = args.split(', ').map((arg) => arg.split(' ')[0]);
    const parameters = types.map((type, index) => `${type} %x${index}`);
    const callee = `${result} @${name}.${opcode}`;
    const body = BODIES[opcode](types[0], parameters, result);
    definitions.set(callee, `define ${callee}(${parameters}) {\n${body}\nret ${result} %r\n}\n`);
    return `call ${callee}(${args})`;
  });
  return calls + [...definitions.values()].join('');
}
