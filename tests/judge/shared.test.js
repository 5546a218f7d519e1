// Shared functions that call each other, and nested branches and loops, in each format.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { evaluate, lower, verify } from 'lowerkit';
import * as wgsl from 'lowerkit/wgsl';
import { run as runCommand } from '../../scripts/setup/process.js';
import { useRust } from '../../scripts/setup/rust.js';
import { outputOf } from '../support/command.js';
import { llvm, needs } from '../support/judges.js';
import { scratch } from '../support/scratch.js';
import { compute } from '../support/wgsl/compute.js';
import { dawnDevice } from '../support/wgsl/dawn.js';
import { BACK_ENDS } from './cost.js';
import { kernel, run } from './spirv/device.js';
import { disassemble, lowered, needsTools, validate } from './spirv/tools.js';

/** What the rule in src/rules/nested.rs computes. */
function nested([n, base]) {
  const oddPart = (m) => (m % 2 ? m : oddPart(m / 2));
  const steps = (m) => (m > 1 ? 1 + steps(m % 2 ? 3 * m + 1 : oddPart(m)) : 0);
  const short = (m) => (m << 16) >> 16;
  const scramble = (m) => short(Math.max(short(m) >> 3, -3000) + ((m & 0xffff) >> 9));
  const digits = (m) => (m ? scramble((m % base) * 25000) + digits(Math.floor(m / base)) : 0);
  let all = n > base ? steps(n) : oddPart(base);
  for (let round = 0; round < 32; round++) all = (all * 3 + digits(n + round)) | 0;
  return all & 0xffffff;
}

const INPUTS = Array.from({ length: 24 }, (_, n) => [1 + ((n * 11) % 29), 2 + ((n * 5) % 22)]);
const EXPECTED = INPUTS.map(nested);

/** For each file, its lowering by that rule with shared functions, and with `keep: ['outline']`. */
async function lowerNested(files) {
  const folder = scratch(files);
  await useRust();
  const args = ['--quiet', '--locked', '--features', 'wgsl', '--lib', '--', '--ignored', 'nested'];
  await runCommand('cargo', ['test', ...args], { env: { ...process.env, NESTED: folder } });
  const read = (name) =>
    ['called', 'inline'].map((it) => readFileSync(join(folder, `${name}.${it}`)));
  return Object.keys(files).map(read);
}

test('nested in LLVM IR', needs('lli'), async () => {
  const source = `define float @one(float %n, float %base) {
      %r = call float @llvm.pow.f32(float %n, float %base)
      ret float %r
    }
    define float @two(float %n, float %base) {
      %ns = insertelement <2 x float> <float 7.0, float 7.0>, float %n, i32 1
      %bases = insertelement <2 x float> <float 9.0, float 9.0>, float %base, i32 1
      %rs = call <2 x float> @llvm.pow.v2f32(<2 x float> %ns, <2 x float> %bases)
      %r = extractelement <2 x float> %rs, i32 1
      ret float %r
    }\n`;
  const print = (name) => (input, row) =>
    `
    %${name}${row} = call float @${name}(${input.map((it) => `float ${it}.0`)})
    %${name}${row}.i = fptosi float %${name}${row} to i32
    call i32 (ptr, ...) @printf(ptr @format, i32 %${name}${row}.i)`;
  const main = `@format = constant [4 x i8] c"%d \\00"
    declare i32 @printf(ptr, ...)
    define i32 @main() { ${['one', 'two'].flatMap((it) => INPUTS.map(print(it))).join('')}
      ret i32 0
    }`;
  const [called, inline] = (await lowerNested({ 'a.ll': source }))[0].map(String);
  assert.deepEqual(called.match(/(?<=^define internal .*@lowerkit\.)[\w.]+/gm).sort(), [
    'digits.i32',
    'divide.i32',
    'pow.f32',
  ]);
  assert.doesNotMatch(inline, /@lowerkit/);
  for (const code of [called, inline]) {
    const printed = outputOf(llvm('lli'), ['-O0'], { input: code + main });
    assert.deepEqual(printed.trim().split(' ').map(Number), [...EXPECTED, ...EXPECTED]);
  }
  assert.deepEqual(
    INPUTS.map((input) => evaluate(called, 'two', input)),
    EXPECTED,
  );
});

