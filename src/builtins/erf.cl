/* The error function and its complement. */
//@ erf erfc
#include "expm1.h"

#include "fits/erf.h"

real BUILTIN(erf)(real x) {
    real a = at_most(fabs(x), PICK(4, 6));
    return copysign(bounded_expm1(a * erf_fit(a), 0), x);
}

real BUILTIN(erfc)(real x) {
    real a = at_most(fabs(x), PICK(10.25f, 28));
    real inverse = 1 / (a + 3);
    real scaled = a == 0 ? 1 : inverse * erfc_fit((a - 3) * inverse);
    real square = a * a;
    real result = exp(-square) * mad(fma(-a, a, square), scaled, scaled);
    return x < 0 ? 2 - result : result;
}
