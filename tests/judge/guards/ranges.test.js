// A site is left as it is only if its operand cannot leave the domain.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower as lowerBinary } from 'lowerkit';
import { lower as lowerWgsl } from 'lowerkit/wgsl';
import { random, times } from '../native/inputs.js';
import { compile, needsTools } from '../spirv/tools.js';

/** Each has a function of floats x and y and a vector v, with one of the bodies. */
const LANGUAGES = {
  wgsl: {
    shader: (bodies) =>
      `fn set_to(p: ptr<function, f32>, x: f32) { *p = x; }
      ${bodies.map((it, n) => `fn site${n}(x: f32, y: f32, v: vec3f) -> f32 { ${it} }`).join('\n')}`,
    lower: lowerWgsl,
  },
  glsl: {
    shader(bodies) {
      const inGlsl = (body) =>
        body
          .replace(/(let|var) (\w+) = vec3/g, 'vec3 $2 = vec3')
          .replace(/let |var /g, 'float ')
          .replace(/saturate\((\w+)\)/g, 'clamp($1, 0.0, 1.0)')
          .replace('&a', 'a');
      const functions = bodies.map(
        (it, n) => `float site${n}(float x, float y, vec3 v) { ${inGlsl(it)} }`,
      );
      const calls = bodies.map((_, n) => `d.x += site${n}(d.y, d.z, d.yzw);`);
      return compile(`#version 450
        layout(binding = 0) buffer Data { vec4 d; };
        void set_to(out float p, float x) { p = x; }
        ${functions.join('\n')}
        void main() { ${calls.join('\n')} }`);
    },
    lower: lowerBinary,
  },
};

/** For each body, whether a guard went in. A second lowering must find nothing. */
function guarded({ shader, lower }, bodies) {
  const { code, rewrites } = lower(shader(bodies));
  assert.deepEqual(lower(code).rewrites, []);
  const functions = new Set(rewrites.map((it) => it.function.split('(')[0]));
  return bodies.map((_, n) => functions.has(`site${n}`));
}

const SAFE = [
  'return acos(clamp(x, -1.0, 1.0));',
  'return sqrt(dot(v, v));',
  'return sqrt(dot(v.xy, v.xy) + x * x);',
  'return sqrt(length(v) + abs(x));',
  'return sqrt(sqrt(max(x, 0.0)));',
  'let a = saturate(x); return sqrt(1.0 - a * a);',
  'var a = fract(x); return sin(a * 3.0);',
  'let a = vec3(abs(x), 1.0, exp(y)); return sqrt(a).z;',
  'return pow(abs(x) + 0.5, 0.45);',
  `let a0 = abs(x); ${times(200, (n) => `let a${n + 1} = sqrt(a${n});`).join(' ')} return a200;`,
  'return smoothstep(0.1, 0.9, x);',
  'return smoothstep(-fract(y), 0.5, x);',
  'if (x != y) { return 1.0; } return 0.0;',
];

const AT_RISK = [
  'return acos(clamp(x, -1.0, 1.0001));',
  'return acos(clamp(x, -1.0, y));',
  'return sqrt(dot(v, v.yzx));',
  'return sqrt(x * y);',
  'return sin(fract(x) * 3.2);',
  'return smoothstep(0.9, 0.1, x);',
  'return smoothstep(0.0, abs(y), x);',
  'var a = abs(x); a -= 1.0; return sqrt(a);',
  'var a = abs(x); if (y > 0.0) { a = y - 1.0; } return sqrt(a);',
  'var a = abs(x); set_to(&a, y); return sqrt(a);',
  'var a = vec3(abs(x)); a.y = y; return sqrt(a).y;',
  'var a = abs(x); var b = 0.0; while (b < y) { b += sqrt(a); a = x; } return b;',
  'if (v.x != v.x) { return 1.0; } return 0.0;',
  'return sqrt(sin(x) * sin(x));',
];

const round = Math.fround;
const OPERATIONS = {
  'abs(A)': Math.abs,
  'fract(A)': (a) => a - Math.floor(a),
  'floor(A)': Math.floor,
  'exp(A)': Math.exp,
  '(-A)': (a) => -a,
  '(A * A)': (a) => a * a,
  '(A + B)': (a, b) => a + b,
  '(A - B)': (a, b) => a - b,
  '(A * B)': (a, b) => a * b,
  '(A / B)': (a, b) => a / b,
  'min(A, B)': (a, b) => Math.min(a, b),
  'max(A, B)': (a, b) => Math.max(a, b),
  'step(A, B)': (a, b) => Number(a <= b),
  'clamp(A, -0.75, 1.0)': (a) => Math.min(Math.max(a, -0.75), 1),
  'mix(A, B, fract(y))': (a, b, y) => a + (b - a) * (y - Math.floor(y)),
};

