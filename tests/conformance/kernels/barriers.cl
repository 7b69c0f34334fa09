/* Barriers and local memory. A barrier may stand wherever the whole group reaches it, and items
 * that have returned no longer count. */
#include "twin.h"

kernel void group_shapes(global int *out, global const int *in, local int *tile) {
    int i = ITEM, mine = ITEM_IN_GROUP;
    tile[mine] = in[i];
    SYNC();
    PUT(tile[GROUP_ITEMS - 1 - mine]), PUT(tile[(mine + 1) % GROUP_ITEMS]), PUT(tile[0]);
    PUT(get_local_id(0) | get_local_id(1) << 10 | get_local_id(2) << 20);
    PUT(get_group_id(0) | get_group_id(1) << 10 | get_group_id(2) << 20);
    PUT(get_num_groups(0) | get_num_groups(1) << 10 | get_local_size(2) << 20);
    PUT(get_global_id(0) + get_global_id(1) * 1000), PUT(get_local_id(i % 4));
}
CASE(group_shapes,
     "3/1 99/33 2048/1024 514/257+7 10x9/5x3 32x32/16x16+3x5 2x134/1x67 40x4/20x2 6x10x14/3x5x7 "
     "8x8x4/4x2x4",
     OUT(int, 8 * n), IN(int, n), LOCAL(int, group_items))

kernel void local_arguments(global long *out, local uchar *bytes, local long *longs,
                            global const long *in, local short4 *quads) {
    SHARED char fixed[3];
    SHARED int single;
    int i = get_global_id(0), mine = get_local_id(0), other = (mine + 5) % get_local_size(0);
    bytes[mine] = in[i];
    longs[mine] = in[i];
    quads[mine] = MAKE(short4, mine, 1, 2, in[i]);
    if (mine < 3)
        fixed[mine] = i;
    if (mine == 11)
        single = in[i];
    SYNC();
    PUT(bytes[other]), PUT(longs[other]), PUT(PART(quads[other], 3)), PUT(fixed[mine % 3]);
    PUT(single), PUT((ulong)longs % 8 + (ulong)quads % 8);
}
CASE(local_arguments, "37/37 185/37", OUT(long, 6 * n), LOCAL(uchar, 37), LOCAL(long, 37),
     IN(long, n), LOCAL(short4, 37))

/* The conditions come from memory, so that only the programmer knows that the group agrees. */
kernel void barriers_in_branches(global int *out, global const uint *in) {
    SHARED uint tile[40];
    int i = get_global_id(0), mine = get_local_id(0);
    uint value = in[i], agreed = in[i - mine];
    if (agreed & 1) {
        tile[mine] = value;
        SYNC();
        value += tile[39 - mine];
        if (agreed & 2) {
            SYNC();
            tile[mine] = value * 3;
            SYNC();
            value ^= tile[(mine + 1) % 40];
        }
    } else {
        tile[39 - mine] = value + 1;
        SYNC();
        value -= tile[mine / 2];
    }
    switch (agreed >> 2 & 3) {
    case 0: SYNC(); tile[mine] = value;
    case 1: SYNC(); value += tile[7]; break;
    default: value++;
    }
    PUT(value);
}
CASE(barriers_in_branches, "40/40 1600/40", OUT(int, n), IN(uint, n))

kernel void barriers_in_loops(global int *out, global const uint *in) {
    SHARED uint tile[24];
    SHARED int is_unsettled;
    int i = get_global_id(0), mine = get_local_id(0), round = 0;
    uint value = in[i] % 1000, agreed = in[i - mine], history[4] = {0};
    for (; round < 9; round++) {
        if (agreed >> round & 1)
            continue;
        for (int inner = 0; inner <= round % 3; inner++) {
            tile[mine] = value;
            SYNC();
            for (int k = 0; k < mine % 4; k++)
                value += tile[k + inner];
            SYNC();
        }
        history[value & 3] += round;
        if ((agreed >> 10) % 9 == round)
            break;
    }
    PUT(value), PUT(round), PUT(history[mine & 3]);
    bool goes_on;
    do {
        SYNC();
        if (mine == 0)
            is_unsettled = 0;
        SYNC();
        if (value > 5)
            is_unsettled = 1;
        value /= 3;
        round++;
        SYNC();
        goes_on = is_unsettled;
    } while (goes_on);
    PUT(round);
}
CASE(barriers_in_loops, "24/24 720/24", OUT(int, 4 * n), IN(uint, n))

