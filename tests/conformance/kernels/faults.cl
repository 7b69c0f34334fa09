/* Kinds of wrong results that other compilers have shipped. */
#include "twin.h"

kernel void negative_remainder(global int *out, global const int *in, int minus_one, int width) {
    int i = get_global_id(0);
    PUT(-1 % 768);
    PUT(minus_one % 768);
    PUT(minus_one % width);
    PUT((i - 1) % 768);
    PUT((i - 1000) % width);
    PUT((i - 1000) % 256);
    PUT((i - 1000) / 256);
    PUT(((i - 1) % width + width) % width);
    PUT(in[i] % width);
    PUT(in[i] % -768);
    PUT((long)minus_one * (i + 1) % width);
}
CASE(negative_remainder, "0 1 33 257 2003", OUT(int, 11 * n), IN(int, n), VALUE(int, -1),
     VALUE(int, 768))

kernel void index_across_barrier_in_if(global int *out, global const int *in, int limit) {
    SHARED int tile[64];
    int mine = get_local_id(0);
    if (get_group_id(0) < limit) {
        int index = get_global_id(0) * 2 + (in[get_global_id(0)] & 1);
        tile[mine] = index;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[index] = tile[63 - mine];
    }
}
CASE(index_across_barrier_in_if, "0/64 64/64 448/64", OUT(int, 2 * n), IN(int, n), VALUE(int, 5))

kernel void min_max_tree(global int *out, global const int *in, int count) {
    SHARED int low[256];
    SHARED int high[256];
    int mine = get_local_id(0), i = get_global_id(0);
    low[mine] = i < count ? in[i] >> 8 : INT_MAX;
    high[mine] = i < count ? in[i] >> 8 : INT_MIN;
    for (int step = 128; step > 0; step >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (mine < step) {
            low[mine] = min(low[mine], low[mine + step]);
            high[mine] = max(high[mine], high[mine + step]);
        }
    }
    if (mine == 0) {
        out[2 * get_group_id(0)] = low[0];
        out[2 * get_group_id(0) + 1] = high[0];
    }
}
CASE(min_max_tree, "256/256 1280/256", OUT(int, 2 * groups), IN(int, n - 5, .below = 2000000000),
     VALUE(int, n - 5))
CASE(min_max_tree, "256/256 256/256 256/256", OUT(int, 2), IN(int, 1 + 16 * run),
     VALUE(int, 1 + 16 * run))

kernel void three_values_across_barrier(global long *out, global const long *in) {
    SHARED uint tile[343];
    int i = ITEM, mine = ITEM_IN_GROUP;
    uchar small = in[i] >> 3;
    float real = in[i] & 0xffff;
    long large = in[i] * 3 + mine;
    tile[mine] = large;
    barrier(CLK_LOCAL_MEM_FENCE);
    PUT(small + tile[342 - mine]);
    PUT((long)real);
    PUT(large);
}
CASE(three_values_across_barrier, "1029/343 14x7x14/7x7x7", OUT(long, 3 * n), IN(long, n))

kernel void store_before_continue(global int *out, global const int *in) {
    int i = get_global_id(0), last = -1;
    for (int k = 0; k < 8; k++) {
        if (in[i] >> k & 1) {
            out[i * 9 + k] = last;
            continue;
        }
        if (k == 5) {
            last = 100;
            continue;
        }
        last = k;
    }
    out[i * 9 + 8] = last;
}
CASE(store_before_continue, "1 33 257", OUT(int, 9 * n), IN(int, n))

typedef struct {
    int tag;
    short low, high;
    ulong words[3];
} record;

kernel void struct_read_as_words(global ulong *out, global const record *records,
                                 global const uint *choices, int offset) {
    int i = get_global_id(0);
    global const uchar *bytes = (global const uchar *)&records[i];
    PUT(*(global const ulong *)(bytes + offset));
    PUT(*(global const ulong *)(bytes + 8 * choices[i]));
    record copy = records[i];
    copy.high += 1;
    PUT(*(const ulong *)((const uchar *)&copy + offset));
    PUT(*(const ulong *)((const uchar *)&copy + 8 * choices[i]));
}
CASE(struct_read_as_words, "1 33 257 61", OUT(ulong, 4 * n), IN(record, n), IN(uint, n, .below = 4),
     VALUE(int, run * 8))