test('nested in SPIR-V', needs('vulkan', 'lavapipe', 'clang'), async () => {
  const subjects = [1, 3].map((lanes) => ({ type: 'float', lanes, expression: 'pow(a, b)' }));
  const files = Object.fromEntries(subjects.map((it) => [`${it.lanes}.spv`, kernel(it)]));
  // The rest of the arrays would be zeros, for which the rule's loops do not end.
  const inputs = Array.from({ length: 1536 }, (_, n) => INPUTS[n % INPUTS.length]);
  for (const [index, both] of (await lowerNested(files)).entries()) {
    const counts = both.map((code) => disassemble(code).match(/= OpFunction /g).length);
    assert.deepEqual(counts, [4, 2]);
    for (const code of both) validate(code);
    const results = run('lavapipe', both[0], subjects[index], inputs);
    assert.deepEqual(results.slice(0, INPUTS.length), EXPECTED);
  }
});

test('nested in WGSL', needs('dawn', 'lavapipe'), async (t) => {
  const device = await dawnDevice('lavapipe');
  t.after(() => device.destroy());
  const source = `@group(0) @binding(0) var<storage, read_write> data: array<vec2f>;
    @compute @workgroup_size(${INPUTS.length}) fn main(@builtin(local_invocation_index) i: u32) {
      let it = data[i];
      data[i] = vec2(pow(it.x, it.y), pow(vec2(7, it.x), vec2(9, it.y)).y);
    }`;
  const [called, inline] = (await lowerNested({ 'a.wgsl': source }))[0].map(String);
  assert.deepEqual(
    [called, inline].map((code) => code.match(/^fn lk/gm).length),
    [6, 2],
  );
  const results = await compute(device, called, new Float32Array(INPUTS.flat()));
  assert.deepEqual(
    [...results],
    EXPECTED.flatMap((it) => [it, it]),
  );
});

const TRIG = ['sin', 'cos', 'tan'];

test('sin, cos and tan share one reduction in WGSL, and verify runs it', () => {
  const source = 'enable f16; fn f(x: f32, h: f16) { _ = sin(x) + cos(x) + tan(x); _ = sin(h); }';
  const { code } = wgsl.lower(source, { expand: TRIG });
  assert.equal(code.match(/^fn \w+_shared_quadrant/gm).length, 1);
  assert.equal(code.match(/= \w+_shared_quadrant/g).length, 4);
  assert.equal(wgsl.lower(code, { expand: TRIG }).code, code);
  const { ok, functions } = wgsl.verify(source, { expand: TRIG, samples: 500 });
  assert.ok(ok);
  assert.equal(functions.length, 4);
  for (const { name, samples } of functions) assert.ok(samples > 400, name);
});

test('a kernel shares the reduction where that pays and it can call', needs('llc'), () => {
  const module = (convention, ops) => `define ${convention} double @f(double %x0) {
      ${ops.map((op, n) => `%x${n + 1} = call double @llvm.${op}.f64(double %x${n})`).join('\n')}
      ret double %x${ops.length}
    }`;
  const calls = (...args) =>
    lower(...args).code.match(/call .* @lowerkit\.quadrant\.f64/g)?.length ?? 0;
  const source = module('', TRIG);
  for (const target of ['amdgcn', 'nvptx']) {
    assert.equal(calls(source, { target }), 3);
    const { code } = lower(source, { target });
    outputOf(llvm('llc'), [...BACK_ENDS[target], '-o', '-'], { input: code });
    const inline = lower(source, { target, keep: ['outline'] }).code;
    for (const x of [0.5, 1e22, -(2 ** 900)]) {
      assert.equal(evaluate(code, 'f', [x]), evaluate(inline, 'f', [x]));
    }
    const { ok, functions } = verify(source, { target, samples: 200 });
    assert.deepEqual([ok, functions.map((it) => it.samples > 0)], [true, [true]]);
  }
  assert.equal(calls(module('', ['sin']), { target: 'nvptx' }), 0);
  assert.equal(calls(module('amdgpu_ps', TRIG), { target: 'amdgcn' }), 0);
  assert.equal(calls(source, { target: 'dxil' }), 0);
});

test('SPIR-V has one function for a long sequence that is used often', needsTools, async (t) => {
  const subject = { type: 'float', lanes: 2, body: `r = a; ${'r = pow(r, b) + c; '.repeat(16)}` };
  const [called, inline] = [[], ['outline']].map((keep) => lowered(kernel(subject), { keep }));
  // A call with one argument only hides an infinity from WGSL.
  const ofTwoArguments = /OpFunctionCall( %\w+){4}/g;
  assert.equal(disassemble(called).match(ofTwoArguments).length, 16);
  assert.doesNotMatch(disassemble(inline), ofTwoArguments);
  await t.test('which gives the same bits', needs('lavapipe', 'clang'), () => {
    const inputs = INPUTS.map(([n, base]) => [n - 9, (base % 4) - 2, 0.25]);
    const [actual, expected] = [called, inline].map((it) => run('lavapipe', it, subject, inputs));
    assert.deepEqual(actual, expected);
  });
});
