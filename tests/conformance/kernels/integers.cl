/* Every operator on every integer type, with varying, uniform, linear and constant operands. */
#include "twin.h"

#define CAN_DIVIDE(T, a, b) (b != 0 && (b != (T)-1 || a != (T)(1UL << (sizeof(T) * 8 - 1))))

#define BINARY(T, a, b)                                                                            \
    PUT(a + b), PUT(a - b), PUT(a * b), PUT(a & b), PUT(a | b), PUT(a ^ b);                        \
    PUT(SHL(a, b)), PUT(SHR(a, b));                                                                \
    PUT((a < b) | (a <= b) << 1 | (a > b) << 2 | (a >= b) << 3 | (a == b) << 4 | (a != b) << 5);   \
    PUT((a && b) + 2 * (a || b)), PUT(a < b ? a : b);                                              \
    PUT(CAN_DIVIDE(T, a, b) ? a / b : 1), PUT(CAN_DIVIDE(T, a, b) ? a % b : 1)

#define WITH_CONSTANTS(T, a)                                                                       \
    PUT(-a), PUT(~a), PUT(!a), PUT(+a), PUT(0 - a), PUT(a * 0), PUT(a * 8), PUT(a * -3);           \
    PUT(a / 1), PUT(a / 2), PUT(a / 3), PUT(a / 7), PUT(a / 64), PUT(a / 255), PUT(a / -5);        \
    PUT(a % 1), PUT(a % 2), PUT(a % 10), PUT(a % 64), PUT(a % 768), PUT(a % -8), PUT(a / -4);      \
    PUT(a << 1), PUT(a << 7), PUT(a >> 1), PUT(a >> 7), PUT(a >> 9), PUT(a >> 31);                 \
    PUT(SHL(a, 33)), PUT(SHR(a, 67)), PUT(SHR(a, -1)), PUT(a << 4 >> 4), PUT(a >> 3 << 3);         \
    PUT(a + 1 > a), PUT(a < 0), PUT(a > 200), PUT(a == -1), PUT(a <= 127U), PUT(a * 2 / 2)

/* Narrow operands become int first, so nothing may be lost before the result is stored. */
#define PROMOTED(a, b)                                                                             \
    PUT((a + b) >> 1), PUT((a * b) >> 8), PUT((a - b) / 4), PUT(a + b > 255), PUT(a - b < 0);      \
    PUT((a * 77 + b * 150 + 128) >> 8), PUT(a + b > 127 ? 127 : a + b), PUT(~a >> 4);              \
    PUT_TO(wide, a), PUT_TO(wide, a + b), PUT_TO(wide, a * b), PUT_TO(wide, -a);                   \
    PUT_TO(wide, (long)a * b), PUT_TO(wide, a + 1U), PUT_TO(wide, a << 24), PUT_TO(wide, ~a)

#define ASSIGNMENTS(c, a, b)                                                                       \
    PUT(c = a), PUT(c += b), PUT(c *= b), PUT(c -= a), PUT(c >>= 2), PUT(c ^= b), PUT(c <<= 3);    \
    PUT(c |= a), PUT(c /= 3), PUT(c &= b), PUT(c %= 77), PUT(c++), PUT(--c), PUT(c--), PUT(++c)

#define OPERATORS(T)                                                                               \
    kernel void operators_##T(global T *out, global long *wide, global const T *in, T u) {         \
        int i = get_global_id(0);                                                                  \
        T a = in[2 + i], b = in[2 + ITEMS + i], v = in[0], t = in[1], c;                           \
        BINARY(T, a, b);                                                                           \
        BINARY(T, a, v);                                                                           \
        BINARY(T, v, b);                                                                           \
        BINARY(T, v, t);                                                                           \
        WITH_CONSTANTS(T, a);                                                                      \
        PROMOTED(a, b);                                                                            \
        ASSIGNMENTS(c, a, b);                                                                      \
        T linear = u + i;                                                                          \
        PUT(linear < v), PUT(linear >> 1), PUT(linear * 3), PUT_TO(wide, linear);                  \
        PUT(v / 7), PUT(v % 8), PUT(v >> 3), PUT(-v), PUT_TO(wide, v * t);                         \
    }                                                                                              \
    CASE(operators_##T, "0..20 33 257 1031", OUT(T, 128 * n), OUT(long, 10 * n), IN(T, 2 + 2 * n), \
         VALUE(T, (1UL << (sizeof(T) * 8 - 1) << run % 2) - 9))

