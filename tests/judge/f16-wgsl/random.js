// A seeded shader in which neighbouring halves are stored by different invocations and workgroups.
// Each value is the result of one operation at most, so it is the same in f16 and in f32.
import { picker } from '../../support/picker.js';
import { typeMaker } from './types.js';

const [WORKGROUPS, WORKGROUP_SIZE] = [8, 16];
const INVOCATIONS = WORKGROUPS * WORKGROUP_SIZE;

/** Zeros, subnormals, the largest half and infinities. */
const EDGES = [0, 0x8000, 1, 0x83ff, 0x400, 0x7bff, 0xfbff, 0x7c00, 0xfc00];

/** Parts of a type that do not overlap. A step is a member's text, or the count of an index. */
function partition(pick, type, steps = []) {
  const copies = steps.filter(Number.isInteger).reduce((all, count) => all * count, 1);
  const descend = (inner, step) => partition(pick, inner, [...steps, step]);
  if (pick([1, 1, 1, 0]) || type.isOpen) {
    if (type.members) return type.members.flatMap((it) => descend(it.type, `.${it.name}`));
    if (type.lanes && pick([0, 1])) {
      return [...'xyzw'.slice(0, type.lanes)].flatMap((it) => descend(type.element, `.${it}`));
    }
    if (type.element && copies * type.count <= INVOCATIONS && (!type.lanes || pick([0, 1]))) {
      return descend(type.element, type.count).map((it) => ({
        isLane: Boolean(type.lanes),
        ...it,
      }));
    }
  }
  return [{ type, steps, copies, ...(/^\.[xyzw]$/.test(steps.at(-1)) && { isLane: true }) }];
}

/** The steps as text, for the copy of a part whose number is `n`. */
function spell(pick, steps, n) {
  let below = 1;
  return steps.map((step) => {
    if (!Number.isInteger(step)) return step;
    const index = `${n} / ${below} % ${step}`;
    below *= step;
    return `[${pick([index, `i32(${index})`, `note(${index})`])}]`;
  });
}

export function randomShader(seed) {
  const pick = picker(seed);
  const { declarations, array, struct, random, roundUp } = typeMaker(pick);
  const fixed = random(pick([1, 2, 3, 3]));
  const tail = { ...array(random(pick([0, 1])), pick([4, 7]), false), isOpen: true };
  const [root, head, open] = pick([
    () => [fixed, ''],
    () => [tail, undefined, ''],
    () => [{ ...struct([fixed, tail]), isOpen: true }, '.m0', '.m1'],
  ])();
  const functions = new Map();

  function call(text, ...operands) {
    if (!functions.has(text)) functions.set(text, `f${functions.size}`);
    return `${functions.get(text)}(${operands.join(', ')})`;
  }

  function read({ type, steps, isLane }, n, roots) {
    const path = spell(pick, steps, n).join('');
    const others = head !== undefined && path.startsWith(head) ? roots : [];
    const [name, space] = pick([['source', 'storage'], ...others]);
    const place = name + (name === 'source' ? path : path.slice(head.length));
    if (isLane || pick([0, 1, 1])) return place;
    return call(`(p: ptr<${space}, ${type.name}>) -> ${type.name} { return *p; }`, `&${place}`);
  }

  function write(name, space, path, { type, isLane }, value, mayUpdate) {
    const place = name + path.join('');
    const cut = pick([0, 1, 2, 3]) % (path.length + Number(!isLane));
    const [before, after] = [path.slice(0, cut).join(''), path.slice(cut).join('')];
    const setter = `(p: ptr<${space}, ${type.name}>, v: ${type.name}) { *p = v; }`;
    const updates = [
      () => `${place} *= ${pick(['0.5', '3h', '-0.75'])};`,
      () => `let p = &${name}${before}; (*p)${after} *= f16(note(3));`,
      () => `for (var once = true; once; ${place} *= 1.25) { once = false; }`,
      () => `${place} = ${value} * 1.5;`,
    ];
    return pick([
      () => `${place} = ${value};`,
      () => `let p = &${name}${before}; let q = p; (*q)${after} = ${value};`,
      () => `var copy: ${type.name} = ${value}; ${place} = copy;`,
      ...(isLane ? [] : [() => `${call(setter, `&${place}`, value)};`]),
      ...(type.scalar && mayUpdate ? [pick(updates), pick(updates)] : []),
    ])();
  }

  const filling = partition(pick, fixed).map((part) => {
    const value = `uniforms${spell(pick, part.steps, 'n').join('')}`;
    const store = write('tile', 'workgroup', spell(pick, part.steps, 'n'), part, value, false);
    return `for (var n = local; n < ${part.copies}; n += ${WORKGROUP_SIZE}) { ${store} }`;
  });
  const parts = partition(pick, root);
  const roots = [
    ['uniforms', 'uniform'],
    ['tile', 'workgroup'],
  ];
  const stores = parts
    .filter(() => pick([1, 1, 1, 1, 0]))
    .map((part) => {
      const from = pick(parts.filter(({ type }) => type.name === part.type.name));
      const value = read(from, `(${pick([5, 64, 127])} + n)`, roots);
      const path = spell(pick, part.steps, 'n');
      const store = write('sink', 'storage', path, part, value, true);
      const number = `(id * ${pick([1, 1, 17, 33])} + ${pick([0, 1, 15, 70])}) % ${INVOCATIONS}`;
      const skipped = pick([1, 2, 200]);
      return `{ let n = ${number}; if (n < ${part.copies} && n != ${skipped}) { ${store} } }`;
    });
  // Beside an array whose size is an override's, the tile cannot be widened.
  const room = pick(['const', 'override']);
  const spaces = (text) =>
    text.replace(/ptr<storage, (.*)>, v:/, 'ptr<storage, $1, read_write>, v:');
  const code = `enable f16;
${declarations.join('\n')}
@group(0) @binding(0) var<storage, read_write> sink: ${root.name};
@group(0) @binding(1) var<storage> source: ${root.name};
@group(0) @binding(2) var<uniform> uniforms: ${fixed.name};
@group(0) @binding(3) var<storage, read_write> notes: array<u32>;
var<workgroup> tile: ${fixed.name};
${room} room = 4;
var<workgroup> ballast: array<u32, room>;
var<private> noted: u32;
fn note(index: u32) -> u32 { noted = noted * 31 + index + 1; return index; }
${[...functions].map(([text, name]) => `fn ${name}${spaces(text)}`).join('\n')}
@compute @workgroup_size(${WORKGROUP_SIZE})
fn main(@builtin(global_invocation_id) global: vec3u, @builtin(local_invocation_index) local: u32) {
  let id = global.x;
  _ = &sink; _ = &source;
  ${filling.join('\n  ')}
  workgroupBarrier();
  ${stores.join('\n  ')}
  notes[id] = noted + ballast[0]${open === undefined ? '' : ` + arrayLength(&sink${open})`};
}
`;
  const half = () => pick([pick(EDGES), pick(FINITE), pick(FINITE)]);
  const bytes = (size) => Uint16Array.from({ length: roundUp(size, 4) / 2 }, half);
  const buffers = [root.size, root.size, fixed.size, 4 * INVOCATIONS].map(bytes);
  return { code, buffers, workgroups: WORKGROUPS };
}

const FINITE = Array.from({ length: 0x10000 }, (_, bits) => bits).filter(
  (it) => (it & 0x7c00) !== 0x7c00,
);