static int group_sum(local int *tile, int value, bool is_wanted) {
    int mine = ITEM_IN_GROUP;
    if (!is_wanted)
        return -1;
    tile[mine] = value;
    for (int count = GROUP_ITEMS;; count = (count + 1) / 2) {
        SYNC();
        if (count == 1) {
            int sum = tile[0];
            SYNC();
            return sum;
        }
        if (mine < count / 2)
            tile[mine] += tile[mine + (count + 1) / 2];
    }
}

kernel void barriers_in_helpers(global int *out, global const int *in, local int *tile) {
    int i = ITEM, value = in[i];
    PUT(value + group_sum(tile, value, true));
    for (int k = 0; group_sum(tile, value >> k & 1, GROUP % 3 != k) > 8 && k < 5; k++)
        value += k;
    PUT(value);
}
CASE(barriers_in_helpers, "305/61 18x10/6x5", OUT(int, 2 * n), IN(int, n), LOCAL(int, group_items))

kernel void returns_before_barriers(global int *out, global const uint *in, int count) {
    SHARED uint tile[96];
    int i = get_global_id(0), mine = get_local_id(0);
    tile[mine] = 0;
    if (i >= count)
        return;
    uint value = in[i];
    for (int round = 0; round < 4; round++) {
        tile[mine] = value;
        SYNC();
        value += tile[(mine + 1) % 96];
        SYNC();
        out[i] = value;
        if (value % 5 == 0)
            return;
    }
    out[i] = ~value;
}
CASE(returns_before_barriers, "192/96 384/96", OUT(int, n - 110), IN(uint, n - 110),
     VALUE(int, n - 110))

kernel void tiled_product(global float *out, global const float *a, global const float *b,
                          int rows, int columns, int depth) {
    SHARED float left[8][8];
    SHARED float right[8][9];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int base = 0; base < depth; base += 8) {
        left[y][x] = row < rows && base + x < depth ? a[row * depth + base + x] : 0;
        right[x][y] = column < columns && base + y < depth ? b[(base + y) * columns + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 8; k++)
            sum += left[y][k] * right[x][k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < rows && column < columns)
        out[row * columns + column] = sum;
}
CASE(tiled_product, "8x8/8x8 40x24/8x8", OUT(float, (w - 3) * (h - 1)),
     IN(float, (h - 1) * 19, .below = 100), IN(float, 19 * (w - 3), .below = 100),
     VALUE(int, h - 1), VALUE(int, w - 3), VALUE(int, 19))

/* Each comparison bounds the local id in another way, some of them to no item at all. */
kernel void bounds_on_local_id(global int *out, int bound) {
    SHARED int tile[70];
    int i = get_global_id(0), mine = get_local_id(0);
    tile[mine] = 0;
    SYNC();
    if (mine < bound)
        tile[mine] += 1;
    SYNC();
    if (get_local_id(0) < bound)
        tile[69 - mine] += 2;
    SYNC();
    if (mine <= bound)
        tile[mine] += 4;
    else
        tile[mine] += 8;
    SYNC();
    int kept = 3;
    if (bound > mine + 2)
        kept = tile[mine] += 16;
    SYNC();
    if (mine == bound)
        tile[0] += 32;
    SYNC();
    if (mine >= bound && mine * 2 < 70)
        tile[mine * 2] += 64;
    SYNC();
    PUT(tile[mine]), PUT(kept);
}
CASE(bounds_on_local_id, "70/70 70/70 70/70 70/70 70/70 70/70 70/70 140/70", OUT(int, 2 * n),
     VALUE(int, (int[]){-1, 0, 1, 16, 33, 69, 70, INT_MAX}[run]))

