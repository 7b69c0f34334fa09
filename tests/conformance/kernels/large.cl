/* Launches of over a million items, in which a GPU thread takes several items of a row or a loop.
 * Rows that are not a multiple of 16 must do without. */
#include "twin.h"

#define TAPS(T)                                                                                    \
    kernel void taps_##T(global T *out, global const T *in, int width, int height) {               \
        int x = get_global_id(0), y = get_global_id(1);                                            \
        if (x >= width || y >= height)                                                             \
            return;                                                                                \
        global const T *above = in + max(y - 1, 0) * width, *row = in + y * width;                 \
        T sum = above[clamp(x - 3, 0, width - 1)] + 3 * row[x == width - 1 ? 0 : x + 1];           \
        if (x > 20 && x != 500)                                                                    \
            sum ^= row[x - 9];                                                                     \
        out[y * width + x] = sum & 1 ? sum : sum - row[x];                                         \
    }                                                                                              \
    CASE(taps_##T, "1040x1024 1027x1031 48x22000", OUT(T, n), IN(T, n), VALUE(int, w),             \
         VALUE(int, h))

TAPS(uchar)
TAPS(ushort)
TAPS(uint)

kernel void columns(global uint *out, global const uint *weights, global const uint *in, int width,
                    int depth) {
    int x = get_global_id(0), y = get_global_id(1);
    uint sum = 0;
    for (int k = 0; k < depth; k++)
        sum += weights[y * depth + k] * in[k * width + x];
    out[y * width + x] = sum;
}
CASE(columns, "1024x1024 1030x1024", OUT(uint, n), IN(uint, 3 * h), IN(uint, 3 * w), VALUE(int, w),
     VALUE(int, 3))
