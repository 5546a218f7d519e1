// What the expressions in operations.js may use, and how their results become bits.
#include <stdint.h>

typedef double f64;
typedef float f32;
typedef uint64_t u64;
typedef int64_t i64;
typedef uint32_t u32;
typedef int32_t i32;

// Declared here, so that no header brings in an inline version of its own.
f64 sqrt(f64), fma(f64, f64, f64), fmod(f64, f64), fmin(f64, f64), fmax(f64, f64);
f64 floor(f64), ceil(f64), trunc(f64), rint(f64), round(f64), ldexp(f64, int);

#define AS(type, value) __builtin_bit_cast(type, value)

#define OPERANDS                                       \
  f64 x = AS(f64, u), y = AS(f64, v), z = AS(f64, w); \
  i64 s = u, t = v;                                    \
  f32 f = AS(f32, (u32)u);                             \
  i32 n = (i32)v >> 19

// All NaNs count as one.
static inline u64 of_f64(f64 x) { return AS(u64, x) << 1 > 0xFFEull << 52 ? -1 : AS(u64, x); }
static inline u64 of_f32(f32 x) { return AS(u32, x) << 1 > 0xFFu << 24 ? -1ull : AS(u32, x); }
static inline u64 of_u64(u64 x) { return x; }
static inline u64 of_i64(i64 x) { return x; }
static inline u64 of_u32(u32 x) { return x; }
static inline u64 of_i32(u32 x) { return x; }
static inline u64 of_bool(_Bool x) { return x; }

static inline f64 fraction_of(f64 x) {
  int exponent;
  return __builtin_frexp(x, &exponent);
}

static inline i32 exponent_of(f64 x) {
  int exponent;
  __builtin_frexp(x, &exponent);
  return exponent;
}

static inline f64 least(f64 x, f64 y) {
  return y != y || x < y || (x == y && __builtin_signbit(x)) ? x : y;
}

static inline f64 within(f64 x, f64 low, f64 high) {
  return x != x ? 0 : x < low ? low : x > high ? high : x;
}

static inline f64 floored_remainder(f64 x, f64 y) {
  f64 rest = fmod(x, y);
  return rest == 0 ? __builtin_copysign(0, y) : (rest < 0) != (y < 0) ? rest + y : rest;
}
