/* Merge sort for a group that has a tile in local memory. Each item finds where its RN_ITEMS
 * neighbouring places start in two runs, and merges that many. Values stay in global memory until
 * the end; each key carries its origin in the tile instead. */
#include "algo/sort/kernels/merge.h"

typedef struct {
    rn_key keys[RN_TILE];
    uint origins[RN_HAS_VALUES ? RN_TILE : 1];
    rn_index splits[2];
} rn_tile;

typedef struct {
    rn_key keys[RN_ITEMS];
    uint origins[RN_ITEMS];
} rn_share;

/* A tile is its first `a_count` keys from `a`, and the rest from `b`. */
static rn_index rn_position_of(rn_ranges parts, uint origin) {
    return origin + (origin < parts.a_count ? parts.a : parts.b - parts.a_count);
}

/* Places past the end get the last key, so that `less` never sees anything else. */
static void rn_load_tile(local rn_tile *tile, rn_arrays from, rn_ranges parts, uint count) {
    const uint item = get_local_id(0);
    rn_key keys[RN_ITEMS];
    RN_EACH (k, RN_ITEMS)
        keys[k] = from.keys[rn_position_of(parts, min(k * RN_GROUP + item, count - 1))];
    RN_EACH (k, RN_ITEMS)
        tile->keys[k * RN_GROUP + item] = keys[k];
    barrier(CLK_LOCAL_MEM_FENCE);
}

