// Usage: kernel OP OPERAND_WIDTH RESULT_WIDTH LANES MODEL
// Reads `struct input`s, applies the kernel, and writes a `struct outcome` for each.
#define _GNU_SOURCE  // exp10l
#include "native.h"

enum { MAX_LANES = 64 };

struct operand {
  union {
    double number;
    uint64_t bits;
  };
  uint64_t is_bits;
};

struct input {
  struct operand a, b;
};

struct outcome {
  double got, want, ulp;
};

union lanes {
  half f16[MAX_LANES];
  float f32[MAX_LANES];
  double f64[MAX_LANES];
};

void apply(const union lanes *a, const union lanes *b, union lanes *result);

static real same(real x) { return x; }
static real reciprocal_root(real x) { return 1 / sqrtl(x); }

// OpenCL's powr: NaN for a negative base, for 0^0, inf^0 and 1^inf, and beside any NaN.
static real positive_power(real x, real y) {
  bool is_open = (x == 0 || isinf(x)) ? y == 0 : x == 1 && isinf(y);
  return x < 0 || is_open || isnan(x) || isnan(y) ? NAN : powl(fabsl(x), y);
}

static const struct reference {
  const char *op;
  real (*unary)(real);
  real (*binary)(real, real);
} references[] = {
    {"fptrunc", same},
    {"fpext", same},
    {"convert.to.fp16", same},
    {"convert.from.fp16", same},
    {"atan", atanl},
    {"tanh", tanhl},
    {"sin", sinl},
    {"cos", cosl},
    {"tan", tanl},
    {"asin", asinl},
    {"acos", acosl},
    {"sinh", sinhl},
    {"cosh", coshl},
    {"asinh", asinhl},
    {"acosh", acoshl},
    {"atanh", atanhl},
    {"exp10", exp10l},
    {"exp", expl},
    {"exp2", exp2l},
    {"log", logl},
    {"log2", log2l},
    {"log10", log10l},
    {"expm1", expm1l},
    {"log1p", log1pl},
    {"cbrt", cbrtl},
    {"rsqrt", reciprocal_root},
    {"erf", erfl},
    {"erfc", erfcl},
    {"tgamma", tgammal},
    {"lgamma", lgammal},
    {"hypot", 0, hypotl},
    {"powr", 0, positive_power},
    {"pown", 0, powl},
    {"frem", 0, fmodl},
    {"pow", 0, powl},
    {"atan2", 0, atan2l},
};

static const struct reference *find_reference(const char *op) {
  for (size_t i = 0; i < sizeof references / sizeof *references; i++)
    if (strcmp(references[i].op, op) == 0) return &references[i];
  fprintf(stderr, "no reference for %s\n", op);
  exit(1);
}

static void set_lane(union lanes *lanes, int width, int i, struct operand x) {
  if (width == 16) lanes->f16[i] = x.is_bits ? BIT_CAST(half, (uint16_t)x.bits) : (half)x.number;
  if (width == 32) lanes->f32[i] = x.is_bits ? BIT_CAST(float, (uint32_t)x.bits) : (float)x.number;
  if (width == 64) lanes->f64[i] = x.number;
}

static real lane(const union lanes *lanes, int width, int i) {
  return width == 16 ? (float)lanes->f16[i] : width == 32 ? lanes->f32[i] : lanes->f64[i];
}

int main(int argc, char **argv) {
  if (argc != 6 || atoi(argv[4]) > MAX_LANES) return 2;
  const struct reference *reference = find_reference(argv[1]);
  int from = atoi(argv[2]), to = atoi(argv[3]), lanes = atoi(argv[4]);
  model = atoi(argv[5]);

  struct input inputs[MAX_LANES];
  for (int count; (count = fread(inputs, sizeof *inputs, lanes, stdin)) > 0;) {
    union lanes a, b, result;
    for (int i = 0; i < lanes; i++) {
      set_lane(&a, from, i, inputs[i % count].a);
      set_lane(&b, from, i, inputs[i % count].b);
    }
    apply(&a, &b, &result);
    for (int i = 0; i < count; i++) {
      real x = lane(&a, from, i), y = lane(&b, from, i), got = lane(&result, to, i);
      real truth = reference->unary ? reference->unary(x) : reference->binary(x, y);
      struct outcome outcome = {got, round_to(to, truth), fabsl(got - truth) / ulp_at(to, truth)};
      fwrite(&outcome, sizeof outcome, 1, stdout);
    }
  }
}
