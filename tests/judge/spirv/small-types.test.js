// `expand` of f16, i16 and i8: each promise of the manual, one at a time.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower, verify } from 'lowerkit';
import { needs } from '../../support/judges.js';
import { fromBits, random, roundTo, times } from '../native/inputs.js';
import { dispatch } from './device.js';
import { ALL_SMALL, compileSmall, finiteBytes, randomShader } from './small-shaders.js';
import { assertSameBytes, expanded } from './small-tools.js';
import { assemble, compile, disassemble, instructions, needsTools, opcodeOf } from './tools.js';

const DRIVERS = ['lavapipe', 'swiftshader'];
const half = (bits) => fromBits('half', BigInt(bits));
const count = (binary, pattern) => disassemble(binary).match(new RegExp(pattern, 'g'))?.length ?? 0;

/** One buffer with these members, and `i` for the invocation. */
const shader = (members, body, head = '', ...flags) =>
  compileSmall(
    `${head}
    layout(local_size_x = 64) in;
    layout(binding = 0, scalar) buffer Data { ${members} };
    void main() { uint i = gl_GlobalInvocationID.x; ${body} }`,
    ...flags,
  );

/** With the types expanded, both drivers write what lavapipe does with them. */
function assertAsOnLavapipe(
  binary,
  { groups = 1, before = [], after = before, drivers = DRIVERS } = {},
) {
  const input = finiteBytes(1, 4096);
  const want = dispatch('lavapipe', binary, input, groups, before);
  assert.notDeepEqual(want, input);
  const code = expanded(binary);
  for (const driver of drivers) {
    assertSameBytes(dispatch(driver, code, input, groups, after), want, driver);
  }
}

