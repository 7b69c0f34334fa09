/* Merge sort for a thread that has a tile to itself. */
#include "algo/sort/kernels/merge.h"

#define RN_LEAST_HALVED 128

/* What is left of a merge that goes inwards from both ends. */
typedef struct {
    long a, b, a_last, b_last;
    long front, back;
} rn_ends;

static rn_ends rn_ends_of(rn_ranges parts, long front) {
    return (rn_ends){parts.a,
                     parts.b,
                     (long)parts.a + parts.a_count - 1,
                     (long)parts.b + parts.b_count - 1,
                     front,
                     front + parts.a_count + parts.b_count - 1};
}

/* Neither end can leave its ranges in as many steps as the shorter range has keys. */
static long rn_safe_steps(rn_ends left) {
    return min(left.a_last - left.a, left.b_last - left.b) + 1;
}

/* As arithmetic, which no compiler turns into a branch that cannot be predicted. */
static long rn_pick(long is_first, long first, long second) {
    return second + ((first - second) & -is_first);
}

static void rn_step(rn_inputs c, rn_arrays to, rn_arrays from, rn_ends *left) {
    const long takes_b = rn_before(c, from.keys[left->b], from.keys[left->a]);
    const long takes_a = rn_before(c, from.keys[left->b_last], from.keys[left->a_last]);
    rn_move(to, left->front++, from, rn_pick(takes_b, left->b, left->a));
    rn_move(to, left->back--, from, rn_pick(takes_a, left->a_last, left->b_last));
    left->b += takes_b;
    left->a += 1 - takes_b;
    left->a_last -= takes_a;
    left->b_last -= 1 - takes_a;
}

static void rn_finish(rn_inputs c, rn_arrays to, rn_arrays from, rn_ends left) {
    for (long steps; (steps = rn_safe_steps(left)) > 0;)
        while (steps--)
            rn_step(c, to, from, &left);
    for (long i = left.a <= left.a_last ? left.a : left.b; left.front <= left.back; i++)
        rn_move(to, left.front++, from, i);
}

/* Each comparison waits for the one before, so a long merge is cut in two, which gives the
 * processor four ends to work on. */
static void rn_merge(rn_inputs c, rn_arrays from, rn_ranges parts, rn_arrays to) {
    const rn_index count = parts.a_count + parts.b_count, middle = count / 2;
    if (count < RN_LEAST_HALVED) {
        rn_finish(c, to, from, rn_ends_of(parts, 0));
        return;
    }
    const rn_index of_a = RN_SPLIT(c, rn_index, from.keys + parts.a, parts.a_count,
                                   from.keys + parts.b, parts.b_count, middle);
    const rn_index of_b = middle - of_a;
    rn_ends first = rn_ends_of((rn_ranges){parts.a, of_a, parts.b, of_b}, 0);
    rn_ends second = rn_ends_of(
        (rn_ranges){parts.a + of_a, parts.a_count - of_a, parts.b + of_b, parts.b_count - of_b},
        middle);
    for (long steps; (steps = min(rn_safe_steps(first), rn_safe_steps(second))) > 0;)
        while (steps--) {
            rn_step(c, to, from, &first);
            rn_step(c, to, from, &second);
        }
    rn_finish(c, to, from, first);
    rn_finish(c, to, from, second);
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

kernel RN_GROUP_OF(1) void rn_merge_runs(RN_READ_PARAMS(rn_from), RN_WRITE_PARAMS(rn_to),
                                         global const rn_index *rn_splits, uint rn_round,
                                         RN_INPUT_PARAMS) {
    const rn_index rn_tile = get_group_id(0), rn_count = rn_in_length(RN_INPUTS);
    if (rn_tile * RN_TILE < rn_count)
        rn_merge(RN_INPUTS, RN_ARRAYS(rn_from), rn_parts_of(rn_tile, rn_round, rn_count, rn_splits),
                 rn_arrays_from(RN_ARRAYS(rn_to), rn_tile * RN_TILE));
}
