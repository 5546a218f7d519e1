// `expand` of f64 and i64: each promise of the manual, one at a time.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower, verify } from 'lowerkit';
import { needs } from '../../support/judges.js';
import { random, times } from '../native/inputs.js';
import { dispatch, draw } from './device.js';
import { assertSameBytes, expanded } from './small-tools.js';
import {
  assemble,
  disassemble,
  instructions,
  needsTools,
  opcodeOf,
  optimize,
  TRINARY,
  validate,
} from './tools.js';
import { fromWgsl, toWgsl } from './translators.js';
import { BOTH, compileWide, moderateBytes, randomShader } from './wide-shaders.js';

const DRIVERS = ['lavapipe', 'swiftshader'];
const needsDrivers = needs('vulkan', 'clang', ...DRIVERS);
const INPUT = moderateBytes(3, 4096);

/** One buffer with these members, and `i` for the invocation. */
const shader = (members, body, head = '', flags = []) =>
  compileWide(
    `${head}
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer Data { ${members} };
    void main() { uint i = gl_GlobalInvocationID.x; ${body} }`,
    flags,
  );

/** Without the types, SwiftShader writes what lavapipe does with them. */
function assertAsOnLavapipe(binary, expand = BOTH, options = {}) {
  const want = dispatch('lavapipe', binary, INPUT, 1);
  assert.notDeepEqual(want, INPUT);
  assertSameBytes(dispatch('swiftshader', expanded(binary, expand, options), INPUT, 1), want);
}

