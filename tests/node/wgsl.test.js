// lowerkit/wgsl's text, messages and command. tests/judge/wgsl.test.js runs what it writes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as core from 'lowerkit';
import { LowerError, lower, lowerDevice, verify } from 'lowerkit/wgsl';
import { random } from '../judge/native/inputs.js';
import { lowerkit } from '../support/command.js';
import { scratch } from '../support/scratch.js';
import { EDITS, shaderOf } from '../support/wgsl/edits.js';
import { damaged } from '../support/wgsl/random.js';
import { EXPANDED, GUARDED } from '../support/wgsl/sweep.js';
import { UNFINISHED } from '../support/wgsl/unfinished.js';

const SHADER = `// pow(a, b) % c
fn shade(é: vec3f, k: f32) -> vec3f {
  return tanh(é) * (k % 3) + tanh(é * exp(k));
}
`;
const BROKEN = 'fn f() -> f32 {\n  return tanh(return);\n}\n';
const OVERRIDE = 'override a = 2.0;\noverride b = pow(a, a);\n';

const untagged = (code) => code.replaceAll(/lk[0-9a-f]{4,}_/g, 'lk_');
const operations = (source, options) => lower(source, options).rewrites.map((it) => it.operation);

test('only the calls change, and only the helpers in use follow', () => {
  const code = untagged(lower(SHADER).code);
  const edited = SHADER.replaceAll('tanh(', 'lk_tanh_vec3f32(').replace(
    'k % 3',
    'lk_frem_f32_1(k, 3)',
  );
  assert.equal(code.slice(0, edited.length), edited);
  assert.deepEqual(code.match(/(?<=^fn )\w+/gm), ['shade', 'lk_tanh_vec3f32', 'lk_frem_f32_1']);
});

test('a declaration that hides a built-in is renamed only if no helper can do without that', () => {
  const head = `alias f16 = f32; const a = 1; const v1 = 2; fn exp() {} fn min() {} \
override select = 1.0; alias vec3 = vec3f; fn bitcast() {}\n`;
  const [first] = untagged(lower(head + SHADER).code).split('\n');
  assert.equal(first, head.trim().replace('bitcast', 'lk_bitcast'));
});

test('an extension is not renamed with a declaration of its name', () => {
  const { code } = lower('enable f16; alias f16 = f32; fn f() { let x = 1h; _ = tanh(x); }');
  assert.match(untagged(code), /^enable f16; alias lk_f16 = f32;/);
});

test('a stray bracket is an error, even in what says nothing of types', () => {
  const entry = '@compute @workgroup_size(1) fn select() {}';
  for (const head of ['requires (;', 'fn g() { @diagnostic({ off, a) {} }']) {
    assert.throws(() => lower(head + entry + SHADER), { code: 'syntax' });
  }
});

test('constants get helpers of their own only up to a point', () => {
  const calls = Array.from({ length: 1000 }, (_, n) => `_ = pow(x, ${n}.5);`);
  const { code, rewrites } = lower(`fn f(x: f32) { ${calls.join('')} }`);
  assert.deepEqual([rewrites.length, code.match(/^fn lk/gm).length], [1000, 257]);
  assert.match(untagged(code), /lk_pow_f32_256\(x, 999\.5\)/);
});

test('a constant that compilers may round differently picks a helper, and is not in it', () => {
  const helperFor = (call) => {
    const source = `enable f16; const K = 2.2; fn f(x: f32, h: f16) { _ = ${call}; }`;
    return untagged(lower(source).code.replace(/.*/, ''));
  };
  const lines = (call) => helperFor(call).split('\n').length;
  for (const call of ['pow(x, 2.2)', 'pow(x, 1 / K)', 'pow(h, 2.2h)', 'pow(K, x)']) {
    assert.ok(lines(call) < lines(call.includes('h') ? 'pow(h, h)' : 'pow(x, x)') - 8, call);
    assert.doesNotMatch(helperFor(call), /2\.[12]\d*[fh]|0\.454/, call);
    assert.ok(
      verify(`enable f16; const K = 2.2; fn f(x: f32, h: f16) { _ = ${call}; }`, { samples: 500 })
        .ok,
    );
  }
  // It may round to 2, under which a negative base has a power.
  assert.equal(lines('pow(h, 2.0004h)'), lines('pow(h, fract(h))'));
  assert.equal(helperFor('h % 0.3h'), helperFor('h % h'));
  assert.equal(helperFor('x % acos(-1f)'), helperFor('x % x'));
});

test('the prefix is not one that the source has', () => {
  const [taken] = lower(SHADER).code.match(/lk\w+?_/);
  assert.ok(!lower(`// ${taken}\n${SHADER}`).code.includes(`${taken}tanh`));
});

