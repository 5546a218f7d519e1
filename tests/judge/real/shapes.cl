// OpenCL's functions whose arguments or results are not simply their operation's.
#define CHECK(condition) if (!(condition)) return __LINE__
#define SAME(a, b) ((a).x == (b).x && (a).y == (b).y && (a).z == (b).z && (a).w == (b).w)

/// Gives the line that fails.
int check(void) {
  float4 v = {-2.5f, 0.25f, 3.0f, 12.0f}, w = {1.0f, 2.0f, 2.0f, 9.0f}, whole;
  float low = 0.0f, high = 4.0f, cosine;
  int4 powers;
  uint large = 0xFFFFFFF0u;
  CHECK(SAME(clamp(v, low, high), (float4)(0.0f, 0.25f, 3.0f, 4.0f)));
  CHECK(SAME(fmax(v, high), (float4)(4.0f, 4.0f, 4.0f, 12.0f)));
  CHECK(SAME(step(high, v), (float4)(0.0f, 0.0f, 0.0f, 1.0f)));
  CHECK(SAME(mix(v, w, 0.5f), (float4)(-0.75f, 1.125f, 2.5f, 10.5f)));
  CHECK(SAME(smoothstep(low, high, w), (float4)(0.15625f, 0.5f, 0.5f, 1.0f)));
  CHECK(SAME(ldexp(v, 2), 4.0f * v));
  CHECK(SAME(cross(v, w), (float4)(-5.5f, 8.0f, -5.25f, 0.0f)));
  CHECK(dot(v, w) == 112.0f && dot(high, high) == 16.0f);
  CHECK(fabs(distance(v + (float4)(2.0f, 3.0f, 6.0f, 0.0f), v) - 7.0f) < 2e-6f);
  CHECK(distance(low, high) == 4.0f && fast_length(-high) == 4.0f);
  CHECK(fabs(pown(v, (int4)(3, -1, 0, 2)).x + 15.625f) < 4e-6f);
  float4 fraction = frexp(v, &powers);
  CHECK(SAME(fraction, (float4)(-0.625f, 0.5f, 0.75f, 0.75f)) && SAME(powers, (int4)(2, -1, 2, 4)));
  fraction = modf(v, &whole);
  CHECK(fraction.x == -0.5f && whole.x == -2.0f);
  fraction = fract(v, &whole);
  CHECK(fraction.x == 0.5f && whole.x == -3.0f);
  CHECK(sincos(low, &cosine) == 0.0f && cosine == 1.0f);
  CHECK(isnan(low / low) == 1 && SAME(isinf(v / (v - 3.0f)), (int4)(0, 0, -1, 0)));
  CHECK(ilogb(low / low) == FP_ILOGBNAN && ilogb(low) == FP_ILOGB0);
  CHECK(min(large, 5u) == 5u && min((int)large, 5) == -16);
  CHECK(abs(large) == large && abs((int)large) == 16u && clz(large - large) == 32u);
  CHECK(mad24((int)large, 3, 50) == 2 && add_sat(large, large) == 0xFFFFFFFFu);
  return 0;
}
