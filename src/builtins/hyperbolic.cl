/* The hyperbolic functions, and expm1. */
//@ expm1 sinh cosh tanh
#include "expm1.h"

#include "fits/hyperbolic.h"

real BUILTIN(expm1)(real x) {
    real halved = bounded_expm1(at_least(at_most(x, PICK(89, 710)), -EXPM1_LIMIT), 1);
    return fabs(x) < TWO_TO(-60) ? x : halved + halved;
}

/* (e^a + sign e^-a) / 2. With a = n log(2) + r and b = sign / 4^n, that is
 * 2^(n - 1) ((1 + b) cosh(r) + (1 - b) sinh(r)), which needs no division. */
static real half_sum_of_exponentials(real a, real sign) {
    a = at_most(a, PICK(90, 711));
    real n = nearest_integer(a, LOG2_E);
    real r = exp_remainder(a, n);
    real b =
        sign * as_real(as_word(mad(at_most(n, 32), (real)-2, ROUNDER + BIAS)) << FRACTION_BITS);
    real z = r * r;
    real sinh_r = mad(r * z, sinh_fit(z), r);
    real sum = mad(1 - b, sinh_r, (1 + b) * (z * cosh_fit(z))) + (1 + b);
    return BUILTIN(scale)(sum, n - 1);
}

real BUILTIN(sinh)(real x) {
    return flip_sign(half_sum_of_exponentials(fabs(x), -1), x);
}

real BUILTIN(cosh)(real x) {
    return half_sum_of_exponentials(fabs(x), 1);
}

real BUILTIN(tanh)(real x) {
    real grown = bounded_expm1(at_most(2 * fabs(x), EXPM1_LIMIT), 0);
    return flip_sign(grown / (grown + 2), x);
}