static void rn_put_share(local rn_tile *tile, const rn_share *own) {
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_EACH (k, RN_ITEMS) {
        tile->keys[get_local_id(0) * RN_ITEMS + k] = own->keys[k];
        if (RN_HAS_VALUES)
            tile->origins[get_local_id(0) * RN_ITEMS + k] = own->origins[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

static void rn_store_tile(local rn_tile *tile, rn_arrays from, rn_ranges parts, uint count,
                          rn_arrays to, bool may_be_in_place) {
    const uint item = get_local_id(0);
    rn_value values[RN_ITEMS];
    if (RN_HAS_VALUES) {
        RN_EACH (k, RN_ITEMS)
            values[k] = from.values[rn_position_of(
                parts, tile->origins[min(k * RN_GROUP + item, count - 1)])];
        if (may_be_in_place)
            barrier(CLK_GLOBAL_MEM_FENCE);
    }
    RN_EACH (k, RN_ITEMS)
        if (k * RN_GROUP + item < count) {
            to.keys[k * RN_GROUP + item] = tile->keys[k * RN_GROUP + item];
            if (RN_HAS_VALUES)
                to.values[k * RN_GROUP + item] = values[k];
        }
}

/* Merges the keys from `a` with those from `b` up to `end`, after the first `taken`. The origins
 * are places in the tile, under `count`. */
static rn_share rn_merge_share(rn_inputs c, local rn_tile *tile, uint a, uint b, uint end,
                               uint taken, uint count) {
    const uint a_end = b;
    taken = min(taken, end - a);
    const uint split = RN_SPLIT(c, uint, tile->keys + a, a_end - a, tile->keys + b, end - b, taken);
    a += split;
    b += taken - split;
    rn_key next_a = tile->keys[min(a, count - 1)], next_b = tile->keys[min(b, count - 1)];
    rn_share own;
    RN_EACH (k, RN_ITEMS) {
        const bool takes_b = (a >= a_end) | ((b < end) & rn_before(c, next_b, next_a));
        const uint place = takes_b ? b : a;
        const rn_key next = tile->keys[min(place + 1, count - 1)];
        own.keys[k] = takes_b ? next_b : next_a;
        own.origins[k] = min(place, count - 1);
        next_a = takes_b ? next_a : next;
        next_b = takes_b ? next : next_b;
        a += !takes_b;
        b += takes_b;
    }
    return own;
}

/* Only neighbours are exchanged, which keeps equal keys in order. */
static rn_share rn_sort_share(rn_inputs c, local rn_tile *tile, uint count) {
    const uint first = get_local_id(0) * RN_ITEMS;
    rn_share own;
    RN_EACH (k, RN_ITEMS) {
        own.keys[k] = tile->keys[first + k];
        own.origins[k] = min(first + k, count - 1);
    }
    RN_EACH (round, RN_ITEMS)
        RN_EACH (pair, RN_ITEMS / 2) {
            const uint k = 2 * pair + round % 2;
            const rn_key left = own.keys[k], right = own.keys[k + 1];
            const uint left_origin = own.origins[k], right_origin = own.origins[k + 1];
            const bool swaps = (first + k + 1 < count) & rn_before(c, right, left);
            own.keys[k] = swaps ? right : left;
            own.keys[k + 1] = swaps ? left : right;
            own.origins[k] = swaps ? right_origin : left_origin;
            own.origins[k + 1] = swaps ? left_origin : right_origin;
        }
    return own;
}

static void rn_sort_tile(rn_inputs c, local rn_tile *tile, rn_arrays from, rn_arrays to) {
    const rn_index first = (rn_index)get_group_id(0) * RN_TILE;
    if (first >= rn_in_length(c))
        return;
    const uint count = min(rn_in_length(c) - first, (rn_index)RN_TILE), item = get_local_id(0);
    const rn_ranges all = {first, RN_TILE, 0, 0};
    rn_load_tile(tile, from, all, count);
    rn_share own = rn_sort_share(c, tile, count);
    rn_put_share(tile, &own);
#pragma nounroll
    for (uint items = 1; items * RN_ITEMS < count; items *= 2) {
        const uint width = items * RN_ITEMS, start = (item & -(2 * items)) * RN_ITEMS;
        own = rn_merge_share(c, tile, min(start, count), min(start + width, count),
                             min(start + 2 * width, count), item * RN_ITEMS - start, count);
        if (RN_HAS_VALUES)
            RN_EACH (k, RN_ITEMS)
                own.origins[k] = tile->origins[own.origins[k]];
        rn_put_share(tile, &own);
    }
    rn_store_tile(tile, from, all, count, rn_arrays_from(to, first), true);
}

/* Without `splits`, the group finds its own. */
static void rn_merge_tile(rn_inputs c, local rn_tile *tile, rn_arrays from, rn_arrays to,
                          global const rn_index *splits, uint round) {
    const rn_index first = (rn_index)get_group_id(0) * RN_TILE;
    if (first >= rn_in_length(c))
        return;
    const rn_index own_tile = get_group_id(0);
    for (uint i = get_local_id(0); i < 2; i += RN_GROUP)
        tile->splits[i] =
            splits ? splits[own_tile + i] : rn_split_of(c, from.keys, own_tile + i, round);
    barrier(CLK_LOCAL_MEM_FENCE);
    const rn_ranges parts =
        rn_parts_of(own_tile, round, rn_in_length(c), tile->splits[0], tile->splits[1]);
    const uint count = parts.a_count + parts.b_count;
    rn_load_tile(tile, from, parts, count);
    const rn_share own =
        rn_merge_share(c, tile, 0, parts.a_count, count, get_local_id(0) * RN_ITEMS, count);
    rn_put_share(tile, &own);
    rn_store_tile(tile, from, parts, count, rn_arrays_from(to, first), false);
}

kernel RN_GROUP_OF(RN_GROUP) void rn_sort_tiles(RN_READ_PARAMS(rn_from), RN_WRITE_PARAMS(rn_to),
                                                RN_READ_PARAMS(rn_unused), RN_INPUT_PARAMS) {
    local rn_tile rn_own;
    rn_sort_tile(RN_INPUTS, &rn_own, RN_ARRAYS(rn_from), RN_ARRAYS(rn_to));
}

kernel void rn_split_runs(global const void *rn_keys, global rn_index *rn_splits, uint rn_round,
                          RN_INPUT_PARAMS) {
    const rn_index rn_at = get_global_id(0);
    rn_splits[rn_at] = rn_split_of(RN_INPUTS, (global const rn_key *)rn_keys, rn_at, rn_round);
}

kernel RN_GROUP_OF(RN_GROUP) void rn_merge_runs(RN_READ_PARAMS(rn_from), RN_WRITE_PARAMS(rn_to),
                                                global const rn_index *rn_splits, uint rn_round,
                                                RN_INPUT_PARAMS) {
    local rn_tile rn_own;
    rn_merge_tile(RN_INPUTS, &rn_own, RN_ARRAYS(rn_from), RN_ARRAYS(rn_to), rn_splits, rn_round);
}