describe('values', needsDrivers, () => {
  test('subnormals, infinities and signed zeros are those of IEEE 754', () => {
    const given = [5e-324, -3e-310, 2 ** 1023, -0, 1.5, 2e-308, 2 ** 1023, 0];
    const body = 'r[i] = dvec4(a[i] + b[i], a[i] * b[i], a[i] / b[i], sqrt(abs(a[i])));';
    const code = expanded(shader('double a[4], b[4]; dvec4 r[];', body), BOTH);
    const input = Buffer.concat([Buffer.from(Float64Array.from(given).buffer)], 192);
    const pairs = times(4, (at) => [given[at], given[at + 4]]);
    const want = pairs.flatMap(([a, b]) => [a + b, a * b, a / b, Math.sqrt(Math.abs(a))]);
    for (const driver of DRIVERS) {
      assert.deepEqual([...new Float64Array(dispatch(driver, code, input, 1).buffer, 64)], want);
    }
  });

  test('a double rounds once to a half, with halves or without', () => {
    const binary = shader('double d[4]; float16_t h[4];', 'h[i] = float16_t(d[i]); d[i] = h[i];');
    const given = Float64Array.of(1 + 2 ** -11 + 2 ** -30, 1 + 2 ** -11, -65520, 2 ** -24);
    const input = Buffer.concat([Buffer.from(given.buffer)], 40);
    for (const [driver, expand] of [
      ['lavapipe', ['f64']],
      ['swiftshader', ['f64', 'f16']],
    ]) {
      const { buffer } = dispatch(driver, expanded(binary, expand), input, 1);
      assert.deepEqual([...new Uint16Array(buffer, 32)], [0x3c01, 0x3c00, 0xfc00, 1], driver);
      assert.deepEqual([...new Float64Array(buffer, 0, 4)], [1 + 2 ** -10, 1, -Infinity, 2 ** -24]);
    }
  });

  test('small integers convert both ways, and count shifts', () => {
    const binary = shader(
      'int8_t b[8]; uint16_t h[4]; dvec2 d[4]; int64_t l[4]; int16_t back[];',
      `d[i] = dvec2(b[i], h[i]) * 0.25; l[i] = (l[i] << (b[i] & int8_t(63))) + b[i] + h[i];
      back[i] = int16_t(d[i].x) + int16_t(l[i] >> 9);`,
    );
    assertAsOnLavapipe(binary, [...BOTH, 'i8', 'i16']);
  });

  test('bits are counted and found', () => {
    const body =
      'r[i] = ivec4(bitCount(u[i]), findLSB(u[i]), findMSB(u[i]), findMSB(int64_t(u[i])));';
    const code = expanded(shader('uint64_t u[4]; ivec4 r[4];', body), BOTH);
    const given = BigUint64Array.of(0n, -1n, 0x30_0000_0400n, -(1n << 40n));
    const { buffer } = dispatch(
      'swiftshader',
      code,
      Buffer.concat([Buffer.from(given.buffer)], 96),
      1,
    );
    const want = [
      [0, -1, -1, -1],
      [64, 0, 63, -1],
      [3, 10, 37, 37],
      [24, 40, 63, 39],
    ];
    assert.deepEqual([...new Int32Array(buffer, 32)], want.flat());
  });

  test('the guards still apply to floats', () => {
    const binary = shader('double d[4];', 'd[i] = tanh(float(abs(d[i])) + 100.0) + 0.1lf;');
    const { buffer } = dispatch('swiftshader', expanded(binary, BOTH), INPUT, 1);
    assert.deepEqual([...new Float64Array(buffer, 0, 4)], [1.1, 1.1, 1.1, 1.1]);
  });

  test('a specialization constant is set by two words', () => {
    const binary = shader(
      'double d[4]; uint64_t l[4]; uint count;',
      'd[i] = SCALE * UNSET; l[i] = MASKED + LANES[i % 2]; count = rows.length();',
      `layout(constant_id = 0) const double SCALE = 1.0lf;
      layout(constant_id = 1) const uint64_t SEED = 1ul;
      layout(constant_id = 2) const double UNSET = 0.1lf;
      const uint64_t MASKED = SEED * 3ul >> 4;
      const u64vec2 LANES = u64vec2(SEED, MASKED);
      shared float rows[uint(SEED)];`,
    );
    const seed = (77n << 32n) | 5n;
    const scale = new BigUint64Array(Float64Array.of(Math.PI).buffer)[0];
    for (const driver of DRIVERS) {
      const { buffer } = dispatch(driver, expanded(binary, BOTH), INPUT, 1, [
        `8:${scale}`,
        `8:${seed}`,
      ]);
      const masked = (seed * 3n) >> 4n;
      assert.equal(new Float64Array(buffer)[3], Math.PI * 0.1);
      assert.deepEqual([...new BigUint64Array(buffer, 32, 2)], [masked + seed, 2n * masked]);
      assert.equal(new Uint32Array(buffer)[16], 5);
    }
  });

  test('a switch, carries, fields and an array whose length has 64 bits', () => {
    const binary = assemble(`OpCapability Shader
      OpCapability Int64
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %longs ArrayStride 8
      OpDecorate %Data Block
      OpMemberDecorate %Data 0 Offset 0
      OpDecorate %data DescriptorSet 0
      OpDecorate %data Binding 0
      %void = OpTypeVoid
      %signature = OpTypeFunction %void
      %long = OpTypeInt 64 0
      %uint = OpTypeInt 32 0
      %six = OpConstant %long 6
      %longs = OpTypeArray %long %six
      %both = OpTypeStruct %long %long
      %Data = OpTypeStruct %longs
      %to_data = OpTypePointer StorageBuffer %Data
      %data = OpVariable %to_data StorageBuffer
      %thirty = OpConstant %uint 30
      %none = OpConstantNull %long
      %main = OpFunction %void None %signature
      %entry = OpLabel
      %old = OpLoad %Data %data
      %a = OpCompositeExtract %long %old 0 0
      %b = OpCompositeExtract %long %old 0 1
      OpSelectionMerge %end None
      OpSwitch %a %end 0x80000005 %near 0x180000005 %far
      %near = OpLabel
      OpBranch %end
      %far = OpLabel
      OpBranch %end
      %end = OpLabel
      %chosen = OpPhi %long %none %entry %six %near %b %far
      %sum = OpIAddCarry %both %a %b
      %carry = OpCompositeExtract %long %sum 1
      %difference = OpISubBorrow %both %a %b
      %rest = OpCompositeExtract %long %difference 0
      %field = OpBitFieldSExtract %long %a %thirty %six
      %inserted = OpBitFieldInsert %long %a %b %thirty %six
      %reversed = OpBitReverse %long %a
      %all = OpCompositeConstruct %longs %chosen %carry %rest %field %inserted %reversed
      %new = OpCompositeConstruct %Data %all
      OpStore %data %new
      OpReturn
      OpFunctionEnd`);
    const code = expanded(binary, BOTH);
    const b = 2n ** 64n - 2n ** 32n + 1n;
    for (const [a, chosen] of [
      [0x8000_0005n, 6n],
      [0x1_8000_0005n, b],
      [0xe_8000_0005n, 0n],
    ]) {
      const input = new Uint8Array(BigUint64Array.of(a, b, 0n, 0n, 0n, 0n).buffer);
      const reversed = BigInt(`0b${[...a.toString(2).padStart(64, '0')].reverse().join('')}`);
      const inserted = (a & ~(63n << 30n)) | ((b & 63n) << 30n);
      assert.deepEqual(
        new BigUint64Array(dispatch('swiftshader', code, input, 1).buffer),
        BigUint64Array.of(
          chosen,
          (a + b) >> 64n,
          a - b,
          BigInt.asIntN(6, a >> 30n),
          inserted,
          reversed,
        ),
      );
    }
  });
});

