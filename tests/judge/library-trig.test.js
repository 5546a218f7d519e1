// Sines, cosines and the functions that give two floats, compiled for this machine. An angle in
// radians is judged by long-double libm, and one in half turns by a series on 320 bits.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower, verify } from 'lowerkit';
import { HALF_PI, sinhOverX } from '../../scripts/coefficients/elementary.js';
import { fixed, mul, ONE, series, toNumber } from '../../scripts/coefficients/fixed.js';
import { outputOf } from '../support/command.js';
import { llvm, needs } from '../support/judges.js';
import { BACK_ENDS, GPU_TARGETS } from './cost.js';
import { inputsFor } from './libm-inputs.js';
import {
  assertExact,
  assertWithin,
  compiled,
  fromBits,
  lowered,
  needsNative,
  pairs,
  random,
  roundTo,
  specials,
  TYPES,
  times,
} from './native/index.js';
import { summarize } from './native/report.js';

/** `SAMPLES=40000` makes it a long search, of every half too. */
const SAMPLES = Number(process.env.SAMPLES ?? 1500);
const INTRINSICS = ['sincos', 'sincospi', 'modf'];
const CODES = { half: 'Dh', float: 'f', double: 'd' };

/** Instructions that give `%first` and `%second` from `%a`, and any declaration that they need. */
function spelled(op, type, lanes) {
  const t = lanes ? `<${lanes} x ${type}>` : type;
  const code = lanes ? `Dv${lanes}_${CODES[type]}` : CODES[type];
  if (INTRINSICS.includes(op)) {
    const callee = `@llvm.${op}.${lanes ? `v${lanes}` : ''}f${TYPES[type].bits}`;
    const body = `%pair = call { ${t}, ${t} } ${callee}(${t} %a)
      %first = extractvalue { ${t}, ${t} } %pair, 0
      %second = extractvalue { ${t}, ${t} } %pair, 1`;
    return { t, body, declaration: '' };
  }
  if (op === 'fract') {
    const callee = `@_Z5fract${code}P${lanes ? 'S_' : code}`;
    const body = `%floor = alloca ${t}
      %first = call ${t} ${callee}(${t} %a, ptr %floor)
      %second = load ${t}, ptr %floor`;
    return { t, body, declaration: `declare ${t} ${callee}(${t}, ptr)` };
  }
  const callees = ['sinpi', 'cospi'].map((name) => `@_Z5${name}${code}`);
  const body = `%first = call ${t} ${callees[0]}(${t} %a)\n%second = call ${t} ${callees[1]}(${t} %a)`;
  return { t, body, declaration: callees.map((it) => `declare ${t} ${it}(${t})`).join('\n') };
}

/** Gives the first result in the lanes where `%b` is zero, and the second elsewhere. */
function moduleOf({ op, type, lanes, name = 'subject' }) {
  const { t, body, declaration } = spelled(op, type, lanes);
  return `define ${t} @${name}(${t} %a, ${t} %b) {
    ${body}
    %picks = fcmp oeq ${t} %b, zeroinitializer
    %result = select ${lanes ? `<${lanes} x i1>` : 'i1'} %picks, ${t} %first, ${t} %second
    ret ${t} %result
  }
  ${declaration}\n`;
}

/** Uses just one of the two. */
function moduleOfOne({ op, type, lanes }, result) {
  const { t, body } = spelled(op, type, lanes);
  return `define ${t} @subject(${t} %a) {\n${body}\nret ${t} ${result}\n}\n`;
}

/** Lowered, and for amdgcn with every multiply-add fused, as a GPU runs it. */
function runnable(source, options) {
  const { code } = lower(source, options);
  assert.doesNotMatch(code, /call .*@(_Z|llvm\.(sin|cos|modf))/);
  if (options.target !== 'amdgcn') return code;
  return code.replace(/^declare.*fmuladd.*/gm, '').replaceAll('llvm.fmuladd', 'llvm.fma');
}

/** For each of the two results, what the lowered code gives for each input. */
function results({ options, ...subject }, inputs) {
  // Of the operation, the harness then needs only that it has two operands.
  const kernel = compiled(runnable(moduleOf(subject), options), { ...subject, op: 'frem' });
  return [0, 1].map((field) => kernel.run(pairs(inputs, [field])).map(({ got }) => got));
}

