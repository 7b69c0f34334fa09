/* Powers, as 2^(y log2(x)). The exponent multiplies the logarithm's error by up to a thousand, so
 * both factors are carried as unevaluated sums of two numbers. */
//@ pow powr pown rootn
#include "exponential.h"
#include "logarithm.h"

#include "fits/exp2.h"
#include "fits/pow.h"

/* The first two coefficients of log2((1 + s) / (1 - s)). */
#define LINEAR_HIGH PICK(0x1.715476p+1f, 0x1.71547652b82fep+1)
#define LINEAR_LOW PICK(0x1.4ae0cp-25f, 0x1.777d0ffda0d24p-55)
#define CUBIC_HIGH 0x1.ec709dc3a03fdp-1
#define CUBIC_LOW 0x1.d27f05548af0cp-55

/* sum + a b, for a product that is less than the sum's first part, or a first part of zero. */
static real2 add_product(real2 sum, real a, real b) {
    real high = fma(a, b, sum.x);
    return (real2)(high, sum.y + fma(a, b, sum.x - high));
}

/* Gives two parts, and their sum. For an infinite logarithm only the sum counts. */
static real3 wide_log2(real x) {
    real2 parts = split_near_one(x);
    real f = parts.x;
    real inverse = 1 / (2 + f);
    real s = f * inverse;
    real s_low = fma(-s, f, mad(s, (real)-2, f)) * inverse;
    real z = s * s;
    real low = s_low * mad(z, LINEAR_HIGH, LINEAR_HIGH);
#if REAL_BITS == 32
    low = mad(s, mad(z, pow_cubic_fit(z), LINEAR_LOW), low);
    real2 sum = add_product((real2)(parts.y, low), s, LINEAR_HIGH);
#else
    real cube = s * z;
    real cube_low = mad(s, fma(s, s, -z), fma(s, z, -cube));
    low = mad(cube_low, CUBIC_HIGH, mad(s, LINEAR_LOW, low));
    low = mad(cube, mad(z, pow_quintic_fit(z), CUBIC_LOW), low);
    real2 sum = add_product(add_product((real2)(parts.y, low), s, LINEAR_HIGH), cube, CUBIC_HIGH);
#endif
    return (real3)(sum, sum.x + low);
}

/* 2^(y * logarithm + extra), where `extra` is tiny. */
static real exp2_product(real3 logarithm, real y, real extra) {
    real rough = y * logarithm.z;
    real n = clamp_magnitude(rough, EXP2_LIMIT) + ROUNDER - ROUNDER;
    real r = mad(y, logarithm.y, fma(y, logarithm.x, -n)) + extra;
    r = fabs(rough) > EXP2_LIMIT ? 0 : r;
    return BUILTIN(scale)(mad(exp2_fit(r), r, (real)1), n);
}

real BUILTIN(powr)(real x, real y) {
    return exp2_product(wide_log2(x), y, -0.0f);
}

/* pow(x, y), given powr(|x|, y). */
static real with_special_cases(real power, real x, real y) {
    bool is_whole = rint(y) == y;
    bool is_odd = is_whole && rint(0.5f * y) != 0.5f * y;
    power = y == 0 || fabs(x) == 1 ? 1 : power;
    power = is_odd ? flip_sign(power, x) : power;
    return !is_whole && x < 0 && x > -REAL_INFINITY ? REAL_NAN : power;
}

real BUILTIN(pow)(real x, real y) {
    real power = BUILTIN(powr)(fabs(x), y);
    if (signbit(x) || isnan(power)) {
        power = with_special_cases(BUILTIN(rarely)(power), x, y);
    }
    return y == 2 ? x * x : power; /* a constant 2 folds all the rest away */
}

real BUILTIN(pown)(real x, int n) {
    real y = n;
    real y_low = (real)(n & ~255) - y + (real)(n & 255);
    real3 logarithm = wide_log2(fabs(x));
    real result = exp2_product(logarithm, y, y_low * logarithm.x);
    result = n & 1 ? flip_sign(result, x) : result;
    return n == 0 ? 1 : n == 2 ? x * x : result;
}

real BUILTIN(rootn)(real x, int n) {
    real y = 1 / (real)n;
    real y_low = fma(-y, (real)n, (real)1) * y;
    real3 logarithm = wide_log2(n & 1 ? fabs(x) : x);
    real result = exp2_product(logarithm, y, y_low * logarithm.x);
    return n == 0 ? REAL_NAN : n & 1 ? flip_sign(result, x) : result;
}
