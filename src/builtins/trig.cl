/* Sine, cosine and tangent, of radians and of half turns. */
//@ sin cos tan sincos sinpi cospi tanpi native_sin native_cos native_tan
#include "quadrant.h"

/* Multiplies by 1 / (2 pi), a digit at a time, and drops whole turns from each exact product. All
 * items use the same digit, so nothing is gathered. The sum is high + low + q / 4. */
static real2 reduce_far(real x) {
    real high = 0;
    real low = 0;
    real carried_q = ROUNDER;
    for (int step = 0; step < 2 * (int)(sizeof turn_digits / sizeof(real)); step++) {
        real digit = turn_digits[step >> 1];
        real term = x * digit;
        if (step & 1) {
            term = fma(x, digit, -term);
            x *= TWO_TO(-FRACTION_BITS - 1);
        }
        term -= rint(term);
        real sum = high + term;
        real added = sum - high;
        low += (high - (sum - added)) + (term - added);
        real quarters = rint(4 * sum);
        high = mad(quarters, (real)-0.25f, sum);
        carried_q += quarters;
    }
    real small = mad(high, PICK(-0x1.777a5cp-23f, 0x1.1a62633145c07p-52), low * (2 * PI));
    return (real2)(mad(high, 2 * PI, small), carried_q);
}

static real2 reduce_radians(real x) {
    real2 angle = reduce_near(x);
    if (fabs(x) > NEAR_LIMIT) {
        angle = reduce_far(x);
    }
    return angle;
}

real BUILTIN(sin)(real x) {
    return quadrant_sin(reduce_radians(x));
}

real BUILTIN(cos)(real x) {
    return quadrant_cos(reduce_radians(x));
}

real BUILTIN(tan)(real x) {
    return quadrant_tan(reduce_radians(x));
}

real BUILTIN(sincos)(real x, real *cosine) {
    real2 angle = reduce_radians(x);
    *cosine = quadrant_cos(angle);
    return quadrant_sin(angle);
}

real BUILTIN(native_sin)(real x) {
    return quadrant_sin(reduce_near(x));
}

real BUILTIN(native_cos)(real x) {
    return quadrant_cos(reduce_near(x));
}

real BUILTIN(native_tan)(real x) {
    return quadrant_tan(reduce_near(x));
}

static real2 reduce_half_turns(real x) {
    real within_turn = mad(rint(0.5f * x), (real)-2, x);
    real carried_q = mad(within_turn, (real)2, ROUNDER);
    return (real2)(mad(carried_q - ROUNDER, (real)-0.5f, within_turn) * PI, carried_q);
}

/* Adding zero makes a zero positive, as the specification wants at whole and half arguments. */
real BUILTIN(sinpi)(real x) {
    return flip_sign(quadrant_sin(reduce_half_turns(fabs(x))) + 0, x);
}

real BUILTIN(cospi)(real x) {
    return quadrant_cos(reduce_half_turns(fabs(x))) + 0;
}

/* A zero remainder is negative in quadrants 1 and 2: tanpi(0.5) is +inf, and tanpi(1) is -0. */
real BUILTIN(tanpi)(real x) {
    real2 angle = reduce_half_turns(fabs(x));
    real zero = flip_sign((real)0, as_real((as_word(angle.y) + 1) << (REAL_BITS - 2)));
    return flip_sign(quadrant_tan((real2)(angle.x == 0 ? zero : angle.x, angle.y)), x);
}
