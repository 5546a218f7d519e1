// Declares its own types, since clang may lack hlsl.h.
typedef vector<float, 2> float2;
typedef vector<unsigned, 3> uint3;

RWStructuredBuffer<float2> points : register(u0);

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float2 at = points[id.x];
  float angle = __builtin_elementwise_atan2(at.y, at.x);
  float sector = angle % 0.75f;
  float fade = __builtin_elementwise_exp(-__builtin_hlsl_dot(at, at));
  points[id.x] = __builtin_elementwise_tanh(at * sector) * fade;
}
