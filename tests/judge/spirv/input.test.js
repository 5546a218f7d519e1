// Bad SPIR-V, and SPIR-V through the command.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { LowerError, lower, verify } from 'lowerkit';
import { lowerkit } from '../../support/command.js';
import { scratch } from '../../support/scratch.js';
import { random } from '../native/inputs.js';
import { kernel } from './device.js';
import { module, SHADER } from './samples.js';
import { assemble, compile, disassemble, instructions, needsTools, TRINARY } from './tools.js';

function failure(input, options) {
  try {
    lower(input, options);
  } catch (error) {
    assert.ok(error instanceof LowerError && error.code !== 'internal', error);
    return error;
  }
}

describe('bad SPIR-V', needsTools, () => {
  test('is refused wherever it is cut, with a word that it has or its end', () => {
    const binary = compile(SHADER);
    for (let length = 1; length < binary.length; length++) {
      const error = failure(binary.subarray(0, length), { filename: 'cut.spv' });
      assert.ok(error?.word <= length / 4, `${length} bytes`);
      assert.ok(error.message.startsWith(`cut.spv: word ${error.word}: `));
      assert.deepEqual([error.offset, error.line], [4 * error.word, undefined]);
    }
  });

  test('is refused at the instruction whose types do not fit', () => {
    const binary = assemble(
      module({ body: '%i = OpConvertFToS %int %a\n%r = OpFRem %float %a %i' }),
    );
    const { code, word } = failure(binary);
    assert.deepEqual([code, 4 * word], ['invalid-ir', instructions(binary).at(-3).byteOffset]);
  });

  test("is refused for an id that is defined twice, or is another function's", () => {
    const twice = assemble(module({ body: '%r = OpFNegate %float %a\n%s = OpFRem %float %a %b' }));
    const [first, second] = instructions(twice).slice(-4);
    twice.writeUInt32LE(first[2], second.byteOffset + 8);
    assert.match(failure(twice).message, /defined twice/);
    const other = `%g = OpFunction %void None %signature\n%top = OpLabel
      %s = OpFRem %float %r %r\nOpReturn\nOpFunctionEnd`;
    const across = assemble(`${module({ body: '%r = OpFNegate %float %a' })}\n${other}`);
    assert.match(failure(across).message, /not a number defined above/);
  });

  test('is refused for its version, its bound or an empty instruction', () => {
    const CASES = [
      [1, 0x10700, /word 1: the version/],
      [3, 0xffffffff, /word 3: .* limit of 4194303 ids/],
      [3, 2, /not below the header's bound/],
      [5, 17, /word 5: the instruction claims 0 words/],
    ];
    for (const [word, value, message] of CASES) {
      const binary = compile(SHADER);
      binary.writeUInt32LE(value, 4 * word);
      assert.match(failure(binary).message, message);
    }
  });

  test('is refused or gives what we read back, whichever words are wrong', () => {
    const rng = random(11);
    const mixed = 'T(dot(a, b) + max(min(a, b), min(max(a, b), c)) + mod(a, T(3)) + T(f16vec2(a)))';
    const binaries = [
      compile(SHADER),
      kernel({ type: 'double', lanes: 2, expression: mixed }),
      kernel({ type: 'int', expression: 'mid3(a, b, abs(c))' }),
    ];
    const choices = [{}, TRINARY, { expand: ['f32-to-f16', 'f16-to-f32', 'abs', 'smin', 'fdot'] }];
    let refused = 0;
    for (let round = 0; round < 10_000; round++) {
      const words = new Uint32Array(new Uint8Array(binaries[round % 3]).buffer);
      const anywhere = () => rng.whole(1, words.length - 1);
      for (let count = rng.whole(1, 3); count > 0; count--) {
        const at = anywhere();
        const near = (words[at] & 0xffff0000) | rng.whole(0, 210);
        words[at] = [words[anywhere()], words[at] + rng.sign(), near, near][rng.whole(0, 3)];
      }
      const [input, options] = [new Uint8Array(words.buffer), choices[rng.whole(0, 2)]];
      if (failure(input, options)) refused++;
      else assert.ifError(failure(lower(input, options).code, options));
    }
    assert.ok(refused > 1000 && refused < 9000, `${refused} were refused`);
  });

  test('is named: assembly, a kernel, or a binary that was read as text', () => {
    const binary = compile(SHADER);
    for (const assembly of [disassemble(binary), `\uFEFF; SPIR-V\r\n\r\n${module({ body: '' })}`]) {
      assert.match(failure(assembly).message, /SPIR-V assembly; assemble it with spirv-as/);
    }
    const openCl = assemble('OpCapability Addresses\nOpCapability Kernel');
    assert.match(failure(openCl).message, /word 7: this is an OpenCL kernel/);
    // Float16Buffer declares Kernel implicitly.
    const implied = assemble('OpCapability Float16Buffer\nOpMemoryModel Logical OpenCL');
    assert.match(failure(implied).message, /word 7: this is an OpenCL kernel/);
    assert.match(failure(binary.toString()).message, /pass its bytes/);
  });

  test("does not take LLVM's targets or passes", () => {
    for (const options of [{ target: 'dxil' }, { passes: ['scalarizer'] }]) {
      assert.match(
        failure(compile(SHADER), options).message,
        /is for LLVM IR, and the input is SPIR-V/,
      );
    }
  });
});

describe('verify, on SPIR-V', needsTools, () => {
  const outcomes = ({ rules }) => rules.map(({ rule, status }) => `${rule} ${status}`).sort();
  const passed = (...rules) => rules.map((rule) => `${rule} passed`);

  test('measures each rule applied, and runs only the shared functions', () => {
    const found = verify(compile(SHADER), { ...TRINARY, samples: 2000 });
    assert.deepEqual(
      outcomes(found),
      passed('atan2.guard', 'fmod', 'min3', 'pow.guard', 'tanh.guard'),
    );
    const reason = 'is SPIR-V, of which only the instructions to lower are read';
    assert.deepEqual(
      found.functions.map((it) => [it.name, it.status, it.reason]),
      [
        ['main', 'skipped', reason],
        ['lowerkit.fmod.v3f32', 'differs', undefined],
        ['squash(vf3;', 'skipped', reason],
      ],
    );
  });

  test('measures the median both ways, and packing', () => {
    const expression =
      'mid3(a, b, c) + max(min(a, b), min(max(a, b), c)) + unpackHalf2x16(packHalf2x16(a))';
    const binary = kernel({ type: 'float', lanes: 2, expression });
    const expand = ['packhalf2x16', 'unpackhalf2x16'];
    assert.deepEqual(
      outcomes(verify(binary, { expand, samples: 2000 })),
      passed('mid3.expand', ...expand),
    );
    const { rules } = verify(binary, { ...TRINARY, samples: 2000 });
    assert.deepEqual(
      rules.map((it) => [it.rule, it.status, it.cost]),
      [['mid3', 'passed', 1]],
    );
  });

  test("fails upstream's remainder, from the command too", () => {
    const cwd = scratch({ 'rest.spv': assemble(module({ body: '%r = OpFRem %float %a %b' })) });
    const status = (...flags) =>
      lowerkit(['verify', 'rest.spv', '--samples', '2000', ...flags], { cwd }).status;
    assert.deepEqual([status(), status('--accuracy', 'upstream')], [0, 1]);
  });
});

describe('the command, on SPIR-V', needsTools, () => {
  test('writes to a file, or from a pipe to a pipe', () => {
    const binary = compile(SHADER);
    const cwd = scratch({ 'ünï.spv': binary });
    const wanted = Buffer.from(lower(binary, TRINARY).code);
    const flags = ['--features', 'trinary-minmax'];
    assert.equal(lowerkit(['ünï.spv', '-o', 'out.spv', ...flags], { cwd }).status, 0);
    assert.deepEqual(readFileSync(join(cwd, 'out.spv')), wanted);
    assert.deepEqual(lowerkit(flags, { input: binary, encoding: 'buffer' }).stdout, wanted);
  });

  test('names the word of a fault, and writes nothing', () => {
    const cwd = scratch({ 'cut.spv': compile(SHADER).subarray(0, 24) });
    const { status, stderr } = lowerkit(['cut.spv', '-o', 'out.spv'], { cwd });
    const message = 'error: cut.spv: word 5: the instruction claims 2 words, and 1 are left\n';
    assert.deepEqual([status, stderr, readdirSync(cwd)], [1, message, ['cut.spv']]);
  });
});
