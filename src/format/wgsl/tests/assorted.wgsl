// Every kind of expression, and each kind of built-in, on values that are not constant.
enable f16;

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<storage, read_write> cells: Cells;
@group(0) @binding(2) var colours: texture_2d<f32>;
@group(0) @binding(3) var labels: texture_2d_array<u32>;
@group(0) @binding(4) var depths: texture_depth_2d;
@group(0) @binding(5) var volume: texture_storage_3d<r32sint, read>;
@group(0) @binding(6) var linear: sampler;
@group(0) @binding(7) var nearer: sampler_comparison;

struct Scene { view: View, tint: vec4h, weights: array<vec4f, COUNT> }
struct Cells { filled: atomic<i32>, sizes: array<vec2<f16>> }
alias View = mat3x4f;
const COUNT = HALF * 2;
const HALF = 2;
const STEPS = array(0.25, 0.5, 1);
override gain = 1.5;
var<workgroup> shared_sum: vec2u;
var<private> seed = 7u;

fn arithmetic(x: f32, v: vec3f, n: i32) -> vec4f {
  let projected = scene.view * v + scene.weights[n] / x - 1;
  let back = projected * scene.view;
  let square = transpose(scene.view) * scene.view;
  let scaled = 2 * square * x;
  let wrapped = v % x + x % v + (-v) % 2;
  let bits = (n << 2u) ^ ~n | (n & 3) >> seed;
  let tests = !(v < back) | (v == wrapped);
  return vec4(select(v, scaled[n], tests), f32(bits) + STEPS[n] * gain + determinant(square));
}

fn built_ins(x: f32, v: vec3f, h: vec2h, n: vec2i) -> f32 {
  let curved = pow(v, vec3(2)) + mix(v, cross(v, v), x) + refract(v, normalize(v), 0.5);
  let halves = atan2(h, vec2(1)) * smoothstep(h, h, h) + ldexp(h, n) + clamp(h, vec2(0), h.yx);
  let sizes = length(curved) + distance(x, 1) + dot(v, v) + f32(dot(n, n) + abs(n).x);
  let parts = frexp(v).fract + modf(v).whole + vec3f(frexp(v).exp);
  let counted = countOneBits(n) + insertBits(n, n, 1, 2) + firstLeadingBit(n) + sign(n);
  let packed = pack2x16float(v.xy) + pack4xI8(counted.xyxy) + dot4U8Packed(seed, seed);
  let loose = unpack4x8unorm(packed).rgb + bitcast<vec3f>(unpack4xU8(packed).xyz);
  let made = mat2x2(halves, h)[1] + array(h, vec2(1))[n.x] + f16(quantizeToF16(x));
  return select(sizes, parts.z + loose.y + f32(made.x), any(v > parts) && all(h != made));
}

fn grow(size: ptr<function, vec2f>, scene: ptr<private, u32>) {
  (*size).x += size.y * f32(*scene);
  {
    let size = vec3(size[0] > 1);
    for (var size = u32(size.x); size < 4; size++) { *scene += size % 3; }
    _ = size.yz;
  }
  *size = (*size).yx;
}

@compute @workgroup_size(COUNT) fn fill(@builtin(local_invocation_id) id: vec3u) {
  let last = arrayLength(&cells.sizes) - id.x;
  let size = &cells.sizes[last];
  *size = (*size + scene.tint.ba) * 0.5;
  let swap = atomicCompareExchangeWeak(&cells.filled, 0, atomicAdd(&cells.filled, 1));
  shared_sum = workgroupUniformLoad(&shared_sum) + vec2(u32(swap.old_value), u32(swap.exchanged));
  seed = subgroupAdd(seed) + subgroupBallot(swap.exchanged).x + subgroupBroadcast(last, 1u);
}

@fragment fn shade(@location(0) uv: vec2f) -> @location(0) vec4f {
  let at = vec2u(uv * vec2f(textureDimensions(colours))) + textureNumLayers(labels);
  let whole = textureLoad(labels, at, 0, 0) + textureGather(0, labels, linear, uv, 1);
  let stored = textureLoad(volume, textureDimensions(volume) / 2);
  let depth = textureSample(depths, linear, uv) + textureLoad(depths, at, 0);
  let lit = textureSampleCompare(depths, nearer, uv, depth) * textureGather(depths, linear, uv);
  let colour = textureSample(colours, linear, dpdx(uv)) + textureSampleBias(colours, linear, uv, 1);
  return colour * lit + vec4f(whole) + vec4f(stored);
}
