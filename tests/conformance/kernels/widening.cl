/* The shapes of kernel in which a GPU thread takes several items. These launches are small, so they
 * are widened only with RUNNEL_LANES. */
#include "twin.h"

#define ROWS "64x3 48x2 37x5 5x2 64x2+3x1"

kernel void mirrored_and_halved(global uchar *out, global const uchar *in, int width) {
    int x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    global const uchar *row = in + 2 * y * width;
    out[y * width + width - 1 - x] = row[x / 2] + 3 * row[2 * x + 1] + row[width - x] + row[x & ~7];
}
CASE(mirrored_and_halved, ROWS, OUT(uchar, n), IN(uchar, 2 * n + 1), VALUE(int, w))

kernel void channels_with_a_border(global uchar *out, global const uchar *in, int width,
                                   int height) {
    int x = get_global_id(0), y = get_global_id(1), pitch = 3 * width;
    int inside = x > 0 && y > 0 && x < width - 1 && y < height - 1;
    for (int channel = 0; channel < 3; channel++) {
        int i = y * pitch + 3 * x + channel, value = in[i];
        if (inside)
            value = 5 * value - in[i - 3] - in[i + 3] - in[i - pitch] - in[i + pitch];
        out[i] = clamp(value, 0, 255);
    }
}
CASE(channels_with_a_border, "64x4 37x5 1x1", OUT(uchar, 3 * n), IN(uchar, 3 * n), VALUE(int, w),
     VALUE(int, h))

kernel void fields_in_place(global short *pairs, global uint *counts, global const uchar *table) {
    int i = get_global_id(0);
    pairs[2 * i] += table[pairs[2 * i + 1] & 255];
    if (pairs[2 * i] & 1)
        pairs[2 * i + 1] = pairs[2 * i];
    if (i % 48 < 20)
        atomic_add(counts + (pairs[2 * i + 1] & 3), i);
}
CASE(fields_in_place, "7 64 203", IN(short, 2 * n), IN(uint, 4), IN(uchar, 256))

kernel void over_the_grid(global uchar *out, global uint *sums, global const uchar *in, int count) {
    uint sum = 0;
    int i = get_global_id(0);
    for (; i < count; i += get_global_size(0)) {
        sum = sum * 3 + in[i];
        out[i] = sum;
    }
    sums[get_global_id(0)] = sum + i;
}
CASE(over_the_grid, "32 32 32 32 48 21", OUT(uchar, 200), OUT(uint, n), IN(uchar, 200),
     VALUE(int, run == 1 ? 96 : 37 * run))

kernel void indexed_as_in_cuda(global ushort *out, global const ushort *in, int width) {
    int x = get_group_id(0) * get_local_size(0) + get_local_id(0);
    size_t y = get_local_id(1) + get_local_size(1) * get_group_id(1);
    if (x < width)
        out[y * width + x] = in[y * width + x] + get_num_groups(0) + get_local_size(1);
}
CASE(indexed_as_in_cuda, "64x4/32x2 64x4/32x2+5x2 35x3/7x1", OUT(ushort, n), IN(ushort, n),
     VALUE(int, run == 1 ? w - 3 : w))

kernel void scan_and_sum_in_a_group(global uint *out, global const uchar *in, int count) {
    SHARED uint partial[256];
    SHARED uchar bytes[257];
    int id = get_local_id(0), i = get_global_id(0);
    partial[id] = bytes[id + 1] = i < count ? in[i] : 0;
    bytes[0] = 9;
    for (int step = 1; step < 256; step *= 2) {
        SYNC();
        uint before = id >= step ? partial[id - step] : 0;
        SYNC();
        partial[id] += before;
    }
    PUT(partial[id] + bytes[id]);
    for (int step = get_local_size(0) / 2; step > 0; step >>= 1) {
        SYNC();
        if (id < step)
            partial[id] ^= partial[id + step];
    }
    SYNC();
    if (i >= count)
        return;
    PUT(partial[0]);
}
CASE(scan_and_sum_in_a_group, "512/256 512/256", OUT(uint, 2 * n), IN(uchar, n),
     VALUE(int, run ? 301 : 480))