/* Each read must see the writes before it, whichever pointer made them. */
kernel void same_buffer_twice(global int *out, global const int *in, int count) {
    int i = get_global_id(0);
    int before = in[i];
    out[i] = before + 1;
    out[i] = in[i] * 3 + before;
    for (int k = 0; k < 3; k++)
        out[i] += in[i] ^ k;
    out[count + i] = 5;
    int between = in[count + i];
    out[count + i] = 7;
    out[2 * count + i] = between * 100 + in[count + i];
}
CASE(same_buffer_twice, "0 1 33 257", IN(int, 3 * n), ALIAS(int, 3 * n, .of = 0), VALUE(int, n))
CASE(same_buffer_twice, "33", IN(int, 3 * n), IN(int, 3 * n), VALUE(int, n))

/* One item, whose loop reads at a fixed address what it writes through another pointer. */
kernel void overlapping_views(global int *out, global const int *in, global const int *factor) {
    for (int k = 0; k < 40; k++)
        out[k] = in[k] + *factor;
}
CASE(overlapping_views, "1", IN(int, 40), ALIAS(int, 40, .of = 0),
     ALIAS(int, 1, .of = 0, .first = 17))

/* gcc 12 dropped the rounding wherever it could pair two of these up. */
kernel void double_through_float(global double *out, global const double *in) {
    int i = get_global_id(0);
    double first = (float)(in[0] / 3), second = (float)(in[1] / 3);
    out[2 + i] = (float)(in[2 + i] / 3);
    if (i == 0)
        out[0] = first, out[1] = second;
}
CASE(double_through_float, "1 33", OUT(double, 2 + n), IN(double, 2 + n))

/* Every item computes the same swapped bytes. */
kernel void uniform_byte_swap(global ushort *out, constant ushort *in) {
    for (int k = 0; k < 8; k++)
        out[8 * get_global_id(0) + k] = (in[k] & 0xff) << 8 | (in[k] & 0xff00) >> 8;
}
CASE(uniform_byte_swap, "1 33", OUT(ushort, 8 * n), IN(ushort, 8))

/* Each item swaps its own bytes, in several spellings. */
kernel void byte_swaps(global ushort *out, global const ushort *in) {
    int i = get_global_id(0);
    PUT((ushort)(in[i] >> 8 | in[i] << 8));
    PUT((in[i] & 0xff) << 8 | (in[i] & 0xff00) >> 8);
    PUT((ushort)(in[i] >> 8 | (uchar)in[i] * 256));
    PUT(EITHER(rotate(in[i], (ushort)8), (ushort)(in[i] >> 8 | in[i] << 8)));
    PUT(EITHER(as_ushort(as_uchar2(in[i]).yx), (ushort)(in[i] >> 8 | in[i] << 8)));
    PUT((ushort)(in[i] / 256 + in[i] * 256));
    global const uchar *bytes = (global const uchar *)in;
    PUT(bytes[2 * i] << 8 | bytes[2 * i + 1]);
}
CASE(byte_swaps, "1 33 257", OUT(ushort, 7 * n), IN(ushort, n))

kernel void byte_swaps_in_words(global uint *out, global const uint *in) {
    int i = get_global_id(0);
    PUT((in[i] & 0xff) << 8 | (in[i] >> 8 & 0xff));
    PUT(in[i] >> 24 | (in[i] >> 8 & 0xff00));
    PUT((in[i] & 0x00ff00ff) << 8 | (in[i] >> 8 & 0x00ff00ff));
    PUT(in[i] >> 24 | (in[i] >> 8 & 0xff00) | (in[i] & 0xff00) << 8 | in[i] << 24);
}
CASE(byte_swaps_in_words, "1 33 257", OUT(uint, 4 * n), IN(uint, n))

kernel void byte_swaps_alone(global ushort *out, global const ushort *in) {
    int i = get_global_id(0);
    out[i] = (ushort)(in[i] >> 8 | in[i] << 8);
}
CASE(byte_swaps_alone, "1 33 257", OUT(ushort, n), IN(ushort, n))
