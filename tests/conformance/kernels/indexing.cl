/* Work-item ids, and the index patterns that a vectoriser turns into whole-register accesses. Every
 * buffer is exactly as long as its accesses need. */
#include "twin.h"

kernel void ids(global long *out) {
    size_t i = ITEM;
    PUT(get_global_id(0)), PUT(get_global_id(1)), PUT(get_global_id(2)), PUT(get_global_id(3));
    PUT(get_global_size(i % 4)), PUT(get_global_offset(i % 4)), PUT(get_work_dim());
    int narrow = get_global_id(0);
    uint natural = get_global_id(0);
    PUT(narrow), PUT(natural), PUT(narrow < 0), PUT(natural < 10), PUT(narrow + 1L);
    PUT(narrow * 4), PUT(natural / 3), PUT((short)narrow), PUT(get_global_id(0) >> 31);
    PUT((float)get_global_id(0));
}
CASE(ids,
     "0 1 33 257 100003 33+5 70+1073741800 70+2147483600 70+4294967260 33+1099511627776 0x5 5x0 "
     "1x67 67x1 3x50 33x7+2x9 5x40+4294967294x2147483640 1x1x70 7x5x3 17x2x3+1x2x4294967295",
     OUT(long, 17 * n))

kernel void ids_in_groups(global long *out) {
    size_t i = ITEM;
    PUT(get_global_id(0)), PUT((int)get_global_id(0)), PUT((uint)get_global_id(0));
    PUT(get_group_id(0) * get_local_size(0) + get_local_id(0));
}
CASE(ids_in_groups, "100/50+2147483600 100/50+4294967260", OUT(long, 4 * n))

/* Consecutive items do not have consecutive addresses where an index wraps. */
kernel void wrapping_indices(global int *out, global const int *in, uint near_top, int near_max) {
    int i = get_global_id(0);
    PUT(in[(uchar)(i + 250)]), PUT(in[128 + (char)i]), PUT(in[(i + 3) & 63]), PUT(in[i % 37]);
    PUT(in[(ushort)(i + 65530) % 256]), PUT(in[i / 2 % 256]), PUT(in[(i ^ 1) & 255]);
    uint wrapped = near_top + i;
    PUT(wrapped < 256 ? in[wrapped] : -1);
    PUT(i >= 5 && i < 261 ? in[i - 5] : -1);
    PUT(i - 5U < 256 ? in[i - 5U] : -1);
    PUT(i < 256 ? in[255 - i] : -1);
    int overflowed = near_max + i;
    PUT(overflowed < INT_MIN + 256 ? in[(long)overflowed - INT_MIN] : -1);
    PUT(i < 2 ? in[i * 0x40000000 / 0x400000 % 255] : -1);
    PUT(i % 4 == 0 ? in[i * 0x40000000 + 3] : -1);
}
CASE(wrapping_indices, "1 33 257 1031", OUT(int, 14 * n), IN(int, 256), VALUE(uint, -7),
     VALUE(int, INT_MAX - 9))

#define STENCILS(T)                                                                                \
    kernel void stencils_##T(global T *out, global const T *in, int width, int height, int far) {  \
        int x = get_global_id(0), y = get_global_id(1), i = y * width + x;                         \
        int clamped = 0, wrapped = 0, bordered = 0;                                                \
        for (int dy = -1; dy <= 1; dy++) {                                                         \
            for (int dx = -far; dx <= far; dx++) {                                                 \
                int u = x + dx, v = y + dy;                                                        \
                int near_row = clamp(v, 0, height - 1), far_row = (v + height) % height;           \
                clamped = clamped * 3 + in[near_row * width + clamp(u, 0, width - 1)];             \
                wrapped = wrapped * 3 + in[far_row * width + (u + 3 * width) % width];             \
                if (u >= 0 && u < width && v >= 0 && v < height)                                   \
                    bordered = bordered * 3 + in[v * width + u];                                   \
            }                                                                                      \
        }                                                                                          \
        PUT(clamped), PUT(wrapped), PUT(bordered);                                                 \
        PUT(in[y * width + max(x - 1, 0)]), PUT(in[y * width + min(x + 1, width - 1)]);            \
        PUT(in[x == 0 ? i : i - 1]), PUT(in[x + 1 < width ? i + 1 : y * width]);                   \
        PUT(in[y * width + min((uint)x - 2, (uint)width - 1)]), PUT(in[abs(x - 1) % width]);       \
        PUT(in[min(2 * x, width - 1)]), PUT(in[clamp(width - 3 - x, 0, width - 1)]);               \
        PUT(in[x * height + y]);                                                                   \
    }                                                                                              \
    CASE(stencils_##T, "1..5x2 15..18x3 63..66x2 257x5 2x40", OUT(T, 12 * n), IN(T, n),            \
         VALUE(int, w), VALUE(int, h), VALUE(int, 1 + run % 3))

