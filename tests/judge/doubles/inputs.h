// Seeded inputs, each a function of its number: every pair of special values, and then kinds that
// seek out ties, cancellation, subnormals, overflow, and exact or nearly exact results.
#include "common.h"

typedef struct {
  u64 u, v, w;
} Input;

#define SIGN (1ull << 63)
#define FRACTION ((1ull << 52) - 1)

static const f64 SIZES[] = {
    0, 0x1p-1074, 0x1p-1073, 0x1.8p-1073, 0x1p-1023, 0x0.fffffffffffffp-1022, 0x1p-1022,
    0x1.0000000000001p-1022, 0x1p-537, 0x1p-150, 0x1p-149, 0x1p-126, 0x1p-53, 0x1p-25, 0x1p-24,
    0x1.fffffffffffffp-2, 0.5, 0x1.fffffffffffffp-1, 1, 0x1.0000000000001p0, 1.5, 2, 2.5, 3, 65504,
    65520, 0x1p31, 0x1p32, 0x1.fffffffffffffp51, 0x1p52, 0x1p53, 0x1p63, 0x1p64, 0x1.fffffep127,
    0x1.ffffffp127, 0x1p512, 0x1p970, 0x1p1023, 0x1.fffffffffffffp1023, __builtin_inf(),
    __builtin_nan(""), __builtin_nans("1"), __builtin_nan("0x7ffffffffffff"),
    // The bits of integers at a word's ends; a float's infinity, NaN and -0 are among them.
    0x1p-1074 * 0x7F800000, 0x1p-1074 * 0x7FFFFFFF, 0x1p-1043, 0x1p-1074 * 0xFFFFFFFF, 0x1p-1042};
#define SPECIALS (2 * sizeof SIZES / sizeof *SIZES)

static u64 state;

// SplitMix64.
static u64 next(void) {
  u64 mixed = state += 0x9E3779B97F4A7C15;
  mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
  return mixed ^ mixed >> 31;
}

static i64 between(i64 low, i64 high) { return low + (i64)(next() % (u64)(high - low + 1)); }
static u64 special(u64 index) { return AS(u64, SIZES[index / 2]) | index << 63; }
static u64 near(f64 x) { return AS(u64, x) + between(-2, 2); }

// Random, or a few runs of ones, which make ties and long carries.
static u64 digits(void) {
  u64 bits = 0;
  for (int runs = between(0, 4); runs > 0; runs--) bits ^= -1ull << between(0, 63);
  switch (between(0, 2)) {
  case 0: return next();
  case 1: return next() << between(0, 63);
  default: return bits;
  }
}

// Of either sign. An exponent out of range gives a subnormal or the largest exponent.
static u64 scaled(i64 exponent) {
  u64 sign = next() & SIGN, fraction = digits() & FRACTION;
  if (exponent < -1022) return sign | (fraction | 1ull << 52) >> (exponent < -1080 ? 58 : -1022 - exponent);
  return sign | (u64)((exponent > 1023 ? 1023 : exponent) + 1023) << 52 | fraction;
}

static u64 integer(void) {
  u64 size = digits() >> between(0, 63);
  return between(0, 3) ? size : -size;
}

static Input input(u64 number) {
  state = number;
  state = next();
  if (number < SPECIALS * SPECIALS) {
    return (Input){special(number % SPECIALS), special(number / SPECIALS), special(next() % SPECIALS)};
  }
  i64 exponent = between(-1080, 1023), small = between(-3, 66);
  i64 edge = (i64[]){-1022, -1050, -1074, 1023}[between(0, 3)] + between(-3, 3);
  u64 u = scaled(exponent), v = scaled(between(-30, 30)), w = scaled(exponent + between(-130, 130));
  f64 x = AS(f64, u), y = AS(f64, v);
  switch (between(0, 13)) {
  case 0: return (Input){next(), next(), next()};
  case 1: return (Input){u, scaled(exponent + between(-66, 66)), w};
  case 2: return (Input){u, (u ^ (next() & SIGN)) + (digits() >> between(10, 63)), w};
  case 3: return (Input){u, v, near(-x * y)};
  case 4: return (Input){u, v, w};
  case 5: return (Input){u, scaled(edge - exponent), scaled(edge)};
  case 6: return (Input){u, scaled(exponent - edge), scaled(edge)};
  case 7: return (Input){near(x * y), v, w};
  case 8: return (Input){near((f64)(((long double)y + AS(f64, near(y))) * ((long double)y + y) / 4)), v, w};
  case 9: return (Input){scaled(small), scaled(between(-3, 66)), scaled(small)};
  case 10: return (Input){scaled((i64[]){-149, -126, -20, 15, 127}[between(0, 4)] + between(-6, 6)), v, w};
  case 11: return (Input){integer(), integer(), integer()};
  case 12: return v = integer(), (Input){v * (digits() >> between(0, 63)) + between(-1, 1), v, w};
  default: return (Input){between(0, 1) ? u : special(next() % SPECIALS), between(0, 1) ? v : special(next() % SPECIALS), special(next() % SPECIALS)};
  }
}
