// Makes seeded modules of dense vector arithmetic, the same on every run.
const BINARY = ['fadd', 'fsub', 'fmul', 'fmul', 'fadd', 'fdiv'];
const INTRINSICS = [
  { name: 'sqrt', arity: 1 },
  { name: 'fabs', arity: 1 },
  { name: 'floor', arity: 1 },
  { name: 'minnum', arity: 2 },
  { name: 'maxnum', arity: 2 },
  { name: 'fmuladd', arity: 3 },
];
const EXPANDED_INTRINSICS = [
  { name: 'atan2', arity: 2 },
  { name: 'tanh', arity: 1 },
  { name: 'pow', arity: 2 },
];
const WIDTHS = [2, 3, 4, 4];
const STEPS_PER_FUNCTION = 40;

/** Returns a function that picks from a list, by xorshift32. */
function picker(seed) {
  let state = seed;
  return (choices) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return choices[(state >>> 0) % choices.length];
  };
}

const vector = (width) => `<${width} x float>`;

function signature({ name }, width, operands) {
  return `${vector(width)} @llvm.${name}.v${width}f32(${operands.join(', ')})`;
}

function generateFunction(index, pick) {
  const width = pick(WIDTHS);
  const type = vector(width);
  const values = ['%a', '%b', '%c'];
  const lanes = Array.from({ length: width }, (_, lane) => lane);
  // Each step uses the one before it, so that opt has no dead code to skip.
  const last = () => values.at(-1);
  const operands = (count) => [last(), pick(values), pick(values)].slice(0, count);
  const call = (callee) => {
    const typed = operands(callee.arity).map((value) => `${type} ${value}`);
    return `call ${signature(callee, width, typed)}`;
  };
  const lines = [];

  const binary = () => `${pick(BINARY)} ${type} ${operands(2).join(', ')}`;
  const intrinsic = () => call(pick(INTRINSICS));
  const select = (name) => {
    const [x, y, z] = operands(3);
    lines.push(`  ${name}.less = fcmp olt ${type} ${x}, ${y}`);
    return `select <${width} x i1> ${name}.less, ${type} ${x}, ${type} ${z}`;
  };
  const swizzle = () => {
    const turn = pick(lanes.slice(1));
    const mask = lanes.map((lane) => `i32 ${(lane + turn) % width}`).join(', ');
    return `shufflevector ${type} ${last()}, ${type} poison, <${width} x i32> <${mask}>`;
  };
  const kinds = [
    binary,
    binary,
    binary,
    binary,
    binary,
    binary,
    intrinsic,
    intrinsic,
    select,
    swizzle,
  ];

  for (let step = 0; step < STEPS_PER_FUNCTION; step++) {
    const name = `%v${step}`;
    const text =
      step === STEPS_PER_FUNCTION / 2 ? call(pick(EXPANDED_INTRINSICS)) : pick(kinds)(name);
    lines.push(`  ${name} = ${text}`);
    values.push(name);
  }
  const header = `define ${type} @shade${index}(${type} %a, ${type} %b, ${type} %c) {`;
  return [header, 'entry:', ...lines, `  ret ${type} ${last()}`, '}', '', ''].join('\n');
}

/** A dxil module of `size` bytes, or just over. */
export function generateModule(size, seed = 1) {
  const pick = picker(seed);
  const declare = (callee, width) =>
    `declare ${signature(callee, width, Array(callee.arity).fill(vector(width)))}\n`;
  const declarations = [...INTRINSICS, ...EXPANDED_INTRINSICS]
    .flatMap((callee) => [...new Set(WIDTHS)].map((width) => declare(callee, width)))
    .join('');

  let text = 'target triple = "dxil-pc-shadermodel6.3-library"\n\n';
  for (let index = 0; text.length + declarations.length < size; index++) {
    text += generateFunction(index, pick);
  }
  return text + declarations;
}