/** `truths` has two for each input: numbers, or else the two terms of a sum. */
function reports(subject, inputs, truths) {
  const { fractionBits, minNormal } = TYPES[subject.type];
  return results(subject, inputs).map((column, field) => {
    const samples = column.map((got, row) => {
      const [high, low = 0] = [truths[row][field]].flat();
      const binade = 2 ** Math.floor(Math.log2(Math.max(Math.abs(high), minNormal)));
      const ulp = (Math.abs(got - high - low) / binade) * 2 ** fractionBits;
      return { input: [inputs[row]], got, want: roundTo(subject.type, high), ulp };
    });
    return summarize(samples, 'correct');
  });
}

/** sin(π·x) as two doubles, for an x in fixed point. A zero is +0. */
function sineOfHalfTurns(x) {
  const within = x % ONE;
  const angle = 2n * mul(HALF_PI, within > ONE / 2n ? ONE - within : within);
  const sine = mul(angle, sinhOverX(-mul(angle, angle))) * ((x / ONE) % 2n ? -1n : 1n);
  return [toNumber(sine), toNumber(sine - fixed(toNumber(sine)))];
}

function sincospi(x) {
  if (!Number.isFinite(x)) return [NaN, NaN];
  const [size, sign] = [Math.abs(x) % 2, x < 0 || Object.is(x, -0) ? -1 : 1];
  // The fixed point is too short for a tiny angle, whose sine is linear.
  const lift = size > 0 && size < 2 ** -100 ? -100 - Math.floor(Math.log2(size)) : 0;
  const sine = sineOfHalfTurns(fixed(size * 2 ** lift)).map((term) => sign * term * 2 ** -lift);
  return [sine, lift ? 1 : sineOfHalfTurns(fixed(size) + ONE / 2n)];
}

const zeroLike = (x) => (x < 0 || Object.is(x, -0) ? -0 : 0);

const EXACT = {
  modf: (x) => [Math.abs(x) === Infinity ? zeroLike(x) : x % 1, Math.trunc(x)],
  fract(x, type) {
    if (x === 0 || Math.abs(x) === Infinity) return [zeroLike(x), x];
    const belowOne = 1 - 2 ** -(TYPES[type].fractionBits + 1);
    return [Math.min(roundTo(type, x - Math.floor(x)), belowOne), Math.floor(x)];
  },
};

/** Quarters, their neighbours, and the sizes at which the last fraction is lost. */
function numbersOf(type) {
  const [rng, { fractionBits }] = [random(3), TYPES[type]];
  if (type === 'half') {
    const step = Math.ceil(2 ** 14 / SAMPLES) | 1;
    const spread = times(Math.ceil(2 ** 16 / step), (i) => fromBits(type, BigInt(i * step)));
    return [...specials(type), ...spread];
  }
  const quarter = () => Math.floor(rng.magnitude(0, fractionBits + 4)) / 4;
  const makers = [
    quarter,
    () => quarter() * (1 + rng.whole(-3, 3) * 2 ** -fractionBits),
    () => rng.between(0, 2),
    () => rng.magnitude(-30, fractionBits + 3),
    () => rng.bits(type),
  ];
  const spread = times(SAMPLES, (i) => rng.sign() * makers[i % makers.length]());
  return [...specials(type), ...spread.map((x) => roundTo(type, x))];
}

const LONG_ONE = 1n << 1300n;

/** π/2 is the sum of n! / (2n + 1)!!. */
const TWO_OVER_PI = LONG_ONE ** 2n / series(LONG_ONE, (term, n) => (term * n) / (2n * n + 1n));

/** A double below 2^(exponent + 1) that is very near a multiple of π/2, by a continued fraction. */
function nearQuarterTurn(exponent) {
  let [rest, divisor] = [(TWO_OVER_PI << BigInt(exponent)) % (LONG_ONE << 52n), LONG_ONE << 52n];
  let [before, significand] = [0n, 1n];
  for (;;) {
    const next = before + (divisor / rest) * significand;
    if (next >= 1n << 53n) return Number(significand) * 2 ** (exponent - 52);
    [before, significand, rest, divisor] = [significand, next, divisor % rest, rest];
  }
}

/** Fused and not, scalar and vector, in line and in a shared function, and with doubles in words. */
const SETTINGS = [
  { type: 'half', options: { target: 'dxil' } },
  { type: 'float', lanes: 3, options: { target: 'dxil' } },
  { type: 'float', lanes: 4, options: { target: 'amdgcn' } },
  { type: 'double', options: { target: 'dxil' } },
  { type: 'double', lanes: 4, options: { target: 'amdgcn' } },
  { type: 'double', lanes: 2, options: { target: 'nvptx', expand: ['f64'] } },
];

const label = ({ op, type, options }) => `${op} on ${type} for ${Object.values(options)}`;

