/* The first step of logarithms and powers. */
#include "real.h"

real BUILTIN(log_mantissa)(real x);
real BUILTIN(log_exponent)(real x);

/* Gives (f, e) with x = (1 + f) 2^e, as primitives.cl describes. Special values need no more care
 * than to reach the result. */
static real2 split_near_one(real x) {
    return (real2)(BUILTIN(log_mantissa)(x) - 1, BUILTIN(log_exponent)(x));
}
