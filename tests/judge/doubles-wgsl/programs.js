// Programs that read `d` and `n` from the buffer, and write to `o` and `k` in it.
// The same bytes are a uniform too.

const HEAD = `
struct Pair { v: vec3<f64>, tail: f64 }
struct Given { pairs: array<Pair, 2>, m: mat2x3<f64>, n: vec4<u64> }
struct Data { d: array<f64, 16>, n: array<u64, 4>, o: array<f64, 16>, k: array<u64, 8> }
@group(0) @binding(0) var<storage, read_write> s: Data;
@group(0) @binding(1) var<uniform> u: Given;
var<private> calls = 0u;
fn next() -> u32 { calls++; return calls; }
`;

const program = (body, declarations = '', size = 1) => `${HEAD}${declarations}
@compute @workgroup_size(${size}) fn main(@builtin(local_invocation_index) id: u32) {
  _ = u.n;
  ${body}
}`;

export const PROGRAMS = {
  'compound assignments': program(`
    var v = vec3(s.d[0], s.d[1], s.d[2]);
    v += 0.1; v *= v.zxy; v.y -= s.d[3]; v[id + 2] /= 3;
    var m = u.m;
    m += m; m *= 0.3; m[1] -= v; m[id][id + 1] *= 7; v *= mat3x3(0, m[0].x, 0, 0, 0, m[1].y, v.z, 0, 0);
    s.o[0] = v.x; s.o[1] = v.y; s.o[2] = v.z; s.o[3] = m[0].y; s.o[4] = m[1].z;
    var n = s.n[0];
    n <<= 3; n ^= s.n[1]; n >>= id + 1; n |= 1 << 40; n &= ~5lu; n %= 1000000000039; n++;
    s.k[0] = n; s.k[1]--; s.k[2]++;
    for (var i = -3li; i < 2; i++) { s.k[3] += u64(i); }`),

  'a target that is worked out once': program(`
    var a = array(s.n[0], s.n[1], s.n[2], s.n[3], 5, 6, 7, 8);
    a[next()] += 3; a[next()]++;
    for (a[next()] *= 2; calls < 6; a[next()]--) { s.k[7] += 1; }
    var grid: array<vec3<f64>, 8>;
    grid[calls][next() % 3] += s.d[0];
    for (var i = 0; i < 7; i++) { s.k[i] = a[i]; }
    s.o[0] = grid[6].y; s.o[1] = f64(calls);`),

  pointers: program(
    `var list = array(vec3(s.d[0]), vec3(0.1, 0.2, 0.3));
    var pair = Pair(vec3(s.d[1], 2, 0.3), 0.7);
    var lone = pair.v; grow(&lone); let member = &pair.v; *member += lone; held.v *= 0.1;
    let p = &s.o; let q = &list[id + 1];
    (*p)[0] = (*q).zy.x; p[1] = q.x + q[1] + q.yz.y; p[2] = pair.v.z + pair.tail; p[3] = held.v.z;`,
    `var<private> held = Pair(vec3(1.0 / 3.0), 0.1);
    fn twice(x: vec3<f64>) -> vec3<f64> { return(x + x); }
    fn grow(g: ptr<function, vec3<f64>>) { *g = twice(*g); (*g).z += 0.1; }`,
  ),

  uniforms: program(`
    let pair = u.pairs[id + 1]; let whole = u; let p = &u.pairs[id]; let column = &u.m[1];
    s.o[0] = pair.v.z + pair.tail; s.o[1] = whole.m[1].z; s.o[2] = (*p).v.y + p.v[2] + p.tail;
    s.o[3] = u.pairs[next()].v.zx.x; s.o[4] = (u.pairs[0].v).yz.y; s.o[5] = (u.m * vec2(0.5, 2)).y;
    s.o[6] = column.x + column.zy.x + (*column)[id + 1]; s.o[7] = (u.m)[id].z;
    s.k[0] = u.n.w + u.n[id + 1] + u.n.zx.x; s.k[1] = u64(calls);`),

  'workgroup memory and uniformity': program(
    `tile[id] = vec3(s.d[id]);
    for (var stride = 4lu; stride > 0; stride /= 2) {
      workgroupBarrier();
      if u64(id) < stride { tile[id] += tile[id + u32(stride)]; }
    }
    let sum = workgroupUniformLoad(&tile[0]);
    if sum.z * u.pairs[0].tail != 0 { workgroupBarrier(); s.o[id] = sum.y; }`,
    'var<workgroup> tile: array<vec3<f64>, 8>;',
    8,
  ),

  'hidden names': program(
    `let vec2u = s.d[0]; let a = s.n[0]; let b = 2.5; let bool = 0.1lf;
    s.o[0] = vec2u * bool + select(f64(b)) + min; s.k[0] = a / 3 + u64(bitcast().x);
    s.o[1] = vec3(vec2u).z + u.pairs[0].v.x;`,
    `const min = 0.3;
    struct vec2 { x: u32 }
    fn bitcast() -> vec2 { return vec2(3); }
    fn select(x: f64) -> f64 { return -x; }
    fn countLeadingZeros() {}`,
  ),

  'a long chain': program(
    `s.k[0] = ${Array.from({ length: 300 }, (_, at) => `s.n[${at % 4}]`).reduce(
      (sum, term, at) => `${sum} ${at % 3 ? '+' : '-'}\n${term}`,
    )};`,
  ),
};

