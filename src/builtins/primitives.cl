/* Steps of other functions that a target may have an operation for. */
//@ rarely scale log_mantissa log_exponent
#include "real.h"

real BUILTIN(rarely)(real x) {
    return x;
}

/* x 2^n, for an x near 1 and an integer n of up to 1.5 times the largest exponent. */
real BUILTIN(scale)(real x, real n) {
    word two_exponents = as_word(n + (ROUNDER + 2 * BIAS));
    word first = two_exponents >> 1 << FRACTION_BITS;
    return x * as_real(first) * as_real((two_exponents << FRACTION_BITS) - first);
}

#define ROOT_HALF_BITS as_word(PICK(M_SQRT1_2_F, M_SQRT1_2))

/* The bits of x, made normal, and moved so that the exponent steps at sqrt(1/2). */
static word shifted_bits(real x) {
    real normal = x < MIN_NORMAL ? x * TWO_TO(FRACTION_BITS) : x;
    return as_word(normal) + (as_word((real)1) - ROOT_HALF_BITS);
}

/* With these two, x = mantissa 2^exponent, and the mantissa is between sqrt(1/2) and sqrt(2). Where
 * log(x) is infinite, so is the exponent; where it is NaN, so is one of them. */
real BUILTIN(log_mantissa)(real x) {
    return as_real((shifted_bits(x) & FRACTION_MASK) + ROOT_HALF_BITS);
}

real BUILTIN(log_exponent)(real x) {
    real carried = as_real(shifted_bits(x) >> FRACTION_BITS | as_word(ROUNDER));
    real exponent = carried - (x < MIN_NORMAL ? ROUNDER + BIAS + FRACTION_BITS : ROUNDER + BIAS);
    real special = x == 0 ? -REAL_INFINITY : x < 0 ? REAL_NAN : x;
    return x > 0 && x < REAL_INFINITY ? exponent : special;
}
