// What lowering does to a module, and what it leaves alone, under spirv-val.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower, rules, verify } from 'lowerkit';
import { kernel } from './device.js';
import { module, SHADER } from './samples.js';
import {
  assemble,
  compile,
  disassemble,
  instructions,
  lowered,
  needsTools,
  opcodeOf,
  TRINARY,
  validate,
} from './tools.js';

/** The lowered form of a module in assembly, with the ids that it names still named. */
function text(parts, options, version) {
  const binary = assemble(module(parts), version);
  validate(binary);
  return disassemble(lowered(binary, options));
}

const rulesApplied = (parts, options, version) =>
  lower(assemble(module(parts), version), options).rewrites.map(({ rule }) => rule);

const REM = '%r = OpFRem %float %a %b';
const chain = (name, type = '%float', [a, b, c] = ['%a', '%b', '%c']) => `
  %inner = OpExtInst ${type} %glsl ${name} ${a} ${b}
  %r = OpExtInst ${type} %glsl ${name} %inner ${c}`;
const mode = (name, capability = name) => ({
  capabilities: `OpCapability ${capability}\nOpExtension "SPV_KHR_float_controls"`,
  modes: `OpExecutionMode %main ${name} 32`,
});

describe('a SPIR-V module', needsTools, () => {
  test('comes back as it was when there is nothing to lower', () => {
    const binary = kernel({ type: 'float', expression: 'exp(a) + min(b, c)' });
    for (const options of [{}, TRINARY])
      assert.deepEqual(Buffer.from(lower(binary, options).code), binary);
    const lowerable = compile(SHADER);
    for (const options of [{ target: 'generic' }, { passes: [] }]) {
      assert.deepEqual(Buffer.from(lower(lowerable, options).code), lowerable);
    }
  });

  for (const version of ['1.0', '1.1', '1.2', '1.3', '1.4', '1.5', '1.6']) {
    test(`of version ${version} keeps every instruction that is not lowered, in order`, () => {
      const debug = version < '1.3' ? '-g' : '-gVS';
      const binary = compile(SHADER, ['--target-env', `spirv${version}`, debug]);
      const { rewrites } = lower(binary);
      assert.deepEqual(
        rewrites.map((it) => [it.function, it.operation, it.type]),
        [
          ['main', 'fmod', '<3 x float>'],
          ['main', 'pow', 'float'],
          ['main', 'atan2', 'float'],
          ['squash(vf3;', 'tanh', '<3 x float>'],
        ],
      );
      const replaced = new Set(rewrites.map(({ offset }) => offset));
      const kept = instructions(binary).filter((words) => !replaced.has(words.byteOffset));
      let found = 0;
      for (const words of instructions(lowered(binary))) found += `${words}` === `${kept[found]}`;
      assert.equal(found, kept.length);
      lowered(binary, TRINARY);
    });
  }

  test('keeps an instruction that no grammar has, which may use a link of a chain', () => {
    const all = instructions(
      assemble(
        module({
          body: `${chain('FMin')}\n%other = OpFNegate %float %inner\n%rest = OpFRem %float %other %a`,
        }),
      ),
    );
    const stranger = all.find((words) => opcodeOf(words) === 127);
    stranger[0] += 60000;
    const binary = Buffer.from(stranger.buffer);
    const { code, rewrites } = lower(binary, TRINARY);
    assert.deepEqual(
      rewrites.map(({ operation }) => operation),
      ['frem'],
    );
    assert.ok(instructions(code).some((words) => `${words}` === `${stranger}`));
  });

  test('may be big-endian, and any view', () => {
    const binary = compile(SHADER);
    const wanted = Buffer.from(lower(binary).code);
    const view = new Uint8Array([7, ...binary, 7]).subarray(1, -1);
    assert.deepEqual(Buffer.from(lower(view).code), wanted);
    assert.deepEqual(Buffer.from(lower(Buffer.from(binary).swap32()).code).swap32(), wanted);
  });

  test('does not take a specialization constant for its default', () => {
    const body = '%r = OpExtInst %float %glsl Pow %a %two';
    const power = (kind) => text({ globals: `%two = ${kind} %float 2`, body });
    assert.match(power('OpConstant'), /%r = OpFMul %float %a %a\n/);
    assert.match(power('OpSpecConstant'), /Log2/);
  });

  test('gains GLSL.std.450 when a rule needs it', () => {
    const binary = assemble(module({ body: REM }).replace(/%glsl = .*/, ''));
    assert.match(disassemble(lowered(binary)), /OpExtInstImport "GLSL.std.450"/);
  });

  test('has one function for like loops, and no block split', () => {
    const body = `OpBranch %loop
      %loop = OpLabel
      %x = OpPhi %float %a %entry %r %loop
      %y = OpFRem %float %x %b
      %r = OpFRem %float %c %y
      %again = OpFOrdLessThan %bool %r %x
      OpLoopMerge %done %loop None
      OpBranchConditional %again %loop %done
      %done = OpLabel`;
    const code = text({ body });
    assert.equal(code.match(/= OpFunction /g).length, 2);
    assert.match(code, /OpPhi.*\n.*OpFunctionCall.*\n%r = OpFunctionCall.*\n.*\nOpLoopMerge/);
  });

  test('has every rule that `expand` can name, for each type and shape', () => {
    const FLOATS = {
      'round(a)': 'round',
      'roundEven(a)': 'roundeven',
      'trunc(a)': 'trunc',
      'floor(a)': 'floor',
      'ceil(a)': 'ceil',
      'fract(a)': 'frac',
      'sqrt(a)': 'sqrt',
      'inversesqrt(a)': 'rsqrt',
      'abs(a)': 'fabs',
      '-a': 'fneg',
      'a / b': 'fdiv',
      'mod(a, b)': 'fmod',
      'fma(a, b, c)': 'fma',
      'min(a, b)': 'minnum',
      'max(a, b)': 'maxnum',
      'clamp(a, b, c)': 'nclamp',
      'mix(a, b, c)': 'lerp',
      'step(a, b)': 'step',
      'normalize(a)': 'normalize',
      'T(isnan(a))': 'isnan',
      'T(isinf(a))': 'isinf',
    };
    const NARROW = 'sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 log log2';
    const narrow = {
      ...Object.fromEntries(`${NARROW} radians degrees`.split(' ').map((it) => [`${it}(a)`, it])),
      'atan(a, b)': 'atan2',
      'pow(a, b)': 'pow',
    };
    const signed = {
      'abs(a)': 'abs',
      'min(a, b)': 'smin',
      'max(a, b)': 'smax',
      'clamp(a, b, c)': 'sclamp',
    };
    const bits = {
      'bitfieldReverse(a)': 'bitreverse',
      'T(bitCount(a))': 'ctpop',
      'T(findLSB(a))': 'firstbitlow',
    };
    const unsigned = { 'min(a, b)': 'umin', 'max(a, b)': 'umax', 'clamp(a, b, c)': 'uclamp' };
    const CALLS = {
      half: ['half', { ...FLOATS, ...narrow }],
      float: ['float', { ...FLOATS, ...narrow }],
      double: ['double', FLOATS],
      short: ['i16', signed],
      int: ['i32', { ...signed, ...bits }],
      uint: ['i32', { ...unsigned, ...bits }],
    };
    function assertNamedAsListed({ sourceName, offset }, listing) {
      const line = listing.find((it) => Number(it.split('; ').at(-1)) === offset);
      assert.ok(line.split(' ').includes(sourceName), `${sourceName} is not in ${line}`);
    }
    let reached = 0;
    for (const [type, [irType, calls]] of Object.entries(CALLS)) {
      for (const lanes of [1, 3]) {
        const [ofVectors, own] = [
          { 'T(length(a))': 'length', 'T(dot(a, b))': 'fdot', 'cross(a, b)': 'cross' },
          calls,
        ];
        const all = lanes === 3 && 'sqrt(a)' in own ? { ...own, ...ofVectors } : own;
        const binary = kernel({ type, lanes, expression: Object.keys(all).join(' + ') });
        const listing = disassemble(binary, '--offsets').split('\n');
        for (const name of Object.values(all)) {
          for (const accuracy of lanes === 1 ? ['precise', 'fast'] : ['precise']) {
            const options = { expand: [name], accuracy };
            const isListed = (it) => it.operation === name && it.type === irType;
            if (!rules({ ...options, target: 'vulkan' }).some(isListed)) {
              assert.throws(() => lower(binary, options), /cannot lower/, `${name} on ${type}`);
              continue;
            }
            const { rewrites } = lower(binary, options);
            assert.ok(
              rewrites.some((it) => it.operation === name),
              `${name} on ${type}`,
            );
            for (const it of rewrites) assertNamedAsListed(it, listing);
            if (accuracy === 'precise') lowered(binary, options);
            reached++;
          }
        }
      }
    }
    assert.ok(reached > 150, `${reached} rules were reached`);
  });
});