/** naga cannot work out these. */
export const CONSTANTS = program(
  `const local = THIRD * 0.7 - TABLE[1];
    var a: array<f64, 2> = RAW; let v: vec2<f64> = vec2(0.1, 0.2); var x: f64 = 0.1;
    var list: array<vec3<f64>, 2> = array(vec3(0.1), vec3(0.7, 0.8, 0.9));
    s.o[0] = local; s.o[1] = a[id + 1]; s.o[2] = v.y; s.o[3] = x; x = 0.3; s.o[4] = x;
    s.o[5] = tenth(); s.o[6] = same(0.1); s.o[7] = TABLE[id]; s.o[8] = FIXED.v.y + FIXED.tail;
    s.o[9] = list[id + 1].z; s.o[10] = Real(RAW[0]); s.o[11] = 4.9406564584124654e-324;
    s.o[12] = start; s.o[13] = f64(NARROW); s.o[14] = PARTS.fract; s.o[15] = f64(PARTS.exp);
    s.k[0] = BIG; s.k[1] = 0x7fffffffffffffff; s.k[2] = 18446744073709551615lu;
    s.k[3] = u64(i64(-9223372036854775807 - 1)); s.k[4] = u64(COUNT); s.k[5] = 9007199254740993;`,
  `alias Real = f64;
    const THIRD: Real = 1.0 / 3.0;
    const RAW = array(0.1, 0.2);
    const TABLE = array(THIRD, THIRD * 0.1, 5);
    const FIXED = Pair(vec3(THIRD, THIRD + 0.1, 0), 0.7);
    const BIG = (1lu << 63) + LATER * 3;
    const LATER = 5000000000lu;
    const COUNT = u32(BIG >> 61);
    const NARROW = f32(THIRD);
    const PARTS = frexp(THIRD);
    const_assert(BIG > LATER);
    var<private> start = THIRD * 2;
    var<private> sized: array<f32, COUNT>;
    fn tenth() -> f64 { return 0.1; }
    fn same(x: f64) -> f64 { return x; }`,
);

export const CONSTANT_DOUBLES = [
  ...[(1 / 3) * 0.7 - (1 / 3) * 0.1, 0.2, 0.2, 0.1, 0.3, 0.1, 0.1, 1 / 3, 1 / 3 + 0.1 + 0.7],
  ...[0.9, 0.1, Number.MIN_VALUE, 2 / 3, Math.fround(1 / 3), 2 / 3, -1],
];

export const CONSTANT_INTEGERS = [
  2n ** 63n + 15000000000n,
  2n ** 63n - 1n,
  2n ** 64n - 1n,
  2n ** 63n,
  4n,
  2n ** 53n + 1n,
];

/** To naga, a double's exponent is an i64. */
export const PARTS = program(`
  let x = f64(id) + 5.25;
  var one = frexp(x); one.exp += 3; s.o[0] = ldexp(one.fract, one.exp);
  var two = frexp(vec2(x, 0.01)); let exponents = &two.exp; (*exponents).x = -2;
  s.o[1] = f64(two.exp.x + two.exp.y);
  var parts = modf(x); parts.whole += 1; s.o[2] = parts.whole * parts.fract;
  parts = modf(1.1); s.o[3] = parts.fract;`);

export const ONLY_COMPILED = [
  'fn f(a:f64,b:f64,)->f64{if(a<b){return(a+b);}var x:f64=a;x-=-vec2(a,b,).y;return-x--a;}',
  `alias V = vec3<f64>; alias A = array<V, 2>;
  fn f(a: V) -> A { return array<A, 1>(A(a.bgr, V()))[0]; }`,
  `struct S { v: vec3<f64>, w: f64, q: vec2<u64>, list: array<vec4<f64>, 6> }
  @group(0) @binding(0) var<uniform> u: S;
  fn g(p: ptr<uniform, S>, q: ptr<uniform, vec2<u64>>) -> f64 { return p.v.x + p.list[q.y].y; }
  fn f() { _ = g(&u, &u.q); _ = u.list; _ = ((u.v)); }`,
  `requires immediate_address_space;
  struct P { i: u32, d: vec3<f64>, e: f64 } var<immediate> p: P;
  fn f() -> f64 { return p.d.y + p.e; }`,
  `struct P { m: mat2x3<f64> } var<immediate> p: P;
  fn f(i: u32) -> f64 { let m = &p.m; _ = p; return p.m[i].y + m[1].zy.x; }`,
  `requires buffer_view; @group(0) @binding(0) var<uniform> b: buffer<64>;
  fn f() -> f64 { return bufferView<vec2<f64>>(&b, 0).x; }`,
  `const SIZE = vec2(2, 3); @group(0) @binding(0) var<uniform> u: array<vec2<f64>, SIZE.x * SIZE.y>;
  fn f() -> array<vec2<f64>, 6> { return u; }`,
  `var<workgroup> list: array<vec3<f64>, 2>;
  fn f() -> f64 { return workgroupUniformLoad(&list)[1].z; }`,
  `const N = 4lu; override k = 2f; var<workgroup> a: array<vec3<f64>, N>;
  @compute @workgroup_size(u32(N)) fn f() { a[N - 1].x = f64(k); }`,
  `enable subgroups;
  fn f(a: f64, n: u64) { _ = subgroupBroadcastFirst(a); _ = subgroupShuffle(n, 1u) + 1; }`,
  `const m = mat2x2(1.0, 2, 3, 4); const w: mat2x2<f64> = m; const_assert determinant(w * w) == 4;
  fn f(v: vec2<f64>) -> vec2<f64> { return m * v + m[0]; }`,
  'fn u32(array: f64) -> f64 { return array * 2; } fn f(f32: f64) -> f64 { return u32(f32); }',
  `fn f(x: f64) -> f64 { return x${' + x'.repeat(1500)}; }`,
  `fn f(x: f64) -> f64 { if true { return ${'- '.repeat(120)}x; } return x; }`,
];