describe('an address', needsDrivers, () => {
  const HEAD = `layout(buffer_reference, buffer_reference_align = 8) buffer Far { uint64_t items[]; };
    layout(buffer_reference, buffer_reference_align = 8) buffer One { double value; };
    layout(push_constant) uniform Pushed { uint64_t address; };`;

  test('is computed in two words, and an index may be longer than one', () => {
    const body = `Far before = Far(address - (8ul << 33));
      before.items[(1ul << 33) + 8 + i] = uint64_t(One(address) + i) - address;
      One(address + 128 + 8 * i).value *= 3.0;`;
    const binary = shader('uint unused;', body, HEAD);
    const want = INPUT.slice();
    new BigUint64Array(want.buffer).set([0n, 8n, 16n, 24n], 8);
    for (let at = 16; at < 20; at++) new Float64Array(want.buffer)[at] *= 3;
    for (const driver of DRIVERS) {
      assertSameBytes(dispatch(driver, expanded(binary, BOTH), INPUT, 1), want, driver);
    }
  });

  test('gets the extension that can cast it, before SPIR-V 1.5', () => {
    const old = shader('uint unused;', 'One(address).value = 1.0;', HEAD, [
      '--target-env',
      'spirv1.3',
    ]);
    const text = disassemble(old).replace('SPV_KHR_physical', 'SPV_EXT_physical');
    assert.match(disassemble(expanded(assemble(text), BOTH)), /SPV_KHR_physical_storage_buffer/);
  });
});

