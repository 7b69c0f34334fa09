/* Cube roots and hypotenuses. Both scale their arguments away from the ends of the range. */
//@ cbrt hypot
#include "real.h"

/* Takes an estimate of a^(-1/3) to four times as many right digits. */
static real refine_inverse_cbrt(real y, real a) {
    real d = mad(-a * y, y * y, (real)1);
    return mad(y * d, mad(mad(d, (real)14 / 81, (real)2 / 9), d, (real)1 / 3), y);
}

real BUILTIN(cbrt)(real x) {
    bool is_small = fabs(x) < 1;
    real a = fabs(x) * (is_small ? TWO_TO(3 * (REAL_BITS - 8)) : TWO_TO(-3));
    /* Read as an integer, a number is nearly its scaled logarithm. This is right to 4%. */
    int top = (int)(as_word(a) >> (REAL_BITS - 32));
    float origin = (BIAS - 0.0505f) * 4 / 3 * (1 << (FRACTION_BITS + 32 - REAL_BITS));
    real y = as_real((word)(int)mad((float)top, -1.0f / 3, origin) << (REAL_BITS - 32));
    y = refine_inverse_cbrt(y, a);
#if REAL_BITS == 64
    y = refine_inverse_cbrt(y, a);
#endif
    real root = a * y * y;
    root = mad(mad(-root * root, root, a), y * y * ((real)1 / 3), root);
    root = flip_sign(root * (is_small ? TWO_TO(8 - REAL_BITS) : 2), x);
    return x == 0 || a == REAL_INFINITY ? x : root;
}

real BUILTIN(hypot)(real x, real y) {
    real larger = at_least(fabs(x), fabs(y));
    real unit = as_real(as_word(larger) & EXPONENT_MASK);
    unit = at_least(at_most(unit, TWO_TO(BIAS - 1)), MIN_NORMAL);
    real inverse = as_real(2 * as_word((real)1) - as_word(unit));
    real u = x * inverse;
    real v = y * inverse;
    /* A shader's sqrt need not be exact, but this must be if one side is zero. */
    real length = x == 0 || y == 0 ? fabs(x) + fabs(y) : sqrt(mad(u, u, v * v)) * unit;
    return isinf(x) || isinf(y) ? REAL_INFINITY : length;
}
