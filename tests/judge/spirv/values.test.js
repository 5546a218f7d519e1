// Lowered compute shaders, run on lavapipe and SwiftShader against JavaScript's doubles.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needs } from '../../support/judges.js';
import { fromBits, pairs, random, roundTo, specials, TYPES, times } from '../native/inputs.js';
import { COUNT, kernel, run } from './device.js';
import {
  assemble,
  disassemble,
  instructions,
  lowered,
  opcodeOf,
  optimize,
  TRINARY,
  withOpcode,
} from './tools.js';

const [OP_QUANTIZE, OP_FNEGATE, OP_FREM, OP_FMOD] = [116, 127, 140, 141];
const [OP_SREM, OP_SMOD] = [138, 139];

/** It has the divisor's sign, even if it is zero. */
function floored(a, b) {
  if (a % b === 0) return 0 * Math.sign(b);
  return a < 0 !== b < 0 ? (a % b) + b : a % b;
}

const CLOSE = ['tanh', 'sinh', 'cosh', 'asinh', 'acosh', 'atanh'];
const FUNCTIONS = {
  ...Object.fromEntries(CLOSE.map((name) => [name, [`${name}(a)`, Math[name]]])),
  atan2: ['atan(a, b)', Math.atan2],
  pow: ['pow(a, b)', Math.pow],
  fmod: ['mod(a, b)', floored],
  frem: ['mod(a, b)', (a, b) => a % b],
};

const SOFTWARE_ONLY = Object.fromEntries(
  ['sin', 'cos', 'tan', 'asin', 'exp', 'log2', 'sqrt'].map((it) => [it, [`${it}(a)`, Math[it]]]),
);
const ALL = { ...FUNCTIONS, ...SOFTWARE_ONLY };

function compiled(name, shape) {
  const binary = kernel({ ...shape, expression: ALL[name][0] });
  return name === 'frem' ? withOpcode(binary, OP_FMOD, OP_FREM) : binary;
}

/** The built-ins' known faults, then numbers of every size. */
function operandPairs(type) {
  const rng = random(6);
  const edges = pairs([0, -0, 1, -1, 2, -2, 3, -7, 0.5, 1e-4, 1.001, 10.5, 89, 100, -1e4, 1e10]);
  const { bias } = TYPES[type];
  const number = (spread) => rng.sign() * rng.magnitude(-spread, spread);
  const pair = (i) => times(2, () => number([1, 4, 7, bias - 1][i % 4]));
  const all = [...edges, ...times(COUNT - edges.length, pair)];
  return all.map((input) => input.map((x) => roundTo(type, x)));
}

/** Where `precise` promises anything, the inputs at which `results` break the promise. */
function misses(name, type, inputs, results) {
  const { minNormal, max } = TYPES[type];
  const isPlain = (x) => x === 0 || (Math.abs(x) >= minNormal && Math.abs(x) <= max);
  const tolerance = name.startsWith('f') ? 0 : type === 'half' ? 2 ** -9 : 1e-3;
  const all = inputs.map((input, i) => ({
    input,
    got: results[i],
    want: ALL[name][1](...input),
  }));
  const underflows = ({ input, want }) =>
    ['pow', 'exp'].includes(name) && want === 0 && input[0] !== 0;
  const promised = all.filter((it) => [...it.input, it.want].every(isPlain) && !underflows(it));
  assert.ok(promised.length > 300, `only ${promised.length} inputs are in range`);
  const error = ({ got, want }) => Math.abs(got - (tolerance ? want : roundTo(type, want)));
  return promised.filter((it) => !(error(it) <= tolerance * Math.abs(it.want)));
}

function assertRight(driver, name, shape, options) {
  const inputs = operandPairs(shape.type);
  const results = run(driver, lowered(compiled(name, shape), options), shape, inputs);
  assert.deepEqual(misses(name, shape.type, inputs, results).slice(0, 3), []);
}

/** Floats and doubles at, and just beside, the points halfway between halves. */
function aroundHalves(type) {
  const rng = random(7);
  const nudge = 2 ** (type === 'double' ? -40 : -22);
  const tie = () => {
    const bits = BigInt(rng.whole(0, 0x7bfe));
    return (rng.sign() * (fromBits('half', bits) + fromBits('half', bits + 1n))) / 2;
  };
  const ties = times(480, tie).flatMap((x) => [x, x * (1 + nudge), x * (1 - nudge)]);
  const edges = [65519, 65520, 1e30, 1 + 2 ** -11 + 2 ** -30, ...specials('half')];
  return [...edges, ...ties].map((x) => [roundTo(type, x)]);
}

