/* Exact remainders, by long division with digits nearly as wide as the fraction. */
//@ fmod remainder remquo
#include "real.h"

/* a mod d, for magnitudes. */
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

/* Gives (a - q d, q) for magnitudes. q is a / d rounded twice, so it may be the further of two
 * nearly as near integers; if it is huge, a multiple of 128 is left out. */
static real2 divide_roughly(real a, real d) {
    real q = rint(a / d);
    if (q > TWO_TO(FRACTION_BITS - 2)) {
        a = reduce_magnitude(a, 128 * d);
        q = rint(a / d);
    }
    return (real2)(fma(-q, at_most(d, PICK(FLT_MAX, DBL_MAX)), a), q);
}

real BUILTIN(fmod)(real x, real y) {
    real rest = divide_roughly(fabs(x), fabs(y)).x;
    return flip_sign(rest < 0 ? rest + fabs(y) : rest, x);
}

/* Gives seven bits of the quotient, as the specification asks. */
real BUILTIN(remquo)(real x, real y, int *quotient) {
    real2 rough = divide_roughly(fabs(x), fabs(y));
    bool is_off = 2 * fabs(rough.x) > fabs(y);
    real q = is_off ? rough.y + copysign((real)1, rough.x) : rough.y;
    int bits = isnan(rough.x) ? 0 : (int)(as_word(q + ROUNDER) & 127);
    *quotient = signbit(x) != signbit(y) ? -bits : bits;
    return flip_sign(is_off ? rough.x - copysign(y, rough.x) : rough.x, x);
}

real BUILTIN(remainder)(real x, real y) {
    int quotient;
    return BUILTIN(remquo)(x, y, &quotient);
}
