/* Exact remainders, by long division with digits nearly as wide as the fraction. */
//@ fmod remainder remquo
#include "real.h"

/* a mod d, for magnitudes. The loop runs once unless the quotient is in the millions. */
static real reduce_magnitude(real a, real d) {
    real normal = d < MIN_NORMAL ? d * TWO_TO(FRACTION_BITS) : d;
    real digit_unit =
        as_real((as_word(normal) & FRACTION_MASK) | as_word(TWO_TO(2 - FRACTION_BITS)));
    real rest = a < REAL_INFINITY && d > 0 ? a : REAL_NAN;
    while (rest >= d) {
        real step = at_least(digit_unit * as_real(as_word(rest) & EXPONENT_MASK), d);
        rest = fma(-rint(rest / step), step, rest);
        rest = rest < 0 ? rest + step : rest;
    }
    return rest;
}

real BUILTIN(fmod)(real x, real y) {
    return flip_sign(reduce_magnitude(fabs(x), fabs(y)), x);
}

/* Gives seven bits of the quotient, as the specification asks. */
real BUILTIN(remquo)(real x, real y, int *quotient) {
    real d = fabs(y);
    real a = reduce_magnitude(fabs(x), 128 * d);
    real q = trunc(a / d);
    /* If the division rounded up to q, the rest is just below zero, and q is the nearest. */
    real rest = q == 0 ? a : fma(-q, d, a);
    bool is_odd = ((int)q & 1) != 0;
    bool rounds_up = rest > d - rest || (rest == d - rest && is_odd);
    int bits = isnan(rest) ? 0 : ((int)q + rounds_up) & 127;
    *quotient = signbit(x) != signbit(y) ? -bits : bits;
    return flip_sign(rounds_up ? rest - d : rest, x);
}

real BUILTIN(remainder)(real x, real y) {
    int quotient;
    return BUILTIN(remquo)(x, y, &quotient);
}