/** The module, with SignedZeroInfNanPreserve for floats and for `type`. */
function preserving(binary, type) {
  const widths = { half: [16, 32], float: [32], double: [32, 64] }[type];
  const modes = widths.map((width) => `OpExecutionMode $1 SignedZeroInfNanPreserve ${width}\n`);
  return assemble(
    disassemble(binary)
      .replace('OpCapability Shader', '$&\nOpCapability SignedZeroInfNanPreserve')
      .replace(/OpExtension|%\w+ = OpExtInstImport/, 'OpExtension "SPV_KHR_float_controls"\n$&')
      .replace(/OpExecutionMode (%\w+)/, `${modes.join('')}$&`),
  );
}

/** As C has it. JavaScript's pow differs for a base of 1 or -1. */
function answer(name, a, b) {
  const isOne = name === 'pow' && (a === 1 || (a === -1 && Math.abs(b) === Infinity));
  return isOne ? 1 : ALL[name][1](a, b);
}

/** Points a few mins and maxes at other operands, or swaps a min for a max. It stays valid. */
function rewired(binary, rng) {
  const [OP_EXT_INST, FMIN, FMAX] = [12, 37, 40];
  const links = instructions(binary).filter((words) => opcodeOf(words) === OP_EXT_INST);
  for (let count = 0; count < 4; count++) {
    const at = rng.whole(1, links.length - 1);
    const [link, earlier] = [links[at], links[rng.whole(0, at - 1)]];
    if (count === 0) link[4] += link[4] < FMAX ? FMAX - FMIN : FMIN - FMAX;
    else link[rng.whole(5, 6)] = earlier[[2, 5, 6][rng.whole(0, 2)]];
  }
  return Buffer.from(links[0].buffer);
}

const nearestHalves = (inputs) => inputs.map(([x]) => roundTo('half', x));