describe('values', needs('vulkan', 'clang', ...DRIVERS), () => {
  test('every half loads as its float', () => {
    const code = expanded(shader('float16_t h[65536]; float f[];', 'f[i] = float(h[i]);'));
    const input = new Uint16Array(3 * 65536).map((_, at) => at);
    for (const driver of DRIVERS) {
      const { buffer } = dispatch(driver, code, new Uint8Array(input.buffer), 1024);
      const floats = [...new Float32Array(buffer, 2 * 65536)];
      assert.equal(
        floats.findIndex((it, bits) => !Object.is(it, half(bits))),
        -1,
      );
    }
  });

  test('a conversion, a store and a bitcast round to nearest even', () => {
    const rng = random(2);
    const nearTie = (index) => {
      const bits = rng.whole(0, index % 2 ? 0x7bfe : 0x7ff);
      const tie = (half(bits) + half(bits + 1)) / 2;
      return rng.sign() * tie * (1 + rng.whole(-1, 1) * 2 ** -23);
    };
    const ends = [0, -0, 65504, 65519.996, 65520, -1e30, Infinity, -Infinity, NaN, 2 ** -25];
    const floats = Float32Array.from([...ends, ...times(1024 - ends.length, nearTie)]);
    const code = expanded(
      shader(
        'float x[1024], converted[1024]; float16_t stored[1024]; uint16_t recast[1024];',
        `float16_t h = float16_t(x[i]), product = h * 1.5hf;
        converted[i] = float(h); stored[i] = product; recast[i] = float16BitsToUint16(product);`,
      ),
    );
    const input = Buffer.concat([Buffer.from(floats.buffer)], 12 * 1024);
    const rounded = [...floats].map((it) => roundTo('half', it));
    const products = rounded.map((it) => roundTo('half', it * 1.5));
    for (const driver of DRIVERS) {
      const { buffer } = dispatch(driver, code, input, 16);
      assert.deepEqual([...new Float32Array(buffer, 4096, 1024)], rounded);
      assert.deepEqual([...new Uint16Array(buffer, 8192)].map(half), [...products, ...products]);
    }
  });

  test('a half that is only copied keeps every bit, even as a NaN', () => {
    const code = expanded(shader('f16vec2 a[32768], b[32768];', 'b[i] = a[i];'));
    const input = new Uint16Array(2 * 65536).map((_, at) => (at < 65536 ? at : 0));
    const output = dispatch('swiftshader', code, new Uint8Array(input.buffer), 512);
    assertSameBytes(output.subarray(2 * 65536), output.subarray(0, 2 * 65536));
  });

  test('the guards apply to halves and to small integers', () => {
    const binary = shader(
      'float16_t t[64], p[64]; int8_t m[64];',
      `float16_t x = float16_t(i) + 100.0hf;
      t[i] = tanh(x); p[i] = mod(x * 16.0hf, 3.0hf); m[i] = int8_t(-i) % int8_t(i / 64 + 5);`,
    );
    const output = dispatch('swiftshader', expanded(binary), new Uint8Array(512), 1);
    const halves = [...new Uint16Array(output.buffer, 0, 128)].map(half);
    assert.deepEqual(halves, [...times(64, () => 1), ...times(64, (i) => ((i + 100) * 16) % 3)]);
    assert.deepEqual(
      [...output.subarray(256, 320)],
      times(64, (i) => (5 - (i % 5)) % 5),
    );
  });

  test('subgroup operations, with the identities of their own width', () => {
    const head = `#extension GL_KHR_shader_subgroup_arithmetic : require
      #extension GL_KHR_shader_subgroup_shuffle : require
      #extension GL_EXT_shader_subgroup_extended_types_int8 : require
      #extension GL_EXT_shader_subgroup_extended_types_int16 : require
      #extension GL_EXT_shader_subgroup_extended_types_float16 : require`;
    const body = `a[i] = subgroupExclusiveMin(a[i]); b[i] = subgroupExclusiveMax(b[i]);
      c[i] = subgroupInclusiveAdd(c[i]) / uint8_t(3); h[i] = subgroupMax(subgroupShuffleXor(h[i], 1));`;
    const members = 'int8_t a[64]; int16_t b[64]; uint8_t c[64]; f16vec2 h[64];';
    // SwiftShader's subgroups are of another size.
    assertAsOnLavapipe(shader(members, body, head), { drivers: ['lavapipe'] });
  });

  test('dot products of bytes', () => {
    const body = `r[i] = dotEXT(a[i], a[63 - i]) + dotAccSatEXT(a[i], b[i], r[i]) + int(dotEXT(b[i], b[i]));`;
    const head = '#extension GL_EXT_integer_dot_product : require';
    assertAsOnLavapipe(shader('i8vec4 a[64]; u8vec4 b[64]; int r[64];', body, head));
  });

  test('atomics on words that lie among small types', () => {
    const body = `atomicAdd(sum, int(b[i])); atomicMin(least, int(b[i])); b[i] = int8_t(i);
      if (i == 0) old = atomicCompSwap(flag, flag + 0 * int(h), -5);`;
    assertAsOnLavapipe(shader('float16_t h; int sum, least, flag, old; int8_t b[];', body), {
      groups: 4,
    });
  });

  test('a specialization constant takes four bytes, and can size workgroup memory', () => {
    const head = `layout(constant_id = 0) const int8_t SMALL = int8_t(1);
      layout(constant_id = 1) const float16_t SCALE = 1.0hf;
      layout(constant_id = 2) const uint WIDTH = 1;
      const int8_t WRAPPED = SMALL * int8_t(3);
      const uint16_t EXTENDED = uint16_t(WRAPPED);
      shared uint8_t tile[64][WIDTH];`;
    const body = `for (uint k = 0; k < WIDTH; k++) tile[i][k] = uint8_t(i * k);
      barrier();
      r[i] = vec4(WRAPPED, EXTENDED, SCALE, tile[63 - i][i % WIDTH]);`;
    const binary = shader('vec4 r[];', body, head);
    const after = [-50 >>> 0, 0x40200000, 7].map((bits) => `4:${bits}`);
    assertAsOnLavapipe(binary, { before: [`1:${-50 & 0xff}`, `2:${0x4100}`, '4:7'], after });
    assertAsOnLavapipe(binary);
  });

  test('a specialization constant that is converted to a half is rounded', () => {
    const head = `layout(constant_id = 0) const float F = 1;
      const float16_t H = float16_t(F);
      const float BACK = float(H);
      float second() { return BACK; }`;
    const tie = Buffer.from(Float32Array.of(2051).buffer).readUInt32LE();
    for (const [driver, ...flags] of [['swiftshader'], ['lavapipe', '-gVS']]) {
      const binary = shader(
        'vec2 r[];',
        'r[i] = vec2(f16vec2(H, 2.0hf)[i % 2], second());',
        head,
        ...flags,
      );
      assert.ok(count(binary, 'OpSpecConstantOp %half FConvert') > 0);
      const output = dispatch(driver, expanded(binary), new Uint8Array(512), 1, [`4:${tie}`]);
      assert.deepEqual([...new Float32Array(output.buffer, 0, 4)], [2052, 2052, 2, 2052]);
    }
  });

  test('addresses that are not on a word, and that are held in memory', () => {
    const head = `layout(buffer_reference) buffer Node;
      layout(buffer_reference, scalar, buffer_reference_align = 2) buffer Halves { f16vec3 h[]; };
      layout(buffer_reference, scalar) buffer Node { uint8_t tag; Node next; float total; };
      layout(push_constant) uniform Pushed { Node first; int16_t step; };`;
    const body = `Halves odd = Halves(uvec2(first) + uvec2(1026, 0));
      odd.h[int(i) + 64] = odd.h[i].zxy;
      Node own = Node(uvec2(first) + uvec2(2048 + 32 * i, 0));
      own.next = own; own.next.next.tag += uint8_t(step); own.next.total = float(own.tag);
      own.next = Node(uvec2(0));`;
    assertAsOnLavapipe(shader('uint unused;', body, head));
  });

  test('a module that may only store its small types', () => {
    const binary = compile(
      `#version 450
      #extension GL_EXT_shader_16bit_storage : require
      #extension GL_EXT_shader_8bit_storage : require
      layout(local_size_x = 64) in;
      struct Block { float16_t scale; i8vec2 q[2]; uint16_t n; f16vec2 pair; };
      layout(binding = 0) buffer Data { Block blocks[64]; vec4 r[]; };
      void main() {
        uint i = gl_GlobalInvocationID.x;
        r[i] = vec4(ivec2(blocks[i].q[i % 2]), float(blocks[i].scale), uint(blocks[i].n));
        blocks[i].q[0] = i8vec2(ivec2(i, -i)); blocks[i].pair = f16vec2(vec2(i, 0.5));
      }`,
      ['--target-env', 'vulkan1.0'],
    );
    assertAsOnLavapipe(binary);
    const run = (code) => dispatch('lavapipe', code, finiteBytes(3, 4096), 1);
    for (const name of ALL_SMALL) assertSameBytes(run(expanded(binary, [name])), run(binary), name);
  });
});

