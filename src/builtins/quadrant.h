/* Sines and cosines of an angle given as (r, carried q): r + q pi / 2, with r within pi / 4 of zero
 * and the integer q carried as q + ROUNDER. */
#include "real.h"

#include "fits/trig.h"

/* Up to here, reduce_near() is accurate. */
#define NEAR_LIMIT PICK(0x1p17f, 0x1p44)

static real2 reduce_near(real x) {
    real carried_q = mad(x, PICK(M_2_PI_F, M_2_PI), ROUNDER);
    real q = carried_q - ROUNDER;
    /* All three parts of pi / 2 are positive, which keeps the sign of a zero. */
    real r = fma(q, PICK(-0x1.921fb4p+0f, -0x1.921fb54442d18p+0), x);
    r = fma(q, PICK(-0x1.4442dp-24f, -0x1.1a62633145c06p-54), r);
    r = fma(q, PICK(-0x1.846988p-48f, -0x1.c1cd129024e08p-107), r);
    return (real2)(r, carried_q);
}

static real near_sin(real r) {
    return r * mad(r * r, sin_fit(r * r), (real)1);
}

static real near_cos(real r) {
    return mad(r * r, cos_fit(r * r), (real)1);
}

static bool is_odd_quadrant(real2 angle) {
    return (as_word(angle.y) & 1) != 0;
}

static real quadrant_sin(real2 angle) {
    real magnitude = is_odd_quadrant(angle) ? near_cos(angle.x) : near_sin(angle.x);
    return flip_sign(magnitude, as_real(as_word(angle.y) << (REAL_BITS - 2)));
}

static real quadrant_cos(real2 angle) {
    real magnitude = is_odd_quadrant(angle) ? near_sin(angle.x) : near_cos(angle.x);
    return flip_sign(magnitude, as_real((as_word(angle.y) + 1) << (REAL_BITS - 2)));
}

static real quadrant_tan(real2 angle) {
    real r = angle.x;
    real tangent = mad(r * (r * r), tan_fit(r * r), r);
    return is_odd_quadrant(angle) ? -1 / tangent : tangent;
}
