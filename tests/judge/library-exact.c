// Usage: program KERNEL FUNCTION WIDTH LANES
// Reads rows of three operands, each four doubles. For each lane of the kernel's result, writes
// that, the true result in its type, and their distance in ULP.
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Holds the square of any double, with 11 bits to spare.
typedef long double real;
_Static_assert(__LDBL_MANT_DIG__ >= 64, "the reference needs a long double wider than double");

extern void (*const kernels[])(const double *operands, double *result);

static const char *function;
static int width, lanes;

static int is(const char *name) { return strcmp(function, name) == 0; }

static real rounded(real x) { return width == 16 ? (_Float16)x : width == 32 ? (float)x : (double)x; }

static real last_place(real x) {
  int least = width == 16 ? -14 : width == 32 ? -126 : -1022;
  int fraction = width == 16 ? 10 : width == 32 ? 23 : 52;
  return ldexpl(1, (x == 0 || ilogbl(x) < least ? least : ilogbl(x)) - fraction);
}

// libm has none for a half. A step of 0.51 last places rounds to the neighbour.
static real next_after(real x, real toward) {
  if (width == 64) return nextafter(x, toward);
  if (width == 32) return nextafterf(x, toward);
  if (!islessgreater(x, toward)) return isnan(x) ? x : toward;
  if (isinf(x)) return copysignl(65504, x);
  return x + copysignl(0.51 * last_place(nextafterl(x, toward)), toward - x);
}

static real length(const real *v) {
  real sum = 0;
  for (int i = 0; i < lanes; i++) sum += v[i] * v[i];
  return sqrtl(sum);
}

static real direction(const real *v, int lane) {
  real size = length(v), limits[4];
  if (!isinf(size)) return size == 0 ? v[lane] : v[lane] / size;
  for (int i = 0; i < lanes; i++) limits[i] = copysignl(isinf(v[i]) ? 1 : 0, v[i]);
  return direction(limits, lane);
}

// Where a sum may cancel, `size` is that of its terms, in whose last places the error is counted.
static real truth(real operands[3][4], int lane, real *size) {
  real *u = operands[0], *v = operands[1], x = u[lane], y = v[lane], z = operands[2][lane];
  // A long double's difference would be rounded twice.
  if (is("fdim")) return width == 64 ? fdim(x, y) : fdiml(x, y);
  if (is("remainder")) return remainderl(x, y);
  if (is("nextafter")) return next_after(x, y);
  if (is("logb")) return logbl(x);
  if (is("ilogb")) return isnan(x) ? INT_MAX : x == 0 ? INT_MIN : ilogbl(x);
  if (is("lround") || is("llround")) return llroundl(x);
  if (is("lrint") || is("llrint")) return llrintl(x);
  if (is("sign")) return isnan(x) ? 0 : x == 0 ? x : copysignl(1, x);
  if (is("isnan")) return isnan(x) ? -1 : 0;
  if (is("isinf")) return isinf(x) ? -1 : 0;
  if (is("isfinite")) return isfinite(x) ? -1 : 0;
  if (is("isnormal")) return isfinite(x) && fabsl(x) >= last_place(0) / last_place(1) ? -1 : 0;
  if (is("step")) return y < x ? 0 : 1;
  if (is("clamp")) return fminl(fmaxl(x, y), z);
  if (is("degrees")) return x * 180 / acosl(-1);
  if (is("radians")) return x * acosl(-1) / 180;
  if (is("rsqrt")) return 1 / sqrtl(x);
  if (is("length")) return length(u);
  if (is("normalize")) return direction(u, lane);
  if (is("distance")) return length((real[]){u[0] - v[0], u[1] - v[1], u[2] - v[2], u[3] - v[3]});
  if (is("mad")) return *size = fabsl(x * y) + fabsl(z), x * y + z;
  if (is("mix")) return *size = fabsl(x) + fabsl(y), x + (y - x) * z;
  if (is("smoothstep")) {
    real t = fminl(fmaxl((z - x) / (y - x), 0), 1);
    return *size = 1, t * t * (3 - 2 * t);
  }
  if (is("cross")) {
    int i = (lane + 1) % 3, j = (lane + 2) % 3;
    return *size = fabsl(u[i] * v[j]) + fabsl(u[j] * v[i]), lane == 3 ? 0 : u[i] * v[j] - u[j] * v[i];
  }
  if (!is("dot")) abort();
  real sum = 0;
  for (int i = 0; i < lanes; i++) sum += u[i] * v[i], *size += fabsl(u[i] * v[i]);
  return sum;
}

int main(int argc, char **argv) {
  if (argc != 5) return 2;
  function = argv[2], width = atoi(argv[3]), lanes = atoi(argv[4]);
  int is_whole = is("ilogb") || strstr(function, "lr");
  int results = is("length") || is("distance") || is("dot") ? 1 : lanes;
  for (double given[12], got[4]; fread(given, sizeof given, 1, stdin) == 1;) {
    real operands[3][4];
    for (int i = 0; i < 12; i++) operands[i / 4][i % 4] = given[i];
    kernels[atoi(argv[1])](given, got);
    for (int lane = 0; lane < results; lane++) {
      real size = 0, exact = truth(operands, lane, &size);
      real ulp = fabsl(got[lane] - exact) / last_place(fmaxl(fabsl(exact), size));
      double outcome[] = {got[lane], is_whole ? exact : rounded(exact), ulp};
      fwrite(outcome, sizeof outcome, 1, stdout);
    }
  }
}
