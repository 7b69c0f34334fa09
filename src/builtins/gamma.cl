/* The gamma function and its logarithm. With x = n + f, n being the nearest integer, the recurrence
 * leads from gamma(1 + f) to gamma(x) by factors that are all exact. */
//@ tgamma lgamma
#include "real.h"

#include "fits/gamma.h"

/* start (1 + f) (2 + f) ... (count + f). Rounding errors are collected, so that they do not grow
 * with the count. */
static real rising_product(real start, real f, real count) {
    real high = start;
    real low = 0;
    for (real k = 1; k <= count; k++) {
        real product = high * (k + f);
        low = mad(low, k + f, fma(high, k + f, -product));
        high = product;
    }
    return high + low;
}

static real recurrence_product(real start, real n, real f, real limit) {
    return rising_product(start, n > 0 ? f : -f, at_most(n > 0 ? n - 1 : -n, limit));
}

static bool is_negative_gamma(real x) {
    return signbit(x) && (x == 0 || rint(0.5f * floor(x)) != 0.5f * floor(x));
}

static bool is_negative_integer(real x) {
    return x < 0 && rint(x) == x;
}

real BUILTIN(tgamma)(real x) {
    real n = rint(x);
    real f = x - n;
    /* The product may be out of range where the result is not. */
    real start = fabs(n) > 8 ? PICK(0x1p-80f, 0x1p-200) : 1;
    real product = recurrence_product(start, n, f, PICK(46, 190));
    real inverse = mad(f, inverse_gamma_fit(f), (real)1);
    real result = n > 0 ? product / (inverse * start) : start / (inverse * product * fabs(f));
    result = is_negative_gamma(x) ? -result : result;
    return is_negative_integer(x) ? REAL_NAN : x == REAL_INFINITY ? x : result;
}

/* Keeps its relative accuracy around the zeros at 1 and 2. */
static real near_lgamma(real x) {
    real n = rint(x);
    real f = x - n;
    real product = recurrence_product(1, n, f, 8);
    real excess = f * inverse_gamma_fit(f);
    if (n > 0) {
        return log1p((product - 1 - excess) / (1 + excess));
    }
    return -log(mad(excess, product, product) * fabs(f));
}

static real far_lgamma(real x) {
    real a = fabs(x);
    real inverse = 1 / a;
    real log_a = log(a);
    real rest =
        mad(inverse, stirling_fit(inverse * inverse), PICK(0.41893853f, 0.4189385332046727));
    real result = mad(a - 0.5f, log_a - 1, rest);
    if (x < 0) {
        result = log(PI / fabs(sinpi(a))) - log_a - result;
    }
    return result;
}

real BUILTIN(lgamma)(real x) {
    real result = fabs(x) < 8 ? near_lgamma(x) : far_lgamma(x);
    return is_negative_integer(x) || isinf(x) ? REAL_INFINITY : result;
}

real BUILTIN(lgamma_r)(real x, int *sign) {
    *sign = x == 0 || is_negative_integer(x) ? 0 : is_negative_gamma(x) ? -1 : 1;
    return BUILTIN(lgamma)(x);
}
