// The host's own results, as the oracle.
//
//   runner compare FIRST COUNT   compares them with the lowered functions', and prints the faults
//   runner batch FIRST COUNT     writes the inputs, and then for each block each operation's checksum
//
// operations.h has `EACH(row)`, with a row(name, type, expression) for each operation.
#include "inputs.h"
#include "operations.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef u64 Function(u64, u64, u64);

#define DEFINE(name, type, expression)              \
  static u64 host_##name(u64 u, u64 v, u64 w) {    \
    OPERANDS;                                       \
    return of_##type(expression);                   \
  }                                                 \
  __attribute__((weak)) Function lowered_##name;
EACH(DEFINE)

#define ROW(name, ...) {#name, host_##name, lowered_##name},
static const struct {
  const char *name;
  Function *host, *lowered;
} OPERATIONS[] = {EACH(ROW)};
#define COUNT (sizeof OPERATIONS / sizeof *OPERATIONS)

static void compare(u64 first, u64 count) {
  int faults[COUNT] = {0};
  for (u64 number = first; number < first + count; number++) {
    Input in = input(number);
    for (size_t at = 0; at < COUNT; at++) {
      u64 want = OPERATIONS[at].host(in.u, in.v, in.w), got = OPERATIONS[at].lowered(in.u, in.v, in.w);
      if (got == want || faults[at]++ >= 3) continue;
      printf("%s(%016lx, %016lx, %016lx) is %016lx, not %016lx\n", OPERATIONS[at].name, in.u, in.v,
             in.w, got, want);
    }
  }
  printf("compared %lu\n", count * COUNT);
}

static u32 mix(u32 sum, u32 word) { return (sum ^ sum >> 15 ^ word) * 0x9E3779B1; }

static void batch(u64 first, u64 count) {
  u32(*sums)[COUNT] = calloc(count / BLOCK, sizeof *sums);
  for (u64 row = 0; row < count; row++) {
    Input in = input(first + row);
    fwrite(&in, sizeof in, 1, stdout);
    for (size_t at = 0; at < COUNT; at++) {
      u64 result = OPERATIONS[at].host(in.u, in.v, in.w);
      sums[row / BLOCK][at] = mix(mix(sums[row / BLOCK][at], result), result >> 32);
    }
  }
  fwrite(sums, sizeof *sums, count / BLOCK, stdout);
}

int main(int count, char **arguments) {
  if (count != 4) return 2;
  (strcmp(arguments[1], "batch") ? compare : batch)(atoll(arguments[2]), atoll(arguments[3]));
}
