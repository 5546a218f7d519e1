// The exact library functions, and OpenCL's common and geometric ones: called by name, lowered,
// and run on this CPU beside the references in library-exact.c.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { lower } from 'lowerkit';
import { llvm, needs } from '../support/judges.js';
import { scratch } from '../support/scratch.js';
import { pairs, random, roundTo, specials, TYPES, times } from './native/inputs.js';
import { assertExact, assertWithin, summarize } from './native/report.js';

const COUNT = Number(process.env.SAMPLES ?? 1500);
const CODES = { half: 'Dh', float: 'f', double: 'd' };

/** Each kind of input makes, for a type, a list of operands for one lane. */
const anything = (type, rng) => [
  ...pairs(specials(type)),
  ...times(COUNT, () => [rng.bits(type), rng.bits(type)]),
  ...times(COUNT, () => times(2, () => rng.sign() * rng.magnitude(-4, 6))),
];

/** Also near a multiple of the divisor, and at or near halfway between two, at every scale. */
function dividends(type, rng) {
  const { bias, fractionBits } = TYPES[type];
  const nearMultiple = () => {
    const divisor = rng.sign() * rng.whole(1, 31) * 2 ** rng.whole(-bias - fractionBits, bias);
    const nudge = 1 + rng.whole(-1, 1) * 2 ** -fractionBits;
    return [(rng.whole(-40, 40) / 2) * divisor * nudge, divisor];
  };
  return [...anything(type, rng), ...times(2 * COUNT, nearMultiple)];
}

function inRangeOfLong(type, rng) {
  const halves = times(41, (index) => [index / 2 - 10]);
  const all = [...halves, ...anything(type, rng), ...times(COUNT, () => [rng.magnitude(8, 63)])];
  return all.filter(([x]) => Math.abs(roundTo(type, x)) < 2 ** 63);
}

/** Twelve in a row share a scale, so that each lane of a vector counts. */
function vectors(type, rng) {
  const { bias, fractionBits } = TYPES[type];
  const alike = () => {
    const scale = 2 ** rng.whole(-bias - fractionBits, bias);
    return times(12, () => times(2, () => rng.between(-2, 2) * scale));
  };
  const special = () => [specials(type)[rng.whole(0, specials(type).length - 1)], 0];
  const zeros = times(12, () => [rng.sign() * 0, 0]);
  return [zeros, ...times(COUNT / 2, alike), times(COUNT, special), anything(type, rng)].flat();
}

const moderate = (_, rng) => times(COUNT, () => times(3, () => rng.sign() * rng.magnitude(-3, 5)));
const shares = (type, rng) => moderate(type, rng).map(([x, y]) => [x, y, rng.between(0, 1)]);
const edges = (type, rng) => moderate(type, rng).map(([x, y, z]) => [x, x + Math.abs(y), z]);
const bounded = (type, rng) => anything(type, rng).map(([x]) => [x, -1.5, 2]);

/** Without `ulp`, a result must be correctly rounded. */
const FUNCTIONS = [
  { name: 'fdim', arity: 2, inputs: anything },
  { name: 'remainder', arity: 2, inputs: dividends },
  { name: 'nextafter', arity: 2, inputs: anything },
  { name: 'logb', inputs: anything },
  { name: 'ilogb', gives: 'i32', inputs: anything },
  ...['lround', 'llround', 'lrint', 'llrint'].map((name) => ({
    name,
    gives: 'i64',
    inputs: inRangeOfLong,
    shapes: [1],
  })),
  ...['isnan', 'isinf', 'isfinite', 'isnormal'].map((name) => ({
    name,
    gives: 'mask',
    inputs: anything,
    shapes: [2],
  })),
  { name: 'sign', inputs: anything },
  { name: 'step', arity: 2, inputs: anything, shapes: [3] },
  { name: 'clamp', arity: 3, inputs: bounded, shapes: [3] },
  { name: 'degrees', inputs: moderate, ulp: 2, shapes: [1] },
  { name: 'radians', inputs: moderate, ulp: 2, shapes: [1] },
  { name: 'rsqrt', inputs: anything, ulp: 2, shapes: [1] },
  { name: 'mad', arity: 3, inputs: moderate, ulp: 1, shapes: [3] },
  { name: 'mix', arity: 3, inputs: shares, ulp: 2, shapes: [3] },
  { name: 'smoothstep', arity: 3, inputs: edges, ulp: 3 },
  { name: 'dot', arity: 2, gives: 'lane', inputs: moderate, ulp: 3, shapes: [1, 4] },
  { name: 'cross', arity: 2, inputs: moderate, ulp: 2, shapes: [3, 4] },
  { name: 'length', gives: 'lane', inputs: vectors, ulp: 3, shapes: [1, 2, 4] },
  { name: 'distance', arity: 2, gives: 'lane', inputs: vectors, ulp: 4, shapes: [3] },
  { name: 'normalize', inputs: vectors, ulp: 4, shapes: [1, 2, 4] },
];

const KERNELS = FUNCTIONS.flatMap(({ shapes = [1, 3], ...rest }) =>
  Object.keys(TYPES).flatMap((type) => shapes.map((lanes) => ({ arity: 1, ...rest, type, lanes }))),
);

