/* Subgroups: consecutive items of a group, as many as the device says or what is left at its end.
 */
#include "twin.h"

#ifdef PLAIN_C
#define WIDTH (twin_file.subgroup_items)
#define get_max_sub_group_size() ((uint)WIDTH)
#define get_sub_group_id() (running->local_index / WIDTH)
#define get_sub_group_local_id() (running->local_index % WIDTH)
#define get_num_sub_groups() ((GROUP_ITEMS + WIDTH - 1) / WIDTH)
#define get_sub_group_size() min(GROUP_ITEMS - get_sub_group_id() * WIDTH, WIDTH)

/* Combines `sum` with the value `next` of each active item `k` below `end`. */
#define FOLD(value, end, start, combined)                                                          \
    ({                                                                                             \
        union {                                                                                    \
            ulong bits;                                                                            \
            typeof(value) typed;                                                                   \
        } cell = {.typed = value};                                                                 \
        ulong active;                                                                              \
        const ulong *all = running->exchange(cell.bits, &active);                                  \
        typeof(value) sum = start, next;                                                           \
        for (uint k = 0; k < (end); k++)                                                           \
            if (cell.bits = all[k], next = cell.typed, active >> k & 1)                            \
                sum = combined;                                                                    \
        sum;                                                                                       \
    })
#define sub_group_reduce_add(a) FOLD(a, WIDTH, 0, sum + next)
#define sub_group_reduce_min(a) FOLD(a, WIDTH, a, min(sum, next))
#define sub_group_reduce_max(a) FOLD(a, WIDTH, a, max(sum, next))
#define sub_group_scan_inclusive_add(a) FOLD(a, get_sub_group_local_id() + 1, 0, sum + next)
#define sub_group_scan_exclusive_add(a) FOLD(a, get_sub_group_local_id(), 0, sum + next)
#define sub_group_scan_inclusive_max(a) FOLD(a, get_sub_group_local_id(), a, max(sum, next))
#define sub_group_shuffle(a, from) FOLD(a, WIDTH, 0, k == (from) ? next : sum)
#define sub_group_shuffle_xor(a, mask) sub_group_shuffle(a, get_sub_group_local_id() ^ (mask))
#define sub_group_broadcast sub_group_shuffle
#define sub_group_any(a) FOLD(a, WIDTH, 0, sum || next)
#define sub_group_all(a) FOLD(a, WIDTH, 1, sum &&next)
#define sub_group_ballot(a) ((uint4){FOLD((ulong)(a), WIDTH, 0, sum | (ulong) !!next << k)})
#define sub_group_ballot_exclusive_scan(bits)                                                      \
    __builtin_popcount(PART(bits, 0) & ((1U << get_sub_group_local_id()) - 1))
#define prefetch(p, count) (void)0
#define sub_group_barrier(flags) FOLD(0, 0, 0, 0)
#endif

kernel void collectives(global long *out, global const int *in) {
    int i = ITEM, a = in[i];
    uint size = get_sub_group_size();
    PUT(get_sub_group_id()), PUT(get_sub_group_local_id()), PUT(get_num_sub_groups()), PUT(size);
    PUT(sub_group_reduce_add(a)), PUT(sub_group_reduce_min(a)), PUT(sub_group_reduce_max((uint)a));
    PUT(sub_group_reduce_add(1)), PUT(sub_group_reduce_add((long)a));
    PUT(sub_group_reduce_add((float)(a & 255))), PUT(sub_group_scan_inclusive_add(a));
    PUT(sub_group_scan_exclusive_add(a)), PUT(sub_group_scan_inclusive_max(a));
    PUT(sub_group_broadcast(a, size - 1)), PUT(sub_group_shuffle(a * 0x100000001L, a % size));
    PUT(sub_group_shuffle(i, 0)), PUT(!!sub_group_any(a == 1)), PUT(!!sub_group_all(a != 0));
    PUT(PART(sub_group_ballot(a & 1), 0)), PUT(PART(sub_group_ballot(1), 0));
}
CASE(collectives, "192/64 135/45 20x14/10x7", OUT(long, 20 * n), IN(int, n))

/* Subgroups of one group go different ways, and a ballot counts only the items that reach it. */
kernel void divergent_subgroups(global uint *out, global const uint *in) {
    SHARED uint tile[128];
    int i = get_global_id(0), mine = get_local_id(0), rounds = 0;
    uint a = in[i], votes = 0;
    if (a & 1)
        votes = PART(sub_group_ballot(a & 2), 0);
    SYNC();
    for (uint left = a >> get_sub_group_id() % 3 * 9; sub_group_any(left > 3); left /= 4)
        rounds++;
    if (get_sub_group_id() != 1)
        for (int step = get_max_sub_group_size() / 2; step; step /= 2)
            a += sub_group_shuffle_xor(a, step);
    tile[mine] = in[i];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    PUT(votes), PUT(rounds), PUT(a), PUT(tile[mine ^ (get_max_sub_group_size() - 1)]);
}
CASE(divergent_subgroups, "384/128", OUT(uint, 4 * n), IN(uint, n))

/* The last store has a ballot's ranks, but not its items. */
kernel void packed_stores(global uint *words, global uchar *bytes, global long *longs,
                          global const uint *in) {
    int i = get_global_id(0), first = i - get_sub_group_local_id();
    prefetch(in, i);
    uint a = in[i], slot = sub_group_ballot_exclusive_scan(sub_group_ballot(a % 3));
    if (a % 3) {
        (words + first)[slot] = a;
        (bytes + first)[slot] = a;
        if (a & 4)
            (longs + first)[slot] = a * -5L;
    }
}
CASE(packed_stores, "192/64 135/45", OUT(uint, n), OUT(uchar, n), OUT(long, n), IN(uint, n))