/** Its text, and its value for x and y. The first operand is never a constant. */
function randomExpression(rng, depth, mayBeConstant = false) {
  const pick = (list) => list[rng.whole(0, list.length - 1)];
  if (mayBeConstant && rng.whole(0, 1)) {
    const constant = pick(['0.1', '0.5', '1.0', '3.0', '(-0.3)']);
    return [constant, () => round(Number(constant.replace(/[()]/g, '')))];
  }
  if (depth === 0) return rng.whole(0, 1) ? ['x', (x) => x] : ['y', (_, y) => y];
  const [template, apply] = pick(Object.entries(OPERATIONS));
  const [[first, a], [second, b]] = [false, true].map((it) => randomExpression(rng, depth - 1, it));
  const text = template.replace(/[AB]/g, (blank) => (blank === 'A' ? first : second));
  const value = (x, y) => (template.includes('B') ? [a(x, y), b(x, y), y] : [a(x, y)]);
  return [text, (x, y) => round(apply(...value(x, y)))];
}

const DOMAINS = {
  sqrt: (x) => x < 0,
  acos: (x) => Math.abs(x) > 1,
  cos: (x) => Math.abs(x) > round(Math.PI),
};

for (const [name, language] of Object.entries(LANGUAGES)) {
  const needs = name === 'glsl' ? needsTools : {};

  test(`${name}: what is proved safe is left, and the rest is guarded`, needs, () => {
    const bodies = [...SAFE, ...AT_RISK];
    const isGuarded = guarded(language, bodies);
    assert.deepEqual(
      bodies.filter((_, n) => isGuarded[n]),
      AT_RISK,
    );
  });

  test(`${name}: no random operand that is proved safe leaves its domain`, needs, () => {
    const rng = random(3);
    const sites = times(900, (n) => [Object.keys(DOMAINS)[n % 3], ...randomExpression(rng, 3)]);
    const bodies = sites.map(([call, text]) => `return ${call}(${text});`);
    const isGuarded = guarded(language, bodies);
    const spared = sites.filter((_, n) => !isGuarded[n]);
    assert.ok(spared.length > 150 && spared.length < 750, `${spared.length} were spared`);
    const number = () =>
      round(rng.whole(0, 3) ? rng.sign() * rng.magnitude(-4, 4) : rng.whole(-2, 2));
    const inputs = times(400, () => [number(), number()]);
    for (const [call, text, value] of spared) {
      const outside = inputs.find((input) => DOMAINS[call](value(...input)));
      assert.equal(outside, undefined, `${call}(${text})`);
    }
  });
}

test('a base that cannot be negative gets a shorter pow', () => {
  const lines = (base) =>
    lowerWgsl(LANGUAGES.wgsl.shader([`return pow(${base}, 2.2);`])).code.split('\n').length;
  assert.ok(lines('max(x, 0.0)') < lines('x'));
  assert.ok(lines('max(x, 0.001)') < lines('max(x, 0.0)'));
});

test(
  'glsl: a scalar divisor of a vector is a constant, as is a variable that holds one',
  needsTools,
  () => {
    const added = (body) => lowerBinary(LANGUAGES.glsl.shader([body])).rewrites[0].added;
    const byLiteral = added('return mod(v, vec3(2.0)).x;');
    assert.equal(added('return mod(v, 2.0).x;'), byLiteral);
    assert.equal(added('var d = 2.0; return mod(v, d).x;'), byLiteral);
    assert.ok(added('var d = 2.0; if (y > 0.0) { d = 4.0; } return mod(v, d).x;') > byLiteral + 20);
  },
);

test("wgsl: a loop's counter does not keep its first value", () => {
  const loop = (step) => `for (var i = 0; i < 9; ${step}) { return acos(f32(i)); } return x;`;
  assert.deepEqual(guarded(LANGUAGES.wgsl, ['i++', 'i--', 'i += 1'].map(loop)), [true, true, true]);
});

test('wgsl: one test of an exponent serves all lanes only if they are equal', () => {
  const takesFirstLane = (exponent) =>
    lowerWgsl(`fn f(x: f32, v: vec2f, u: u32) { _ = pow(v, ${exponent}); }`).code.includes('b[0u]');
  const equal = ['vec2(x)', '1 / vec2(x)'];
  const unequal = ['v', 'vec2(x) * v', 'unpack2x16float(u)', 'ldexp(vec2(x), vec2i(v))'];
  assert.deepEqual([...equal, ...unequal].filter(takesFirstLane), equal);
});

test('what is known of an operand changes what is said of it', () => {
  const rank = (call) => lowerWgsl(LANGUAGES.wgsl.shader([`_ = ${call};`])).rewrites[0].rank;
  assert.deepEqual(['tanh(x)', 'acosh(x)', 'pow(abs(x), y)'].map(rank), [1, 1, 1]);
  const tame = ['tanh(fract(x))', 'acosh(max(x, 1))', 'pow(abs(x), abs(y) + 1)'];
  assert.deepEqual([...tame, 'pow(abs(v), vec3(2.2, 2.3, 2.4))'].map(rank), [3, 3, 2, 2]);
});

test('wgsl: a var is not trusted where a preprocessor may write to it', () => {
  const body = 'var a = abs(x);\n#include "change.wgsl"\nreturn sqrt(a);';
  assert.deepEqual(guarded(LANGUAGES.wgsl, [body]), [true]);
});