describe('modules', needsTools, () => {
  test('only a part of a word is written with atomics', () => {
    const atomics = (members, body) => count(expanded(shader(members, body)), 'OpAtomic');
    assert.equal(atomics('float16_t h[64]; float f[];', 'f[i] = float(h[i]);'), 0);
    assert.equal(atomics('f16vec4 h[64]; u8vec4 b[];', 'h[i] = f16vec4(i); b[i] = u8vec4(i);'), 0);
    assert.equal(atomics('float16_t h; float f[];', 'f[i] = 1;'), 0);
    assert.equal(atomics('float16_t h[];', 'h[i] = 1.0hf;'), 2);
  });

  test('workgroup memory is widened where that surely fits, and else is no larger', () => {
    const body = 'tile[i] = h[i]; barrier(); h[i] = tile[63 - i];';
    const text = (length) =>
      disassemble(expanded(shader('float16_t h[];', body, `shared float16_t tile[${length}];`)));
    assert.match(text(4000), /%tile = OpVariable %_ptr_Workgroup__arr_float_uint_4000 /);
    assert.match(text(8191), /%tile = OpVariable %_ptr_Workgroup__arr_uint_uint_4096 /);
  });

  test('a buffer keeps its binding, its names and its qualifiers', () => {
    const binary = compileSmall(`#extension GL_EXT_nonuniform_qualifier : require
      layout(set = 2, binding = 3) readonly buffer Weights { float16_t h[]; } weights[];
      layout(binding = 1) coherent writeonly buffer Out { uint8_t b[]; } result;
      layout(push_constant) uniform Pushed { layout(offset = 34) uint16_t index; };
      void main() {
        uint which = gl_LocalInvocationIndex;
        result.b[index] = uint8_t(weights[nonuniformEXT(which)].h[weights[1].h.length() - 1]);
      }`);
    const text = disassemble(expanded(binary));
    const kept = [
      /OpDecorate %weights Binding 3/,
      /OpDecorate %weights DescriptorSet 2/,
      /OpMemberDecorate %Weights 0 NonWritable/,
      /OpMemberDecorate %Out 0 Coherent/,
      /OpMemberDecorate %Pushed\w* 0 Offset 32/,
      /OpDecorate (%\d+) NonUniform.*\1 = OpAccessChain %_ptr_StorageBuffer_uint %weights/s,
    ];
    for (const pattern of kept) assert.match(text, pattern);
    assert.doesNotMatch(text, /NonReadable/);
  });

  test('stage inputs and outputs are widened where they are', () => {
    const binary = compileSmall(
      `layout(location = 1) in f16vec3 colour;
      layout(location = 2) flat in i16vec2 cell;
      layout(location = 3) in Block { f16mat2 turn; float16_t fade[2]; };
      layout(location = 0) out f16vec4 result;
      void main() { result = f16vec4(colour * fade[cell.x], dFdx(turn * colour.xy).x); }`,
      ...['-S', 'frag'],
    );
    const text = disassemble(expanded(binary));
    assert.match(text, /%colour = OpVariable %_ptr_Input_v3float/);
    assert.match(text, /%cell = OpVariable %_ptr_Input_v2int/);
    assert.match(text, /%result = OpVariable %_ptr_Output_v4float/);
    assert.match(text, /OpDecorate %cell Location 2/);
  });

  test('debug information stays', () => {
    for (const [flag, line] of [
      ['-g', 'OpLine'],
      ['-gVS', ' DebugLine '],
    ]) {
      const binary = compileSmall(randomShader(7), flag);
      assert.ok(count(binary, line) > 10);
      assert.equal(count(expanded(binary), line), count(binary, line));
    }
  });

  test('it holds beside the other options', () => {
    const body = 'h[i] = max(max(sqrt(abs(h[i])), h[0]), pow(h[1], h[2])) + float16_t(d);';
    const binary = shader('double d; float16_t h[];', body);
    for (const options of [{}, { accuracy: 'fast' }, { features: ['trinary-minmax'] }]) {
      expanded(binary, ALL_SMALL, options);
    }
  });

  test('each type is one rewrite, at its declaration', () => {
    const binary = shader(
      'float16_t h; int8_t a; uint8_t b; int16_t c;',
      'h = float16_t(a + b + c);',
    );
    const { rewrites } = lower(binary, { expand: ['f16', 'i8'] });
    assert.match(
      verify(binary, { expand: ['f16', 'i8'], samples: 100 }).summary,
      /^ok: checked \d+ rule/,
    );
    assert.deepEqual(
      rewrites.map((it) => [it.rule, it.sourceName]),
      [
        ['f16.emulate', 'f16'],
        ['i8.emulate', 'i8'],
      ],
    );
    assert.deepEqual(
      rewrites.map((it) => binary.readUInt32LE(4 * it.word + 8)),
      [16, 8],
    );
  });

  test('a module without the types comes back as it is', () => {
    const binary = shader('float f[]; ', 'f[i] = sqrt(abs(f[i]));');
    assert.deepEqual(Buffer.from(lower(binary, { expand: ALL_SMALL }).code), binary);
    const halves = shader('float16_t h[];', 'h[i] += 1.0hf;');
    const { code, rewrites } = lower(halves, { expand: ['i8', 'i16'] });
    assert.deepEqual([Buffer.from(code), rewrites], [halves, []]);
  });

  test('bfloat16 keeps the storage that it needs', () => {
    const binary = compileSmall(`#extension GL_EXT_bfloat16 : require
      layout(binding = 0) buffer Brain { bfloat16_t b[]; };
      layout(binding = 1) buffer Half { float16_t h[]; };
      void main() { b[0] = bfloat16_t(float(h[0])); }`);
    const { code } = lower(binary, { expand: ALL_SMALL });
    assert.equal(count(code, 'OpCapability StorageBuffer16BitAccess'), 1);
    assert.deepEqual(lower(code, { expand: ALL_SMALL }).rewrites, []);
  });

  const REFUSED = [
    {
      head: `#extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require`,
      body: `coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> m; coopMatLoad(m, h, 0, 16, 0);`,
      message: /a cooperative matrix cannot change its type/,
      opcode: 4456,
    },
    {
      head: '#extension GL_EXT_shader_atomic_float2 : require',
      body: 'atomicAdd(h[i], 1.0hf);',
      message: /used other than to load or to store/,
      opcode: 6035,
    },
    {
      head: 'spirv_execution_mode(capabilities = [4468], 4463, 16);',
      body: 'h[i] = float16_t(i);',
      message: /round them toward zero/,
      opcode: 16,
    },
  ];
  for (const { head, body, message, opcode } of REFUSED) {
    test(`an error has its place in the input, also after a guard: ${message.source}`, () => {
      const binary = shader('float f; float16_t h[];', `f = tanh(f); ${body}`, head);
      assert.throws(
        () => lower(binary, { expand: ['f16'] }),
        (error) => {
          assert.match(error.message, message);
          assert.equal(binary.readUInt16LE(4 * error.word), opcode);
          return error.code === 'unsupported';
        },
      );
    });
  }

  test(
    'a type that collides with a later one, copies of memory, and carries',
    needs('clang', 'swiftshader'),
    () => {
      const binary = assemble(`OpCapability Shader
      OpCapability Int8
      OpCapability StorageBuffer8BitAccess
      OpExtension "SPV_KHR_8bit_storage"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %Data Block
      OpMemberDecorate %Data 0 Offset 0
      OpMemberDecorate %Data 1 Offset 1
      OpDecorate %data DescriptorSet 0
      OpDecorate %data Binding 0
      %void = OpTypeVoid
      %byte = OpTypeInt 8 0
      %ofByte = OpTypeFunction %byte %byte
      %uint = OpTypeInt 32 0
      %ofWord = OpTypeFunction %uint %uint
      %plain = OpTypeFunction %void
      %both = OpTypeStruct %byte %byte
      %Data = OpTypeStruct %byte %byte
      %inBuffer = OpTypePointer StorageBuffer %Data
      %inFunction = OpTypePointer Function %Data
      %data = OpVariable %inBuffer StorageBuffer
      %square = OpFunction %byte None %ofByte
      %x = OpFunctionParameter %byte
      %start = OpLabel
      %product = OpUMulExtended %both %x %x
      %high = OpCompositeExtract %byte %product 1
      OpReturnValue %high
      OpFunctionEnd
      %main = OpFunction %void None %plain
      %entry = OpLabel
      %copy = OpVariable %inFunction Function
      OpCopyMemory %copy %data
      %old = OpLoad %Data %copy
      %a = OpCompositeExtract %byte %old 0
      %b = OpCompositeExtract %byte %old 1
      %difference = OpISubBorrow %both %b %a
      %borrow = OpCompositeExtract %byte %difference 1
      %squared = OpFunctionCall %byte %square %a
      %new = OpCompositeConstruct %Data %squared %borrow
      OpStore %data %new
      OpReturn
      OpFunctionEnd`);
      const code = expanded(binary);
      const output = dispatch('swiftshader', code, Uint8Array.of(200, 7, 8, 9), 1);
      assert.deepEqual([...output], [(200 * 200) >> 8, 1, 8, 9]);
    },
  );

  test('a damaged module is lowered or refused, and never crashes', () => {
    const [rng, outcomes] = [random(4), { lowered: 0, refused: 0 }];
    const binaries = [6, 7, 9].map((seed) => compileSmall(randomShader(seed)));
    for (let round = 0; round < Number(process.env.ROUNDS ?? 1500); round++) {
      const all = instructions(binaries[round % 3]);
      // Half of the damage goes to the types, which are few.
      const last = round % 2 ? all.length - 1 : all.findIndex((it) => opcodeOf(it) === 54);
      for (const words of times(3, () => all[rng.whole(0, last)])) {
        const other = all[rng.whole(0, last)];
        const values = [0, -1, rng.whole(0, 70), other[rng.whole(0, other.length - 1)]];
        if (rng.whole(0, 5) === 0) words[0] += opcodeOf(other) - opcodeOf(words);
        else words[rng.whole(1, words.length - 1)] = values[rng.whole(0, 3)];
      }
      try {
        lower(new Uint8Array(all[0].buffer), { expand: ALL_SMALL });
        outcomes.lowered++;
      } catch (error) {
        assert.match(error.code, /^(syntax|invalid-ir|unsupported|limit)$/, `round ${round}`);
        outcomes.refused++;
      }
    }
    assert.ok(outcomes.lowered > 100 && outcomes.refused > 100, JSON.stringify(outcomes));
  });
});