STENCILS(uchar)
STENCILS(int)

/* The gaps between a strided store's elements must keep their contents. */
#define STRIDES(T)                                                                                 \
    kernel void strides_##T(global T *out, global const T *two, global const T *three,             \
                            global const T *four, global T *triples, global T *gapped,             \
                            global T *reversed, int step) {                                        \
        int i = get_global_id(0), last = get_global_size(0) - 1;                                   \
        PUT(two[2 * i]), PUT(three[3 * i] + 2 * three[3 * i + 1] + 3 * three[3 * i + 2]);          \
        PUT(four[4 * i] - four[4 * i + 2]), PUT(three[step * i]), PUT(two[2 * (last - i)]);        \
        triples[3 * i] = four[4 * i + 2];                                                          \
        triples[3 * i + 2] = i;                                                                    \
        triples[3 * i + 1] += 1;                                                                   \
        gapped[5 * i] = 1;                                                                         \
        if (three[3 * i + 1] > 9)                                                                  \
            gapped[5 * i + 2] = three[3 * i];                                                      \
        reversed[last - i] = two[i];                                                               \
    }                                                                                              \
    CASE(strides_##T, "1..4 15..17 31..33 63..65 128 257", OUT(T, 5 * n), IN(T, 2 * n - 1),        \
         IN(T, 3 * n), IN(T, 4 * n - 1), IN(T, 3 * n), OUT(T, 5 * n - 2), OUT(T, n),               \
         VALUE(int, run % 4))

STRIDES(uchar)
STRIDES(short)
STRIDES(int)
STRIDES(long)

/* Whole vectors as elements, behind the usual test against a count. */
kernel void interleaved(global float4 *points, global uchar4 *pixels, global const widest2 *pairs,
                        global ushort8 *rows, int count) {
    int i = get_global_id(0);
    if (i < count) {
        uchar4 pixel = pixels[i];
        points[i] = MAKE(float4, PART(pixel, 3), PART(pixel, 0), i, PART(pairs[i], 0) > 1);
        if (PART(pixel, 1) & 1)
            pixels[i] = MAKE(uchar4, PART(pixel, 2), PART(pixel, 1), PART(pixel, 0), 255);
        rows[i] += rows[i] >> 3;
    }
}
CASE(interleaved, "3..6 18..20 66..68 260", OUT(float4, n - 3), IN(uchar4, n - 3),
     IN(widest2, n - 3), IN(ushort8, n - 3), VALUE(int, n - 3))

#define SCATTERED(T)                                                                               \
    {                                                                                              \
        global T *to = (global T *)out;                                                            \
        if (order[i] % 3)                                                                          \
            to[i * 7 % ITEMS] = ((global const T *)(end))[-1 - (int)order[i]];                     \
        out += ITEMS;                                                                              \
    }

/* Gathers of narrow elements reach the buffer's last byte, and must read no further. */
kernel void gather_and_scatter(global ulong *out, global const ulong *in, global const uint *order,
                               global const uchar *bytes) {
    int i = get_global_id(0);
    global const ulong *end = in + ITEMS;
    SCATTERED(uchar)
    SCATTERED(ushort)
    SCATTERED(uint)
    SCATTERED(ulong)
    PUT(bytes[order[i]]), PUT(((global const short *)in)[order[i]]);
}
CASE(gather_and_scatter, "1..6 33 257", OUT(ulong, 6 * n), IN(ulong, n), IN(uint, n, .below = n),
     IN(uchar, n))

kernel void rows_and_columns(global int *out, global const int *in, int width) {
    int i = get_global_id(0), along = 0, down = 0;
    for (int k = 0; k < width; k++) {
        along = along * 3 + in[i * width + k];
        down = down * 3 + in[k * ITEMS + i];
    }
    PUT(along), PUT(down), PUT(in[i / width * width + (width - 1 - i % width)]);
}
CASE(rows_and_columns, "1 33 257 64", OUT(int, 3 * n), IN(int, n * (1 + 6 * run)),
     VALUE(int, 1 + 6 * run))

/* Memory is contiguous along the last axis, which is the one for a CPU's lanes to follow. */
kernel void column_major(global int *out, global const int *in) {
    int x = FROM_OFFSET(0), y = FROM_OFFSET(1), z = FROM_OFFSET(2);
    int i = (x * get_global_size(1) + y) * get_global_size(2) + z, recent[3] = {x, y, z};
    recent[(uint)in[i] % 3] += in[max(i - 1, 0)];
    PUT(recent[0] + 3 * recent[1] + 5 * recent[2]), PUT(get_global_id(1) - get_global_id(2));
}
CASE(column_major, "1x1 3x67 70x5+1x9 33x257 2x3x70 5x2x17+1x2x3", OUT(int, 2 * n), IN(int, n))

