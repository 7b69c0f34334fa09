/* Merge sort for a thread that has a tile to itself. */
#include "algo/sort/kernels/merge.h"

#if RN_IS_LONG
typedef long rn_place;
#else
typedef int rn_place;
#endif

typedef struct {
    rn_place place;
    rn_key key;
} rn_head;

static rn_head rn_head_at(rn_arrays from, rn_place place) {
    return (rn_head){place, from.keys[place]};
}

/* Moves one of two elements without a branch, which could not be predicted. */
static void rn_take(rn_arrays to, rn_place place, rn_arrays from, rn_place is_first, rn_head first,
                    rn_head second) {
    const rn_place picked = second.place + ((first.place - second.place) & -is_first);
    to.keys[place] = sizeof(rn_key) > 4 ? from.keys[picked] : is_first ? first.key : second.key;
    if (RN_HAS_VALUES)
        to.values[place] = from.values[picked];
}

/* Merges from both ends at once, which gives the processor two chains of work. Neither end can
 * leave its ranges in as many steps as the shorter range has keys. */
static void rn_merge(rn_inputs c, rn_arrays from, rn_ranges parts, rn_arrays to) {
    rn_place a = parts.a, a_last = a + parts.a_count - 1, b = parts.b,
             b_last = b + parts.b_count - 1;
    rn_place front = 0, back = parts.a_count + parts.b_count - 1;
    for (rn_place steps; (steps = min(a_last - a, b_last - b) + 1) > 0;)
        for (const rn_place end = front + steps; front < end; front++, back--) {
            const rn_head low_a = rn_head_at(from, a), high_a = rn_head_at(from, a_last);
            const rn_head low_b = rn_head_at(from, b), high_b = rn_head_at(from, b_last);
            const rn_place takes_b = rn_before(c, low_b.key, low_a.key);
            const rn_place takes_a = rn_before(c, high_b.key, high_a.key);
            rn_take(to, front, from, takes_b, low_b, low_a);
            rn_take(to, back, from, takes_a, high_a, high_b);
            b += takes_b;
            a += 1 - takes_b;
            a_last -= takes_a;
            b_last -= 1 - takes_a;
        }
    for (rn_place i = a <= a_last ? a : b; front <= back; front++, i++)
        rn_move(to, front, from, i);
}

#define RN_FIRST_RUN 4

/* Each key's place is the number that come before it. A `less` that is no order may give two keys
 * one place; then nothing moves. `to` may be `from`. */
static void rn_sort_first_run(rn_inputs c, rn_arrays from, rn_arrays to, uint count) {
    rn_key keys[RN_FIRST_RUN];
    rn_value values[RN_FIRST_RUN];
    uint places[RN_FIRST_RUN], taken = 0;
    RN_EACH (k, RN_FIRST_RUN) {
        keys[k] = from.keys[min(k, count - 1)];
        values[k] = RN_HAS_VALUES ? from.values[min(k, count - 1)] : 0;
        places[k] = k;
    }
    RN_EACH (k, RN_FIRST_RUN)
        RN_EACH (earlier, RN_FIRST_RUN)
            if (earlier < k && k < count) {
                const uint passes = rn_before(c, keys[k], keys[earlier]);
                places[k] -= passes;
                places[earlier] += passes;
            }
    RN_EACH (k, RN_FIRST_RUN)
        taken |= 1 << places[k];
    RN_EACH (k, RN_FIRST_RUN)
        if (k < count) {
            const uint place = taken == (1 << RN_FIRST_RUN) - 1 ? places[k] : k;
            to.keys[place] = keys[k];
            if (RN_HAS_VALUES)
                to.values[place] = values[k];
        }
}

static void rn_sort_tile(rn_inputs c, rn_arrays source, rn_arrays result, rn_arrays spare) {
    const rn_index first = (rn_index)get_group_id(0) * RN_TILE;
    if (first >= rn_in_length(c))
        return;
    const uint count = min(rn_in_length(c) - first, (rn_index)RN_TILE);
    const bool has_odd_rounds = clz((count - 1) / RN_FIRST_RUN) % 2;
    rn_arrays from = rn_arrays_from(has_odd_rounds ? spare : result, first);
    rn_arrays to = rn_arrays_from(has_odd_rounds ? result : spare, first);
    source = rn_arrays_from(source, first);
    uint i = 0;
    for (; i + RN_FIRST_RUN <= count; i += RN_FIRST_RUN)
        rn_sort_first_run(c, rn_arrays_from(source, i), rn_arrays_from(from, i), RN_FIRST_RUN);
    if (i < count)
        rn_sort_first_run(c, rn_arrays_from(source, i), rn_arrays_from(from, i), count - i);
    for (uint width = RN_FIRST_RUN; width < count; width *= 2) {
        for (uint a = 0; a < count; a += 2 * width) {
            const uint b = min(a + width, count);
            rn_merge(c, from, (rn_ranges){a, b - a, b, min(width, count - b)},
                     rn_arrays_from(to, a));
        }
        const rn_arrays merged = to;
        to = from;
        from = merged;
    }
}

kernel RN_GROUP_OF(1) void rn_sort_tiles(RN_READ_PARAMS(rn_from), RN_WRITE_PARAMS(rn_to),
                                         RN_WRITE_PARAMS(rn_spare), RN_INPUT_PARAMS) {
    rn_sort_tile(RN_INPUTS, RN_ARRAYS(rn_from), RN_ARRAYS(rn_to), RN_ARRAYS(rn_spare));
}

static void rn_merge_tile(rn_inputs c, rn_arrays from, rn_arrays to, uint round) {
    const rn_index tile = get_group_id(0);
    if (tile * RN_TILE >= rn_in_length(c))
        return;
    const rn_ranges parts =
        rn_parts_of(tile, round, rn_in_length(c), rn_split_of(c, from.keys, tile, round),
                    rn_split_of(c, from.keys, tile + 1, round));
    rn_merge(c, from, parts, rn_arrays_from(to, tile * RN_TILE));
}

kernel RN_GROUP_OF(1) void rn_merge_runs(RN_READ_PARAMS(rn_from), RN_WRITE_PARAMS(rn_to),
                                         global const void *rn_unused, uint rn_round,
                                         RN_INPUT_PARAMS) {
    rn_merge_tile(RN_INPUTS, RN_ARRAYS(rn_from), RN_ARRAYS(rn_to), rn_round);
}
