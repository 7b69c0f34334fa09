/* Stream kernels, which back ends widen to whole-register accesses: every element size, at every
 * length and with each buffer at its own distance from an aligned address. */
#include "twin.h"

/* In plain C a stream is a pointer, AT() its element, and an output starts as zero. */
#ifdef PLAIN_C
#define STREAM(T, name) const T *name
#define RESULT(T, name) T *name
#define AT(stream) stream[get_global_id(0)]
#define CLEAR(stream) AT(stream) = (typeof(*stream)){0}
#else
#define STREAM(T, name) T name<>
#define RESULT(T, name) out T name<>
#define AT(stream) stream
#define CLEAR(stream)
#endif

#define LENGTHS "0..70 127..130 255..258 1031 4099 70001"

#define MAP(name, A, B, R, expression)                                                             \
    kernel void name(STREAM(A, a), STREAM(B, b), RESULT(R, r)) {                                   \
        AT(r) = expression;                                                                        \
    }                                                                                              \
    CASE(name, LENGTHS, IN(A, n, .skew = run % 16), IN(B, n, .skew = run % 16),                    \
         OUT(R, n, .skew = run % 16))                                                              \
    CASE(name, LENGTHS, IN(A, n, .skew = run % 5), IN(B, n, .skew = run % 16),                     \
         OUT(R, n, .skew = run % 7))

typedef struct {
    uchar red, green, blue;
} color;

MAP(bytes, uchar, uchar, uchar, add_sat(AT(a), AT(b)))
MAP(signed_bytes, char, char, char, max(sub_sat(AT(a), AT(b)), (char)(AT(a) >> 2)))
MAP(blended_bytes, uchar, uchar, uchar, (AT(a) * 77 + AT(b) * 179 + 128) >> 8)
MAP(shorts, short, ushort, short, AT(a) < AT(b) ? AT(a) - AT(b) : abs_diff((ushort)AT(a), AT(b)))
MAP(floats, float, float, float, AT(a) - AT(b))
MAP(longs, long, widest, long, AT(a) + (AT(b) > 0))
MAP(widening, uchar, short, widest, AT(a) * AT(b))
MAP(narrowing, ulong, int, uchar, AT(a) >> 40 ^ AT(b))
MAP(pixels, uchar4, uchar, uchar4, AT(a) + AT(b))
MAP(wide_vectors, int8, short2, int8, AT(a) * (int)PART(AT(b), 1))
MAP(from_colors, color, uchar, uchar, (AT(a).red + 2 * AT(a).green + AT(a).blue) / 4 ^ AT(b))
MAP(to_colors, uchar, ushort, color, ((color){AT(a), AT(b), AT(b) >> 8}))

kernel void several_outputs(STREAM(uchar, a), int limit, RESULT(uchar, small), RESULT(int, steps),
                            RESULT(short, position)) {
    CLEAR(small);
    CLEAR(steps);
    AT(position) = EITHER(instance().x, get_global_id(0));
    if (AT(a) < limit) {
        AT(small) = AT(a);
        return;
    }
    for (uint rest = AT(a); rest % 7; rest /= 2)
        AT(steps) += 1;
}
CASE(several_outputs, LENGTHS, IN(uchar, n, .skew = run % 3), VALUE(int, 100),
     OUT(uchar, n, .skew = run % 16), OUT(int, n, .skew = run % 4), OUT(short, n))

/* The input keeps its value after the output, which is the same memory, has been assigned. */
kernel void in_place(STREAM(uchar, a), RESULT(uchar, r)) {
    EITHER(, uchar kept = AT(a));
    AT(r) = AT(a) + 1;
    AT(r) += EITHER(a, kept) * 2;
}
CASE(in_place, LENGTHS, IN(uchar, n, .skew = run % 16), ALIAS(uchar, n, .of = 0))