__attribute__((reqd_work_group_size(128, 1, 1)))
kernel void bitonic_sort(global ushort *values) {
    SHARED ushort tile[128];
    uint mine = get_local_id(0);
    tile[mine] = values[get_global_id(0)];
    for (uint size = 2; size <= 128; size *= 2) {
        for (uint step = size / 2; step; step /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint other = mine ^ step;
            if (other > mine && tile[mine] > tile[other] == !(mine & size)) {
                ushort kept = tile[mine];
                tile[mine] = tile[other];
                tile[other] = kept;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = tile[mine];
}
CASE(bitonic_sort, "384/128", IN(ushort, n))

/* A value that was loaded before a barrier cannot be loaded again after it. */
kernel void loads_before_barriers(global int *out, global int *values) {
    SHARED int tile[20];
    int i = get_global_id(0), mine = get_local_id(0), base = i - mine;
    int own = values[i], first = values[get_group_id(0) * 20];
    tile[mine] = own;
    SYNC();
    int shared_first = tile[0], next = tile[(mine + 1) % 20];
    values[base + 19 - mine] = own + 1;
    SYNC();
    tile[mine] = -1;
    SYNC();
    PUT(own), PUT(first), PUT(shared_first), PUT(next), PUT(values[i]), PUT(tile[0]);
}
CASE(loads_before_barriers, "100/20", OUT(int, 6 * n), IN(int, n))

#ifdef PLAIN_C
typedef int event_t;
#define async_work_group_copy(to, from, count, event) COPY(to, 1, from, count)
#define async_work_group_strided_copy(to, from, count, stride, event)                              \
    COPY(to, stride, from, count)
#define COPY(to, step, from, count)                                                                \
    ({                                                                                             \
        for (int k = 0; k < count && get_local_id(0) == 0; k++)                                    \
            (to)[k * step] = (from)[k];                                                            \
        0;                                                                                         \
    })
#define wait_group_events(count, events) SYNC()
#endif

kernel void group_copies(global short *out, global const short *in) {
    SHARED short tile[45];
    event_t event = async_work_group_copy(tile, in + get_group_id(0) * 45, 45, 0);
    wait_group_events(1, &event);
    tile[get_local_id(0) * 2] += 1;
    SYNC();
    event = async_work_group_strided_copy(out + get_group_id(0) * 90, tile, 45, 2, 0);
    wait_group_events(1, &event);
}
CASE(group_copies, "57/19", OUT(short, groups * 90 - 1), IN(short, groups * 45))

/* A group with no item left must not load its count of rounds, which is not there. */
kernel void agreed_loads_after_returns(global int *out, global const uint *rounds, int count) {
    SHARED int tile[32];
    int i = get_global_id(0), mine = get_local_id(0);
    tile[mine] = i;
    if (i >= count || i % 32 == 0)
        return;
    for (uint round = 0; round < rounds[get_group_id(0)]; round++) {
        SYNC();
        int next = tile[(mine + 1) % 32];
        SYNC();
        tile[mine] = next + round;
    }
    out[i] = tile[mine];
}
CASE(agreed_loads_after_returns, "320/32", OUT(int, 200), IN(uint, 7, .below = 5), VALUE(int, 200))

/* A fence is no barrier: those who skip it must still wait at the next one. */
kernel void fences_of_a_few(global int *out, global const int *in) {
    int i = ITEM;
    SHARED int total;
    if (ITEM_IN_GROUP == 0)
        total = 0;
    SYNC();
    if (ITEM_IN_GROUP == GROUP_ITEMS - 1)
        for (int k = 0; k <= (in[i] & 3); k++) {
            EITHER(mem_fence(CLK_GLOBAL_MEM_FENCE), (void)0);
            EITHER(mem_fence(CLK_LOCAL_MEM_FENCE), (void)0);
            total += in[k] & 255;
        }
    SYNC();
    PUT(total);
}
CASE(fences_of_a_few, "128/64", OUT(int, n), IN(int, n))
