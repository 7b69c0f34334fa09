/* What the kernels of radix_tiles.cl share. A group has RN_GROUP items, the first RN_DIGITS of
 * which also stand for a digit each. */
#pragma once
#include "algo/sort/kernels/items.h"

#define RN_TEAM 32
#define RN_TEAMS (RN_GROUP / RN_TEAM)
#define RN_TILE (RN_GROUP * RN_ITEMS)
#define RN_SUM_ROOM (RN_DIGITS + 16)

static uint rn_item(void) {
    return get_local_id(0);
}

static bool rn_is_digit(void) {
    return RN_GROUP == RN_DIGITS || rn_item() < RN_DIGITS;
}

/* For the digits, the sum of `count` up to this one. Every item calls it. */
static uint rn_sum_through(uint count, local uint *room) {
    const uint item = rn_item();
    uint sum = count;
#if RN_HAS_WARPS
    RN_EACH (level, 5) {
        const uint earlier = sub_group_shuffle(sum, (item - (1 << level)) % RN_TEAM);
        sum += item % RN_TEAM >> level ? earlier : 0;
    }
    if (item % RN_TEAM == RN_TEAM - 1)
        room[item / RN_TEAM] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rn_is_digit())
        RN_EACH (team, RN_DIGITS / RN_TEAM - 1)
            sum += room[team] & -(team < item / RN_TEAM);
#else
    if (rn_is_digit())
        room[item] = count;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rn_is_digit()) {
        RN_EACH (k, 15)
            sum += room[item / 16 * 16 + k] & -(k < item % 16);
        if (item % 16 == 15)
            room[RN_DIGITS + item / 16] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rn_is_digit())
        RN_EACH (k, 15)
            sum += room[RN_DIGITS + k] & -(k < item / 16);
#endif
    return sum;
}

/* `through` has sums up to each digit. */
static uint rn_keys_under(global const uint *through, uint digit) {
    return through[max(digit, 1u) - 1] & -(digit > 0);
}

/* Counts a tile's keys for `passes` digits from `shift`, in `copies` copies of each counter. */
static void rn_count_keys(local uint *counters, global const rn_key *keys, uint length, uint shift,
                          uint passes, uint copies) {
    counters += rn_item() % copies;
#define RN_COUNT_KEY(key)                                                                          \
    RN_EACH (pass, sizeof(rn_key))                                                                 \
        if (pass < passes)                                                                         \
    atomic_inc(                                                                                    \
        &counters[(pass * RN_DIGITS + rn_digit_of(key, shift + pass * RN_DIGIT_BITS)) * copies])
    if (length == RN_TILE) {
        rn_key own[RN_ITEMS];
        RN_EACH (k, RN_ITEMS)
            own[k] = (keys + rn_item())[k * RN_GROUP];
        RN_EACH (k, RN_ITEMS)
            RN_COUNT_KEY(own[k]);
    } else {
        for (uint i = rn_item(); i < length; i += RN_GROUP) {
            const rn_key key = keys[i];
            RN_COUNT_KEY(key);
        }
    }
}

static uint rn_length_of(rn_index tile, rn_index count) {
    return min(count - tile * RN_TILE, (rn_index)RN_TILE);
}

/* Local memory that is declared is quicker in a shader, but more of it can be passed. */
#if RN_DECLARES_LOCAL
#define RN_LOCAL_MEMORY(T, name, count, given) local T name[count]
#else
#define RN_LOCAL_MEMORY(T, name, count, given) local T *name = given
#endif