/* Each item walks a range of its own, as in a sparse matrix, which a CPU may do without lanes. */
static int walk_row(global const uint *ends, global const int *in, int i, int *seen) {
    int sum = 0;
    for (uint k = ends[i] / 2; k < ends[i]; k++)
        sum += in[k];
    seen[sum & 3] += 1;
    return sum;
}

kernel void sparse_rows(global int *out, global const uint *ends, global const int *in) {
    int i = get_global_id(0), seen[4] = {0};
    PUT(walk_row(ends, in, i, seen)), PUT(seen[i & 3]);
}
CASE(sparse_rows, "1 33 257", OUT(int, 2 * n), IN(uint, n, .below = 41), IN(int, 40))

kernel void sparse_rows_in_groups(global int *out, global const uint *ends, global const int *in) {
    SHARED int tile[21];
    int i = get_global_id(0), seen[4] = {0};
    tile[get_local_id(0)] = walk_row(ends, in, i, seen);
    SYNC();
    PUT(tile[20 - get_local_id(0)]), PUT(seen[i & 3]);
}
CASE(sparse_rows_in_groups, "105/21", OUT(int, 2 * n), IN(uint, n, .below = 41), IN(int, 40))

/* Indices that stay close together without being evenly spaced, up to both ends of the buffer. */
kernel void resampling(global int *out, global const int *in, global const uchar *bytes, int count,
                       int step) {
    int i = get_global_id(0), at = min(i * step / 16, count - 1);
    PUT(in[at]), PUT(in[count - 1 - at]), PUT(bytes[at]), PUT(i % 5 ? in[at] : -1);
    PUT(*(global const uchar *)&in[at ^ (at + 1 < count)]);
}
CASE(resampling, "60..72 257 1031", OUT(int, 5 * n), IN(int, n + 1 & ~1), IN(uchar, n + 1 & ~1),
     VALUE(int, n + 1 & ~1), VALUE(int, 3 + 7 * run))

kernel void long_sums_as_indices(global int *out, global const int *in, global const uint *t) {
    int i = get_global_id(0);
    PUT(in[((t[0] + t[1] + t[2] + t[3]) + (t[4] + t[5] + t[6] + t[7])) +
           ((t[8] + t[9] + t[10]) + (t[11] + t[12] + i)) + 2]);
}
CASE(long_sums_as_indices, "1 33", OUT(int, n), IN(int, n + 28), IN(uint, 13, .below = 3))

kernel void byte_tables(global uchar *out, global const uchar *in, global const uchar *whole,
                        global const uchar *short_one) {
    int i = get_global_id(0);
    PUT(whole[in[i]]), PUT(in[i] < 100 ? short_one[in[i]] : 0);
}
/* Where a buffer ends with a page, the second launch's whole table lies on two. */
CASE(byte_tables, "1 257 33 4099", OUT(uchar, 2 * n), IN(uchar, n), IN(uchar, run == 1 ? 4096 + 77 : 256),
     IN(uchar, 100))

kernel void transposed(global int *out, global const int *in, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    out[x * height + y] = in[y * width + x];
}
CASE(transposed, "1x1 33x5 257x131", OUT(int, n), IN(int, n), VALUE(int, w), VALUE(int, h))

kernel void row_walks(global uint *out, global const uint *words, global const uchar *bytes,
                      int first, int length) {
    int i = get_global_id(0);
    uint sum = 1;
    for (int k = 0; k < length; k++)
        sum = sum * 3 + words[i * length + k];
    PUT(sum);
    for (size_t k = 1; k < (size_t)length; k++)
        sum += bytes[i * length + k] * bytes[i * length + k - 1];
    for (int k = 5; k < first; k++)
        sum ^= words[i * length + k];
    PUT(sum);
}
CASE(row_walks, "1 33 257 34 35 36 37 38 39 40 41 42", OUT(uint, 2 * n), IN(uint, n * (2 * run + 1)),
     IN(uchar, n * (2 * run + 1)), VALUE(int, -4), VALUE(int, 2 * run + 1))

kernel void gathered_pairs(global int *out, global const uint *places, global const uchar *bytes) {
    int i = get_global_id(0), at = i < 30 ? i : places[i] % 30;
    PUT(bytes[at] + 1000 * bytes[at + 1]);
}
CASE(gathered_pairs, "1 33 257", OUT(int, n), IN(uint, n), IN(uchar, 31))
