/* Logarithms, and the inverse hyperbolic functions. */
//@ log log2 log10 log1p asinh acosh atanh
#include "logarithm.h"

#include "fits/log.h"

/* log(1 + f) - f. A polynomial in f alone would be too long for double. */
static real log_tail(real f) {
#if REAL_BITS == 32
    return f * f * log_fit(f);
#else
    real s = f / (2 + f);
    real z = s * s;
    return s * mad(z, log_ratio_fit(z), -f);
#endif
}

real BUILTIN(log)(real x) {
    real2 parts = split_near_one(x);
    return mad(parts.y, LN2, parts.x + log_tail(parts.x));
}

real BUILTIN(log2)(real x) {
    real2 parts = split_near_one(x);
    return mad(parts.x, LOG2_E, log_tail(parts.x) * LOG2_E) + parts.y;
}

real BUILTIN(log10)(real x) {
    real2 parts = split_near_one(x);
    real log10_e = PICK(M_LOG10E_F, M_LOG10E);
    real small = mad(log_tail(parts.x), log10_e, parts.y * LOG10_2_LOW);
    return mad(parts.y, LOG10_2_HIGH, mad(parts.x, log10_e, small));
}

real BUILTIN(log1p)(real x) {
    real sum = 1 + x;
    real lost = (x - (sum - 1)) / sum; /* NaN where the result is infinite */
    real2 parts = split_near_one(sum);
    real small = parts.x + (log_tail(parts.x) + (lost < 1 ? lost : 1));
    return x == 0 ? x : mad(parts.y, LN2, small);
}

/* log(2 a) where a is so large that asinh and acosh equal it, else log(1 + excess). */
static real area(real a, real excess) {
    bool is_large = a > TWO_TO(REAL_BITS - 8);
    return BUILTIN(log1p)(is_large ? a : excess) + (is_large ? LN2 : 0);
}

real BUILTIN(asinh)(real x) {
    real a = fabs(x);
    return flip_sign(area(a, a + a * a / (1 + sqrt(mad(a, a, (real)1)))), x);
}

real BUILTIN(acosh)(real x) {
    real above = x - 1;
    return x < 1 ? REAL_NAN : area(x, above + sqrt(mad(above, above, above + above)));
}

real BUILTIN(atanh)(real x) {
    real a = fabs(x);
    return flip_sign(0.5f * BUILTIN(log1p)((a + a) / (1 - a)), x);
}
