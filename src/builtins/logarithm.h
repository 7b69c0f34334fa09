/* The steps that logarithms and powers share. */
#include "real.h"

/* Gives (f, e) with x = (1 + f) 2^e and 1 + f between sqrt(1/2) and sqrt(2), for a positive, finite
 * x. Both are finite for any x. */
static real2 split_near_one(real x) {
    bool is_denormal = x < MIN_NORMAL;
    word root_half = as_word(PICK(M_SQRT1_2_F, M_SQRT1_2));
    word bits = as_word(is_denormal ? x * TWO_TO(FRACTION_BITS) : x);
    bits += as_word((real)1) - root_half;
    real f = as_real((bits & FRACTION_MASK) + root_half) - 1;
    real carried_e = as_real(bits >> FRACTION_BITS | as_word(ROUNDER));
    return (real2)(f, carried_e - (is_denormal ? ROUNDER + BIAS + FRACTION_BITS : ROUNDER + BIAS));
}

/* `result`, unless the logarithm of x is infinite or NaN. */
static real unless_log_is_special(real result, real x) {
    real special = x == 0 ? -REAL_INFINITY : x < 0 ? REAL_NAN : x;
    return as_word(x) - 1 < EXPONENT_MASK - 1 ? result : special;
}
