// What comes after lowerkit in a build: naga, SPIRV-Cross, and lowerkit again.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lower } from 'lowerkit';
import { needs } from '../../support/judges.js';
import { tintDevice } from '../../support/wgsl/dawn.js';
import { kernel, run } from './device.js';
import { everyCall, everyOption, SHAPES } from './every-rule.js';
import { module } from './samples.js';
import { assemble, compile, disassemble, lowered, needsTools, optimize, TRINARY } from './tools.js';
import { cross, fromWgsl, toWgsl } from './translators.js';

/** Runs `check` on what each option makes of the module, and says which option failed. */
async function forEachOption(binary, type, check) {
  for (const options of everyOption(binary, type)) {
    try {
      await check(options);
    } catch (cause) {
      assert.fail(`with ${JSON.stringify(options)}: ${cause.message}`);
    }
  }
}

describe('naga', needs('vulkan', 'naga', 'dawn'), () => {
  let device;
  async function assertTintAccepts(code) {
    device ??= await tintDevice();
    device.pushErrorScope('validation');
    device.createShaderModule({ code });
    assert.equal((await device.popErrorScope())?.message, undefined);
  }

  for (const [type, lanes] of SHAPES) {
    test(`makes WGSL of every rule on ${lanes} ${type}`, async () => {
      // WGSL normalizes only vectors.
      const binary = everyCall(type, lanes, (call) => lanes > 1 || !call.includes('normalize'));
      await forEachOption(binary, type, async (options) => {
        // naga has a fault of its own in OpSMod, which `upstream` leaves.
        if (type === 'int' && options.accuracy === 'upstream') return;
        // These need a cast between shapes, as docs/spirv.md says.
        const name = options.expand?.[0] ?? 'fmod';
        if (type === 'double' ? name !== 'fmod' : type === 'half' && /f16/.test(name)) return;
        const wgsl = toWgsl(lowered(binary, options));
        // Doubles are naga's own extension.
        if (type !== 'double') await assertTintAccepts(wgsl);
      });
    });
  }

  const NUMBERS = [-1e6, -777.25, -64, -7, -1.5, -0.3, 0.001, 0.75, 2, 3, 10, 100.5, 3e7];
  const pairs = NUMBERS.flatMap((a) => NUMBERS.map((b) => [a, b]));
  const CASES = [
    ['float', 'mod(a, b)'],
    ['float', 'atan(a, b)'],
    ['float', 'pow(abs(a), b / 1e7)'],
    ['float', 'floor(a)', 'floor'],
    ['float', 'exp2(-abs(a) / 1e6)', 'exp2'],
    ['float', 'log2(abs(a))', 'log2'],
    ['float', 'sqrt(abs(a))', 'sqrt'],
    ['float', 'sin(a)', 'sin'],
    ['int', 'a % (b | 1)'],
    ['int', 'clamp(a, -abs(b), abs(b))', 'sclamp'],
    ['int', 'min3(a, b, c) + mid3(a, b, c)'],
  ];
  for (const [type, expression, ...expand] of CASES) {
    test(`keeps the meaning of ${expression}`, needs('lavapipe', 'clang'), () => {
      const shape = { type, lanes: 3, expression };
      const code = lowered(kernel(shape), { expand });
      const [wanted, found] = [code, fromWgsl(toWgsl(code))].map((it) =>
        run('lavapipe', it, shape, pairs),
      );
      // naga drops NoContraction.
      const isNear = (x, at) =>
        Math.abs(x - wanted[at]) <= (type === 'int' ? 0 : 1e-5 * Math.abs(x));
      assert.deepEqual(
        pairs.filter((_, at) => !isNear(found[at], at)),
        [],
      );
    });
  }
});

