/* Exponentials: a polynomial on half a binade either side of 1, scaled by a power of two. */
//@ exp exp2 exp10
#include "device.h"
#include "exponential.h"

#include "fits/exp.h"
#include "fits/exp2.h"

/* e^(rough log(2) + rest), for a `rest` so small that its square does not count. The sum is NaN
 * where the result is infinite, or x is. */
static real refine_exp2(real rough, real rest) {
    real power = native_exp2((float)rough), better = mad(power, rest, power);
    return better > 0 ? better : power;
}

#define USES_HARDWARE (REAL_BITS == 32 && device_extras() & DEVICE_HAS_FINE_EXP2)

real BUILTIN(exp)(real x) {
    if (USES_HARDWARE)
        return refine_exp2(x * LOG2_E, mad(x * LOG2_E, 0x1.05c61p-29f, fma(x * LOG2_E, -LN2, x)));
    x = clamp_magnitude(x, PICK(110, 760));
    real n = nearest_integer(x, LOG2_E);
    real r = exp_remainder(x, n);
    return BUILTIN(scale)(mad(exp_fit(r), r, (real)1), n);
}

real BUILTIN(exp2)(real x) {
    if (USES_HARDWARE)
        return native_exp2((float)x);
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
