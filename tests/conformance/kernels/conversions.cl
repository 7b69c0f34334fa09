/* Conversions between all scalar types: casts, saturation, rounding modes and halves. */
#include "twin.h"

#ifdef PLAIN_C
static exact_real rounded(exact_real value, int mode) {
    return mode == FE_UPWARD     ? ceill(value)
           : mode == FE_DOWNWARD ? floorl(value)
           : mode == FE_TONEAREST ? rintl(value)
                                  : truncl(value);
}

#define SATURATED(T, a, suffix, mode)                                                              \
    (a != a ? 0 : (T)exact_min(exact_max(rounded(a, mode), LOWEST((T)0)), HIGHEST((T)0)))

#define DIRECTED(T, a, suffix, mode)                                                               \
    ({                                                                                             \
        volatile exact_real from = a;                                                              \
        fesetround(mode);                                                                          \
        volatile T to = from;                                                                      \
        fesetround(FE_TONEAREST);                                                                  \
        to;                                                                                        \
    })
#else
#define SATURATED(T, a, suffix, mode) convert_##T##_sat##suffix(a)
#define DIRECTED(T, a, suffix, mode) convert_##T##suffix(a)
#endif

#define EACH_INTEGER(F, a)                                                                         \
    F(char, a), F(uchar, a), F(short, a), F(ushort, a), F(int, a), F(uint, a), F(long, a),         \
        F(ulong, a)

#define CAST(T, a) PUT((T)a)
#define SATURATE_TO(T, a) PUT_AS("saturated " #T, out, SATURATED(T, a, , FE_TOWARDZERO))
#define IN_MODES(CONVERT, to, T, a)                                                                \
    PUT_AS(#T " rte", to, CONVERT(T, a, _rte, FE_TONEAREST)),                                      \
        PUT_AS(#T " rtz", to, CONVERT(T, a, _rtz, FE_TOWARDZERO)),                                 \
        PUT_AS(#T " rtp", to, CONVERT(T, a, _rtp, FE_UPWARD)),                                     \
        PUT_AS(#T " rtn", to, CONVERT(T, a, _rtn, FE_DOWNWARD))

/* Out of range, a cast from a float is unspecified. */
#define FITS(T, a) (a > ((T)-1 < 0 ? -TOP(T) : -1) && a < ((T)-1 < 0 ? TOP(T) : 2 * TOP(T)))
#define TOP(T) ((float)(1UL << (sizeof(T) * 8 - 1)))
#define CAST_IF_FITS(T, a) PUT_AS("cast to " #T, out, FITS(T, a) ? (T)a : 0)
#define SATURATE_IN_MODES(T, a) IN_MODES(SATURATED, out, T, a)

#define CONVERSIONS(T, CAST_TO, more)                                                              \
    kernel void from_##T(global long *out, global float *floats, global widest *doubles,           \
                         global const T *in) {                                                     \
        int i = get_global_id(0);                                                                  \
        T a = in[1 + i], u = in[0];                                                                \
        EACH_INTEGER(CAST_TO, a), EACH_INTEGER(CAST_TO, u), EACH_INTEGER(SATURATE_TO, a);          \
        PUT((bool)a), PUT_TO(floats, a), PUT_TO(floats, u), PUT_TO(doubles, a), PUT_TO(doubles, u);\
        more;                                                                                      \
    }                                                                                              \
    CASE(from_##T, "1..20 257 2053", OUT(long, 50 * n), OUT(float, 6 * n), OUT(widest, 6 * n),     \
         IN(T, 1 + n))

#define TO_FLOAT IN_MODES(DIRECTED, floats, float, a)
#define TO_DOUBLE IF_DOUBLE(IN_MODES(DIRECTED, doubles, double, a))
#define TO_INTEGERS                                                                                \
    SATURATE_IN_MODES(uchar, a), SATURATE_IN_MODES(short, a), SATURATE_IN_MODES(int, a),           \
        SATURATE_IN_MODES(uint, a), SATURATE_IN_MODES(long, a), SATURATE_IN_MODES(ulong, a)

CONVERSIONS(char, CAST, )
CONVERSIONS(uchar, CAST, )
CONVERSIONS(short, CAST, )
CONVERSIONS(ushort, CAST, )
CONVERSIONS(int, CAST, TO_FLOAT)
CONVERSIONS(uint, CAST, TO_FLOAT)
CONVERSIONS(long, CAST, TO_FLOAT; TO_DOUBLE)
CONVERSIONS(ulong, CAST, TO_FLOAT; TO_DOUBLE)
CONVERSIONS(float, CAST_IF_FITS, TO_INTEGERS)
CONVERSIONS(double, CAST_IF_FITS, TO_INTEGERS; TO_FLOAT)

#ifdef PLAIN_C
static float half_value(ushort bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                 : exponent     ? ldexpf(1024 + fraction, exponent - 25)
                                : ldexpf(fraction, -24);
    return bits >> 15 ? -size : size;
}

static ushort half_bits(float value, int mode) {
    ushort sign = signbit(value) ? 0x8000 : 0;
    int exponent = fabs(value) < 0x1p-14f ? -14 : ilogbf(value);
    if (isinf(value))
        return sign | 0x7c00;
    long bits = (exponent + 14L) * 1024 + fabsl(rounded(ldexpl(value, 10 - exponent), mode));
    bool may_overflow = mode == FE_TONEAREST || mode == (sign ? FE_DOWNWARD : FE_UPWARD);
    return sign | min(bits, may_overflow ? 0x7c00 : 0x7bff);
}
#endif

#define STORE_HALF(row, suffix, mode)                                                              \
    EITHER(vstore_half##suffix(a, row * ITEMS + i, (global half *)halves),                         \
           halves[row * ITEMS + i] = half_bits(a, mode))

kernel void halves(global float *out, global ushort *halves, global const ushort *bits,
                   global const float *in) {
    int i = get_global_id(0);
    PUT(EITHER(vload_half(i, (global const half *)bits), half_value(bits[i])));
    PUT(EITHER(vload_half(0, (global const half *)bits), half_value(bits[0])));
    float a = in[i] == in[i] ? in[i] * (i & 1 || fabs(in[i]) < 1e-30f ? 1 : 0x1p-20f) : 0;
    STORE_HALF(0, , FE_TONEAREST);
    STORE_HALF(1, _rtz, FE_TOWARDZERO);
    STORE_HALF(2, _rtp, FE_UPWARD);
    STORE_HALF(3, _rtn, FE_DOWNWARD);
}
CASE(halves, "1 33 4099", OUT(float, 2 * n), OUT(ushort, 4 * n), IN(ushort, n), IN(float, n))