test('each rewrite has its place, in editor columns and in bytes', () => {
  const offset = Buffer.from(SHADER).indexOf('% 3');
  const { risk, rank, added, ...placed } = lower(SHADER).rewrites[1];
  assert.deepEqual(placed, {
    ...{ operation: 'frem', sourceName: '%', type: 'f32', rule: 'frem.guard', function: 'shade' },
    ...{ line: 3, column: 23, offset, length: 1 },
  });
  assert.equal(lower(SHADER).rewrites[0].type, 'vec3<f32>');
});

test('every line keeps its number, and lowering twice changes nothing more', () => {
  const lastLine = (code) => code.split('\n').indexOf('  data[3] = out;');
  for (const [name, edit] of Object.entries(EDITS)) {
    const [source, { code }] = [shaderOf(edit), lower(shaderOf(edit))];
    assert.notEqual(code, source, name);
    assert.equal(lastLine(code), lastLine(source), name);
    assert.equal(lower(code).code, code, name);
    assert.equal(lower(code, { expand: ['tanh', 'pow'] }).code, code, name);
  }
});

test('CRLF, a BOM, bytes and a last line that is a comment', () => {
  const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  assert.equal(lower(Buffer.from(windows(SHADER))).code, windows(lower(SHADER).code));
  assert.match(lower(`${SHADER}// end`).code, /^\/\/ end\n/m);
});

test('a shader with nothing at risk comes back as it is', () => {
  for (const source of ['', '// tanh(x)', 'const a = tanh(1.0); fn f(n: i32) { _ = n % 2; }']) {
    assert.equal(lower(source).code, source);
  }
});

test('a comment exempts one call, one operator or one function', () => {
  const keep = '/* lowerkit-keep: measured */';
  assert.deepEqual(operations(SHADER.replace('tanh(', `${keep} tanh(`)), ['frem', 'tanh']);
  assert.deepEqual(operations(SHADER.replace('% 3', `${keep} % 3`)), ['tanh', 'tanh']);
  const twoFunctions = `// lowerkit-keep\n${SHADER}fn g(x: f32) -> f32 { return cosh(x); }`;
  assert.deepEqual(operations(twoFunctions), ['cosh']);
});

test('options choose the operations', () => {
  assert.deepEqual(operations(SHADER, { keep: ['tanh'] }), ['frem']);
  assert.deepEqual(operations(SHADER, { keep: ['tanh.f16', 'frem'] }), ['tanh', 'tanh']);
  assert.deepEqual(operations(SHADER, { target: 'generic', expand: ['frem'] }), ['frem']);
  assert.throws(() => lower(SHADER, { target: 'dxil' }), { code: 'invalid-option' });
  assert.throws(() => lower(SHADER, { passes: ['scalarizer'] }), /does not apply to WGSL/);
  assert.throws(() => lower(SHADER, { keep: ['tanhh'] }), /did you mean 'tanh'/);
});

