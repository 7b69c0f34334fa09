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

static real2 wide_log2(real x) {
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
    return (real2)(unless_log_is_special(sum.x, x), sum.y);
}

/* 2^(y * logarithm + extra), where `extra` is tiny. */
static real exp2_product(real2 logarithm, real y, real extra) {
    real rough = y * (logarithm.x + logarithm.y);
    real carried_n = clamp_magnitude(rough, EXP2_LIMIT) + EXPONENT_ROUNDER;
    real r = mad(y, logarithm.y, fma(y, logarithm.x, EXPONENT_ROUNDER - carried_n)) + extra;
    r = fabs(rough) > EXP2_LIMIT ? 0 : r;
    return scale(mad(exp2_fit(r), r, (real)1), carried_n);
}

real BUILTIN(powr)(real x, real y) {
    return exp2_product(wide_log2(x), y, -0.0f);
}

real BUILTIN(pow)(real x, real y) {
    real a = fabs(x);
    real result = y == 0 || a == 1 ? 1 : BUILTIN(powr)(a, y);
    bool is_whole = rint(y) == y;
    bool is_odd = is_whole && rint(0.5f * y) != 0.5f * y;
    result = is_odd ? flip_sign(result, x) : result;
    result = !is_whole && x < 0 && a < REAL_INFINITY ? REAL_NAN : result;
    return y == 2 ? x * x : result; /* a constant 2 folds all the rest away */
}

real BUILTIN(pown)(real x, int n) {
    real y = n;
    real y_low = (real)(n & ~255) - y + (real)(n & 255);
    real2 logarithm = wide_log2(fabs(x));
    real result = exp2_product(logarithm, y, y_low * logarithm.x);
    result = n & 1 ? flip_sign(result, x) : result;
    return n == 0 ? 1 : n == 2 ? x * x : result;
}

real BUILTIN(rootn)(real x, int n) {
    real y = 1 / (real)n;
    real y_low = fma(-y, (real)n, (real)1) * y;
    real2 logarithm = wide_log2(n & 1 ? fabs(x) : x);
    real result = exp2_product(logarithm, y, y_low * logarithm.x);
    return n == 0 ? REAL_NAN : n & 1 ? flip_sign(result, x) : result;
}
