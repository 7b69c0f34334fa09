/* The integer built-ins on every integer type. */
#include "twin.h"

#define FUNCTIONS_OF_TWO(a, b)                                                                     \
    PUT(min(a, b)), PUT(max(a, b)), PUT(add_sat(a, b)), PUT(sub_sat(a, b)), PUT(hadd(a, b));       \
    PUT(rhadd(a, b)), PUT(mul_hi(a, b)), PUT(rotate(a, b)), PUT(abs_diff(a, b));                   \
    PUT(abs(a)), PUT(clz(a)), PUT(popcount(a))

#define FUNCTIONS(T, more)                                                                         \
    kernel void functions_##T(global T *out, global long *wide, global const T *in) {              \
        int i = get_global_id(0);                                                                  \
        T a = in[2 + i], b = in[2 + ITEMS + i], c = in[2 + 2 * ITEMS + i], u = in[0], v = in[1];   \
        T low = min(b, c), high = max(b, c);                                                       \
        FUNCTIONS_OF_TWO(a, b);                                                                    \
        FUNCTIONS_OF_TWO(u, v);                                                                    \
        PUT(add_sat(a, u)), PUT(sub_sat(u, a)), PUT(rotate(a, u)), PUT(rotate(a, (T)3));           \
        PUT(mul_hi(a, (T)100)), PUT(clamp(a, low, high)), PUT(clamp(a, (T)3, (T)100));             \
        PUT(mad_hi(a, b, c)), PUT(mad_sat(a, b, c)), PUT(select(a, b, c));                         \
        PUT(bitselect(a, b, c));                                                                   \
        PUT_TO(wide, abs(a)), PUT_TO(wide, abs_diff(a, b)), PUT_TO(wide, add_sat(a, b));           \
        more;                                                                                      \
    }                                                                                              \
    CASE(functions_##T, "0..20 33 257 1031", OUT(T, 37 * n), OUT(long, 4 * n), IN(T, 2 + 3 * n))

#define JOINED(U) PUT_TO(wide, upsample(a, (U)b))
#define SHORT_PRODUCTS PUT(mul24(a >> 8, b >> 8)), PUT(mad24(a >> 8, b >> 8, c))

FUNCTIONS(char, JOINED(uchar))
FUNCTIONS(uchar, JOINED(uchar))
FUNCTIONS(short, JOINED(ushort))
FUNCTIONS(ushort, JOINED(ushort))
FUNCTIONS(int, JOINED(uint); SHORT_PRODUCTS)
FUNCTIONS(uint, JOINED(uint); SHORT_PRODUCTS)
FUNCTIONS(long, )
FUNCTIONS(ulong, )

kernel void packed_dots(global int *out, global const uint *in) {
    int i = get_global_id(0);
    uint a = in[1 + i], b = in[1 + ITEMS + i], u = in[0];
    PUT(dot_4x8packed_uu_uint(a, b)), PUT(dot_4x8packed_ss_int(a, b));
    PUT(dot_4x8packed_us_int(a, b)), PUT(dot_4x8packed_su_int(a, b));
    PUT(a + dot_4x8packed_us_int(b, u) + dot_4x8packed_su_int(a, 0x80ff017f));
    PUT(dot_4x8packed_ss_int(u, u)), PUT(dot_4x8packed_uu_uint(0xff80017f, 0x80ff7f02));
}
CASE(packed_dots, "1 33 1031", OUT(int, 7 * n), IN(uint, 1 + 2 * n))

/* Parts of one word, which the compiler may join with a single shift and mask. */
kernel void rejoined_fields(global uint *out, global const uint *in) {
    int i = get_global_id(0);
    uint a = in[i];
    PUT(a & 255 | (a >> 8 & 255) << 8 | (a >> 16 & 255) << 16 | a >> 24 << 24);
    PUT(a >> 8 & 255 | (a >> 16 & 255) << 8), PUT(a << 8 >> 16 | a >> 24 << 16);
    PUT((a & 15) << 20 | a >> 8 << 28), PUT(a >> 8 & 255 | a << 8), PUT(a << 31 << 9 | a << 30 << 10);
}
CASE(rejoined_fields, "1 257", OUT(uint, 6 * n), IN(uint, n))
