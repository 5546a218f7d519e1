// Random types keep the offsets that the specification gives them, in storage and in a uniform.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { random, times } from '../native/inputs.js';
import { checkOnDrivers, JUDGES } from './judge.js';

const SEEDS = Number(process.env.LOWERKIT_SEEDS ?? 24);

const roundUp = (size, align) => Math.ceil(size / align) * align;

const scalar = (name) => {
  const size = name.endsWith('64') ? 8 : 4;
  return { name, size, align: size };
};

function vector(element, count) {
  const align = element.size * (count === 2 ? 2 : 4);
  const name = `vec${count}<${element.name}>`;
  return { name, size: count * element.size, align, element, count, isVector: true };
}

function repeated(name, element, count) {
  const size = count * roundUp(element.size, element.align);
  return { name, size, align: element.align, element, count };
}

/** A maker of types that a uniform may hold, or with `isUniform` false of any. */
function typeMaker(pick, isUniform, declarations) {
  const wide = () => scalar(pick(['f64', 'f64', 'u64', 'i64']));
  const named = (type, declare) => {
    const name = `T${declarations.length}`;
    declarations.push(declare(name));
    return { ...type, name };
  };

  function struct(types) {
    let [size, align] = [0, 1];
    const members = types.map((type, index) => {
      const isSpaced = isUniform && (type.members || type.isArray);
      const own = {
        align: Math.max(type.align, isSpaced ? 16 : 0) * pick([1, 1, 1, 1, 1, 2]),
        size: roundUp(type.size, isSpaced ? 16 : 1) + pick([0, 0, 0, 0, 0, 4, 8]),
      };
      const offset = roundUp(size, own.align);
      [size, align] = [offset + own.size, Math.max(align, own.align)];
      const stated = ['align', 'size'].filter((it) => own[it] !== type[it]);
      const head = stated.map((it) => `@${it}(${own[it]}) `).join('');
      return { offset, type, text: `${head}m${index}: ${type.name}` };
    });
    const text = members.map((it) => it.text).join(', ');
    return named({ size: roundUp(size, align), align, members }, (it) => `struct ${it} {${text}}`);
  }

  function array(element, count) {
    if (isUniform && element.align < 16) return element;
    return { ...repeated(`array<${element.name}, ${count}>`, element, count), isArray: true };
  }

  function make(depth) {
    const [n, m] = [pick([2, 3, 3, 4]), pick([2, 3, 4])];
    const leaves = [
      wide,
      () => vector(wide(), n),
      () => vector(wide(), 3),
      () => repeated(`mat${m}x${n}<f64>`, vector(scalar('f64'), n), m),
      () => scalar('u32'),
      () => vector(scalar('u32'), m),
    ];
    const alias = (type) => named(type, (name) => `alias ${name} = ${type.name};`);
    const members = () => struct(times(pick([2, 3, 4]), () => make(depth - 1)));
    const elements = () => array(make(depth - 1), pick([1, 2, 5]));
    const composites = [members, members, elements, () => alias(make(depth - 1))];
    return pick(pick([0, 1, 2]) >= depth ? leaves : composites)();
  }
  return make;
}

/** Each scalar's path, type and offset. An index is a constant, or is known only at run time. */
function scalarsOf(type, offset, pick) {
  const inside = (step, part, further) =>
    scalarsOf(part, offset + further, pick).map((it) => ({ ...it, path: step + it.path }));
  if (type.members) return type.members.flatMap((it, at) => inside(`.m${at}`, it.type, it.offset));
  if (!type.element) return [{ path: '', type, offset }];
  return times(type.count, (at) => {
    const steps = [`[${at}]`, `[zero + ${at}]`, ...(type.isVector ? [`.${'xyzw'[at]}`] : [])];
    return inside(pick(steps), type.element, at * roundUp(type.element.size, type.element.align));
  }).flat();
}

/** Element 0 of `out` is stored whole, element 1 by scalars, and element 2 from a copy's scalars. */
function job(seed) {
  const [rng, declarations, isUniform] = [random(seed), [], seed % 2 === 0];
  const pick = (items) => items[rng.whole(0, items.length - 1)];
  const type = typeMaker(pick, isUniform, declarations)(seed % 8 < 2 ? 1 : 3);
  const stride = roundUp(type.size, type.align);
  const scalars = scalarsOf(type, 0, pick);
  const some = scalars.filter(() => rng.whole(1, scalars.length) <= 40);
  const copies = some.map(
    ({ path }) => `out[1]${path} = given${path}; out[2]${path} = copy${path};`,
  );
  const code = `${declarations.join('\n')}
    @group(0) @binding(0) var<${isUniform ? 'uniform' : 'storage'}> given: ${type.name};
    @group(0) @binding(1) var<storage, read_write> out: array<${type.name}>;
    @compute @workgroup_size(1) fn main() {
      let zero = arrayLength(&out) - 3;
      var copy = given;
      out[zero] = copy;
      ${copies.join('\n')}
    }`;
  const given = Uint8Array.from({ length: type.size }, () => rng.whole(1, 254));
  const out = new Uint8Array(3 * stride).fill(255);
  const expected = out.slice();
  for (const [element, stored] of [scalars, some, some].entries()) {
    for (const { offset, type } of stored) {
      expected.set(given.subarray(offset, offset + type.size), element * stride + offset);
    }
  }
  const check = (buffers) => assert.deepEqual(buffers[1], expected, code);
  return { name: `seed ${seed}`, code, buffers: [given, out], check };
}

test('every scalar is at its offset, and no padding is written', JUDGES, (t) =>
  checkOnDrivers(t, times(SEEDS, job)),
);
