/* The bits of the half that a number rounds to, toward zero (rtz), up (rtp) or down (rtn). */
//@ to_half
#include "real.h"

#define HALF_INFINITY 0x7c00
#define HALF_NAN 0x7e00

/* Scaled so that the last place of a half is 1, x is rounded by trunc, ceil or floor. A
 * carry runs on into the exponent. Finite numbers stop short of infinity if `saturates`. */
#define TO_HALF(name, to_integer, saturates)                                                       \
    ushort name(real x) {                                                                          \
        real bounded = clamp(x, (real)-0x1p16f, (real)0x1p16f);                                    \
        int exponent = max((int)(as_word(fabs(bounded)) >> FRACTION_BITS) - BIAS, -14);            \
        int bits =                                                                                 \
            ((exponent + 14) << 10) + (int)fabs(to_integer(bounded * TWO_TO(10 - exponent)));      \
        bits = min(bits, HALF_INFINITY - ((saturates) && !isinf(x)));                              \
        return (isnan(x) ? HALF_NAN : bits) | (signbit(x) ? 0x8000 : 0);                           \
    }

#if REAL_BITS == 32
#define IN_MODE(mode) to_half_f32_##mode
#else
#define IN_MODE(mode) to_half_f64_##mode
#endif

TO_HALF(IN_MODE(rtz), trunc, true)
TO_HALF(IN_MODE(rtp), ceil, x < 0)
TO_HALF(IN_MODE(rtn), floor, x > 0)
