/* Exponentials: a polynomial on half a binade either side of 1, scaled by a power of two. */
//@ exp exp2 exp10
#include "exponential.h"

#include "fits/exp.h"
#include "fits/exp2.h"

real BUILTIN(exp)(real x) {
    x = clamp_magnitude(x, PICK(110, 760));
    real carried_n = carried_exponent(x);
    real r = exp_remainder(x, carried_n);
    return scale(mad(exp_fit(r), r, (real)1), carried_n);
}

real BUILTIN(exp2)(real x) {
    x = clamp_magnitude(x, EXP2_LIMIT);
    real carried_n = x + EXPONENT_ROUNDER;
    real r = x - (carried_n - EXPONENT_ROUNDER);
    return scale(mad(exp2_fit(r), r, (real)1), carried_n);
}

real BUILTIN(exp10)(real x) {
    x = clamp_magnitude(x, PICK(48, 330));
    real carried_n = mad(x, PICK(3.32192809f, 3.321928094887362), EXPONENT_ROUNDER);
    real n = carried_n - EXPONENT_ROUNDER;
    real r = mad(n, -LOG10_2_LOW, mad(n, -LOG10_2_HIGH, x));
    return scale(mad(exp10_fit(r), r, (real)1), carried_n);
}