function assertAllWithin(t, subject, measured, ulp) {
  const worst = measured.map(({ worst }) => `${worst.ulp.toFixed(2)} ULP at ${worst.input}`);
  t.diagnostic(`${label(subject)}: ${worst.join(', ')}`);
  for (const report of measured) assertWithin(report, ulp);
}

describe('precise', needsNative(), () => {
  test('sincos', (t) => {
    for (const { type, lanes, options } of SETTINGS) {
      const inputs = type === 'half' ? numbersOf(type) : inputsFor('sin', type, SAMPLES);
      const both = Object.entries({ sin: '%first', cos: '%second' }).map(([op, result]) => {
        const code = runnable(moduleOfOne({ op: 'sincos', type, lanes }, result), options);
        return compiled(code, { op, type, lanes }).measure(inputs);
      });
      assertAllWithin(t, { op: 'sincos', type, options }, both, 3);
    }
  });

  test('sinpi, cospi and sincospi', (t) => {
    for (const type of Object.keys(TYPES)) {
      const inputs = numbersOf(type);
      const truths = inputs.map(sincospi);
      const subjects = SETTINGS.filter((it) => it.type === type).map((it) => ({
        ...it,
        op: 'sincospi',
      }));
      subjects.push({ op: 'sinpi and cospi', type, options: { target: 'nvptx' } });
      for (const it of subjects) assertAllWithin(t, it, reports(it, inputs, truths), 3);
    }
  });

  for (const [op, exact] of Object.entries(EXACT)) {
    test(op, () => {
      for (const setting of SETTINGS) {
        const inputs = numbersOf(setting.type);
        const truths = inputs.map((x) => exact(x, setting.type));
        reports({ op, ...setting }, inputs, truths).forEach(assertExact);
      }
    });
  }

  test('a large double is reduced at every exponent, and beside a multiple of π/2', (t) => {
    const rng = random(5);
    const everywhere = times(994, (i) => rng.between(1, 2) * 2 ** (30 + i));
    const inputs = [...everywhere, ...times(994, (i) => nearQuarterTurn(30 + i))];
    for (const op of ['sin', 'tan']) {
      const subject = { op, type: 'double', options: { target: 'amdgcn' } };
      assertAllWithin(t, subject, [lowered(subject).measure(inputs)], op === 'tan' ? 4 : 3);
    }
  });
});

test('fast sincospi is within 3e-5', needsNative(), () => {
  const inputs = numbersOf('float').filter((x) => Math.abs(x) > 1e-30 && Number.isFinite(x));
  const options = { target: 'amdgcn', accuracy: 'fast' };
  const columns = results({ op: 'sincospi', type: 'float', options }, inputs);
  inputs.forEach((x, row) => {
    sincospi(x).forEach((truth, field) => {
      const [got, [want]] = [columns[field][row], [truth].flat()];
      assert.ok(Math.abs(got - want) <= 30e-6 * Math.abs(want), `${x} gave ${got}, not ${want}`);
    });
  });
});

/** Each function in each width, as a scalar and a vector. */
const everyShape = (ops) =>
  pairs(ops, Object.keys(TYPES))
    .flatMap(([op, type]) => [0, 3].map((lanes) => ({ op, type, lanes })))
    .map((subject, i) => moduleOf({ ...subject, name: `f${i}` }))
    .join('');

test('llc compiles them in all three widths', needs('llc'), () => {
  const source = everyShape([...INTRINSICS, 'sinpi and cospi']);
  for (const [target, accuracy] of pairs(GPU_TARGETS, ['precise', 'fast'])) {
    const { code } = lower(source, { target, accuracy });
    assert.doesNotMatch(code, /call .*@(_Z|llvm\.(sincos|modf))/);
    outputOf(llvm('llc'), [...BACK_ENDS[target], '-o', '-'], { input: code });
  }
});

test('verify measures each pair, and runs the functions that share one', () => {
  const source = INTRINSICS.map((op) => moduleOf({ op, type: 'float', lanes: 4, name: op }));
  for (const target of ['amdgcn', 'nvptx', 'dxil', 'vulkan']) {
    for (const accuracy of ['precise', 'fast']) {
      const { ok, rules, functions } = verify(source.join(''), { target, accuracy, samples: 200 });
      assert.ok(ok, `${target}, ${accuracy}`);
      const passed = rules.filter((it) => it.status === 'passed').map((it) => it.operation);
      assert.deepEqual(
        [...new Set(passed)].filter((it) => INTRINSICS.includes(it)),
        INTRINSICS,
      );
      for (const { name, samples } of functions.filter((it) => INTRINSICS.includes(it.name))) {
        assert.ok(samples > 0, name);
      }
    }
  }
});