test('the rules listed for vulkan are those of SPIR-V', () => {
  const listed = (options) =>
    rules({ target: 'vulkan', ...options }).map((it) => `${it.operation} ${it.type}`);
  const each = (names, types) =>
    names.split(' ').flatMap((name) => types.split(' ').map((type) => `${name} ${type}`));
  const always = [
    ...each('tanh sinh cosh asinh acosh atanh atan2 pow', 'half float'),
    ...each('sqrt asin acos sin cos tan normalize smoothstep', 'half float'),
    ...each('isnan isnotnan isinf', 'half float double'),
    ...each('frem fmod', 'half float double'),
    ...each('srem smod', 'i8 i16 i32 i64'),
    'f64-to-f16 double',
  ];
  const ofEach = (floats, integers) => [
    ...each(floats, 'half float double'),
    ...each(integers, 'i8 i16 i32 i64'),
  ];
  const expanded = ofEach('fmin3 fmax3 fmid3', 'smin3 smax3 smid3 umin3 umax3 umid3');
  const folded = ofEach('minnum maxnum', 'smin smax umin umax');
  assert.deepEqual(new Set(listed()), new Set([...always, ...expanded]));
  assert.deepEqual(new Set(listed(TRINARY)), new Set([...always, ...folded]));
  assert.deepEqual(new Set(listed({ keep: ['min3'] })), new Set(always));
  const calls = listed({ accuracy: 'upstream', expand: ['f32-to-f16'] });
  assert.ok(!calls.includes('f32-to-f16 float'));
});

