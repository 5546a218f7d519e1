// Seeded functions that hold chains of min and max, and clamps, among other arithmetic.
import { random, times } from '../judge/native/inputs.js';
import { TRIPLE } from './amdgcn.js';

const call =
  (name) =>
  (t, ...values) =>
    `call ${t} @llvm.${name}(${values.map((value) => `${t} ${value}`).join(', ')})`;
const unary = (name) => (t, a) => call(name)(t, a);
const binary = (name) => (t, a, b) => `${name} ${t} ${a}, ${b}`;

const FLOATS = {
  chains: ['minnum', 'maxnum'],
  constants: ['0.0', '1.0', '-2.0', '7.0', '0.25'],
  bounds: ['-2.0', '0.0', '1.0', '7.0'],
  clamps: [['maxnum', 'minnum']],
  compare: 'fcmp olt',
  others: [
    ...['fadd', 'fsub', 'fmul'].map(binary),
    ...['fabs', 'floor', 'sqrt'].map(unary),
    (t, a) => `fneg ${t} ${a}`,
  ],
};
const INTEGERS = {
  chains: ['smin', 'smax', 'umin', 'umax'],
  constants: ['1', '-3', '31', '255', '1000'],
  bounds: ['0', '1', '31', '255'],
  clamps: [
    ['smax', 'smin'],
    ['smax', 'umin'],
    ['umax', 'umin'],
  ],
  compare: 'icmp slt',
  others: [
    ...['add', 'add', 'sub', 'mul', 'and', 'or', 'xor'].map(binary),
    (t, a) => `lshr ${t} ${a}, 8`,
    (t, a) => `sdiv ${t} ${a}, 4`,
  ],
};

function generateFunction(name, rng) {
  const pick = (list) => list[rng.whole(0, list.length - 1)];
  const t = pick(['float', 'float', 'half', 'i32', 'i32', 'i16']);
  const { chains, constants, bounds, clamps, compare, others } = t.startsWith('i')
    ? INTEGERS
    : FLOATS;
  const [params, lines, values] = [[], [], []];
  function emit(text) {
    lines.push(`  %v${lines.length} = ${text}`);
    return `%v${lines.length - 1}`;
  }
  function parameter() {
    params.push(`${t}${rng.whole(0, 5) === 0 ? ' inreg' : ''} %p${params.length}`);
    return `%p${params.length - 1}`;
  }
  const operand = (depth) => (rng.whole(0, 5) === 0 ? pick(constants) : value(depth));
  function chain(depth) {
    const link = call(pick(chains));
    return times(rng.whole(1, 3), () => operand(depth)).reduce(
      (a, b) => emit(rng.sign() > 0 ? link(t, a, b) : link(t, b, a)),
      value(depth),
    );
  }
  function clamp(depth) {
    const [max, min] = pick(clamps).map(call);
    const at = rng.whole(1, bounds.length - 1);
    const [low, high] =
      rng.whole(0, 2) === 0
        ? [value(0), value(0)]
        : [pick(bounds.slice(0, at)), pick(bounds.slice(at))];
    return emit(min(t, emit(max(t, value(depth), low)), high));
  }
  function fresh(depth) {
    const kind = rng.whole(-2, 9);
    if (depth === 0 || (depth < 2 && kind > 6)) return parameter();
    if (kind < 0) return clamp(depth - 1);
    if (kind < 4) return chain(depth - 1);
    if (kind > 4) return emit(pick(others)(t, value(depth - 1), operand(0)));
    const condition = emit(`${compare} ${t} ${value(depth - 1)}, ${operand(0)}`);
    return emit(`select i1 ${condition}, ${t} ${value(depth - 1)}, ${t} ${operand(0)}`);
  }
  function value(depth) {
    if (values.length > 0 && rng.whole(0, 15) === 0) return pick(values);
    values.push(fresh(depth));
    return values.at(-1);
  }
  const result = value(rng.whole(2, 3));
  const isShader = rng.sign() > 0;
  const store = `  store ${t} ${result}, ptr addrspace(1) %out\n  ret void`;
  const head = `define ${isShader ? 'amdgpu_ps ' : ''}void @${name}(ptr addrspace(1) %out, ${params.join(', ')})`;
  return `${head} {\n${[...lines, store].join('\n')}\n}\n`;
}

export function generatePrograms(count, seed) {
  const rng = random(seed);
  return TRIPLE + times(count, (index) => generateFunction(`f${index}`, rng)).join('');
}
