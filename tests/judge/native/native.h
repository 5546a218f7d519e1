// What the harness's C files share.
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef _Float16 half;

// Holds every type exactly, with at least 11 bits to spare.
typedef long double real;
_Static_assert(__LDBL_MANT_DIG__ >= 64, "the reference needs a long double wider than double");

// In the order of MODELS in models.js.
enum model { CORRECT, RECIPROCAL, DIVIDE_HIGH, DIVIDE_LOW, FUNCTIONS_HIGH, FUNCTIONS_LOW };
extern enum model model;

// A type is named by its width: 16, 32 or 64.
real ulp_at(int width, real x);
real round_to(int width, real x);
real chop_to(int width, real x);
// The furthest float within `slack` of x, on the side that the model leans to; or the nearest.
real lean(int width, real x, real slack);

#define BIT_CAST(type, value) __builtin_bit_cast(type, value)
