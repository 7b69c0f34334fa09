/* Exact functions that take numbers apart, put them together or choose between them. */
//@ frexp ilogb logb ldexp modf fract round nextafter fdim maxmag minmag nan
#include "real.h"

static bool is_ordinary(real x) {
    return x != 0 && isfinite(x);
}

real BUILTIN(frexp)(real x, int *exponent) {
    bool is_denormal = fabs(x) < MIN_NORMAL;
    word bits = as_word(is_denormal ? x * TWO_TO(FRACTION_BITS) : x);
    int biased = (int)((bits & EXPONENT_MASK) >> FRACTION_BITS);
    *exponent = is_ordinary(x) ? biased - (is_denormal ? BIAS - 1 + FRACTION_BITS : BIAS - 1) : 0;
    return is_ordinary(x) ? as_real((bits & ~EXPONENT_MASK) | as_word((real)0.5f)) : x;
}

int BUILTIN(ilogb)(real x) {
    int exponent;
    BUILTIN(frexp)(x, &exponent);
    return is_ordinary(x) ? exponent - 1 : x == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : INT_MAX;
}

real BUILTIN(logb)(real x) {
    return is_ordinary(x) ? (real)BUILTIN(ilogb)(x) : x == 0 ? -REAL_INFINITY : fabs(x);
}

/* The last factor is the largest step, so only it can round a result that is not zero. */
real BUILTIN(ldexp)(real x, int n) {
    int last = clamp(n, 1 - BIAS, BIAS);
    int middle = clamp(n - last, 1 - BIAS, BIAS);
    int first = clamp(n - last - middle, 1 - BIAS, BIAS);
    return x * TWO_TO(first) * TWO_TO(middle) * TWO_TO(last);
}

real BUILTIN(modf)(real x, real *whole) {
    *whole = trunc(x);
    return copysign(isinf(x) ? 0 : x - trunc(x), x);
}

real BUILTIN(fract)(real x, real *whole) {
    *whole = floor(x);
    real rest = at_most(x - floor(x), 1 - TWO_TO(-FRACTION_BITS - 1));
    return x == 0 || isinf(x) ? copysign((real)0, x) : rest;
}

real BUILTIN(round)(real x) {
    return trunc(x + copysign(as_real(as_word((real)0.5f) - 1), x));
}

real BUILTIN(nextafter)(real x, real y) {
    real next = as_real((x < y) == (x > 0) ? as_word(x) + 1 : as_word(x) - 1);
    next = x == 0 ? copysign(as_real((word)1), y) : next;
    return isnan(x) ? x : x == y || isnan(y) ? y : next;
}

real BUILTIN(fdim)(real x, real y) {
    return x <= y ? 0 : x - y;
}

real BUILTIN(maxmag)(real x, real y) {
    return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y);
}

real BUILTIN(minmag)(real x, real y) {
    return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y);
}

float nan_u32(uint code) {
    return as_float(code & 0x3fffff | 0x7fc00000);
}

double nan_u64(ulong code) {
    return as_double(code & 0x7ffffffffffff | 0x7ff8000000000000);
}