test('a signed remainder in a specialization constant gets a warning', needsTools, () => {
  const binary = (type) =>
    compile(`#version 450
      layout(constant_id = 0) const ${type} WIDTH = 5;
      layout(binding = 0) buffer Data { ${type} rest; };
      void main() { rest = WIDTH % 3; }`);
  const [warning, ...others] = lower(binary('int')).warnings;
  assert.match(warning.message, /word \d+: OpSMod is left as it is in a specialization constant/);
  assert.deepEqual(others, []);
  assert.deepEqual(verify(binary('int')).warnings, [warning]);
  assert.deepEqual(lower(binary('int'), { keep: ['smod'] }).warnings, []);
  assert.deepEqual(lower(binary('uint')).warnings, []);
});

describe('a data graph', needsTools, () => {
  const graph = (functions) =>
    assemble(
      `OpCapability Shader
      OpCapability VulkanMemoryModel
      OpCapability GraphARM
      OpCapability TensorsARM
      OpExtension "SPV_ARM_graph"
      OpExtension "SPV_ARM_tensors"
      OpMemoryModel Logical Vulkan
      OpDecorate %source DescriptorSet 0\nOpDecorate %source Binding 0
      OpDecorate %sink DescriptorSet 0\nOpDecorate %sink Binding 1
      %uint = OpTypeInt 32 0
      %float = OpTypeFloat 32
      %zero = OpConstant %uint 0
      %one = OpConstant %uint 1
      %list = OpTypeArray %uint %one
      %shape = OpConstantComposite %list %one
      %tensor = OpTypeTensorARM %float %one %shape
      %pointer = OpTypePointer UniformConstant %tensor
      %source = OpVariable %pointer UniformConstant
      %sink = OpVariable %pointer UniformConstant
      %kind = OpTypeGraphARM 1 %tensor %tensor
      %signature = OpTypeFunction %float %float
      ${functions}
      OpGraphEntryPointARM %graph "main" %source %sink
      %graph = OpGraphARM %kind
      %value = OpGraphInputARM %tensor %zero
      OpGraphSetOutputARM %value %zero
      OpGraphEndARM`,
      'spv1.6',
    );

  test('needs no OpEntryPoint', () => {
    assert.deepEqual(Buffer.from(lowered(graph(''))), graph(''));
  });

  test('stays after the functions, and after those that are added', () => {
    const binary = graph(`%wrap = OpFunction %float None %signature
      %a = OpFunctionParameter %float\n%entry = OpLabel
      %r = OpFRem %float %a %a\nOpReturnValue %r\nOpFunctionEnd`);
    assert.match(disassemble(lowered(binary)), /OpFunctionCall.*OpGraphEndARM\n$/s);
  });
});

