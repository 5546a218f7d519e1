// Shaders that test where and how calls are redirected. `x` is 1e10, `three` is 3 and `big` is 100,
// none known to the compiler. Each gives `out` a value that an unlowered call would get wrong on
// some driver, or that a wrong edit would change.

export const INPUT = [1e10, 3, 100, 0];

export const shaderOf = ({ head = '', globals = '', body }) => `${head}
@group(0) @binding(0) var<storage, read_write> data: array<f32>;
var<private> calls = 0;
fn next() -> i32 { calls++; return calls - 1; }
${globals}
@compute @workgroup_size(1) fn main() {
  let x = data[0]; let three = data[1]; let big = data[2];
  var out = 0.0;
  ${body}
  data[3] = out;
}`;

export const EDITS = {
  'a chain, left to right': { body: 'out = (x % 7.0 % three) + 10 * (2 * x % three);', out: 21 },
  'a nest, to the right': { body: 'out = x % (x % 7.0 + three);', out: 4 },
  'parentheses and comments': { body: 'out = ((x)) /* % /* ) */ */ % // %\n (three);', out: 1 },
  'no blanks at all': {
    globals: 'fn f(a:f32,b:f32)->f32{return-a%b;}',
    body: 'out=f(x,three);',
    out: -1,
  },
  'operands that a let names': { body: 'let a = x * 1; let b = three; out = a % b;', out: 1 },
  'a % in a template list': {
    body: 'out = x % array<f32, 5 % 3>(0, three)[1];',
    out: 1,
  },
  'comparisons around it': { body: 'out = f32(0 < x % three && x % three < 2);', out: 1 },
  'abstract operands': { body: 'out = x % 3 + 10 * (1e10 % three) + pow(-2, three);', out: 3 },
  'a vector and a scalar, either way round': {
    body: 'let v = vec2(x, 5) % three + x % vec2(three, 7); out = v.x * 10 + v.y;',
    out: 26,
  },
  'a scalar that is a zero value, a constant or an override': {
    globals: 'const K: f32 = 7; override d = 3.0;',
    body: 'let v = vec2(x); out = (f32() % v).x + (v % K).y + (v % d).x + (K % (v % 7)).x;',
    out: 8,
  },
  'named constants': {
    globals: 'const D = vec2f(3); const N = 3;',
    body: 'const m = -2.0; out = (vec2(x) % D).y + pow(-three, N) + pow(m, three);',
    out: -34,
  },
  'a constant whose lanes differ': { body: 'out = (x % vec2(3.0, 7.0)).y;', out: 4 },
  'constant operands with no real result, unused': {
    body: 'let zero = 0.0; let minus = -2.0; out = select(1.0, x % zero + pow(minus, 0.5), x < 0);',
    out: 1,
  },
  'integers, which stay': { body: 'var n = i32(big); n %= 7; out = f32(n % 5) + x % 3;', out: 3 },
  '%= on a variable, a lane, a member and a pointer': {
    globals: 'struct S { m: vec2f }',
    body: `var a = x; var v = vec2(x); var s = S(v); let p = &s;
      a %= three; v.y %= 7; (*p).m %= three; let q = &a; *q %= 2 + 3; out = a + v.y + s.m.x;`,
    out: 6,
  },
  '%= on storage': { body: 'data[0] %= three; out = data[0];', out: 1 },
  '%= calls its index once, and before its operand': {
    body: `var a = array(vec2(x), vec2(x)); a[next()][
      next()] %= f32(next() + 1); out = a[0].y + 10 * f32(calls);`,
    out: 31,
  },
  '%= reads an index before a later one changes it': {
    body: 'var a = array(vec2(x), vec2(x)); a[calls][next()] %= three; out = a[0].x;',
    out: 1,
  },
  '%= with a remainder in its index': {
    body: 'var a = array(0.0, x); a[u32(x % three)] %= 7; out = a[1];',
    out: 4,
  },
  '%= in a for header': {
    body: `var a = array(x, x, x);
      for (a[next()] %= three; calls < 3; a[next()] %= 7.0) {}
      out = a[0] + a[1] + a[2] + 10 * f32(calls);`,
    out: 39,
  },
  '%= keeps a uniform value uniform': {
    globals: 'fn one() -> u32 { return 1; }',
    body: 'var a = array(0.0, 1e10); a[one()] %= 3; if a[1] > 0 { workgroupBarrier(); } out = a[1];',
    out: 1,
  },
  'a function that hides the built-in': {
    globals: 'fn tanh(v: f32) -> f32 { return v + 1; }',
    body: 'out = tanh(big) + x % three;',
    out: 102,
  },
  'declarations that hide what the helpers call': {
    globals: `fn select(v: f32) -> f32 { return v * 2; } const abs = 5.0; alias u32 = f32;
      var<private> min: array<u32, 1>; struct S { abs: f32, max: u32 }`,
    body: `min[next()] = x; min[next() - 1] %= three;
      out = select(tanh(big)) + abs + S(10, 0).abs + min[0];`,
    out: 18,
  },
  'locals that hide what an edit would name': {
    body: 'let v = vec2(x); let vec2 = 1; let f32 = 2; out = (v % three).y;',
    out: 1,
  },
  'an override in a function': {
    globals: 'override d = 3.0;',
    body: 'var r = 1e10 % d; out = r + x % d;',
    out: 2,
  },
  'places that need a constant': {
    globals: 'const K = pow(2.0, 2.0); var<private> a: array<f32, u32(7.0 % K)>;',
    body: 'const c = tanh(0.0); const_assert c == 0; a[2] = K; out = a[2] + x % three;',
    out: 5,
  },
  directives: {
    head: 'requires pointer_composite_access; enable f16, subgroups;',
    body: 'out = subgroupMax(x % three) + f32(tanh(f16(big)));',
    out: 2,
  },
  'diagnostic attributes on statements': {
    body: `@diagnostic(off, derivative_uniformity) if x > 0 { out = tanh(big); }
      @diagnostic(off, chromium.unreachable_code,) { out += x % three; }`,
    out: 2,
  },
  '%= in a for header keeps a uniform value uniform': {
    globals: 'fn one() -> u32 { return 1; }',
    body: `var a = array(1e10, 1e10); {a[one() - 1] %= 7;
      for (var i = 0; i < 2; a[one()] %= 3) { i++; if a[1] > 0 { workgroupBarrier(); } } }
      out = a[0] + a[1];`,
    out: 5,
  },
  'assignments to a swizzle, and to a member that looks like one': {
    globals: 'struct S { rgb: f32 }',
    body: `var v = array(vec3(x)); var s = S(x); s.rgb %= 7; s.rgb += tanh(big);
      v[next()].xy = v[0].xy % three; if x > 0 {} (v[0]).gb *= vec2(tanh(big));
      for (v[0].xz += vec2(x) % 7; calls < 2; v[next() - 1].yx -= tanh(vec2(-big))) {}
      out = v[0].x + 10 * v[0].y + 100 * s.rgb;`,
    out: 526,
  },
  '%= on a swizzle, and a site in the target of one': {
    body: `var v = vec3(x); v.xy %= three + 4; v.zx %= vec2(three); var a = array(v, v);
      a[next()].gb %= 2; a[u32(x % three)].xy += vec2(x); for (a[next()].yx %= 7;;) { break; }
      out = v.x + 10 * v.y + 100 * v.z + 1000 * a[0].z + a[1].y;`,
    out: 1145,
  },
  'constants that built-ins give': {
    globals: `const THREE = mix(2, 4, 0.5,); const TWO = bitcast<vec2<f32>>(vec2(0x40000000u));
      const HALF = smoothstep(0, 2, 1);`,
    body: `let seven = mix(6, 8, HALF); let one = smoothstep(0, 1, 2);
      out = x % THREE + mix(x % 7.0, 0, 0) % seven + pow(-three, TWO.y) + bitcast<f32>(x) % 3 + one;`,
    out: 16,
  },
  'a lane that must stay a constant': {
    head: 'enable subgroups;',
    body: 'out = subgroupBroadcast(x % three, u32(5f % mix(1f, 1f, 0.5f)),);',
    out: 1,
  },
  '%= on a swizzle, beside a parameter of its name': {
    globals: 'fn wrap(rgb: vec3f) -> vec4f { var c = vec4(rgb, 1); c.rgb %= 7.; return c; }',
    body: 'out = wrap(vec3(x)).b;',
    out: 4,
  },
  'a half in hexadecimal, an election, and a division that is never done': {
    head: 'enable f16, subgroups;',
    body: `const N = 0; if (N != 0 && 8 / N > 1) { return; }
      out = select(0, f32(tanh(f16(big)) * 0x1.8p1h), subgroupElect());`,
    out: 3,
  },
  'a difference that looks like a decrement': {
    body: 'var n = 2; n--; out = f32(n)--x % three;',
    out: 2,
  },
  'a constant that compilers round differently': {
    head: 'enable f16;',
    globals: 'const TURN = 2 * acos(-1f);',
    body: 'let one = three - 2; out = f32((f16(one) * 0.3h) % 0.3h) + (one * TURN) % TURN + x % three;',
    out: 1,
  },
  'one lane of a constant': {
    globals: 'const K = vec4(vec3f(), 1);',
    body: 'out = pow(three, K.y) + 10 * round(pow(-three, K.w));',
    out: -29,
  },
  'an abstract constant stays abstract': {
    head: 'enable f16;',
    body: 'out = f32(f16(x % three) * pow(ldexp(1., 2), 2.));',
    out: 16,
  },
  'names outside ASCII': { body: 'let δ = three; /* 🙂 */ out = x%δ;', out: 1 },
};
