/* sub_group_matrix_mad(). Every sum is a small whole number, so its order does not matter. */
#include "twin.h"

#define LANE (ITEM_IN_GROUP % 32)
#define PUT_SUMS(c)                                                                                \
    PUT(PART(c, 0)), PUT(PART(c, 1)), PUT(PART(c, 2)), PUT(PART(c, 3)), PUT(PART(c, 4)),           \
        PUT(PART(c, 5)), PUT(PART(c, 6)), PUT(PART(c, 7))

#ifdef PLAIN_C
typedef _Float16 half;
#define sub_group_matrix_mad(a, a_pitch, b, b_pitch, c)                                            \
    ({                                                                                             \
        typeof(c) sums = c;                                                                        \
        for (int part = 0; part < 8; part++)                                                       \
            for (int k = 0; k < 16; k++)                                                           \
                sums[part] += (int)(a)[(LANE / 4 + part / 4 * 8) * (a_pitch) + k] *                \
                              (int)(b)[k * (b_pitch) + LANE % 4 * 4 + part % 4];                   \
        sums;                                                                                      \
    })
#endif

/* Each 32 items take tiles of their own. */
kernel void bytes(global int *out, global const uint *words, int pitch) {
    int i = ITEM, own = ITEM_IN_GROUP / 32 * 4;
    SHARED uint tile[256];
    for (int k = ITEM_IN_GROUP; k < 256; k += GROUP_ITEMS)
        tile[k] = words[256 + k];
    SYNC();
    global const char *far = (global const char *)words + own;
    local const char *near = (local const char *)tile + own;
    int8 c = MAKE(int8, i, 1, 2, 3, 4, 5, 6, 7);
    c = sub_group_matrix_mad(far, pitch, near, 20, c);
    c = sub_group_matrix_mad(near, 16, far, pitch, c);
    PUT_SUMS(c);
}
CASE(bytes, "128/64 16x4/16x4", OUT(int, 8 * n), IN(uint, 512), VALUE(int, 36))

kernel void halves(global float *out, global const char *values, global uint *words) {
    int i = ITEM, own = ITEM_IN_GROUP / 32 * 2;
    SHARED uint tile[256];
    global half *far = (global half *)words;
    local half *near = (local half *)tile;
    for (int k = ITEM_IN_GROUP; k < 512; k += GROUP_ITEMS)
        far[k] = values[k], near[k] = values[512 + k];
    SYNC();
    float8 c = MAKE(float8, i, 1, 2, 3, 4, 5, 6, 7);
    c = sub_group_matrix_mad(near + own, 18, near + 32, 24, c);
    c = sub_group_matrix_mad(far + own, 16, far + 2, 30, c);
    PUT_SUMS(c);
}
CASE(halves, "64/64", OUT(float, 8 * n), IN(char, 1024), OUT(uint, 256))
