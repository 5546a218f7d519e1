// Shaders that must write the same bytes with and without f16. Each has one buffer, `data`.

const COUNTING = Uint16Array.from({ length: 128 }, (_, index) => 0x3c00 + 16 * index);

function shader(type, body, globals = '', more = {}) {
  const code = `enable f16${more.enable ?? ''};
@group(0) @binding(0) var<storage, read_write> data: ${type};
${globals}
@compute @workgroup_size(${more.size ?? 1})
fn main(@builtin(global_invocation_id) global: vec3u) {
  let id = global.x;
  ${body}
}
`;
  return { code, buffers: [COUNTING], ...more };
}

const halves = (...rest) => shader('array<f16>', ...rest);

export const CASES = {
  'each workgroup stores one half': halves('data[id] = -data[id];', '', { workgroups: 127 }),

  'all invocations store the same half': halves('data[3] = 7.5; data[4] = 0;', '', {
    size: 32,
    workgroups: 8,
  }),

  'a compound assignment reads before its operand is worked out': halves(
    'data[next()] += spoil(); data[next()] = f16(next()); data[9] = data[next()] - spoil();',
    `var<private> count = 0u;
     fn next() -> u32 { count++; return count; }
     fn spoil() -> f16 { data[count] = 100; return 2; }`,
  ),

  'a pointer keeps the index that it was made with': halves(
    'var i = 1; let p: ptr<storage, f16, read_write> = &data[i]; i = 5; *p = 9; data[i] = *p * 2;',
  ),

  'a function takes pointers into several variables': shader(
    'Data',
    `a = data.first; b = data.rest[1];
     swap(&a, &b); bump(&data.first); bump(&data.rest[2]);
     data.rest[3] = a; data.rest[4] = b; data.first.count += length_of(&data.rest);`,
    `struct Item { count: u32, x: f16, v: vec2h }
     struct Data { first: Item, rest: array<Item> }
     alias Shared = ptr<workgroup, Item>;
     var<workgroup> a: Item;
     var<workgroup> b: Item;
     fn swap(a: Shared, b: Shared) { let old = *a; *a = *b; b.x = old.x; }
     fn bump(data: ptr<storage, Item, read_write>) { data.count++; double(&data.x); }
     fn double(x: ptr<storage, f16, read_write>) { *x *= 2; }
     fn length_of(p: ptr<storage, array<Item>, read_write>) -> u32 { return arrayLength(p); }
     fn never_called(x: ptr<storage, f16, read_write>) { double(x); }`,
  ),

  'atomics stand beside halves': shader(
    'Data',
    'let p = &data; atomicAdd(&p.count, -3); data.halves[id] = f16(id);',
    'struct Data { count: atomic<i32>, halves: array<f16, 31>, last: f16 }',
    { size: 31 },
  ),

  'an override sizes a workgroup array': halves(
    `tile[id] = data[id] * gain; workgroupBarrier();
     data[id] = tile[N - 1 - id]; data[40 + id] = workgroupUniformLoad(&tile[3]) + twice;`,
    `override N = 4u; override gain: f16; override twice = gain * 2;
     var<workgroup> tile: array<f16, N>;`,
    { size: 15, constants: { N: 15, gain: 0.5 } },
  ),

  'a workgroup loads a struct as one': halves(
    `if (id == 0) { pair = Pair(data[0], vec3(data[1], data[2], 5)); }
     let loaded = workgroupUniformLoad(&pair);
     if (loaded.a > 0) { workgroupBarrier(); data[8 + id] = loaded.v[id]; }
     _ = ballast[0];`,
    `struct Pair { a: f16, v: vec3h }
     var<workgroup> pair: Pair;
     var<workgroup> ballast: array<u32, 4092>;`,
    { size: 3 },
  ),

  'a store to the workgroup rounds': halves(
    `tile[0] = data[1] * data[3]; tile[1] = data[5]; tile[1] *= data[7];
     rows = array(vec2(data[1]) * data[9], vec2h());
     data[0] = tile[0] - 1; data[1] = tile[1] - 1; data[2] = rows[0].y - 1;`,
    'var<workgroup> tile: array<f16, 2>; var<workgroup> rows: array<vec2h, 2>;',
  ),

  'bitcasts see the bits of halves': shader(
    'array<u32>',
    `let four = bitcast<vec4h>(vec2(data[0], data[1]));
     data[2] = bitcast<u32>(four.wx * four.y);
     data[3] = bitcast<vec2u>(four.zwxy).y + u32(bitcast<i32>(bitcast<vec2h>(bitcast<f32>(data[4]))));
     const pair = bitcast<vec2h>(0x3c000001u);
     const words = bitcast<vec2u>(vec4h(pair, bitcast<vec4h>(vec2(7u, 0x40004200u)).zw));
     data[5] = words.x; data[6] = words.y;`,
  ),

  'matrices multiply, and their padding stays': shader(
    'array<mat3x3h, 4>',
    `let turn = mat3x3h(0, 1, 0, 0, 0, 2, -1, 0, 0);
     data[0] *= turn; data[1] = transpose(data[2]); data[2][id + 1] *= turn; data[3][2][id] = 4;`,
  ),

  'subgroups share halves': halves(
    `let own = data[id];
     data[id] = subgroupShuffleXor(own, 1) + quadBroadcast(vec2(own), 2).y;
     data[8 + id] = subgroupAdd(f16(id)) + subgroupMax(own);`,
    '',
    { size: 4, enable: ', subgroups' },
  ),

  'the source hides the names that are added': shader(
    'array<vec3h>',
    'let f32 = 1; let vec4f = vec4h(2); data[f32][u32] = min(value.x) + vec4f.x; data[2] = i0();',
    `const u32 = 2; const value = vec2h(3); alias select = f16;
     fn min(x: select) -> select { return(x); }
     fn i0() -> vec3h { let p = &data[0]; return*p; }`,
  ),

  'the size of a tile is a part of a constant': halves(
    'tile[1][2] = data[5]; tile[0][0] = 2; data[0] = tile[1][2] + tile[1][0]; _ = ballast[0];',
    `struct Shape { tile: vec2u, counts: array<u32, 2> }
     const SHAPE = Shape(vec2(3, 2), array(1, 4094));
     var<workgroup> tile: array<array<f16, SHAPE.tile.x>, SHAPE.tile[1]>;
     override room = SHAPE.counts[0];
     var<workgroup> ballast: array<u32, room>;`,
  ),

  'a complement sizes an array, and a list may end in a comma': halves(
    `w = data[1]; data[0] = workgroupUniformLoad(&w,) + f16(arrayLength(&data,));
     rows[1][N - 1] = data[0]; data[2] = rows[1][7]; data[3] = data[0] * 0 + ~2046;`,
    `const N = (5u + 3u) & ~3u; var<workgroup> rows: array<array<f16, N>, 2>;
     var<workgroup> w: f16; override room = 4000u; var<workgroup> ballast: array<u32, room>;`,
  ),

  'one constant is one half, wherever it is used': halves(
    `let one = data[0]; let v = vec2h(one) * WEIGHTS; let wide = vec4h(one) * vec4(WEIGHTS.yx, 1, 2);
     data[1] = f16(v.x == WEIGHTS.x) + 2 * f16(all(vec2h(0.3, 0.7) * one == WEIGHTS));
     data[2] = f16(wide.x == v.y) + 2 * f16(gain * one == 0.3h) + 4 * f16(one * ~2048 == -2049);`,
    'const WEIGHTS = vec2(0.3, 0.7); override gain: f16;',
    { constants: { gain: 0.3 } },
  ),

  'an index past an odd number of halves stops at the last': shader(
    'array<f16, 3>',
    'data[id + 3] = 9;',
  ),

  'a swizzle is assigned to': shader('array<vec4h>', 'data[0].wy = data[1].xy; data[2].xy *= 2;'),

  'the size of an array is a constant expression': shader(
    'Data',
    'data.a[N - 1] = 1; data.b = 2; data.c[1] = 3;',
    `const K = 7u; const N = max(K / 2, 1) + u32(2.5h);
     struct Data { a: array<f16, N>, @size(K - 1) b: f16, @align(1 << 4) c: array<f16, select(1, 3, K > 2)> }`,
  ),
};