OPERATORS(char)
OPERATORS(uchar)
OPERATORS(short)
OPERATORS(ushort)
OPERATORS(int)
OPERATORS(uint)
OPERATORS(long)
OPERATORS(ulong)

/* The usual arithmetic conversions, literals' types, and bool. */
kernel void mixed_types(global long *out, global const long *in) {
    int i = get_global_id(0);
    char c = in[i];
    ushort s = in[i] >> 8;
    int a = in[i] >> 20;
    uint b = in[ITEMS + i];
    long l = in[ITEMS + i];
    bool is_set = in[i] & 0x100000100, is_less = c < s;
    PUT(c + s), PUT(c * b), PUT(a + b), PUT(a < b), PUT(a < l), PUT(b + l), PUT(c < 1U);
    PUT(a / (b | 1)), PUT(l % (s | 1)), PUT(a < 0x80000000), PUT(a < 2147483648), PUT(a + 1UL);
    PUT(is_less ? a : b), PUT(is_less ? c : l), PUT(SHL(a, l)), PUT(SHR(l, c)), PUT(s * s);
    PUT(is_set), PUT(is_set + is_less), PUT(-is_set), PUT(~is_less), PUT(is_set == is_less);
    PUT(is_set ^ is_less), PUT(is_set < is_less), PUT(is_set += 2), PUT((a++, a)), PUT('a' + c);
    PUT(sizeof(c + c)), PUT(sizeof(a + l)), PUT(c += 0.5f * (s & 3)), PUT(s /= -1L);
}
CASE(mixed_types, "1 33 257", OUT(long, 32 * n), IN(long, 2 * n))

/* The quotients are unspecified, so only their neighbours and the launch's survival are checked. */
#define UNSPECIFIED(T, a, b)                                                                       \
    {                                                                                              \
        T x = a, y = b, result = EITHER(x / y + x % y, is_defined ? x / y + x % y : 0);            \
        sink[i] = result;                                                                          \
        sink[i] = is_defined ? sink[i] : 0;                                                        \
        PUT(sink[i]);                                                                              \
    }

kernel void division_never_traps(global long *out, global volatile long *sink,
                                 global const int *in, int zero, int minus_one) {
    int i = get_global_id(0), divisor = in[i];
    bool is_defined = divisor != 0;
    UNSPECIFIED(uchar, i, divisor)
    UNSPECIFIED(int, i, divisor)
    UNSPECIFIED(uint, i, divisor)
    UNSPECIFIED(long, i, divisor)
    UNSPECIFIED(ulong, i, divisor)
    is_defined = divisor > 0;
    UNSPECIFIED(int, INT_MIN, 2 * divisor - 1)
    UNSPECIFIED(long, LONG_MIN, 2 * divisor - 1)
    is_defined = false;
    UNSPECIFIED(int, i, zero)
    UNSPECIFIED(int, minus_one, zero)
    UNSPECIFIED(ulong, minus_one, zero)
    UNSPECIFIED(int, INT_MIN + zero, minus_one)
    UNSPECIFIED(long, LONG_MIN + zero, minus_one)
    UNSPECIFIED(int, i, 0)
    if (i < 0 || zero)
        PUT(100 / zero);
}
CASE(division_never_traps, "1 33 257", OUT(long, 14 * n), OUT(long, n), IN(int, n, .below = 3),
     VALUE(int, 0), VALUE(int, -1))
