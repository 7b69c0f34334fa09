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
    real carried_n = carried_exponent(a);
    real r = exp_remainder(a, carried_n);
    word twice_n = as_word(at_most(carried_n, EXPONENT_ROUNDER + 32)) * 2 - 4 * BIAS;
    real b = sign * as_real((BIAS - twice_n) << FRACTION_BITS);
    real z = r * r;
    real sinh_r = mad(r * z, sinh_fit(z), r);
    real sum = mad(1 - b, sinh_r, (1 + b) * (z * cosh_fit(z))) + (1 + b);
    return scale(sum, carried_n - 1);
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
