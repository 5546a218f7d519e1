// Stand-ins for the dx.op functions, by DXIL's opcode numbers. They are correctly rounded, except
// under the models that lean.
#include "native.h"

#define DX_OP(result, name, symbol, ...)                     \
  result name(int op, __VA_ARGS__) __asm__("dx.op." symbol); \
  result name(int op, __VA_ARGS__)

static _Noreturn void unknown(int op) {
  fprintf(stderr, "DXIL has no opcode %d of this class and type\n", op);
  exit(1);
}

static real unary(int op, int width, real x) {
  if (op == 6) return fabsl(x);
  if (op == 7) return fminl(fmaxl(x, 0), 1);
  if (width == 64) unknown(op);
  switch (op) {
    case 12: return cosl(x);
    case 13: return sinl(x);
    case 14: return tanl(x);
    case 15: return acosl(x);
    case 16: return asinl(x);
    case 17: return atanl(x);
    case 18: return coshl(x);
    case 19: return sinhl(x);
    case 20: return tanhl(x);
    case 21: return exp2l(x);
    // Frc's range excludes 1, to which a tiny negative x would round.
    case 22: return round_to(width, x - floorl(x)) == 1 ? 1 - ulp_at(width, 0.5) : x - floorl(x);
    case 23: return log2l(x);
    case 24: return sqrtl(x);
    case 25: return 1 / sqrtl(x);
    case 26: return rintl(x);
    case 27: return floorl(x);
    case 28: return ceill(x);
    case 29: return truncl(x);
    default: unknown(op);
  }
}

// The error that Direct3D allows, or for what it leaves open, DXC's tests.
static real slack(int op, int width, real x, real exact) {
  if (x == 0 || !isfinite(x)) return 0;
  if (op >= 12 && op <= 20) return 0.0008L;
  if (op == 23 && x >= 0.5L && x <= 2) return 0x1p-21L;
  if (op == 21 || op == 23 || op == 25) return 0x1p-21L * fabsl(exact);
  return op == 24 ? ulp_at(width, exact) : 0;
}

static real binary(int op, real x, real y) {
  if (op == 35) return fmaxl(x, y);
  if (op == 36) return fminl(x, y);
  unknown(op);
}

static real tertiary(int op, int width, real x, real y, real z) {
  if (op == 46) return width == 64 ? (double)x * (double)y + (double)z : round_to(width, x * y) + z;
  if (op == 47 && width == 64) return fma(x, y, z);
  unknown(op);
}

static bool is_special(int op, int width, real x) {
  switch (op) {
    case 8: return isnan(x);
    case 9: return isinf(x);
    case 10: return isfinite(x);
    case 11: return isfinite(x) && fabsl(x) >= (width == 16 ? 0x1p-14 : 0x1p-126);
    default: unknown(op);
  }
}

#define FLOAT_OPS(type, width)                                                            \
  DX_OP(type, unary_##type, "unary.f" #width, type x) {                                   \
    real exact = unary(op, width, (double)x);                                             \
    return (double)lean(width, exact, slack(op, width, (double)x, exact));                \
  }                                                                                       \
  DX_OP(type, binary_##type, "binary.f" #width, type x, type y) {                         \
    return (double)binary(op, (double)x, (double)y);                                      \
  }                                                                                       \
  DX_OP(type, tertiary_##type, "tertiary.f" #width, type x, type y, type z) {             \
    return (double)round_to(width, tertiary(op, width, (double)x, (double)y, (double)z)); \
  }
FLOAT_OPS(half, 16)
FLOAT_OPS(float, 32)
FLOAT_OPS(double, 64)

DX_OP(bool, is_special_half, "isSpecialFloat.f16", half x) { return is_special(op, 16, (float)x); }
DX_OP(bool, is_special_float, "isSpecialFloat.f32", float x) { return is_special(op, 32, x); }

DX_OP(uint32_t, binary_i32, "binary.i32", uint32_t x, uint32_t y) {
  switch (op) {
    case 37: return (int32_t)x > (int32_t)y ? x : y;
    case 38: return (int32_t)x < (int32_t)y ? x : y;
    case 39: return x > y ? x : y;
    case 40: return x < y ? x : y;
    default: unknown(op);
  }
}

DX_OP(uint32_t, tertiary_i32, "tertiary.i32", uint32_t x, uint32_t y, uint32_t z) {
  if (op != 48 && op != 49) unknown(op);
  return x * y + z;
}

DX_OP(double, make_double, "makeDouble.f64", uint32_t low, uint32_t high) {
  if (op != 101) unknown(op);
  return BIT_CAST(double, (uint64_t)high << 32 | low);
}

// LLVM returns { i32, i32 } in two registers, which C does only for wider members.
struct words {
  uint64_t low, high;
};

DX_OP(struct words, split_double, "splitDouble.f64", double x) {
  if (op != 102) unknown(op);
  return (struct words){(uint32_t)BIT_CAST(uint64_t, x), BIT_CAST(uint64_t, x) >> 32};
}

DX_OP(uint32_t, legacy_narrow, "legacyF32ToF16", float x) {
  if (op != 130) unknown(op);
  return BIT_CAST(uint16_t, (half)(float)chop_to(16, x));
}

DX_OP(float, legacy_widen, "legacyF16ToF32", uint32_t bits) {
  if (op != 131) unknown(op);
  return BIT_CAST(half, (uint16_t)bits);
}
