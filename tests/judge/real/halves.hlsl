// Copies structs and arrays whose size is not a whole number of words.
struct Sample {
  half weight;
  float depth;
};
struct Mask {
  bool is_on;
  unsigned short tiles[3];
};

RWStructuredBuffer<Sample> samples : register(u0);
RWStructuredBuffer<Mask> masks : register(u1);

Sample same(Sample it) { return it; }
void assign(half from[3], out half to[3]) { to = from; }

[numthreads(64, 1, 1)]
void main(unsigned slot : SV_GroupIndex) {
  samples[slot] = samples[0];
  masks[slot] = masks[1];
  half weights[3] = {1, 2, same(samples[2]).weight}, copied[3];
  assign(weights, copied);
  samples[3].weight = copied[slot % 3];
}