describe('SPIRV-Cross', needs('vulkan', 'spirv-cross'), () => {
  for (const [type, lanes] of SHAPES) {
    test(`makes MSL, HLSL and GLSL of every rule on ${lanes} ${type}`, async () => {
      // HLSL has no inverse hyperbolics, and Metal no doubles.
      const binary = everyCall(type, lanes, (call) => !/^a(sin|cos|tan)h/.test(call));
      await forEachOption(binary, type, (options) => {
        if (options.expand && (lanes === 1 || options.accuracy === 'fast')) return;
        const code = lower(binary, options).code;
        if (type !== 'double') assert.match(cross(code, 'msl'), /kernel void main0/);
        assert.match(cross(code, 'hlsl'), /\[numthreads/);
        const glsl = cross(code, 'glsl');
        if (!options.expand) compile(glsl);
      });
    });
  }

  test('keeps no guard from being optimized on Metal', () => {
    const binary = everyCall('float', 3);
    for (const accuracy of ['precise', 'fast']) {
      assert.doesNotMatch(cross(lower(binary, { accuracy }).code, 'msl'), /optnone/);
    }
    assert.match(cross(lower(binary, { expand: ['exp2'] }).code, 'msl'), /optnone/);
  });
});

describe('NoContraction', needsTools, () => {
  /** For each function that has float arithmetic, whether none, some or all of it is decorated. */
  function decorated(binary, options) {
    const text = disassemble(lowered(binary, options), '--raw-id');
    return text.split('OpFunctionEnd').flatMap((body) => {
      const ids = [...body.matchAll(/(%\d+) = OpF(Add|Sub|Mul|Div) /g)].map((it) => it[1]);
      const { length } = ids.filter((id) => text.includes(`OpDecorate ${id} NoContraction`));
      return ids.length === 0 ? [] : length === 0 ? 'none' : length < ids.length ? 'some' : 'all';
    });
  }
  const sinh = { body: '%r = OpExtInst %float %glsl Sinh %a' };

  test('is on no guard and no remainder', () => {
    for (const type of ['half', 'float', 'double']) {
      for (const accuracy of ['precise', 'fast']) {
        assert.deepEqual([...new Set(decorated(everyCall(type, 3), { accuracy }))], ['none']);
      }
    }
  });

  test('is on all of a precise rule, and of a software version', () => {
    const preserving = {
      ...sinh,
      capabilities: 'OpCapability SignedZeroInfNanPreserve\nOpExtension "SPV_KHR_float_controls"',
      modes: 'OpExecutionMode %main SignedZeroInfNanPreserve 32',
    };
    assert.deepEqual(decorated(assemble(module(preserving))), ['all']);
    assert.deepEqual(decorated(assemble(module(sinh)), { expand: ['sinh'] }), ['all']);
  });

  test('is on a software version within a guard, and not on the guard', () => {
    const asinh = assemble(module({ body: '%r = OpExtInst %float %glsl Asinh %a' }));
    assert.deepEqual(decorated(asinh, { expand: ['sqrt'] }), ['some']);
  });

  test('is on every rule in a function that has `precise`, and in no other', () => {
    const shader = (calls) =>
      compile(`#version 450
        layout(binding = 0) buffer Data { float x; };
        float loose(float a) { ${'a = atan(a, x);'.repeat(calls)} return a; }
        float strict(float a) { ${'a = atan(a, x);'.repeat(calls)} precise float b = a * x; return b; }
        void main() { x = strict(loose(x)); }`);
    assert.deepEqual(decorated(shader(1)), ['none', 'all']);
    // The first is the product in `strict`, and then each has its own shared function.
    assert.deepEqual(decorated(shader(60), { expand: ['atan2'] }), ['all', 'none', 'all']);
  });
});

describe('a vector', needsTools, () => {
  test('is made, and asked whether any lane is true, in one instruction', () => {
    const binary = kernel({ type: 'double', lanes: 3, expression: 'mod(a, b) + normalize(c)' });
    const text = disassemble(lowered(binary, { expand: ['normalize'] }));
    assert.match(text, /OpAny/);
    assert.doesNotMatch(text, /OpCompositeInsert|OpUndef|OpCompositeExtract %bool/);
  });
});

describe('a second run', needsTools, () => {
  function assertSettled(binary, options) {
    const once = Buffer.from(lower(binary, options).code);
    const { code, rewrites, warnings } = lower(once, options);
    assert.deepEqual([...rewrites.map((it) => it.rule), ...warnings], []);
    assert.ok(once.equals(code));
  }
  const operations = (binary, options) => lower(binary, options).rewrites.map((it) => it.operation);

  for (const [type, lanes] of SHAPES) {
    test(`changes nothing in ${lanes} ${type}`, async () => {
      const binary = everyCall(type, lanes);
      const optimized = optimize(binary, '-O');
      await forEachOption(binary, type, (options) => {
        for (const input of [binary, optimized]) {
          for (const more of [{}, TRINARY]) assertSettled(input, { ...options, ...more });
        }
      });
    });
  }

  test('changes nothing in a shared function', () => {
    const binary = kernel({ type: 'float', body: `r = a; ${'r = asinh(r);'.repeat(60)}` });
    const options = { expand: ['asinh'] };
    assert.match(disassemble(lowered(binary, options)), /OpFunctionEnd.* Sqrt /s);
    assertSettled(binary, options);
  });

  test('changes nothing in a module that asks for IEEE behaviour', async () => {
    const text = disassemble(everyCall('float', 3))
      .replace(
        /$/m,
        '\nOpCapability SignedZeroInfNanPreserve\nOpExtension "SPV_KHR_float_controls"',
      )
      .replace(/OpExecutionMode .*/, '$&\nOpExecutionMode %main SignedZeroInfNanPreserve 32');
    const binary = assemble(text);
    assert.ok(lower(binary).rewrites.some((it) => it.rule === 'pow.precise'));
    await forEachOption(binary, 'float', (options) => assertSettled(binary, options));
  });

  test('changes nothing where halves are only stored', () => {
    const expand = ['f32-to-f16', 'f16-to-f32', 'packhalf2x16', 'unpackhalf2x16'];
    for (const [type, result] of [
      ['float', 'half'],
      ['half', 'float'],
    ]) {
      assertSettled(kernel({ type, result, storesHalves: true }), { expand });
    }
  });

  const binary = () => kernel({ type: 'float', expression: 'tanh(a) + pow(b, c)' });

  test('need not prove again what the first proved safe, beside what that changed', () => {
    const safe = 'sqrt(abs(a))';
    const text = (expression) => disassemble(lowered(kernel({ type: 'float', expression })));
    assert.match(text(`${safe} + tanh(b)`), /%lowerkit_ok\w* = OpExtInst .* Sqrt /);
    assert.doesNotMatch(text(safe), /lowerkit/);
  });

  test('lowers what the first was told to keep', () => {
    assert.deepEqual(operations(lowered(binary(), { keep: ['pow'] })), ['pow']);
    assert.deepEqual(operations(lowered(binary(), { accuracy: 'upstream' })), ['tanh', 'pow']);
  });

  test("expands a guard's built-in if it is asked to", () => {
    assert.deepEqual(operations(lowered(binary()), { expand: ['tanh'] }), ['tanh']);
  });

  test('guards again once the names are stripped', () => {
    assert.ok(operations(optimize(lowered(binary()), '--strip-debug')).includes('tanh'));
  });
});
