/* The inverse trigonometric functions. Each helper takes the size of a half turn: pi, or 1. */
//@ asin acos atan atan2 asinpi acospi atanpi atan2pi
#include "real.h"

#include "fits/arc.h"

static bool is_steep(real x) {
    return fabs(x) > 0.5f;
}

/* asin(|x|), or acos(|x|) where x is steep. */
static real nearer_angle(real x, real half_turn) {
    real z = is_steep(x) ? mad(fabs(x), (real)-0.5f, (real)0.5f) : x * x;
    real s = is_steep(x) ? 2 * sqrt(z) : fabs(x);
    return mad(s * z, asin_fit(z), s) * (half_turn / PI);
}

static real arc_sine(real x, real half_turn) {
    real angle = nearer_angle(x, half_turn);
    return flip_sign(is_steep(x) ? half_turn / 2 - angle : angle, x);
}

static real arc_cosine(real x, real half_turn) {
    real angle = flip_sign(nearer_angle(x, half_turn), x);
    return is_steep(x) ? (x < 0 ? half_turn : 0) + angle : half_turn / 2 - angle;
}

/* The angle of a point in the first quadrant. */
static real slope_angle(real y, real x, real half_turn) {
    real t = (x < y ? x : y) / (y > x ? y : x);
    real angle = mad(t * (t * t), atan_fit(t * t), t) * (half_turn / PI);
    return x < y ? half_turn / 2 - angle : angle;
}

static real arc_tangent(real x, real half_turn) {
    return flip_sign(slope_angle(fabs(x), 1, half_turn), x);
}

static real point_angle(real y, real x, real half_turn) {
    real angle = slope_angle(fabs(y), fabs(x), half_turn);
    angle = fabs(x) == fabs(y) ? (y == 0 ? 0 : half_turn / 4) : angle;
    return flip_sign(signbit(x) ? half_turn - angle : angle, y);
}

#define IN_BOTH_UNITS(name, parameters, helper, ...)                                               \
    real BUILTIN(name) parameters {                                                                \
        return helper(__VA_ARGS__, PI);                                                            \
    }                                                                                              \
    real BUILTIN(name##pi) parameters {                                                            \
        return helper(__VA_ARGS__, 1);                                                             \
    }

IN_BOTH_UNITS(asin, (real x), arc_sine, x)
IN_BOTH_UNITS(acos, (real x), arc_cosine, x)
IN_BOTH_UNITS(atan, (real x), arc_tangent, x)
IN_BOTH_UNITS(atan2, (real y, real x), point_angle, y, x)
