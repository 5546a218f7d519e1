// Every intrinsic in LLVM 22's language reference that computes with floats, but for the constrained
// ones. In a signature, T is the float type, E one lane of it, and `i32*` as many i32 as T has lanes.

const words = (text) => text.trim().split(/\s+/);
const each = (names, signature, rest) => words(names).map((name) => ({ name, signature, ...rest }));

const MASKED = 'i1*, i32';
const ON_VECTORS = { isForVectors: true };

const INTRINSICS = [
  each(
    `sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 fabs floor ceil
     trunc rint nearbyint round roundeven canonicalize arithmetic.fence`,
    'T (T)',
  ),
  each('atan2 pow copysign minnum maxnum minimum maximum minimumnum maximumnum', 'T (T, T)'),
  each('fma fmuladd', 'T (T, T, T)'),
  each('powi', 'T (T, i32)'),
  each('powi', 'T (T, i16)'),
  each('ldexp', 'T (T, i32*)'),
  each('ldexp', 'T (T, i16*)'),
  each('ldexp', 'T (T, i64*)'),
  each('frexp', '{ T, i32* } (T)'),
  each('frexp', '{ T, i16* } (T)'),
  each('sincos sincospi modf', '{ T, T } (T)'),
  each('lround lrint fptosi.sat fptoui.sat', 'i32* (T)'),
  each('lround llround lrint llrint fptosi.sat fptoui.sat', 'i64* (T)'),
  each('fptosi.sat fptoui.sat', 'i8* (T)'),
  each('is.fpclass', 'i1* (T, i32 3)'),
  each('is.fpclass', 'i1* (T, i32 408)'),
  ...words('tonearest towardzero upward downward tonearestaway').flatMap((mode) =>
    ['half', 'float'].map((to) =>
      each('fptrunc.round', `${to}* (T, metadata !"round.${mode}")`, { narrowsTo: to }),
    ),
  ),
  each('convert.to.fp16', 'i16 (T)', { isForScalars: true }),
  each('convert.from.fp16', 'T (i16)', { isForScalars: true }),
  each('vector.reduce.fadd vector.reduce.fmul', 'E (E, T)', ON_VECTORS),
  each(
    'vector.reduce.fmin vector.reduce.fmax vector.reduce.fminimum vector.reduce.fmaximum',
    'E (T)',
    ON_VECTORS,
  ),
  each('vector.partial.reduce.fadd', 'T (T, T)', ON_VECTORS),
  each('matrix.multiply', 'T (T, T, i32 2, i32 2, i32 2)', ON_VECTORS),
  each('matrix.transpose', 'T (T, i32 2, i32 2)', ON_VECTORS),
  each(
    `vp.fneg vp.fabs vp.sqrt vp.ceil vp.floor vp.rint vp.nearbyint vp.round vp.roundeven
     vp.roundtozero`,
    `T (T, ${MASKED})`,
    ON_VECTORS,
  ),
  each(
    `vp.fadd vp.fsub vp.fmul vp.fdiv vp.frem vp.copysign vp.minnum vp.maxnum vp.minimum vp.maximum`,
    `T (T, T, ${MASKED})`,
    ON_VECTORS,
  ),
  each('vp.fma vp.fmuladd', `T (T, T, T, ${MASKED})`, ON_VECTORS),
  each('vp.fptosi vp.fptoui vp.lrint', `i32* (T, ${MASKED})`, ON_VECTORS),
  each('vp.llrint', `i64* (T, ${MASKED})`, ON_VECTORS),
  each('vp.sitofp vp.uitofp', `T (i32*, ${MASKED})`, ON_VECTORS),
  each('vp.fptrunc', `half* (T, ${MASKED})`, { ...ON_VECTORS, narrowsTo: 'half' }),
  each('vp.fpext', `T (half*, ${MASKED})`, { ...ON_VECTORS, narrowsTo: 'half' }),
  each('vp.fcmp', `i1* (T, T, metadata !"olt", ${MASKED})`, ON_VECTORS),
  each('vp.is.fpclass', `i1* (T, i32 3, ${MASKED})`, ON_VECTORS),
  each(
    `vp.reduce.fadd vp.reduce.fmul vp.reduce.fmin vp.reduce.fmax vp.reduce.fminimum
     vp.reduce.fmaximum`,
    `E (E, T, ${MASKED})`,
    ON_VECTORS,
  ),
].flat();

const WIDTHS = { half: 16, bfloat: 16, float: 32, double: 64, fp128: 128 };

function call({ name, signature }, element, lanes, id) {
  const shaped = (type) => (lanes ? `<${lanes} x ${type}>` : type);
  const spelled = signature
    .replace(/(\w+)\*/g, (_, type) => shaped(type))
    .replace(/\bT\b/g, shaped(element))
    .replace(/\bE\b/g, element);
  const [, result, list] = spelled.match(/^(.*) \((.*)\)$/);
  const isConstant = (operand) => /^(i32|metadata) ./.test(operand);
  const operands = list.split(', ').map((it, index) => (isConstant(it) ? it : `${it} %x${index}`));
  const parameters = operands.filter((it) => it.includes('%'));
  // LLVM works out the suffix of an intrinsic that is not declared.
  const lines = [`%r = call ${result} @llvm.${name}(${operands.join(', ')})`];
  const [, first, second] = result.match(/^{ (.*), (.*) }$/) ?? [];
  if (first) {
    // The SPIR-V back end cannot return a struct.
    const cast = first === second ? 'bitcast' : 'sitofp';
    lines.push(
      ...[0, 1].map((field) => `%r${field} = extractvalue ${result} %r, ${field}`),
      `%second = ${cast} ${second} %r1 to ${first}`,
      `%sum = fadd ${first} %r0, %second`,
    );
  }
  lines.push(first ? `ret ${first} %sum` : `ret ${result} %r`);
  const head = `define ${first ?? result} @f${id}(${parameters.join(', ')})`;
  const text = `${head} {\n  ${lines.join('\n  ')}\n}\n`;
  return { name, label: `${name}: ${spelled}`, text };
}

/** A function for each intrinsic on each of these types, and on a vector of four. */
export function calls(elements) {
  const all = [];
  for (const intrinsic of INTRINSICS) {
    const { narrowsTo, isForScalars, isForVectors } = intrinsic;
    for (const element of elements.filter((it) => !(WIDTHS[it] <= WIDTHS[narrowsTo]))) {
      if (!isForVectors) all.push(call(intrinsic, element, 0, all.length));
      if (!isForScalars) all.push(call(intrinsic, element, 4, all.length));
    }
  }
  return all;
}
