// Which calls are taken for a math library's, and what is said of the rest.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, lower, verify } from 'lowerkit';

/** A module whose one function makes this call, on line 2. */
function calling(callee, { type = 'float', onCall = '', onDeclaration = '', rest = '' } = {}) {
  return `define ${type} @f(${type} %x) {
  %r = call ${type} @${callee}(${type} %x) ${onCall}
  ret ${type} %r
}
declare ${type} @${callee}(${type}) ${onDeclaration}
${rest}`;
}

/** The warnings for an input that is left as it is. */
function saidOf(input, options) {
  const { code, warnings } = lower(input, { target: 'nvptx', ...options });
  assert.equal(code, input);
  return warnings.map(({ line, message }) => `${line}: ${message.split(': ').at(-1)}`);
}

test('each spelling gives the same function', () => {
  for (const callee of ['tanhf', 'tanhf32', '_Z4tanhf', '__nv_tanhf', '__ocml_tanh_f32']) {
    const { code, rewrites } = lower(calling(callee), { target: 'nvptx' });
    assert.ok(!code.includes(callee));
    assert.ok(Math.abs(evaluate(code, 'f', [0.5]) - Math.tanh(0.5)) < 1e-7);
    const [{ sourceName, line, risk }] = rewrites;
    assert.deepEqual([sourceName, line], ['tanh', 2]);
    assert.match(risk, /no library/);
  }
});

test('evaluate and verify know the calls', () => {
  assert.equal(evaluate(calling('cbrt', { type: 'double' }), 'f', [27]), 3);
  const { ok, rules, functions } = verify(calling('expm1f'), { target: 'amdgcn', samples: 2000 });
  assert.deepEqual([ok, rules.map((it) => it.operation)], [true, ['expm1']]);
  assert.notEqual(functions[0].status, 'skipped');
});

test('a call to what the target has is a rewrite too', () => {
  const { rewrites } = lower(calling('floorf'), { target: 'nvptx' });
  assert.deepEqual(
    rewrites.map(({ rule, added }) => [rule, added]),
    [['built-in', 0]],
  );
});

test('a function that is invoked, or whose address is taken, gets a warning', () => {
  const declaration = 'declare float @tanf(float)\n';
  const invoked = `${declaration}define float @f(float %x) personality ptr null {
  %r = invoke float @tanf(float %x) to label %done unwind label %failed
done:
  ret float %r
failed:
  %caught = landingpad i32 cleanup
  ret float 0.0
}`;
  const warning = ['1: lowerkit lowers plain calls, and not an invoke or an address'];
  for (const input of [invoked, `${declaration}@table = global ptr @tanf`]) {
    assert.deepEqual(saidOf(input), warning);
    assert.deepEqual(saidOf(input, { target: 'generic', expand: ['tan'] }), warning);
    for (const options of [{ keep: ['tan'] }, { keep: ['library'] }, { target: 'generic' }]) {
      assert.deepEqual(saidOf(input, options), []);
    }
  }
  assert.deepEqual(saidOf('declare void @log(ptr)\n@table = global ptr @log'), []);
});

test("a fast sincos uses the hardware's sine", () => {
  const input = `declare void @__nv_fast_sincosf(float, ptr, ptr)
define void @f(float %x, ptr %sine, ptr %cosine) {
  call void @__nv_fast_sincosf(float %x, ptr %sine, ptr %cosine)
  ret void
}`;
  assert.match(lower(input, { target: 'nvptx' }).code, /call afn float @llvm.sin.f32/);
});

test('a declaration stays while something else names it', () => {
  const { code } = lower(calling('sinf', { rest: '@table = global ptr @sinf' }), {
    target: 'nvptx',
  });
  assert.match(code, /^declare float @sinf/m);
  assert.doesNotMatch(code, /call float @sinf/);
});

test('a known call that stays gets a warning with its place', () => {
  const marked = ['2: it is marked nobuiltin'];
  const group = 'attributes #3 = { nobuiltin "no-builtins" }';
  assert.deepEqual(saidOf(calling('sinf', { onCall: 'nobuiltin' })), marked);
  assert.deepEqual(saidOf(calling('sinf', { onCall: '#3', rest: group })), marked);
  assert.deepEqual(saidOf(calling('sinf', { onDeclaration: '#3', rest: group })), marked);
  for (const callee of ['j0f', '__nv_erfinvf', '__ocml_i0_f32', '_Z5tanpif']) {
    assert.deepEqual(saidOf(calling(callee)), ['2: lowerkit has no rule for it']);
  }
  assert.equal(saidOf(calling('sinl', { type: 'fp128' })).length, 1);
  // The last is how x86 passes two floats.
  for (const input of [
    calling('sin'),
    calling('powf'),
    calling('_Z3sinDv2_f', { type: 'double' }),
  ]) {
    assert.deepEqual(saidOf(input), ["2: its signature is not the library's"]);
  }
  assert.match(saidOf(calling('sinf'), { accuracy: 'upstream' })[0], /^2: `upstream`/);
});

test('what is kept, defined or no math stays in silence', () => {
  for (const keep of ['sin', 'sin.f32', 'library']) {
    assert.deepEqual(saidOf(calling('sinf'), { keep: [keep] }), []);
  }
  assert.deepEqual(saidOf(calling('j0f', { onCall: '; lowerkit-keep' })), []);
  assert.deepEqual(
    saidOf(calling('sinf').replace(/declare.*/, 'define float @sinf(float %x) { ret float %x }')),
    [],
  );
  assert.deepEqual(saidOf(calling('log', { type: 'ptr' })), []);
  for (const callee of ['sign', 'sinister', '_Z3sin6Degree', '_Z99sinf', '_Z']) {
    assert.deepEqual(saidOf(calling(callee)), []);
  }
});

test('generic lowers only what expand names', () => {
  assert.deepEqual(saidOf(calling('sinf'), { target: 'generic', expand: ['cos', 'sin.f64'] }), []);
  assert.doesNotMatch(lower(calling('sinf'), { target: 'generic', expand: ['sin'] }).code, /@sinf/);
});

test('a constrained intrinsic stays where the rounding may be another', () => {
  const remainder = (mode) => `define float @f(float %a, float %b) strictfp {
  %r = call float @llvm.experimental.constrained.frem.f32(float %a, float %b, metadata !"round.${mode}", metadata !"fpexcept.strict") strictfp
  ret float %r
}\n`;
  assert.equal(evaluate(lower(remainder('dynamic'), { target: 'dxil' }).code, 'f', [1e10, 3]), 1);
  const setsMode = 'define void @g() {\n  call void @llvm.set.rounding(i32 0)\n  ret void\n}\n';
  for (const input of [remainder('upward'), remainder('dynamic') + setsMode]) {
    assert.match(saidOf(input)[0], /^2: .*round to nearest/);
  }
});