describe('a pointer', needs('vulkan', 'clang', ...DRIVERS), () => {
  /** Copies the element before the tenth to the first. */
  const steppingBack = (step) =>
    assemble(
      `OpCapability Shader
      OpCapability Int8
      OpCapability StorageBuffer8BitAccess
      OpCapability VariablePointersStorageBuffer
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %data
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %elements ArrayStride 4
      OpDecorate %to_element ArrayStride 4
      OpDecorate %Data Block
      OpMemberDecorate %Data 0 Offset 0
      OpDecorate %data DescriptorSet 0
      OpDecorate %data Binding 0
      OpDecorate %wrapped RelaxedPrecision
      %void = OpTypeVoid
      %signature = OpTypeFunction %void
      %int = OpTypeInt 32 1
      %byte = OpTypeInt 8 0
      %element = OpTypeVector %byte 4
      %elements = OpTypeRuntimeArray %element
      %Data = OpTypeStruct %elements
      %to_data = OpTypePointer StorageBuffer %Data
      %to_element = OpTypePointer StorageBuffer %element
      %data = OpVariable %to_data StorageBuffer
      %zero = OpConstant %int 0
      %five = OpConstant %int 5
      %negative = OpConstant %int -1
      %full = OpConstant %byte 255
      %main = OpFunction %void None %signature
      %entry = OpLabel
      %ten = OpIAdd %int %five %five
      %wrapped = OpBitwiseOr %byte %full %full
      %tenth = OpAccessChain %to_element %data %zero %ten
      %ninth = OpPtrAccessChain %to_element %tenth ${step}
      %value = OpLoad %element %ninth
      %first = OpAccessChain %to_element %data %zero %zero
      OpStore %first %value
      OpReturn
      OpFunctionEnd`,
      'spv1.5',
    );

  for (const step of ['%negative', '%full', '%wrapped']) {
    test(`steps back by ${step}`, () => {
      assertAsOnLavapipe(steppingBack(step));
      // These drivers would forgive a word's index that is 2^30 too large, and a relaxed shift.
      assert.doesNotMatch(disassemble(expanded(steppingBack(step))), /1073741823|Relaxed/);
    });
  }
});
