/* The geometric functions, for vectors of one to four components. */
//@ dot cross length distance normalize fast_length fast_distance fast_normalize
#include "real.h"

#if REAL_BITS == 32
#define OF_WIDTH(name, n) name##_f32x##n
#else
#define OF_WIDTH(name, n) name##_f64x##n
#endif
typedef real real1;

real OF_WIDTH(dot, 1)(real a, real b) {
    return a * b;
}

real OF_WIDTH(dot, 2)(real2 a, real2 b) {
    return mad(a.y, b.y, a.x * b.x);
}

real OF_WIDTH(dot, 3)(real3 a, real3 b) {
    return mad(a.z, b.z, OF_WIDTH(dot, 2)(a.xy, b.xy));
}

real OF_WIDTH(dot, 4)(real4 a, real4 b) {
    return mad(a.w, b.w, OF_WIDTH(dot, 3)(a.xyz, b.xyz));
}

/* Not fused, so that the product of a vector with itself is zero. */
real3 OF_WIDTH(cross, 3)(real3 a, real3 b) {
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

real4 OF_WIDTH(cross, 4)(real4 a, real4 b) {
    return (real4)(OF_WIDTH(cross, 3)(a.xyz, b.xyz), 0);
}

/* A power of two that brings a vector with this sum of squares well into range. */
static real rescuing_scale(real squares) {
    real small = squares < PICK(0x1p-100f, 0x1p-960) ? PICK(0x1p100f, 0x1p600) : 1;
    return squares == REAL_INFINITY ? PICK(0x1p-66f, 0x1p-514) : small;
}

static real inverse_power_of_two(real power) {
    return as_real(2 * as_word((real)1) - as_word(power));
}

#define MEASURES(n)                                                                                \
    static real squares##n(real##n v) {                                                            \
        return OF_WIDTH(dot, n)(v, v);                                                             \
    }                                                                                              \
    real OF_WIDTH(length, n)(real##n v) {                                                          \
        real scale = rescuing_scale(squares##n(v));                                                \
        return sqrt(squares##n(v * scale)) * inverse_power_of_two(scale);                          \
    }                                                                                              \
    real OF_WIDTH(distance, n)(real##n a, real##n b) {                                             \
        return OF_WIDTH(length, n)(a - b);                                                         \
    }                                                                                              \
    real OF_WIDTH(fast_length, n)(real##n v) {                                                     \
        return sqrt(squares##n(v));                                                                \
    }                                                                                              \
    real OF_WIDTH(fast_distance, n)(real##n a, real##n b) {                                        \
        return OF_WIDTH(fast_length, n)(a - b);                                                    \
    }                                                                                              \
    real##n OF_WIDTH(fast_normalize, n)(real##n v) {                                               \
        return v * (squares##n(v) == 0 ? 1 : rsqrt(squares##n(v)));                                \
    }                                                                                              \
    real##n OF_WIDTH(normalize, n)(real##n v) {                                                    \
        real scale = rescuing_scale(squares##n(v));                                                \
        if (scale != 1) {                                                                          \
            v *= scale;                                                                            \
            if (squares##n(v) == REAL_INFINITY) {                                                  \
                v = copysign(step(REAL_INFINITY, fabs(v)), v);                                     \
            }                                                                                      \
        }                                                                                          \
        return OF_WIDTH(fast_normalize, n)(v);                                                     \
    }

MEASURES(1)
MEASURES(2)
MEASURES(3)
MEASURES(4)