describe('the fold', needsTools, () => {
  test('adds the extension, and drops the inner link with its name and decorations', () => {
    const decorations =
      'OpName %inner "inner"\nOpDecorate %inner RelaxedPrecision\nOpDecorate %r RelaxedPrecision';
    const code = text({ decorations, body: chain('FMax') }, TRINARY);
    assert.match(code, /OpExtension "SPV_AMD_shader_trinary_minmax"/);
    assert.match(
      code,
      /OpDecorate %r RelaxedPrecision.*%r = OpExtInst %float %\d+ FMax3AMD %a %b %c/s,
    );
    assert.doesNotMatch(code, /inner|FMax /);
  });

  test('takes a long chain two links at a time', () => {
    const binary = kernel({
      type: 'short',
      lanes: 2,
      expression: 'min(min(min(min(a, b), c), a + b), a - b)',
    });
    assert.deepEqual(disassemble(lowered(binary, TRINARY)).match(/SMin\w*/g), [
      'SMin3AMD',
      'SMin3AMD',
    ]);
  });

  test('gives operands of either signedness the type of the result', () => {
    const body = `%s = OpConvertFToS %int %a\n%u = OpConvertFToU %uint %b\n${chain('SMin', '%int', ['%s', '%u', '%s'])}`;
    assert.match(
      text({ body }, TRINARY),
      /(%\d+) = OpBitcast %int %\d+\n%r = .* SMin3AMD %\d+ \1 /,
    );
  });

  const UNFOLDED = {
    'without the feature': [{ body: chain('FMin') }, {}],
    'under keep': [{ body: chain('FMin') }, { ...TRINARY, keep: ['min3'] }],
    'NMin, which skips a NaN': [{ body: chain('NMin') }],
    'where NaNs are preserved': [{ ...mode('SignedZeroInfNanPreserve'), body: chain('FMin') }],
    'a link with another use': [{ body: `${chain('FMin')}\n%sum = OpFAdd %float %r %inner` }],
    'a link in another block': [
      { body: chain('FMin').replace('%r', 'OpBranch %next\n%next = OpLabel\n%r') },
    ],
    'mixed signedness': [
      {
        body: `%u = OpConvertFToU %uint %a\n${chain('UMin', '%uint', ['%u', '%u', '%u']).replace('UMin', 'SMin')}`,
      },
    ],
    'a clamp whose bounds cross': [
      {
        globals: '%one = OpConstant %float 1\n%two = OpConstant %float 2',
        body: chain('FMin', '%float', ['%a', '%two', '%one']).replace('FMin', 'FMax'),
      },
    ],
  };
  for (const [what, [parts, options = TRINARY]] of Object.entries(UNFOLDED)) {
    test(`is not made: ${what}`, () => assert.deepEqual(rulesApplied(parts, options), []));
  }

  test('does not take a variable for the same value across a store', () => {
    const binary = kernel({ type: 'int', expression: 'max(min(a, b), min(max(++a, b), c))' });
    assert.deepEqual(lower(binary, TRINARY).rewrites, []);
  });

  test('of the input stays under the feature, or under keep', () => {
    const binary = kernel({ type: 'int', expression: 'mid3(a, b, c)' });
    for (const options of [TRINARY, { keep: ['min3'] }, { keep: ['smid3'] }]) {
      assert.deepEqual(Buffer.from(lower(binary, options).code), binary);
    }
  });
});

