// Swirls particles around the origin. Declares its own types, since clang may lack hlsl.h.
typedef vector<float, 2> float2;
typedef vector<float, 3> float3;
typedef vector<float, 4> float4;
typedef vector<double, 2> double2;
typedef vector<unsigned, 3> uint3;

RWStructuredBuffer<float4> places : register(u0);
RWStructuredBuffer<float4> colours : register(u1);
RWStructuredBuffer<double2> ages : register(u2);
RWStructuredBuffer<unsigned> seeds : register(u3);
groupshared float4 tile[64];

float3 shade(float3 normal, float3 light, float gloss) {
  float facing = __builtin_elementwise_max(__builtin_hlsl_dot(normal, light), 0.0f);
  float3 shine = __builtin_elementwise_pow((float3)facing, (float3)gloss);
  float3 lit = __builtin_hlsl_lerp(normal * facing, shine, (float3)0.25f);
  return __builtin_elementwise_pow(__builtin_hlsl_elementwise_saturate(lit), (float3)0.4545f);
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, unsigned slot : SV_GroupIndex) {
  float4 place = places[id.x];
  tile[slot] = place;
  unsigned seed = seeds[id.x];
  for (unsigned step = 0; step < (seed & 7); step++) {
    float angle = __builtin_elementwise_atan2(place.y, place.x) % 1.5f;
    float2 turn = float2(__builtin_elementwise_cos(angle), -__builtin_elementwise_sin(angle));
    place.xy += turn * __builtin_elementwise_exp(-place.z);
    place = __builtin_elementwise_tanh(place % tile[(slot + step) % 64]);
    seed = (seed << 5 | seed >> 27) ^ __builtin_elementwise_popcount(seed);
  }
  float3 normal = __builtin_hlsl_normalize(place.xyz);
  colours[id.x] = float4(shade(normal, tile[0].zyx, place.w), __builtin_elementwise_log(place.w));
  double2 age = ages[id.x];
  ages[id.x] = __builtin_elementwise_max(age, (double2)place.xy) * 0.5;
  places[id.x] = place;
  seeds[id.x] = seed;
}
