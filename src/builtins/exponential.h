/* The steps that the exponential functions share: x = n log(2) + r, and scaling by 2^n. */
#include "real.h"

/* n is carried as n + EXPONENT_ROUNDER, whose low bits are the sum of two biased exponents. */
#define EXPONENT_ROUNDER (ROUNDER + 2 * BIAS)

/* x * 2^n, where n may be up to twice the largest exponent, either way. */
static real scale(real x, real carried_n) {
    word both = as_word(carried_n) << FRACTION_BITS;
    word first = as_word(carried_n) >> 1 << FRACTION_BITS;
    return x * as_real(first) * as_real(both - first);
}

static real carried_exponent(real x) {
    return mad(x, LOG2_E, EXPONENT_ROUNDER);
}

static real exp_remainder(real x, real carried_n) {
    real n = carried_n - EXPONENT_ROUNDER;
    real r = mad(n, PICK(-0x1.62e4p-1f, -0x1.62e42fefa4p-1), x);
    return mad(n, PICK(-0x1.7f7d1cp-20f, 0x1.8432a1b0e2634p-43), r);
}

static real clamp_magnitude(real x, real limit) {
    return at_least(at_most(x, limit), -limit);
}

/* Past this, 2^x is zero or infinite. */
#define EXP2_LIMIT PICK(160, 1100)