describe('decorations and modes', needsTools, () => {
  const relaxed = 'OpDecorate %r RelaxedPrecision';

  test('RelaxedPrecision picks the fast rule, unless NoContraction is there too', () => {
    assert.deepEqual(rulesApplied({ decorations: relaxed, body: REM }), ['frem.fast']);
    const decorations = `${relaxed}\nOpDecorate %r NoContraction`;
    assert.deepEqual(rulesApplied({ decorations, body: REM }), rulesApplied({ body: REM }));
    assert.match(text({ decorations, body: REM }), /%r = OpCopyObject/);
  });

  const CONTROLS_2 = {
    capabilities: 'OpCapability FloatControls2\nOpExtension "SPV_KHR_float_controls2"',
  };
  const byDefault = (mask) => ({
    ...CONTROLS_2,
    modes: 'OpExecutionModeId %main FPFastMathDefault %float %mask',
    globals: `%mask = OpConstant %uint ${mask}`,
  });

  test('FPFastMathMode and FPFastMathDefault drop the cases that they rule out', () => {
    const decorated = { ...CONTROLS_2, decorations: 'OpDecorate %r FPFastMathMode NotNaN|NSZ' };
    const hasNanCase = (parts) => /%uint_2143289344/.test(text({ ...parts, body: REM }));
    assert.deepEqual([byDefault(0), byDefault(5), decorated].map(hasNanCase), [true, false, false]);
    assert.deepEqual(rulesApplied({ ...byDefault(0), body: chain('FMin') }, TRINARY), []);
    assert.deepEqual(rulesApplied({ ...byDefault(5), body: chain('NMin') }, TRINARY), ['min3']);
  });

  test('a mode that keeps NaNs, infinities and zeros picks the precise rules', () => {
    const body = '%r = OpExtInst %float %glsl Pow %a %b';
    const preserving = mode('SignedZeroInfNanPreserve');
    const withDoubles = `OpCapability Float64\n${preserving.capabilities}`;
    const all = [
      preserving,
      byDefault(0),
      byDefault(4),
      { ...preserving, capabilities: withDoubles },
    ];
    assert.deepEqual(
      all.flatMap((parts) => rulesApplied({ ...parts, body })),
      ['pow.precise', 'pow.precise', 'pow.guard', 'pow.guard'],
    );
  });

  test('FPFastMathDefault does not reach into a software version', () => {
    const parts = { ...byDefault(0x7000f), body: '%r = OpExtInst %float %glsl Exp2 %a' };
    const code = text(parts, { expand: ['exp2'] });
    assert.match(code, /OpDecorate %\w+ FPFastMathMode None/);
    assert.doesNotMatch(code, /NoContraction/);
  });

  test('DenormFlushToZero reaches a result that was built from bits', () => {
    assert.match(
      text({ ...mode('DenormFlushToZero'), body: REM }),
      /%r = OpFMul %float %\d+ %float_1\n/,
    );
  });

  test('under such a mode, no built-in of a rule meets a NaN, an infinity or -0', () => {
    const calls = ['Tanh', 'Sinh', 'Cosh', 'Asinh', 'Acosh', 'Atanh'].map((it) => `${it} %a`);
    const bodies = [...calls, 'Atan2 %a %b', 'Pow %a %b', 'Pow %a %half', 'Pow %a %third']
      .map((call) => `%r = OpExtInst %float %glsl ${call}`)
      .concat([REM, '%r = OpFMod %float %a %b', '%r = OpFRem %float %a %two']);
    const globals = Object.entries({ half: 0.5, third: 0.3, two: 2 })
      .map(([name, value]) => `%${name} = OpConstant %float ${value}`)
      .join('\n');
    for (const body of bodies) {
      const code = text({ ...mode('SignedZeroInfNanPreserve'), globals, body });
      for (const [, name, operand] of code.matchAll(/OpExtInst %float %\w+ (\w+) (%\w+)/g)) {
        assert.equal(name, 'Sqrt', body);
        assert.match(code, new RegExp(`^${operand} = OpSelect %float %\\w+ %\\w+ %float_1$`, 'm'));
      }
    }
  });

  test('RoundingModeRTZ changes no rule, since none counts on the direction', () => {
    const body = '%r = OpExtInst %float %glsl Tanh %a';
    const [truncating, preserving] = ['RoundingModeRTZ', 'SignedZeroInfNanPreserve'].map((it) =>
      mode(it),
    );
    assert.deepEqual(rulesApplied({ ...truncating, body }), ['tanh.guard']);
    const both = {
      capabilities: `OpCapability RoundingModeRTZ\n${preserving.capabilities}`,
      modes: `${truncating.modes}\n${preserving.modes}`,
    };
    assert.deepEqual(rulesApplied({ ...both, body }), ['tanh.precise']);
    assert.ok(verify(assemble(module({ ...both, body }))).ok);
  });

  test('a half is rounded in software without float arithmetic, whose direction is open', () => {
    const binary = kernel({
      type: 'float',
      result: 'uint',
      expression: 'packHalf2x16(vec2(a, b))',
    });
    const code = disassemble(lowered(binary, { expand: ['packhalf2x16'] }));
    assert.doesNotMatch(code, /OpF(Add|Sub|Mul|Convert)|PackHalf/);
  });

  test('a capability that implies Int8 counts as that', () => {
    const parts = {
      capabilities: `OpCapability DotProduct\nOpCapability DotProductInput4x8Bit
        OpExtension "SPV_KHR_integer_dot_product"`,
      globals: '%byte = OpTypeInt 8 1',
      body: '%x = OpConvertFToS %byte %a\n%y = OpConvertFToS %byte %b\n%r = OpSMod %byte %x %y',
    };
    assert.match(text(parts), /OpUMod/);
  });

  test('a second legalize pass does not guard a guard', () => {
    const powers = Array.from({ length: 6 }, (_, n) => `%p${n} = OpExtInst %float %glsl Pow %a %b`);
    const parts = { body: `${powers.join('\n')}\n%r = OpFNegate %float %a` };
    assert.equal(rulesApplied(parts, { passes: ['legalize', 'legalize'] }).length, 6);
  });

  const narrowing = (rounding) => ({
    capabilities: 'OpCapability Float64\nOpCapability StorageBuffer16BitAccess',
    decorations: `OpDecorate %h FPRoundingMode ${rounding}
      OpDecorate %Block Block\nOpMemberDecorate %Block 0 Offset 0
      OpDecorate %buffer DescriptorSet 0\nOpDecorate %buffer Binding 0`,
    globals: `%half = OpTypeFloat 16\n%double = OpTypeFloat 64\n%Block = OpTypeStruct %half
      %toBlock = OpTypePointer StorageBuffer %Block\n%toHalf = OpTypePointer StorageBuffer %half
      %buffer = OpVariable %toBlock StorageBuffer\n%zero = OpConstant %int 0`,
    body: `%wide = OpFConvert %double %a\n%r = OpFNegate %float %a\n%h = OpFConvert %half %wide
      %place = OpAccessChain %toHalf %buffer %zero\nOpStore %place %h`,
  });

  test('FPRoundingMode stays on the one rounding, and a directed one is left alone', () => {
    assert.deepEqual(rulesApplied(narrowing('RTE')), ['f64-to-f16']);
    assert.match(
      text(narrowing('RTE')),
      /OpDecorate (%\d+) FPRoundingMode RTE.*\1 = OpFConvert %half/s,
    );
    assert.doesNotMatch(text(narrowing('RTE'), { expand: ['f32-to-f16'] }), /FPRoundingMode/);
    assert.deepEqual(rulesApplied(narrowing('RTZ'), { expand: ['f64-to-f16'] }), []);
  });
});
