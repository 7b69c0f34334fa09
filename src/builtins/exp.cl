/* Exponentials: a polynomial on half a binade either side of 1, scaled by a power of two. */
//@ exp exp2 exp10
#include "exponential.h"

#include "fits/exp.h"
#include "fits/exp2.h"

real BUILTIN(exp)(real x) {
    x = clamp_magnitude(x, PICK(110, 760));
    real n = nearest_integer(x, LOG2_E);
    real r = exp_remainder(x, n);
    return BUILTIN(scale)(mad(exp_fit(r), r, (real)1), n);
}

real BUILTIN(exp2)(real x) {
    x = clamp_magnitude(x, EXP2_LIMIT);
    real n = x + ROUNDER - ROUNDER;
    return BUILTIN(scale)(mad(exp2_fit(x - n), x - n, (real)1), n);
}

real BUILTIN(exp10)(real x) {
    x = clamp_magnitude(x, PICK(48, 330));
    real n = nearest_integer(x, PICK(3.32192809f, 3.321928094887362));
    real r = mad(n, -LOG10_2_LOW, mad(n, -LOG10_2_HIGH, x));
    return BUILTIN(scale)(mad(exp10_fit(r), r, (real)1), n);
}
