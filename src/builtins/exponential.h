/* The steps that the exponential functions share: x = n log(2) + r, and scaling by 2^n. */
#include "real.h"

/* Past this, 2^x is zero or infinite. */
#define EXP2_LIMIT PICK(160, 1100)

real BUILTIN(scale)(real x, real n);

static real nearest_integer(real x, real factor) {
    return mad(x, factor, ROUNDER) - ROUNDER;
}

static real exp_remainder(real x, real n) {
    real r = mad(n, PICK(-0x1.62e4p-1f, -0x1.62e42fefa4p-1), x);
    return mad(n, PICK(-0x1.7f7d1cp-20f, 0x1.8432a1b0e2634p-43), r);
}

static real clamp_magnitude(real x, real limit) {
    return at_least(at_most(x, limit), -limit);
}
