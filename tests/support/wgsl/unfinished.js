// Shaders as they lie in a repository, before a preprocessor has run. Each is a case for `shaderOf`.
// `lowered` and `left` list the sites, and `builds` the ways to finish it, with the `out` of each.

/** Takes `#ifdef`, `@if(…) { … }` on lines of their own, and holes that `values` fills. */
export function finish(source, { defined = false, values = {}, library = '' }) {
  const branch = (_, then, otherwise = '') => (defined ? then : otherwise);
  const macros = [...source.matchAll(/^ *#define (\w+) (.*)$/gm)];
  let text = source
    .replaceAll(/^ *#ifdef A$(.*?)(?:^ *#else$(.*?))?^ *#endif$/gms, branch)
    .replaceAll(/^ *@if\(A\) \{$(.*?)(?:^ *\} @else \{$(.*?))?^ *\} \/\/ A$/gms, branch)
    .replaceAll(/^ *(#import|#define|import) .*$/gm, '')
    .replaceAll(/[$#]\{(\w+)\}/g, (_, name) => values[name]);
  for (const [, name, body] of macros)
    text = text.replaceAll(new RegExp(`\\b${name}\\b`, 'g'), body);
  return text + library;
}

const either = (defined, otherwise) => [{ defined: true, out: defined }, { out: otherwise }];
/** A template's hole. */
const hole = (name) => `$\{${name}}`;

export const UNFINISHED = {
  'an imported name beside a typed operand': {
    head: '#import maths::{K, unused as other}',
    body: 'out = pow(-three, K) + (vec2(x) % K).y;',
    lowered: ['pow f32', '% vec2<f32>'],
    builds: [
      { library: 'const K = 3;', out: -26 },
      { library: 'var<private> K = 3f;', out: -26 },
    ],
  },
  'an imported name that may be a scalar or a vector': {
    head: 'import package::maths::K;',
    body: 'var v = vec2(x); v %= K; out = (K % vec2(three)).x + v.y + vec2f(big % K).x;',
    lowered: ['% vec2<f32>', '% vec2<f32>'],
    left: ['%'],
    builds: [
      { library: 'const K = 8.0;', out: 6 },
      { library: 'const K = vec2f(8, 7);', out: 10 },
    ],
  },
  'an import that hides a built-in': {
    head: 'import other::{tanh, select};',
    body: 'out = tanh(big) + sinh(three - 3);',
    lowered: ['sinh f32'],
    builds: [{ library: 'fn tanh(v: f32) -> f32 { return v; } fn select() {}', out: 100 }],
  },
  'a type that follows from where the result goes': {
    globals: 'fn twice(v: f32) -> f32 { return 2 * v; }',
    body: 'let a = load(0); let b = load(1); out = twice(a % b); out += a % b; let c = a % b;',
    lowered: ['% f32', '% f32'],
    left: ['%'],
    builds: [{ library: 'fn load(i: i32) -> f32 { return data[i]; }', out: 3 }],
  },
  'constants from elsewhere, which may be abstract or integers': {
    body: 'out = N % M; const k = pow(f32(N), 2.0); var a: array<f32, u32(k)>; out += k;',
    left: ['%'],
    builds: [{ library: 'const N = 2; const M = 5;', out: 6 }],
  },
  'a name with a type for each branch': {
    body: `
      #ifdef A
      let v = x; out = v % three;
      #else
      let v = vec2(x); out = (v % 7).y;
      #endif
      _ = tanh(v);`,
    lowered: ['% f32', '% vec2<f32>'],
    left: ['tanh'],
    builds: either(1, 4),
  },
  'a constant with a value for each branch': {
    globals: `
      #ifdef A
      const N = 2.0;
      #else
      const N = 3.0;
      #endif`,
    body: 'out = pow(-three, N);',
    lowered: ['pow f32'],
    builds: either(9, -27),
  },
  'a local that may hide another': {
    body: `let v = vec2(big); {
      @if(A) {
      let v = big;
      } // A
      out = vec2f(v % 7).x; }`,
    left: ['%'],
    builds: either(2, 2),
  },
  'declarations under @if, at module scope': {
    globals: `
      @if(A) {
      alias T = f32; fn wrap(v: T) -> T { return v % 3; }
      } @else {
      alias T = vec2f; fn wrap(v: T) -> T { return v % 7; }
      } // A
      struct S { @align(16) m: f32, t: T }`,
    body: 'var s: S; s.m = x; out = vec2f(wrap(T(x))).x + s.m % three; _ = cosh(s.t);',
    lowered: ['% f32', '% vec2<f32>', '% f32'],
    left: ['cosh'],
    builds: either(2, 5),
  },
  'halves in a branch, beside their `enable`': {
    head: '#ifdef A\nenable f16;\n#endif',
    body: `out = tanh(big);
      #ifdef A
      out += f32(sinh(f16(three - 3)));
      #endif`,
    lowered: ['tanh f32'],
    left: ['sinh'],
    builds: either(1, 1),
  },
  'halves in a branch, where every build has them': {
    head: 'enable f16;',
    body: `
      @if(A) {
      out = f32(tanh(f16(big)));
      } // A`,
    lowered: ['tanh f16'],
    builds: either(1, 0),
  },
  'a constant that one build takes from elsewhere': {
    globals: `
      #ifdef A
      const K = 2.0;
      #endif`,
    body: 'out = round(pow(-three, K));',
    lowered: ['pow f32'],
    builds: [
      { defined: true, out: 9 },
      { library: 'const K = 3.0;', out: -27 },
    ],
  },
  'a result type for each header': {
    globals: `
      #ifdef A
      fn squash(v: f32) -> f32 {
      #else
      fn squash(v: vec2f) -> vec2f {
      #endif
        var copy = v; return tanh(copy);
      }`,
    body: 'out = x % three;',
    lowered: ['% f32'],
    left: ['tanh'],
    builds: either(1, 1),
  },
  'an index that must stay a constant, for its element to stay abstract': {
    body: 'let n: u32 = array(1, 2, 3)[u32(pow(2f, K))]; out = f32(n) + tanh(big);',
    lowered: ['tanh f32'],
    left: ['pow'],
    builds: [{ library: 'const K = 1.0;', out: 4 }],
  },
  'an operator in a branch': {
    body: `out = big
      #ifdef A
      * three
      #else
      + three
      #endif
      % 7.0; out +=
      #ifdef A
      2 *
      #endif
      big % 7.0;`,
    left: ['%', '%'],
    builds: either(10, 105),
  },
  'an initializer for each branch': {
    body: `let v =
      #ifdef A
      big;
      #else
      vec2(big) % 8;
      #endif
      out = vec2f(v % 7).x + x % three;`,
    lowered: ['% f32'],
    left: ['%', '%'],
    builds: either(3, 5),
  },
  'a header for each branch': {
    globals: `
      #ifdef A
      fn wrap(v: f32, d: f32) -> f32 {
      #else
      fn wrap(v: vec2f, d: f32) -> f32 {
      #endif
        let seven = 7.0; return vec2f(v % d).x + data[0] % seven;
      }`,
    body: `
      #ifdef A
      out = wrap(big, three);
      #else
      out = wrap(vec2(big + 1), three);
      #endif`,
    lowered: ['% f32'],
    left: ['%'],
    builds: either(5, 6),
  },
  'macros of one word, and longer ones': {
    head: '#define REAL f32\n#define SEVEN 7.0\n#define SUM 4.0 + three\n#define REST big % three',
    body: 'let r: REAL = x; out = r % SEVEN + (vec2(big) % SUM).x + REST;',
    lowered: ['% f32'],
    left: ['%', '%'],
    builds: [{ out: 8 }],
  },
  'a hole, which may hold an operator': {
    body: `let v = vec2(big); out = (v % ${hole('d')}).x + (vec2(x) % (${hole('d')})).x;
      out += pow(-three, ${hole('d')} - 4) + f32(#{n}u % 2u);`,
    lowered: ['% vec2<f32>', 'pow f32'],
    left: ['%'],
    builds: [{ values: { d: '3 + 4', n: 3 }, out: -17 }],
  },
  'holes for statements, types and parts of names': {
    globals: `${hole('more')}\nfn f_${hole('n')}(${hole('parameters')}, d: f32) -> vec${hole('n')}f {
      ${hole('keyword')} one = 1.0; ${hole('more')}
      for (${hole('header')}) { return vec2(data[0] % d + tanh(v - one)); } return vec2f(); }`,
    body: 'out = f_2(1, three).x;',
    lowered: ['% f32'],
    left: ['tanh'],
    builds: [
      { values: { more: ';', n: 2, parameters: 'v: f32', keyword: 'let', header: ';;' }, out: 1 },
    ],
  },
};