kernel void tiles_with_early_returns(global uint *out, global const uint *in, int width, int used) {
    SHARED uint tile[16][17];
    int x = get_local_id(0), y = get_local_id(1), i = get_global_id(1) * width + get_global_id(0);
    tile[y][x] = in[i];
    SYNC();
    if (x >= used)
        return;
    uint turned = tile[x][y];
    SYNC();
    tile[y][x] = turned;
    SYNC();
    out[i] = tile[15 - y][used - 1 - x];
}
CASE(tiles_with_early_returns, "32x32/16x16 32x16/16x16", OUT(uint, n), IN(uint, n), VALUE(int, w),
     VALUE(int, run ? 6 : 16))

kernel void remainders_of_round_numbers(global int *out, global const int *in, int size) {
    int i = get_global_id(0);
    out[i] = in[i % size] + i / size + (i < size) + 2 * ((uint)i >= (uint)-size) + (i - size) / 32 +
             ((i - size) >> 3) + (i - size) % 16;
}
CASE(remainders_of_round_numbers, "160 160 160", OUT(int, n), IN(int, n),
     VALUE(int, run == 2 ? 50 : run ? -32 : 48))

/* Each result is stored in a row of its own, so that it can be computed in packed form. */
#define PACKED(T, LOW, HIGH)                                                                       \
    kernel void packed_##T(global T *out, global const T *in, global const T *other, int bound) {  \
        int i = get_global_id(0), a = in[i], b = other[i], c = in[i + 1];                          \
        PUT(max(min(a, b), min(max(a, b), c))), PUT(min(a, bound)), PUT(clamp(a - b, LOW, HIGH));  \
        PUT(a + b), PUT(a - (b ^ c)), PUT(max(a, b) - min(a, b)), PUT(max(in[i], other[i]));       \
        PUT(add_sat(in[i], other[i])), PUT(sub_sat(in[i], other[i])), PUT(min(a + b, 300) & c);    \
        PUT((T)(a + b) < (T)c ? (T)(a + b) : (T)c), PUT(max(a & 0x7bff, b & 0x7bff));              \
        PUT(min(a & 0x7fff, b & 0x7fff));                                                          \
        PUT((a + 2 * c - 128 * in[i + 2] + 127 * in[i + 3] + 200 * a - 3 * b + bound) >> 5);       \
    }                                                                                              \
    CASE(packed_##T, "128 128", OUT(T, 14 * n), IN(T, n + 3), IN(T, n),                            \
         VALUE(int, run ? -70001 : 99))

PACKED(uchar, 0, 255)
PACKED(char, -128, 127)
PACKED(ushort, 0, 65535)
PACKED(short, -32768, 32767)