describe('inputs and outputs', needsDrivers, () => {
  const VARYINGS = (way) => `struct Both { float f; dvec3 d; };
    layout(location = 0) flat ${way} dvec3 triple;
    layout(location = 2) ${way} Block { flat dvec2 pairs[2]; flat Both both; flat i64vec4 longs; } block;
    layout(location = 9) flat ${way} dmat2x3 matrix;
    layout(location = 13, component = 0) flat ${way} double single;`;
  const vertex = () =>
    compileWide(
      `layout(location = 0) in double a;
      layout(location = 1) in dvec2 b;
      layout(location = 2) in dvec3 c;
      layout(location = 4) in i64vec4 d;
      layout(location = 6) in dmat2x3 e;
      layout(location = 10) in uint f;
      ${VARYINGS('out')}
      void main() {
        gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1;
        triple = c; triple[gl_VertexIndex + 1] = c[gl_VertexIndex + 2];
        block.pairs[0] = b; block.pairs[1].y = b.x; block.pairs[1].x = e[1].z;
        block.both = Both(f & 0xFF, e[0]); block.longs = d; block.longs.w = d.x;
        matrix = e; single = a;
      }`,
      [],
      'vert',
    );
  const fragment = () =>
    compileWide(
      `${VARYINGS('in')}
      layout(binding = 0, scalar) buffer Data {
        double given[32]; dvec3 a; dvec2 b[2]; dvec3 c; i64vec4 d; dmat2x3 e; double f, g;
      };
      void main() {
        Both both = block.both;
        a = triple; b = block.pairs; c = both.d; d = block.longs; e = matrix; f = single; g = both.f;
      }`,
      [],
      'frag',
    );

  for (const target of ['vulkan', 'webgpu']) {
    test(`keep their locations, for ${target}`, () => {
      const stages = [vertex(), fragment()].map((it) => expanded(it, BOTH, { target }));
      const given = new Float64Array(INPUT.buffer);
      const taken = [4, 6, 6, 2, 3, 18, 2, 12, 13, 14, 8, 9, 10, 8, 12, 13, 14, 16, 17, 18, 0];
      const want = [...taken.map((at) => given[at]), INPUT[160]];
      for (const driver of DRIVERS) {
        const { buffer } = draw(driver, stages[0], stages[1], INPUT);
        assert.deepEqual([...new Float64Array(buffer, 256, want.length)], want, driver);
      }
    });
  }

  test('may be arrays of vertices', () => {
    const control = `layout(vertices = 3) out;
      layout(location = 0) in dvec3 given[]; layout(location = 0) out dvec3 passed[];
      layout(location = 2) patch out dvec4 whole;
      void main() { passed[gl_InvocationID] = given[gl_InvocationID]; whole[gl_InvocationID] = given[0].z; }`;
    const text = disassemble(expanded(compileWide(control, [], 'tesc'), BOTH));
    assert.doesNotMatch(text, /OpLoad .* %whole/);
  });
});

