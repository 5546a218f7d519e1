// Random WGSL types with halves in them, laid out as the specification says.

const roundUp = (size, align) => Math.ceil(size / align) * align;

export const HALF = { name: 'f16', size: 2, align: 2, scalar: 'f16' };

function vector(lanes, name) {
  const align = lanes === 2 ? 4 : 8;
  return { name, size: 2 * lanes, align, scalar: 'f16', element: HALF, count: lanes, lanes };
}

function matrix(columns, rows, name) {
  const element = vector(rows, `vec${rows}h`);
  const { align } = element;
  return { name, size: columns * align, align, scalar: 'f16', element, count: columns };
}

const OTHERS = [
  { name: 'u32', size: 4, align: 4 },
  { name: 'f32', size: 4, align: 4 },
  { name: 'vec2i', size: 8, align: 8 },
  { name: 'vec3f', size: 12, align: 16 },
];

/** The types of one shader, and their declarations. */
export function typeMaker(pick) {
  const declarations = [];

  function array(element, count, isSized = true) {
    const name = isSized ? `array<${element.name}, ${count}>` : `array<${element.name}>`;
    const stride = roundUp(element.size, element.align);
    return { name, size: stride * count, align: element.align, element, count };
  }

  function struct(types) {
    let [size, align] = [0, 1];
    const members = types.map((type, index) => {
      const own = {
        align: type.align * pick([1, 1, 1, 1, 1, 2, 4]),
        size: type.size + (type.isOpen ? 0 : pick([0, 0, 0, 0, 0, 0, 1, 2, 6])),
      };
      size = roundUp(size, own.align) + own.size;
      align = Math.max(align, own.align);
      const attributes = ['align', 'size'].filter((it) => own[it] !== type[it]);
      const head = attributes.map((it) => `@${it}(${own[it]}) `).join('');
      return { name: `m${index}`, type, text: `${head}m${index}: ${type.name}` };
    });
    const name = `S${declarations.length}`;
    declarations.push(`struct ${name} { ${members.map((it) => it.text).join(', ')} }`);
    return { name, size: roundUp(size, align), align, members };
  }

  function alias(type) {
    const name = `A${declarations.length}`;
    declarations.push(`alias ${name} = ${type.name};`);
    return { ...type, name };
  }

  /** With `isLoose` it has only lone halves, and so may begin or end in the middle of a word. */
  function random(depth, isLoose = pick([false, false, true])) {
    const [n, m] = [pick([2, 3, 4]), pick([2, 3, 4])];
    const inner = () => random(depth - 1, isLoose || undefined);
    const vectors = () => vector(n, pick([`vec${n}h`, `vec${n}<f16>`]));
    const matrices = () => matrix(n, m, pick([`mat${n}x${m}h`, `mat${n}x${m}<f16>`]));
    const leaves = isLoose ? [] : [vectors, vectors, vectors, matrices, () => pick(OTHERS)];
    const structs = () => struct(Array.from({ length: pick([1, 2, 3, 4]) }, inner));
    const arrays = () => array(inner(), pick([1, 2, 3, 5]));
    const composites = [structs, structs, structs, arrays, arrays, () => alias(inner())];
    const isLeaf = depth === 0 || pick([0, 1, 2, 3]) >= depth + 1;
    return pick(isLeaf ? [() => HALF, () => HALF, ...leaves] : composites)();
  }

  return { declarations, array, struct, random, roundUp };
}