test("a software version calls none of the driver's approximations", () => {
  const approximation = /\b(a?(sin|cos|tan)h?|atan2|exp2?|log2?|pow)\(/g;
  for (const call of Object.keys({ ...GUARDED, ...EXPANDED }).filter((it) => it !== 'a % b')) {
    for (const [type, accuracy] of [
      ['f32', 'precise'],
      ['f16', 'precise'],
      ['vec2f', 'fast'],
    ]) {
      const source = `enable f16; fn f(a: ${type}, b: ${type}) { _ = ${call}; }`;
      const { code } = lower(source, { accuracy, expand: [call.split('(')[0]] });
      assert.deepEqual(code.match(approximation), null, `${call} on ${type}`);
    }
  }
  const source = 'fn f(a: f32) { _ = pow(a, a) + exp2(a) + cosh(a); }';
  assert.deepEqual(operations(source, { expand: ['pow'] }), ['pow', 'cosh']);
  const { ok, rules } = verify(source, { expand: ['pow'], samples: 500 });
  assert.ok(ok, JSON.stringify(rules));
});

test('an override expression is left, with a warning', () => {
  const { code, warnings } = lower(OVERRIDE, { filename: 'a.wgsl' });
  assert.equal(code, OVERRIDE);
  const message = 'a.wgsl:2:14: pow is left as it is: an override expression cannot call a helper';
  assert.deepEqual(
    warnings.map((it) => [it.code, it.message]),
    [['imprecise', message]],
  );
  assert.deepEqual(lower(OVERRIDE.replace('pow', '/* lowerkit-keep */ pow')).warnings, []);
});

test('errors have a place, and the engine works afterwards', () => {
  assert.equal(LowerError, core.LowerError);
  const place = { name: 'LowerError', code: 'syntax', line: 2, column: 15, frame: /\^{6}$/ };
  assert.throws(() => lower(BROKEN), {
    ...place,
    message: /expected an expression, found `return`/,
  });
  const publicName = `override bitcast = 1.0;\n${SHADER}`;
  assert.throws(() => lower(publicName), { code: 'unsupported', line: 1, column: 10 });
  assert.throws(() => lower(Uint8Array.of(0x66, 0xff)), { code: 'invalid-input' });
  assert.equal(operations(SHADER).length, 3);
});

test('a chain of any length is read', () => {
  const returning = (value) => `fn f(x: f32) -> f32 { return ${value}; }`;
  const chain = lower(returning(`x${' % x'.repeat(66)} + x % x`));
  assert.deepEqual([chain.rewrites.length, chain.warnings.length], [65, 2]);
  assert.equal(operations(returning(`${'tanh('.repeat(120)}x${')'.repeat(120)}`)).length, 120);
  assert.equal(operations(returning(`f32(x > 0${' && x > 0'.repeat(5000)}) % x`)).length, 1);
  const aliases = Array.from({ length: 5000 }, (_, n) => `alias a${n} = a${n + 1};`).join('');
  const { rewrites } = lower(`fn f(x: a0) { _ = tanh(x); } ${aliases} alias a5000 = vec2f;`);
  assert.equal(rewrites[0].type, 'vec2<f32>');
});

test('every prefix of a shader lowers or gives a syntax error', () => {
  const source = shaderOf(EDITS['declarations that hide what the helpers call']) + SHADER;
  for (let length = 0; length < source.length; length++) {
    try {
      lower(source.slice(0, length));
    } catch (error) {
      assert.equal(error.code, 'syntax', error.message);
    }
  }
});

test('a damaged shader is refused, or gives output that a second lowering leaves alone', () => {
  const [rng, edits] = [random(1), Object.values({ ...EDITS, ...UNFINISHED })];
  let changed = 0;
  for (let round = 0; round < 8000; round++) {
    const source = damaged(shaderOf(edits[round % edits.length]), rng);
    let code;
    try {
      code = lower(source).code;
    } catch (error) {
      assert.notEqual(error.code, 'internal', source);
      continue;
    }
    changed += Number(code !== source);
    assert.equal(lower(code).code, code, source);
  }
  assert.ok(changed > 800, `only ${changed} shaders were lowered`);
});

test('verify measures the rules that a shader needs', () => {
  const { ok, rules } = verify(SHADER, { samples: 500 });
  assert.ok(ok);
  assert.deepEqual(
    rules.map((it) => it.rule),
    ['tanh.guard', 'frem.guard'],
  );
  assert.equal(verify(SHADER, { samples: 500, accuracy: 'upstream' }).ok, false);
});

class Device {
  #given = [];
  createShaderModule(descriptor) {
    return this.#given[this.#given.push(descriptor) - 1];
  }
}

test('lowerDevice lowers a copy of the descriptor, and its last options hold', () => {
  const device = new Device();
  const descriptor = Object.freeze({ code: SHADER, label: 'shade', compilationHints: [] });
  assert.equal(lowerDevice(device), device);
  const expected = { ...descriptor, code: lower(SHADER).code };
  assert.deepEqual(device.createShaderModule(descriptor), expected);
  assert.deepEqual(device.createShaderModule(Object.create(descriptor)), expected);
  lowerDevice(device, { keep: ['tanh', 'frem'] });
  assert.equal(device.createShaderModule(descriptor).code, SHADER);
  assert.equal(device.createShaderModule(undefined), undefined);
});

test('lowerDevice passes on what it cannot read, with one warning', (t) => {
  const warn = t.mock.method(console, 'warn', () => {});
  const device = lowerDevice(new Device());
  const create = (code) => device.createShaderModule({ code, label: 'sky' }).code;
  assert.deepEqual([BROKEN, SHADER, BROKEN].map(create), [BROKEN, lower(SHADER).code, BROKEN]);
  assert.equal(warn.mock.callCount(), 1);
  assert.match(warn.mock.calls[0].arguments[0], /as it is\. sky:2:15: expected an expression/);

  // The cache forgets a shader once enough others have passed.
  for (let index = 0; index < 5; index++) create(`// ${index} ${' '.repeat(1 << 20)}`);
  create(BROKEN);
  assert.equal(warn.mock.callCount(), 2);
});

test('lowerDevice lowers any code that WebGPU would take as a string', () => {
  const device = lowerDevice(new Device());
  for (const code of [new String(SHADER), [SHADER], { toString: () => SHADER }]) {
    assert.equal(device.createShaderModule({ code }).code, lower(SHADER).code);
  }
  assert.throws(() => device.createShaderModule({ code: Symbol() }), TypeError);
});

test("lowerDevice passes by nobody's patch, earlier or later", () => {
  class Patched extends Device {}
  const device = new Patched();
  const seen = [];
  function patch(target, name) {
    const { createShaderModule } = target;
    target.createShaderModule = function (descriptor) {
      seen.push(name);
      return createShaderModule.call(this, descriptor);
    };
  }
  const create = () => [device.createShaderModule({ code: SHADER }).code, seen.splice(0)];

  lowerDevice(device);
  patch(Patched.prototype, 'prototype');
  assert.deepEqual(create(), [lower(SHADER).code, ['prototype']]);
  patch(device, 'device');
  lowerDevice(device, { keep: ['tanh'] });
  assert.deepEqual(create(), [lower(SHADER, { keep: ['tanh'] }).code, ['device', 'prototype']]);
});

test('a method saved before a second lowerDevice lowers once, by the new options', (t) => {
  const warn = t.mock.method(console, 'warn', () => {});
  const [code, options] = [SHADER + OVERRIDE, { keep: ['tanh'] }];
  const expected = lower(code, options).code;
  const device = lowerDevice(new Device());
  const saved = device.createShaderModule.bind(device);
  lowerDevice(device, options);
  assert.equal(saved({ code }).code, expected);

  const wrapper = t.mock.method(device, 'createShaderModule');
  lowerDevice(device, options);
  warn.mock.resetCalls();
  assert.deepEqual(
    [device.createShaderModule({ code }).code, warn.mock.callCount()],
    [expected, 1],
  );
  wrapper.mock.restore();
  assert.equal(device.createShaderModule({ code }).code, expected);
});

test('lowerDevice refuses a wrong option or device at once', () => {
  assert.throws(() => lowerDevice(new Device(), { acuracy: 'fast' }), /did you mean 'accuracy'/);
  assert.throws(() => lowerDevice(Promise.resolve()), TypeError);
});

test('the command takes WGSL from a file or a pipe', () => {
  const cwd = scratch({ 'ü.wgsl': SHADER, 'broken.wgsl': BROKEN });
  assert.equal(lowerkit(['ü.wgsl'], { cwd }).stdout, lower(SHADER).code);
  assert.equal(lowerkit([], { input: SHADER }).stdout, lower(SHADER).code);
  const { status, stderr } = lowerkit(['broken.wgsl'], { cwd });
  assert.equal(status, 1);
  assert.match(stderr, /^error: broken\.wgsl:2:15: /);
});

test('lowerkit check lists the calls at risk, and changes nothing', () => {
  const cwd = scratch({ 'a.wgsl': SHADER, 'b.wgsl': lower(SHADER).code, 'c.wgsl': OVERRIDE });
  const check = (...args) => lowerkit(['check', '--keep', 'sin', ...args], { cwd });
  const { status, stdout, stderr } = check('a.wgsl', 'b.wgsl');
  assert.deepEqual([status, stderr], [1, '']);
  const sites = ['a.wgsl:3:10: tanh:', 'a.wgsl:3:30: tanh:', 'a.wgsl:3:23: %:'];
  assert.deepEqual(stdout.match(/^\S+wgsl\S+ \S+/gm), sites);
  assert.equal(readFileSync(join(cwd, 'a.wgsl'), 'utf8'), SHADER);
  assert.deepEqual(check('b.wgsl'), { status: 0, stdout: '', stderr: '' });
  assert.equal(check('c.wgsl').status, 1);
  const listed = JSON.parse(check('a.wgsl', '--json', '--keep', 'tanh').stdout);
  assert.deepEqual(listed, [{ file: 'a.wgsl', ...lower(SHADER).rewrites[1] }]);
});

test('lowerkit check lists a site of unknown type among the others', () => {
  const cwd = scratch({ 'a.wgsl': '#import sun\nfn f(x: f32) { _ = sun % x; _ = tanh(x); }' });
  const { status, stdout, stderr } = lowerkit(['check', 'a.wgsl'], { cwd });
  assert.equal(status, 1);
  assert.match(
    stdout,
    /^a\.wgsl:2:33: tanh: .*\na\.wgsl:2:24: % is left as it is: .*\n2 sites: .* 1 of unknown type\./,
  );
  assert.match(stderr, /^warning: a\.wgsl:2:24: /);
  const [first] = JSON.parse(lowerkit(['check', 'a.wgsl', '--json'], { cwd }).stdout);
  assert.deepEqual([first.file, first.code, first.column], ['a.wgsl', 'unknown-type', 24]);
});