describe('a module with 64-bit types', needsTools, () => {
  const simple = (body, head = '', flags = []) =>
    shader('double a, b, c; uint64_t u; dmat2 m; float f;', body, head, flags);

  test('loses them by default for webgpu, unless they are kept', () => {
    const binary = simple('a += u;');
    const capabilities = (options) =>
      disassemble(lower(binary, options).code).match(/(?<=Capability )\w+64/g);
    assert.equal(capabilities({ target: 'webgpu' }), null);
    assert.deepEqual(capabilities({ target: 'webgpu', keep: ['f64'] }), ['Float64']);
    assert.deepEqual(capabilities({}), ['Float64', 'Int64']);
  });

  test('keeps the members of a block that has no vector of them', () => {
    const code = expanded(shader('float f; double scale; uint64_t keys[];', 'keys[i] += i;'), BOTH);
    assert.match(disassemble(code), /OpMemberName %Data 1 "scale"[\s\S]*%Data 1 Offset 8/);
  });

  test('has a rewrite for each operation, at its place in the input', () => {
    const binary = simple('f = tanh(f);\na = b * c;\nu >>= 3;\nm = m * m;', '', ['-g']);
    const found = lower(binary, { expand: BOTH }).rewrites.filter((it) => it.function === 'main');
    const line = found[0].source.line;
    assert.deepEqual(
      found.map((it) => [
        it.sourceName,
        it.operation,
        it.source.line - line,
        binary.readUInt16LE(4 * it.word),
      ]),
      [
        ['Tanh', 'tanh', 0, 12],
        ['OpFMul', 'fmul', 1, 133],
        ['OpShiftRightLogical', 'lshr', 2, 194],
        ['OpMatrixTimesMatrix', 'fmul', 3, 146],
        ['OpMatrixTimesMatrix', 'fadd', 3, 146],
      ],
    );
    // The product loops over its elements, each of which has two terms.
    assert.equal(found[3].added + 1, 2 * (found[1].added + 1));
  });

  test('is measured by verify', () => {
    const found = verify(simple('a = b / c + double(u * u);'), { expand: BOTH, samples: 2000 });
    assert.deepEqual(
      found.rules.map((it) => [it.operation, it.status]),
      ['fdiv', 'mul', 'uitofp', 'fadd'].map((it) => [it, 'passed']),
    );
  });

  test('has no relaxed precision on its words', () => {
    const text = disassemble(shader('uint64_t u;', 'uint64_t twice = 2 * u; u = twice;'));
    const relaxed =
      'OpDecorate %twice RelaxedPrecision\nOpMemberDecorate %Data 0 RelaxedPrecision\n';
    const binary = assemble(text.replace(/(?=OpDecorate)/, relaxed), 'spv1.5');
    assert.doesNotMatch(disassemble(expanded(binary, BOTH)), /Relaxed/);
  });

  test("loses AMD's three-operand instructions, or keeps those of floats", () => {
    const head = `#extension GL_AMD_shader_trinary_minmax : require
      spirv_instruction(set = "SPV_AMD_shader_trinary_minmax", id = 7) double median(double x, double y, double z);`;
    const binary = simple('a = median(a, b, c); f = min3(f, f * f, 2.0);', head);
    assert.doesNotMatch(disassemble(expanded(binary, BOTH)), /SPV_AMD/);
    assert.deepEqual(disassemble(expanded(binary, BOTH, TRINARY)).match(/\w+3AMD/g), ['FMin3AMD']);
  });

  test('keeps its debug information, and drops the modes and decorations for doubles', () => {
    const modes = 'spirv_execution_mode(capabilities = [4464], 4459, 64);';
    const body = 'precise dvec2 v = m * dvec2(a, b) + c; a = v.x * v.y;';
    const text = disassemble(expanded(simple(body, modes, ['-gVS']), BOTH));
    assert.match(text, /DebugLocalVariable[\s\S]*DebugDeclare/);
    assert.doesNotMatch(text, /Op.* (DenormPreserve|NoContraction)/);
  });

  for (const [accuracy, most] of [
    ['precise', 200],
    ['fast', 100],
  ]) {
    test(`adds and multiplies in ${most} arithmetic instructions, if ${accuracy}`, () => {
      // GLSL.std.450, and all from the conversions to the bit counts.
      const computes = (opcode) => opcode === 12 || (opcode >= 109 && opcode <= 205);
      for (const operator of '+*') {
        const binary = shader('double a, b;', `a = a ${operator} b;`);
        for (const target of ['vulkan', 'webgpu']) {
          const code = optimize(lower(binary, { expand: BOTH, accuracy, target }).code, '-O');
          const count = instructions(code).map(opcodeOf).filter(computes).length;
          assert.ok(count > 20 && count <= most, `${operator} takes ${count} on ${target}`);
        }
      }
    });
  }

  const REFUSED = [
    {
      head: '#extension GL_EXT_shader_atomic_int64 : require',
      body: 'atomicAdd(u, 1ul);',
      message: /cannot lower OpAtomicIAdd/,
      opcode: 234,
    },
    {
      head: '#extension GL_EXT_shader_atomic_float : require',
      body: 'atomicAdd(a, 1.0lf);',
      message: /cannot lower OpAtomicFAddEXT/,
      opcode: 6035,
    },
    {
      head: '#extension GL_EXT_shader_atomic_float : require',
      body: 'atomicAdd(f, float(m[0].x));',
      message: /float shares a block with them/,
      opcode: 6035,
    },
    {
      head: '#extension GL_KHR_shader_subgroup_arithmetic : require',
      body: 'a = subgroupAdd(a);',
      message: /cannot lower OpGroupNonUniformFAdd/,
      opcode: 350,
    },
    {
      head: 'spirv_execution_mode(capabilities = [4468], 4463, 64);',
      body: 'a += b;',
      message: /round them toward zero/,
      opcode: 16,
    },
    {
      head: 'layout(constant_id = 0) const int64_t N = 2; shared float rows[int(N * 2)];',
      body: 'rows[i] = f;',
      message: /needed outside any code/,
      opcode: 28,
    },
    {
      head: '#extension GL_EXT_debug_printf : require',
      body: 'debugPrintfEXT("%lu", u);',
      message: /no form in 32 bits/,
      opcode: 12,
    },
  ];
  for (const { head, body, message, opcode } of REFUSED) {
    test(`is refused with a place in the input, also after a guard: ${message.source}`, () => {
      const binary = simple(`f = tanh(f); ${body}`, head);
      assert.throws(
        () => lower(binary, { expand: BOTH }),
        (error) => {
          assert.match(error.message, message);
          assert.equal(binary.readUInt16LE(4 * error.word), opcode);
          return error.code === 'unsupported';
        },
      );
    });
  }

  test('is lowered or refused if it is damaged, and never crashes', () => {
    const [rng, outcomes] = [random(5), { lowered: 0, refused: 0 }];
    const binaries = [
      compileWide(randomShader(1)),
      simple(
        'm = inverse(m) * outerProduct(m[0], m[1].yx); a = modf(b, c) + (m[0] + a)[u] + (u << i);',
      ),
      compileWide(
        'layout(location = 0) in dvec3 a; layout(location = 0) out B { dmat2 m; dvec4 v[2]; }; void main() { m = dmat2(a.x); v[1].y = a.z; }',
        [],
        'vert',
      ),
    ];
    for (let round = 0; round < Number(process.env.ROUNDS ?? 900); round++) {
      const all = instructions(binaries[round % 3]);
      for (const words of times(2, () => all[rng.whole(0, all.length - 1)])) {
        const other = all[rng.whole(0, all.length - 1)];
        const values = [0, -1, rng.whole(0, 70), other[rng.whole(0, other.length - 1)]];
        if (rng.whole(0, 3) === 0) words[0] += opcodeOf(other) - opcodeOf(words);
        else words[rng.whole(1, words.length - 1)] = values[rng.whole(0, 3)];
      }
      try {
        lower(new Uint8Array(all[0].buffer), { expand: BOTH });
        outcomes.lowered++;
      } catch (error) {
        assert.match(error.code, /^(syntax|invalid-ir|unsupported|limit)$/, `round ${round}`);
        outcomes.refused++;
      }
    }
    assert.ok(outcomes.lowered > 100 && outcomes.refused > 100, JSON.stringify(outcomes));
  });
});

