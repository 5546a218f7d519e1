// Each operator and built-in gives what JavaScript does, at run time and in a constant expression.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { random, times } from '../native/inputs.js';
import { EXPRESSIONS } from './expressions.js';
import { checkOnDrivers, JUDGES } from './judge.js';

const ARRAYS = { f64: Float64Array, i64: BigInt64Array, u64: BigUint64Array };

/** So many inputs are read from a buffer, and the first few are constants too. */
const [INPUTS, CONSTANTS] = [64, 3];

function inputsOf(type, rng) {
  const word = () => BigInt(rng.whole(0, 2 ** 32 - 1));
  const integer = () => BigInt.asIntN(64, (word() << 32n) | word()) >> BigInt(rng.whole(0, 64));
  const number = type === 'f64' ? () => rng.between(-8, 8) : integer;
  return ARRAYS[type].from(times(3 * INPUTS, number));
}

const literal = (type, x) => (type === 'f64' ? `${x}lf` : `${x}l${type[0]}`);

/** A float is stored as a double, and any other as a 64-bit integer. */
const stored = (type, expression) =>
  type[0] === 'f' ? `bitcast<u64>(f64(${expression}))` : `u64(${expression})`;

function job({ name, type, rows }, seed, options) {
  const inputs = inputsOf(type, random(seed));
  const block = (keyword, input, place) => `{
    ${['a', 'b', 'c'].map((it, at) => `${keyword} ${it} = ${input(at)};`).join(' ')}
    ${rows.map(([result, text], row) => `${keyword} r${row} = ${stored(result, text)};`).join('\n')}
    out[${place}] = array(${rows.map((_, row) => `r${row}`)});
  }`;
  const constants = times(CONSTANTS, (place) =>
    block('const', (at) => literal(type, inputs[3 * place + at]), INPUTS + place),
  );
  const code = `
    @group(0) @binding(0) var<storage> given: array<${type}>;
    @group(0) @binding(1) var<storage, read_write> out: array<array<u64, ${rows.length}>>;
    @compute @workgroup_size(${INPUTS}) fn main(@builtin(local_invocation_index) i: u32) {
      ${block('let', (at) => `given[3 * i + ${at}]`, 'i')}
      if i == 0 { ${constants.join('\n')} }
    }`;

  function check([, integers]) {
    const doubles = new Float64Array(integers.slice().buffer);
    for (const at of integers.keys()) {
      const [place, row] = [Math.floor(at / rows.length), at % rows.length];
      const [result, text, compute, error = 0] = rows[row];
      const operands = [...inputs.slice(3 * (place % INPUTS))].slice(0, 3);
      const expected = compute(...operands);
      const about = `${text} of ${operands}${place < INPUTS ? '' : ', as a constant'}`;
      if (result[0] === 'f') {
        const isNear = Math.abs(doubles[at] - expected) <= error * Math.abs(expected);
        assert.ok(isNear, `${about}: ${doubles[at]} is not ${expected}`);
      } else {
        assert.equal(integers[at], BigInt.asUintN(64, BigInt(expected)), about);
      }
    }
  }
  const out = new BigUint64Array((INPUTS + CONSTANTS) * rows.length);
  return { name, code, options, buffers: [inputs, out], check };
}

/** A driver inlines every call, and is slow over a long function. */
const ROWS_AT_ONCE = 8;

test('expressions', JUDGES, (t) => {
  const groups = EXPRESSIONS.flatMap(({ name, type, rows }) =>
    times(Math.ceil(rows.length / ROWS_AT_ONCE), (part) => ({
      name: `${name} ${part + 1}`,
      type,
      rows: rows.slice(part * ROWS_AT_ONCE, (part + 1) * ROWS_AT_ONCE),
    })),
  );
  return checkOnDrivers(
    t,
    groups.map((group, seed) => job(group, seed)),
  );
});

test('conversions to and from emulated f16', JUDGES, (t) => {
  // Through f32, the first would round to 1.
  const rows = [
    ['f64', 'f16(a - a + 1 + 0x1p-11 + 0x1p-30)', () => 1 + 2 ** -10],
    ['f64', 'vec2<f64>(vec2h(vec2(trunc(a * 99), b))).x', (a) => Math.trunc(a * 99)],
    ['i64', 'i64(f16(i64(a * 99)))', (a) => Math.trunc(a * 99)],
    ['f64', 'bitcast<f64>(bitcast<vec4h>(trunc(a / 9) + 1.5))', () => 1.5],
  ];
  const halves = job({ name: 'f16', type: 'f64', rows }, 1, { expand: ['f16'] });
  return checkOnDrivers(t, [{ ...halves, code: `enable f16;${halves.code}` }]);
});