/** Takes and gives doubles, so that one C prototype serves all. */
function kernel({ name, arity, gives, type, lanes }, index) {
  const shaped = (of, count = lanes) => (count > 1 ? `<${count} x ${of}>` : of);
  const first = (lanes > 1 ? `Dv${lanes}_` : '') + CODES[type];
  const callee = `@_Z${name.length}${name}${first}${(lanes > 1 ? 'S_' : first).repeat(arity - 1)}`;
  const element = { mask: `i${TYPES[type].bits}`, lane: type }[gives] ?? gives ?? type;
  const [result, stored] = [element, 'double'].map((of) =>
    shaped(of, gives === 'lane' ? 1 : lanes),
  );
  const narrow = type === 'double' ? 'bitcast' : 'fptrunc';
  const widen = { double: 'bitcast', float: 'fpext', half: 'fpext' }[element] ?? 'sitofp';
  const load = (at) => `  %at${at} = getelementptr double, ptr %operands, i32 ${4 * at}
  %wide${at} = load ${shaped('double')}, ptr %at${at}, align 8
  %x${at} = ${narrow} ${shaped('double')} %wide${at} to ${shaped(type)}`;
  return `declare ${result} ${callee}(${times(arity, () => shaped(type))})
define void @kernel${index}(ptr %operands, ptr %result) {
${times(arity, load).join('\n')}
  %r = call ${result} ${callee}(${times(arity, (at) => `${shaped(type)} %x${at}`)})
  %wide = ${widen} ${result} %r to ${stored}
  store ${stored} %wide, ptr %result, align 8
  ret void
}
`;
}

const MODULE = `${KERNELS.map(kernel).join('')}
@kernels = constant [${KERNELS.length} x ptr] [${KERNELS.map((_, index) => `ptr @kernel${index}`)}]
`;

function lowered(options) {
  const { code, warnings } = lower(MODULE, options);
  assert.deepEqual(warnings, []);
  assert.doesNotMatch(code, /@_Z/);
  return code;
}

const run = (program, args, input) => execFileSync(program, args, { input, maxBuffer: 2 ** 28 });

function measure(program, index) {
  const { name, arity, gives, type, lanes, inputs } = KERNELS[index];
  const all = inputs(type, random(index)).map((operands) => operands.map((x) => roundTo(type, x)));
  const rows = times(Math.floor(all.length / lanes), (at) =>
    all.slice(at * lanes, (at + 1) * lanes),
  );
  const given = new Float64Array(rows.length * 12);
  rows.forEach((row, at) => {
    for (let cell = 0; cell < 12; cell++) given[12 * at + cell] = row[cell % 4]?.[cell >> 2] ?? 0;
  });
  const printed = run(program, [index, name, TYPES[type].bits, lanes].map(String), given);
  const outcomes = new Float64Array(new Uint8Array(printed).buffer);
  const results = gives === 'lane' ? 1 : lanes;
  assert.equal(outcomes.length, 3 * results * rows.length);
  const samples = times(results * rows.length, (at) => {
    const input = rows[Math.floor(at / results)].flatMap((lane) => lane.slice(0, arity));
    return { input, got: outcomes[3 * at], want: outcomes[3 * at + 1], ulp: outcomes[3 * at + 2] };
  });
  return summarize(samples, `${lanes} x ${type}`);
}

const SETTINGS = {
  // The fold's assembly is AMD's own.
  amdgcn: { target: 'amdgcn', keep: ['min3'] },
  nvptx: { target: 'nvptx' },
  'generic, without fma': { target: 'generic', expand: ['fma', ...FUNCTIONS.map((it) => it.name)] },
};

for (const [setting, options] of Object.entries(SETTINGS)) {
  describe(`lowered for ${setting}`, needs('clang'), () => {
    const program = join(scratch(), 'program');
    before(() => {
      const driver = fileURLToPath(new URL('library-exact.c', import.meta.url));
      const flags = ['-O1', '-fno-builtin', '-ffp-contract=off', '-Wno-override-module', '-lm'];
      run(llvm('clang'), [driver, '-x', 'ir', '-', ...flags, '-o', program], lowered(options));
    });

    for (const { name, ulp } of FUNCTIONS) {
      test(`${name} is ${ulp ? `within ${ulp} ULP` : 'exact'}`, (t) => {
        const indices = [...KERNELS.keys()].filter((index) => KERNELS[index].name === name);
        const reports = indices.map((index) => measure(program, index));
        for (const report of reports) (ulp ? assertWithin : assertExact)(report, ulp);
        if (ulp) t.diagnostic(`${Math.max(...reports.map((it) => it.worst.ulp)).toFixed(2)} ULP`);
      });
    }
  });
}

test('llc compiles each, and calls no library', needs('llc'), () => {
  const FLAGS = {
    amdgcn: ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx1030'],
    nvptx: ['-mtriple=nvptx64', '-mcpu=sm_75'],
  };
  for (const [target, flags] of Object.entries(FLAGS)) {
    const assembly = String(run(llvm('llc'), flags, lowered({ target })));
    assert.doesNotMatch(assembly, /\.extern|@gotpcrel/);
  }
});
