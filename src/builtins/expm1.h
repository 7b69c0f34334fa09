/* e^x - 1 without cancellation. */
#include "exponential.h"

#include "fits/expm1.h"

/* Below -EXPM1_LIMIT the result is -1, and above EXPM1_LIMIT the 1 does not count. */
#define EXPM1_LIMIT PICK(20, 40)

/* (e^x - 1) / 2^halvings, where e^x / 2^halvings is a normal number. Zero loses its sign. */
static real bounded_expm1(real x, int halvings) {
    real carried_n = mad(x, LOG2_E, ROUNDER + (BIAS - halvings));
    real r = exp_remainder(x, carried_n - (ROUNDER + (BIAS - halvings)));
    real power = as_real(as_word(carried_n) << FRACTION_BITS);
    return mad(mad(r * r, expm1_fit(r), r), power, power - TWO_TO(-halvings));
}