for (const driver of ['lavapipe', 'swiftshader']) {
  describe(driver, needs('vulkan', 'clang', driver), () => {
    // SwiftShader has neither halves nor doubles.
    const others = driver === 'lavapipe' ? ['half', 'double'] : [];

    test('gets some built-ins wrong, unlowered', () => {
      const [shape, inputs] = [{ type: 'float' }, operandPairs('float')];
      const results = (name) => run(driver, compiled(name, shape), shape, inputs);
      assert.ok(['fmod', 'sinh'].some((it) => misses(it, 'float', inputs, results(it)).length));
    });

    for (const [index, name] of Object.keys(FUNCTIONS).entries()) {
      for (const type of ['float', ...others.slice(0, name.startsWith('f') ? 2 : 1)]) {
        const lanes = 1 + ((index + type.length) % 4);
        test(`${name} on ${lanes} x ${type}`, () => assertRight(driver, name, { type, lanes }));
      }
    }

    const SPECIAL = {
      float: [...CLOSE, 'atan2', 'pow', 'frem'],
      half: ['tanh', 'frem'],
      double: ['frem', 'fmod'],
    };
    for (const type of ['float', ...others]) {
      test(`a ${type} gets C's special values under SignedZeroInfNanPreserve`, () => {
        const inputs = pairs([0, -0, 1, -1, 2, -3, 0.5, -0.5, 100, Infinity, -Infinity, NaN]);
        for (const name of SPECIAL[type]) {
          const code = lowered(preserving(compiled(name, { type }), type));
          const results = run(driver, code, { type }, inputs);
          const isRight = ([a, b], got, want = roundTo(type, answer(name, a, b))) =>
            Object.is(got, want) || Math.abs(got / want - 1) < 1e-3;
          const wrong = inputs.filter((input, i) => !isRight(input, results[i]));
          assert.deepEqual(wrong, [], name);
        }
      });
    }

    test('the largest float is no overflow under SignedZeroInfNanPreserve', () => {
      const [shape, { max }] = [{ type: 'float' }, TYPES.float];
      const code = lowered(preserving(compiled('pow', shape), 'float'));
      const inputs = [
        [max, 1],
        [-max, 1],
        [max, 1.001],
        [2, 128],
      ];
      assert.deepEqual(run(driver, code, shape, inputs), [max, -max, Infinity, Infinity]);
    });

    for (const name of ['tanh', 'sinh', 'atan2', 'frem', ...Object.keys(SOFTWARE_ONLY)]) {
      test(`${name} in software`, () => {
        assertRight(driver, name, { type: 'float', lanes: 2 }, { expand: [name, 'atan'] });
      });
    }

    for (const target of ['vulkan', 'generic']) {
      test(`tan in software, for ${target}`, () => {
        const [shape, inputs] = [{ type: 'float', lanes: 2 }, operandPairs('float')];
        const code = lowered(kernel({ ...shape, expression: 'tan(a)' }), {
          target,
          expand: ['tan'],
        });
        const results = run(driver, code, shape, inputs);
        const isClose = ([x], i) =>
          Math.abs(results[i] - Math.tan(x)) <= 1e-3 * Math.abs(Math.tan(x));
        assert.deepEqual(inputs.filter((input, i) => !isClose(input, i)).slice(0, 3), []);
      });
    }

    for (const [type, lanes] of [
      ['int', 1],
      ['int', 3],
      ...(others.length ? [['short', 2]] : []),
    ]) {
      test(`signed remainders of ${lanes} x ${type}, with negative operands`, () => {
        const [rng, top] = [random(15), type === 'int' ? 2 ** 31 : 2 ** 15];
        const edges = pairs([0, 1, -1, 7, -7, 768, -768, top - 1, -top]);
        const inputs = [
          ...edges,
          ...times(1000, () => [rng.whole(-top, top - 1), rng.whole(-99, 99)]),
        ].filter(([a, b]) => b !== 0 && !(a === -top && b === -1));
        for (const constant of [undefined, 768, -768, 8, -8, 1]) {
          const smod = kernel({ type, lanes, expression: `a % T(${constant ?? 'b'})` });
          const both = [
            [smod, floored],
            [withOpcode(smod, OP_SMOD, OP_SREM), (a, b) => a % b],
          ];
          for (const [binary, reference] of both) {
            const code = lowered(binary);
            assert.doesNotMatch(disassemble(code), /OpS(Rem|Mod)/);
            const wanted = inputs.map(([a, b]) => reference(a, constant ?? b) | 0);
            assert.deepEqual(run(driver, code, { type, lanes }, inputs), wanted);
          }
        }
      });
    }

    test('remainders in loops, conditions and switches', () => {
      const body = `r = 0.0;
        for (float x = a; mod(x, b) != 0.0 && r < 9.0; x += 1.0) r += 1.0;
        do r += 16.0; while (mod(r, c) > 4.0 && r < 100.0);
        switch (int(mod(a, 3.0))) { case 0: r = -r; break; case 1: r += mod(a, c); }`;
      const reference = ([a, b, c]) => {
        let r = Math.min((b - (a % b)) % b, 9);
        do r += 16;
        while (r % c > 4 && r < 100);
        return [-r, r + (a % c), r][a % 3];
      };
      const rng = random(8);
      const inputs = times(COUNT, () => [rng.whole(1, 1e7), rng.whole(1, 12), rng.whole(1, 30)]);
      const plain = kernel({ type: 'float', body });
      // Optimizing makes phis, and moves the remainders into the loops' headers.
      for (const binary of [plain, optimize(plain, '-O')]) {
        const results = run(driver, lowered(binary), { type: 'float' }, inputs);
        assert.deepEqual(results, inputs.map(reference));
      }
    });

    test('PackHalf2x16 in software', () => {
      const shape = { type: 'float', result: 'uint', expression: 'packHalf2x16(vec2(a, -a))' };
      const inputs = aroundHalves('float');
      const code = lowered(kernel(shape), { expand: ['packhalf2x16'] });
      assert.doesNotMatch(disassemble(code), /PackHalf/);
      const halves = (word) =>
        [word & 0xffff, word >>> 16].map((it) => fromBits('half', BigInt(it)));
      const wanted = nearestHalves(inputs).map((x) => [x, -x]);
      assert.deepEqual(run(driver, code, shape, inputs).map(halves), wanted);
    });

    test('UnpackHalf2x16 in software', () => {
      const shape = { type: 'uint', result: 'float', expression: 'unpackHalf2x16(a)[b]' };
      const rng = random(9);
      const word = (i) =>
        [0, 0x80007c00, 0xfc000001, 0x7e0003ff][i >> 1] ?? rng.whole(0, 2 ** 32 - 1);
      const inputs = times(COUNT, (i) => [word(i), i % 2]);
      const code = lowered(kernel(shape), { expand: ['unpackhalf2x16'] });
      assert.doesNotMatch(disassemble(code), /UnpackHalf/);
      const wanted = inputs.map(([a, b]) => fromBits('half', BigInt((a >>> (16 * b)) & 0xffff)));
      assert.deepEqual(run(driver, code, shape, inputs), wanted);
    });

    test('OpQuantizeToF16 in software', () => {
      const shape = { type: 'float', lanes: 3, expression: '-a' };
      const inputs = aroundHalves('float');
      const binary = withOpcode(kernel(shape), OP_FNEGATE, OP_QUANTIZE);
      const code = lowered(binary, { expand: ['quantizetof16'] });
      assert.doesNotMatch(disassemble(code), /Quantize/);
      const wanted = inputs.map(([x]) => (Math.abs(x) < 2 ** -14 ? x * 0 : roundTo('half', x)));
      assert.deepEqual(run(driver, code, shape, inputs), wanted);
    });

    const CHAINS = {
      Min3: ['min(min(a, b), c)', 'min(a, min(b, c))'],
      Max3: ['max(max(a, b), c)'],
      Mid3: ['max(min(a, b), min(max(a, b), c))', 'min(max(a, T(3)), T(90))'],
    };
    for (const [type, letter] of Object.entries({ float: 'F', int: 'S', uint: 'U' })) {
      const rng = random(10);
      const inputs = times(COUNT, () => times(3, () => rng.whole(-100, 100)));
      const shape = { type, lanes: type === 'int' ? 1 : 3 };
      const weighted = (terms) => terms.map((term, i) => `${term} * T(${7 ** i})`).join(' + ');

      test(`folded ${type} chains, expanded by spirv-opt, compute what they did`, () => {
        const binary = kernel({ ...shape, expression: weighted(Object.values(CHAINS).flat()) });
        const folded = lowered(binary, TRINARY);
        assert.deepEqual(
          disassemble(folded).match(/\b[FSU]M(in|ax|id)\w*/g),
          Object.entries(CHAINS).flatMap(([name, all]) => all.map(() => `${letter}${name}AMD`)),
        );
        const results = (code) => run(driver, code, shape, inputs);
        assert.deepEqual(results(optimize(folded, '--amd-ext-to-khr')), results(binary));
      });

      test(`${type} Min3, Max3 and Mid3 run without the extension`, () => {
        const expression = weighted(['min3', 'mid3', 'max3'].map((name) => `${name}(a, b, c)`));
        const code = lowered(kernel({ ...shape, expression }));
        assert.doesNotMatch(disassemble(code), /SPV_AMD/);
        const wrap = (x) => (type === 'uint' ? x >>> 0 : x);
        const sorted = inputs.map((input) => input.map(wrap).sort((a, b) => a - b));
        const wanted = sorted.map(([low, middle, high]) => wrap(low + 7 * middle + 49 * high));
        assert.deepEqual(run(driver, code, shape, inputs), wanted);
      });
    }

    if (others.length === 0) return;

    for (const type of ['int', 'float']) {
      test(`${type} chains keep their meaning when they are rewired at random`, () => {
        const [rng, shape] = [random(12), { type }];
        const first = type === 'float' ? 'mod(a, 8.0)' : 'a';
        const terms = Object.values(CHAINS).flat();
        const expression = terms.map((term, i) => `${term} * T(${7 ** i})`).join(' + ');
        const body = `a = ${first}; r = ${expression};`;
        const plain = optimize(kernel({ type, body }), '--ssa-rewrite');
        const inputs = times(COUNT, () => times(3, () => rng.whole(-100, 100)));
        let folds = 0;
        for (let round = 0; round < 12; round++) {
          const binary = rewired(plain, rng);
          const folded = lowered(binary, TRINARY);
          folds += disassemble(folded).split('3AMD').length - 1;
          const [got, wanted] = [optimize(folded, '--amd-ext-to-khr'), binary].map((code) =>
            run(driver, code, shape, inputs).map((x) => x + 0),
          );
          assert.deepEqual(got, wanted, disassemble(binary));
        }
        assert.ok(folds > 12 && folds < 12 * terms.length, `${folds} folds`);
      });
    }

    const SOFTWARE = { expand: ['f64-to-f16', 'f32-to-f16', 'f16-to-f32', 'f16-to-f64'] };
    const SHAPES = {
      'that computes with halves': { lanes: 3 },
      'that only stores halves': { storesHalves: true },
    };
    for (const [what, extras] of Object.entries(SHAPES)) {
      for (const [type, options] of [['double'], ['double', SOFTWARE], ['float', SOFTWARE]]) {
        test(`${type} to half rounds once${options ? ', in software,' : ''} in a module ${what}`, () => {
          const shape = { type, result: 'half', expression: 'f16vec3(a)', ...extras };
          const inputs = aroundHalves(type);
          const results = run(driver, lowered(kernel(shape), options), shape, inputs);
          assert.deepEqual(results, nearestHalves(inputs));
        });
      }

      test(`half to float in software, in a module ${what}`, () => {
        const shape = { type: 'half', result: 'float', expression: 'vec3(a)', ...extras };
        const halves = nearestHalves(aroundHalves('float'));
        const inputs = halves.map((x) => [x]);
        assert.deepEqual(run(driver, lowered(kernel(shape), SOFTWARE), shape, inputs), halves);
      });
    }
  });
}
