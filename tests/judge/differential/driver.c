// Calls two versions of each function on seeded inputs, and prints the first difference.
#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WORDS = 8 };
typedef void Function(const uint64_t *in, uint64_t *out);

struct test {
  Function *original, *lowered;
  // Of the inputs. `fraction` is 0 for integers.
  int width, fraction, rounds;
};
extern const struct test tests[];

static uint64_t next(void) {
  static uint64_t state = 1;
  uint64_t z = state += 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

// Runs, lone bits and their neighbours reach the carries and ties that uniform bits miss.
static uint64_t pattern(int width) {
  uint64_t all = ~0ull >> (64 - width), bit = 1ull << next() % width, bits;
  switch (next() % 6) {
    case 0: bits = 0; break;
    case 1: bits = bit + next() % 3 - 1; break;
    case 2: bits = bit | 1ull << next() % width; break;
    case 3: bits = next() & (bit - 1); break;
    case 4: bits = next() & ~(bit - 1); break;
    default: bits = next();
  }
  return (next() % 4 ? bits : ~bits) & all;
}

static uint64_t number(int width, int fraction) {
  if (!fraction) return pattern(width);
  int top = (1 << (width - fraction - 1)) - 1, bias = top / 2;
  int centres[] = {0, top, bias, bias, bias + fraction, bias / 2, bias - 14, bias - 126, next() % top};
  int spread = next() % 2 ? 2 : fraction + 4;
  int exponent = centres[next() % 9] + (int)(next() % (2 * spread + 1)) - spread;
  exponent = exponent < 0 ? 0 : exponent > top ? top : exponent;
  return (next() & 1) << (width - 1) | (uint64_t)exponent << fraction | pattern(fraction);
}

// The CPU's own conversions, for `llvm.fptrunc.round`, which llc lacks here.
#define NARROW(name, narrow, wide)                                                    \
  narrow name(wide x, int mode) {                                                     \
    volatile wide in = x;                                                             \
    volatile narrow by[5];                                                            \
    const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};        \
    for (int i = 3; i >= 0; i--) fesetround(modes[i]), by[i] = in;                    \
    by[4] = (wide)by[2] - x == x - (wide)by[3] ? by[x > 0 ? 2 : 3] : by[0];           \
    return by[mode];                                                                  \
  }
NARROW(narrow_double, float, double)

// A half's last place is a float's once 2^13 times its binade is added.
float round_to_half(double x, int mode) {
  if (!isfinite(x) || x == 0) return x;
  int place = ilogb(x) < -14 ? -24 : ilogb(x) - 10;
  double (*const by[])(double) = {rint, trunc, ceil, floor, round};
  double rounded = ldexp(by[mode](ldexp(x, -place)), place);
  int goes_in = mode == 1 || mode == (x > 0 ? 3 : 2);
  return fabs(rounded) <= 65504 ? rounded : copysign(goes_in ? 65504 : INFINITY, x);
}

int main(void) {
  for (const struct test *test = tests; test->original; test++) {
    int varies = 0, round = 0;
    uint64_t in[WORDS], last[WORDS] = {0};
    for (; round < test->rounds; round++) {
      uint64_t want[WORDS] = {0}, got[WORDS] = {0};
      for (int i = 0; i < 4; i++) in[i] = number(test->width, test->fraction);
      for (int i = 4; i < WORDS; i++) in[i] = next() % 2 ? pattern(64) : next() % 4400 - 2200;
      test->original(in, want);
      test->lowered(in, got);
      varies |= round && memcmp(want, last, sizeof want);
      memcpy(last, want, sizeof want);
      if (!memcmp(want, got, sizeof want)) continue;
      for (int i = 0; i < WORDS; i++) printf("%" PRIx64 " ", in[i]);
      for (int i = 0; i < WORDS; i++) {
        if (want[i] != got[i]) printf("[%d] want %" PRIx64 " got %" PRIx64 " ", i, want[i], got[i]);
      }
      break;
    }
    puts(round < test->rounds ? "" : varies ? "ok" : "the result never changes");
  }
}
