// A sequence that has become a function is the same sequence, and every tool takes it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { evaluate, lower, verify } from 'lowerkit';
import { llvm, needs } from '../support/judges.js';
import { BACK_ENDS } from './cost.js';
import { inputsFor } from './libm-inputs.js';
import { lowered, needsNative } from './native/index.js';
import { subjectModule } from './native/subject.js';

const SINES = subjectModule({ op: 'sin', type: 'float', lanes: 4 });

test('the function gives the bits that the sequence does', needsNative(), () => {
  for (const op of ['cos', 'pow']) {
    const [called, inline] = [[], ['outline']].map((keep) =>
      lowered({ op, type: 'double', lanes: 4, options: { target: 'generic', expand: [op], keep } }),
    );
    assert.match(called.code, /define internal/);
    assert.doesNotMatch(inline.code, /define internal/);
    const inputs = inputsFor(op, 'double', 2_000);
    assert.deepEqual(called.run(inputs), inline.run(inputs));
  }
});

test('a call is reported, verified and evaluated as its rule', () => {
  const options = { target: 'nvptx' };
  const { code, rewrites } = lower(SINES, options);
  assert.match(code, /call float @lowerkit\.sin\.f32/);
  assert.deepEqual(
    rewrites.map(({ rule }) => rule),
    ['sin.precise'],
  );
  assert.deepEqual(
    evaluate(code, 'subject', [[0, 1, -2, 2 ** 70]]),
    [0, 1, -2, 2 ** 70].map((x) => Math.fround(Math.sin(x))),
  );
  const { ok, rules, functions } = verify(SINES, options);
  assert.ok(ok);
  assert.deepEqual(
    rules.map(({ rule, status }) => [rule, status]),
    [['sin.precise', 'passed']],
  );
  assert.notEqual(functions.find(({ name }) => name === 'subject').status, 'skipped');
});

test('llc compiles a kernel that calls one', needs('llc'), () => {
  for (const [target, convention] of [
    ['amdgcn', 'amdgpu_kernel'],
    ['nvptx', 'ptx_kernel'],
  ]) {
    const source = `define ${convention} void @k(ptr addrspace(1) %p) {
      %x = load <4 x double>, ptr addrspace(1) %p
      %r = call <4 x double> @llvm.tan.v4f64(<4 x double> %x)
      store <4 x double> %r, ptr addrspace(1) %p
      ret void
    }`;
    const { code } = lower(source, { target });
    assert.match(code, /define internal/);
    execFileSync(llvm('llc'), [...BACK_ENDS[target], '-o', '-'], { input: code });
  }
});

test("the function is in the input's dialect and line endings", () => {
  const old = `${SINES}define void @old(float* %p) {\n  ret void\n}\n`.replaceAll('\n', '\r\n');
  const { code } = lower(old, { target: 'nvptx' });
  assert.match(code, /define internal .* readnone \{/);
  assert.doesNotMatch(code, /[^\r]\n|freeze|poison/);
});
