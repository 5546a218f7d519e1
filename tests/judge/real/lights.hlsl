// Copies structs and arrays between buffers, statics and locals.
typedef vector<float, 3> float3;

struct Light {
  float3 place;
  float reach;
  bool is_on;
  int kinds[3];
};
struct Hit {
  float t;
  int id;
};

RWStructuredBuffer<Light> lights : register(u0);
RWStructuredBuffer<Hit> hits : register(u1);
cbuffer Weights : register(b0) { float weights[4]; };
groupshared float grid[8][8];
static Hit recent[8];
static Light nearby[4];

Hit closer(Hit a, Hit b) {
  if (a.t < b.t) return a;
  return b;
}

[numthreads(64, 1, 1)]
void main(unsigned slot : SV_GroupIndex) {
  Light light = lights[slot];
  recent[slot % 8] = hits[slot];
  recent[3] = hits[5];
  nearby[slot % 4] = light;
  Hit best = closer(recent[slot / 8], hits[0]);
  float own[4] = weights;
  grid[slot / 8][slot % 8] = own[slot % 4] * nearby[best.id % 4].kinds[slot % 3];
  switch (best.id & 3) {
    case 0: best.t += grid[1][slot % 8]; break;
    case 1: best.t *= light.place.y; break;
    case 2: hits[1] = hits[slot]; break;
    case 3: lights[slot] = nearby[light.is_on]; break;
  }
  hits[slot] = best;
}