describe('naga', needs('vulkan', 'clang', 'naga', ...DRIVERS), () => {
  test('reads vectors of three and four lanes between stages', () => {
    const source = `layout(location = 0) in dvec3 a; layout(location = 0) flat out dvec4 b;
      void main() { b = a.xyzx; gl_Position = vec4(a, 1); }`;
    const binary = compileWide(source, ['--target-env', 'spirv1.3'], 'vert');
    const wgsl = toWgsl(lower(binary, { target: 'webgpu' }).code);
    assert.match(wgsl, /@location\(0\).* vec4<u32>, @location\(1\).* vec2<u32>\)/);
  });

  test('reads what is lowered for webgpu, and its WGSL computes the same', () => {
    const binary = shader(
      'dvec3 v[4]; dmat2 m; uint64_t u[4];',
      'v[i] = v[i] * m[1].x; v[i].y /= 3.0; v[i].xz = dmat2(1, 2, 3, i) * dmat2(i, 5, 6, 7) * dvec2(i, 2); u[i] = u[i] * u[i] + (u[i] >> i) / (i + 7);',
      '',
      ['--target-env', 'spirv1.3'],
    );
    const { code } = lower(binary, { target: 'webgpu' });
    validate(code);
    const wgsl = toWgsl(code);
    assert.doesNotMatch(wgsl, /[fiu]64/);
    assertSameBytes(
      dispatch('swiftshader', fromWgsl(wgsl), INPUT, 1),
      dispatch('lavapipe', binary, INPUT, 1),
    );
  });
});