/* Weights at the ends of what each dot product takes, and past them. */
#define WEIGHTED(T)                                                                                \
    kernel void weighted_##T(global uint *out, global const T *in) {                               \
        int i = get_global_id(0);                                                                  \
        uint a = in[i], b = in[i + 1], c = in[i + 2], d = in[i + 3], e = in[i + 4];                \
        PUT(127 * a - 128 * b + 3 * c - d + 100 * e + 28 * e + 7);                                 \
        PUT(32639 * a - 32768 * b + 128 * c - 129 * d + 256 * e);                                  \
        PUT(32640 * a - 32769 * b + 383 * c + 384 * d + (e << 15) + (a << 8));                     \
        PUT(77 * (uchar)a + 150 * (uchar)b + 29 * (signed char)b + 300 * (signed char)c + 5 * d);  \
    }                                                                                              \
    CASE(weighted_##T, "128 77", OUT(uint, 4 * n), IN(T, n + 4))

WEIGHTED(uchar)
WEIGHTED(char)
WEIGHTED(ushort)
WEIGHTED(short)

/* Around a whole batch of trips, and with steps so long that a batch's reach would wrap. */
kernel void strides_of_any_length(global uint *out, global const uchar *in, uint end, uint step) {
    uint i = get_global_id(0), sum = 0, trips = 0;
    for (uint k = i; k < end; k += step, trips++)
        sum = sum * 5 + in[k % 251];
    PUT(sum), PUT(trips);
    for (int k = i - 9; k < (int)(end % 1000); k += step % 1000 + 1)
        sum = sum * 3 + in[(k + 9) % 251];
    PUT(sum);
}
CASE(strides_of_any_length, "40 40 40 40", OUT(uint, 3 * n), IN(uchar, 251),
     VALUE(uint, run < 2 ? 100 + 200 * run : 0xc0000000),
     VALUE(uint, run < 2 ? 9 : run == 2 ? 0x24924925 : 0x0c000000))

/* Rows start and end anywhere in a block. Some are empty, and the first ends with its buffer. */
#define OWN_ROWS(T, COUNTER)                                                                       \
    kernel void own_rows_##T(global uint *out, global const uchar *starts, global const T *values, \
                             global const ushort *others, int length) {                            \
        int i = get_global_id(0), first = starts[i] % length;                                      \
        COUNTER k, end = i ? min(first + i % 14 - 2, length) : length;                             \
        end = first + i % 14 < 2 ? 0 : end;                                                        \
        uint sum = 0;                                                                              \
        for (k = first; k < end; k++)                                                              \
            sum = sum * 3 + (uint)values[k] * starts[others[k] % 8] + k;                           \
        PUT(sum), PUT(k);                                                                          \
        for (k = first; k < end; k++) {                                                            \
            if (values[k] % 7 == 3)                                                                \
                break;                                                                             \
            sum += others[k];                                                                      \
            if (sum % 5 == 1)                                                                      \
                break;                                                                             \
        }                                                                                          \
        PUT(sum), PUT(k);                                                                          \
    }                                                                                              \
    CASE(own_rows_##T, "200 200", OUT(uint, 4 * n), IN(uchar, n), IN(T, 48 + 5 * run),             \
         IN(ushort, 48 + 5 * run), VALUE(int, 48 + 5 * run))

OWN_ROWS(uchar, int)
OWN_ROWS(uint, uint)
OWN_ROWS(ulong, size_t)

kernel void filter_of_any_length(global uint *out, global const uchar *in, int taps) {
    int i = get_global_id(0);
    uint sum = 0;
    for (int k = 1; k < taps; k++)
        sum = sum * 7 + in[i + k] * in[k];
    out[i] = sum;
}
CASE(filter_of_any_length, "32 32 32 35", OUT(uint, n), IN(uchar, n + 16), VALUE(int, 5 * run))

#ifdef PLAIN_C
typedef _Float16 half;
#endif

typedef union half_bits {
    ushort bits;
    half value;
} half_bits;

/* The inputs lose a bit of their exponents, and so are finite. */
kernel void packed_halves(global ushort *out, global const ushort *in, global const ushort *other) {
    int i = get_global_id(0);
    half_bits a = {in[i] & 0xbfff}, b = {other[i] & 0xbfff}, result;
    result.value = a.value + b.value;
    PUT(result.bits);
    result.value = result.value - a.value;
    PUT(result.bits);
    result.value = a.value * b.value;
    PUT(result.bits);
}
CASE(packed_halves, "256", OUT(ushort, 3 * n), IN(ushort, n), IN(ushort, n))

/* Every field gets the same treatment, with constants of its own. */
#define EVEN_FIELDS(T, FIELDS)                                                                     \
    kernel void even_fields_##T##FIELDS(global T *out, global const T *in, int gain) {             \
        int i = get_global_id(0);                                                                  \
        T values[FIELDS];                                                                          \
        for (int k = 0; k < FIELDS; k++)                                                           \
            values[k] = (in[FIELDS * i + k] < 100 ? k + 2 : gain) * out[FIELDS * i + k] + gain * (k + 2); \
        for (int k = 0; k < FIELDS; k++)                                                           \
            out[FIELDS * i + k] = values[k];                                                       \
    }                                                                                              \
    CASE(even_fields_##T##FIELDS, "3 203", IN(T, FIELDS *n), IN(T, FIELDS *n), VALUE(int, 9))

EVEN_FIELDS(uchar, 3)
EVEN_FIELDS(uchar, 8)
EVEN_FIELDS(uint, 4)
