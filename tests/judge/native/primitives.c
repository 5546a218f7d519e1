// The primitives that lowered code reaches: rounding, the worst cases, and library calls.
#include "native.h"

enum model model;

static int fraction_bits(int width) { return width == 16 ? 10 : width == 32 ? 23 : 52; }
static int bias(int width) { return width == 16 ? 15 : width == 32 ? 127 : 1023; }
static real largest(int width) { return ldexpl(2 - ldexpl(1, -fraction_bits(width)), bias(width)); }

real ulp_at(int width, real x) {
  int exponent = 1 - bias(width);
  if (isfinite(x) && x != 0 && ilogbl(x) > exponent) exponent = ilogbl(x);
  return ldexpl(1, exponent - fraction_bits(width));
}

real round_to(int width, real x) {
  real ulp = ulp_at(width, x), rounded = rintl(x / ulp) * ulp;
  return fabsl(rounded) > largest(width) ? copysignl(INFINITY, x) : rounded;
}

real chop_to(int width, real x) {
  if (!isfinite(x)) return x;
  real ulp = ulp_at(width, x);
  return copysignl(fminl(truncl(fabsl(x) / ulp) * ulp, largest(width)), x);
}

float flush(float x) { return fabsf(x) < __FLT_MIN__ ? copysignf(0, x) : x; }

real lean(int width, real x, real slack) {
  real nearest = round_to(width, x);
  if (model < FUNCTIONS_HIGH || !isfinite(nearest)) return nearest;
  real side = model == FUNCTIONS_HIGH ? 1 : -1, limit = x + side * slack;
  real ulp = ulp_at(width, limit), furthest = side * floorl(side * limit / ulp) * ulp;
  return side * (furthest - nearest) > 0 ? round_to(width, furthest) : nearest;
}

static real divide(int width, real x, real y) {
  if (model == RECIPROCAL || model >= FUNCTIONS_HIGH) {
    real reciprocal = isfinite(y) ? lean(width, 1 / y, 0.999L * ulp_at(width, 1 / y)) : 1 / y;
    return round_to(width, x * (width == 32 ? flush(reciprocal) : reciprocal));
  }
  real quotient = x / y, rounded = round_to(width, quotient);
  if (rounded == 0 || !isfinite(rounded)) return rounded;
  real size = fabsl(quotient), slack = 2.5L * ulp_at(width, size);
  if (model == DIVIDE_HIGH) return copysignl(chop_to(width, size + slack), quotient);
  real low = fmaxl(size - slack, 0), ulp = ulp_at(width, low);
  return copysignl(ceill(low / ulp) * ulp, quotient);
}

half divide_half(half x, half y) { return (float)divide(16, (float)x, (float)y); }
float divide_float(float x, float y) { return divide(32, x, y); }
double divide_double(double x, double y) { return divide(64, x, y); }

half chop_float_to_half(float x) { return (float)chop_to(16, x); }
half chop_double_to_half(double x) { return (float)chop_to(16, x); }
float chop_double_to_float(double x) { return chop_to(32, x); }

// Intrinsics that a target has become calls to these. The host's own are not correctly rounded.
#define CORRECTLY_ROUNDED(name)                 \
  float name##f(float x) { return name##l(x); } \
  double name(double x) { return name##l(x); }
CORRECTLY_ROUNDED(exp2)
CORRECTLY_ROUNDED(log2)
CORRECTLY_ROUNDED(atan)

// What `accuracy: 'upstream'` calls. The host's own take a half in a float register.
float __gnu_h2f_ieee(uint16_t bits) { return BIT_CAST(half, bits); }
uint16_t __gnu_f2h_ieee(float x) { return BIT_CAST(uint16_t, (half)x); }
