/* Operators, relational built-ins and exact functions on floats, with infinities, NaNs, signed
 * zeros and subnormals among the operands. No product feeds a sum unless both are exact, since a
 * device may fuse the two. */
#include "twin.h"

#ifdef PLAIN_C
#define isequal(a, b) ((a) == (b))
#define isnotequal(a, b) ((a) != (b))
#define isordered(a, b) (!isunordered(a, b))
#endif

#define BINARY(a, b)                                                                               \
    PUT(a + b), PUT(a - b), PUT(a * b), PUT_TO(near, a / b), PUT(a < b ? a : b);                   \
    PUT(!(a >= b) ? a : b), PUT(copysign(a, b == b ? b : 1));                                      \
    PUT(a == b ? 0 : fmin(a, b)), PUT(a == b ? 0 : fmax(a, b));                                    \
    PUT((a < b) | (a <= b) << 1 | (a > b) << 2 | (a >= b) << 3 | (a == b) << 4 | (a != b) << 5 |   \
        !(a < b) << 6 | (a && b) << 7 | (a || b) << 8)

#define UNARY(a)                                                                                   \
    PUT(-a), PUT(!a), PUT(fabs(a)), PUT(floor(a)), PUT(ceil(a)), PUT(trunc(a)), PUT(rint(a));      \
    PUT_TO(near, sqrt(a)), PUT((bool)a)

/* Each of these is wrong for some operand if it is simplified as over the reals. */
#define NOT_IDENTITIES(a, b)                                                                       \
    PUT(a + 0), PUT(0 - a), PUT(a * 0), PUT(a - a), PUT(a + b - b), PUT(a == a), PUT(-(a - b));    \
    PUT(a + 1 + 1e9f - 1e9f), PUT(a * 3 * 5), PUT(a / 4), PUT_TO(near, a / a), PUT_TO(near, a / 3)

#define RELATIONS(a, b)                                                                            \
    PUT(isequal(a, b)), PUT(isnotequal(a, b)), PUT(isgreater(a, b)), PUT(isgreaterequal(a, b));    \
    PUT(isless(a, b)), PUT(islessequal(a, b)), PUT(islessgreater(a, b)), PUT(isordered(a, b));     \
    PUT(isunordered(a, b)), PUT(EITHER(, !!) isfinite(a)), PUT(EITHER(, !!) isinf(a));             \
    PUT(EITHER(, !!) isnan(a)), PUT(EITHER(, !!) isnormal(a)), PUT(EITHER(, !!) signbit(a))

#define OPERATORS(T, tolerance)                                                                    \
    kernel void operators_##T(global T *out, global T *near, global const T *in,                   \
                              global const T *whole) {                                             \
        int i = get_global_id(0);                                                                  \
        T a = in[2 + i], b = in[2 + ITEMS + i], u = in[0], v = in[1], c = whole[i];                \
        BINARY(a, b);                                                                              \
        BINARY(u, b);                                                                              \
        BINARY(u, v);                                                                              \
        UNARY(a);                                                                                  \
        UNARY(u);                                                                                  \
        NOT_IDENTITIES(a, b);                                                                      \
        RELATIONS(a, b);                                                                           \
        RELATIONS(u, v);                                                                           \
        PUT(fma(a, b, u)), PUT(fma(u, v, v));                                                      \
        PUT(fabs(a * b) < 1e-37f ? 0 : fma(a, b, -(a * b))); /* some devices flush */              \
        PUT(c * c + 3), PUT(5 - c * 7), PUT(c * 3 - c * c), PUT(EITHER(mad(c, c, c), c * c + c));  \
        PUT(c++), PUT(--c), PUT(c *= 2), PUT(c -= i), PUT(clamp(c, (T)-50, (T)70));                \
        PUT(min(c, (T)9)), PUT(max(c, (T)9));                                                      \
    }                                                                                              \
    CASE(operators_##T, "0..40 257 1031", OUT(T, 100 * n), OUT(T, 7 * n, .ulps = tolerance),       \
         IN(T, 2 + 2 * n), IN(T, n, .below = 1000))

OPERATORS(float, 3)
OPERATORS(double, 0)

kernel void reinterpret(global long *out, global const float *in, global const long *bits) {
    int i = get_global_id(0);
    float a = in[i] == in[i] ? in[i] : 1;
    long finite = bits[i] & ~(1L << 62 | 1L << 30);
    PUT(as_int(a)), PUT(as_uint(-a)), PUT(as_float((int)finite) < 0.5f);
    PUT(as_int(as_float(as_uint(a) & 0x7fffffff) + 1));
    IF_DOUBLE(PUT(as_long((double)a)), PUT(as_ulong(as_double(finite) * 2)));
}
CASE(reinterpret, "1 33 257", OUT(long, 6 * n), IN(float, n), IN(long, n))

/* A comparison with NaN is false, so it ends a loop. NVIDIA's GLSL compiler turned `!(k <= a)` into
 * `k > a`; the counters keep such a loop finite. */
kernel void loops_end_at_nan(global int *out, global const float *in) {
    int i = get_global_id(0), trips = 0, halvings = 0;
    float a = i % 3 ? in[i] : NAN, rest = a;
    for (float k = 1; k <= a; k++) {
        out[i] = trips;
        if (++trips == 50)
            break;
    }
    while (rest >= 1) {
        rest *= 0.5f;
        out[i] = halvings;
        if (++halvings == 50)
            break;
    }
    PUT(trips), PUT(halvings);
    if (!(a < 1))
        PUT(7);
}
CASE(loops_end_at_nan, "1 257", OUT(int, 3 * n), IN(float, n))
