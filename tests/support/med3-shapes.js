// One-line functions that hold a min of a max, or the reverse.
import { TRIPLE } from './amdgcn.js';

/** Where `%x` comes from. */
const SOURCES = {
  negated: '%x = fneg T %a',
  product: '%x = fmul T %a, %d',
};

/**
 * `outer(inner(a, b), c)`, stored. An operand is a name or a number.
 * @param {string} name
 */
export function mixed(name, shape) {
  const { inner = 'maxnum', outer = 'minnum', type = 'float', flags = '' } = shape;
  const { operands = ['%a', '%b', '%c'], convention = '', before = '' } = shape;
  const element = /x (\w+)>/.exec(type)?.[1];
  const spell = (it) => (it.startsWith('%') || !element ? it : `splat (${element} ${it})`);
  const [a, b, c] = operands.map(spell);
  const params = [...'abcd'].map((it) => `T %${it}`);
  const ending = convention ? 'store T %y, ptr addrspace(1) %out\n  ret void' : 'ret T %y';
  const out = convention ? ['ptr addrspace(1) %out'] : [];
  return `define ${convention ? `${convention} void` : 'T'} @${name}(${[...params, ...out].join(', ')}) {
  ${before}
  %i = call ${flags} T @llvm.${inner}(T ${a}, T ${b})
  %y = call ${flags} T @llvm.${outer}(T %i, T ${c})
  ${ending}
}
`.replace(/\bT\b/g, type);
}

const BOUNDS = {
  unit: ['0.0', '1.0'],
  inline: ['-2.0', '4.0'],
  literal: ['0.0', '255.0'],
  literals: ['-7.0', '100.0'],
};
const INTEGER_BOUNDS = { inline: ['0', '15'], literal: ['0', '255'], literals: ['99', '255'] };
const MODES = { ieee: {}, shader: { convention: 'amdgpu_ps' }, nnan: { flags: 'nnan' } };
const TYPES = { float: 'float', half: 'half', vector: '<3 x float>' };
const REVERSED = { inner: 'minnum', outer: 'maxnum' };

/** Every shape, named `TYPE_MODE_SOURCE_FORM`. */
export function mixedModule() {
  const functions = [];
  for (const [kind, type] of Object.entries(TYPES)) {
    for (const [mode, how] of Object.entries(MODES)) {
      for (const [source, before] of Object.entries({ plain: '', ...SOURCES })) {
        const x = before ? '%x' : '%a';
        const add = (form, shape) =>
          functions.push(
            mixed(`${kind}_${mode}_${source}_${form}`, { type, before, ...how, ...shape }),
          );
        for (const [bounds, [low, high]] of Object.entries(BOUNDS)) {
          add(`clamp_${bounds}`, { operands: [x, low, high] });
          add(`reversed_${bounds}`, { operands: [x, high, low], ...REVERSED });
        }
      }
    }
  }
  for (const [kind, type] of Object.entries({ i32: 'i32', i16: 'i16', integers: '<3 x i32>' })) {
    for (const [form, bounds] of Object.entries(INTEGER_BOUNDS)) {
      const shape = { type, inner: 'smax', outer: 'umin', operands: ['%a', ...bounds] };
      functions.push(mixed(`${kind}_signs_${form}`, shape));
    }
  }
  return TRIPLE + functions.join('');
}
