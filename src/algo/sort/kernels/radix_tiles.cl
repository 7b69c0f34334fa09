/* Radix sort for many groups, from the last digit to the first. No group waits for another: a pass
 * counts each tile's digits, sums the counts, and then moves the tiles. Tiles are counted in
 * strips, which keeps the sum short.
 *
 * A tile is sorted in local memory before it is stored. Each team of 32 items has neighbouring keys
 * and counters of its own, and a key's place is what an atomic increment returns. That keeps equal
 * digits in order only if a team runs in step and its increments happen in the order of its items.
 * GPUs do that without promising it, so the tile is checked, and if need be placed again, slowly.
 */
#include "algo/sort/kernels/items.h"

#define RN_TEAM 32
#define RN_TEAMS (RN_DIGITS / RN_TEAM)
#define RN_TILE (RN_DIGITS * RN_ITEMS)
#define RN_SUM_ROOM (RN_DIGITS + 16)

/* The sum of `count` over the items up to this one. */
static uint rn_sum_through(uint count, local uint *room) {
    const uint item = get_local_id(0);
    uint sum = count;
#if RN_HAS_WARPS
    RN_EACH (level, 5) {
        const uint earlier = sub_group_shuffle(sum, (item - (1 << level)) % RN_TEAM);
        sum += item % RN_TEAM >> level ? earlier : 0;
    }
    if (item % RN_TEAM == RN_TEAM - 1)
        room[item / RN_TEAM] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_EACH (team, RN_TEAMS - 1)
        sum += room[team] & -(team < item / RN_TEAM);
#else
    room[item] = count;
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_EACH (k, 15)
        sum += room[item / 16 * 16 + k] & -(k < item % 16);
    if (item % 16 == 15)
        room[RN_DIGITS + item / 16] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_EACH (k, 15)
        sum += room[RN_DIGITS + k] & -(k < item / 16);
#endif
    return sum;
}

/* Counting. */

/* By digit, `earlier` gets the keys in the strip before each tile, and `through` the strip's keys
 * with up to that digit. */
static void rn_count_strip(global const rn_key *keys, rn_index count, uint shift, uint strip_tiles,
                           global uint *earlier, global uint *through, local uint *counters) {
    const uint item = get_local_id(0), strip = get_group_id(0);
    const uint end = min((strip + 1) * strip_tiles, (uint)((count + RN_TILE - 1) / RN_TILE));
    counters[item] = 0;
    for (uint tile = strip * strip_tiles; tile < end; tile++) {
        const rn_index first = (rn_index)tile * RN_TILE;
        global const rn_key *from = keys + first;
        const uint length = min(count - first, (rn_index)RN_TILE);
        earlier[(rn_index)tile * RN_DIGITS + item] = counters[item];
        rn_key own[RN_ITEMS];
        RN_EACH (k, RN_ITEMS)
            own[k] = from[min(k * RN_DIGITS + item, length - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
        RN_EACH (k, RN_ITEMS)
            if (k * RN_DIGITS + item < length)
                atomic_inc(&counters[rn_digit_of(own[k], shift)]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    through[strip * RN_DIGITS + item] = rn_sum_through(counters[item], counters + RN_DIGITS);
}

kernel RN_GROUP_OF(RN_DIGITS) void rn_count_digits(global const void *rn_keys, uint rn_shift,
                                                   uint rn_strip_tiles, global uint *rn_earlier,
                                                   global uint *rn_through, RN_INPUT_PARAMS) {
    local uint rn_counters[RN_DIGITS + RN_SUM_ROOM];
    rn_count_strip((global const rn_key *)rn_keys, rn_in_length(RN_INPUTS), rn_shift,
                   rn_strip_tiles, rn_earlier, rn_through, rn_counters);
}

/* Summing. Before a strip's keys of one digit come the earlier strips' keys with up to that digit,
 * and the other strips' keys with a lower one. */

static uint rn_keys_under(global const uint *through, uint strip, uint digit) {
    return through[strip * RN_DIGITS + max(digit, 1u) - 1] & -(digit > 0);
}

#define RN_COLUMNS (RN_DIGITS / RN_STARTS_GROUPS)
#define RN_BANDS (RN_DIGITS / RN_COLUMNS)

/* A group takes a few digits, and each item a band of strips. */
static void rn_sum_strips(global const uint *through, uint strips, global rn_index *starts,
                          local rn_index *under, local rn_index *up_to) {
    const uint item = get_local_id(0), column = item % RN_COLUMNS, band = item / RN_COLUMNS;
    const uint digit = get_group_id(0) * RN_COLUMNS + column;
    uint lows[RN_MOST_STRIPS / RN_BANDS], highs[RN_MOST_STRIPS / RN_BANDS];
    const uint first = band * (RN_MOST_STRIPS / RN_BANDS);
    rn_index low = 0, high = 0;
    RN_EACH (k, RN_MOST_STRIPS / RN_BANDS) {
        const uint strip = min(first + k, strips - 1), exists = -(first + k < strips);
        low += lows[k] = rn_keys_under(through, strip, digit) & exists;
        high += highs[k] = rn_keys_under(through, strip, digit + 1) & exists;
    }
    under[item] = low;
    up_to[item] = high;
    barrier(CLK_LOCAL_MEM_FENCE);
    rn_index start = 0;
    for (uint other = 0; other < RN_BANDS; other++)
        start +=
            other < band ? up_to[other * RN_COLUMNS + column] : under[other * RN_COLUMNS + column];
    RN_EACH (k, RN_MOST_STRIPS / RN_BANDS) {
        if (first + k < strips)
            starts[(first + k) * RN_DIGITS + digit] = start;
        start += highs[k] - lows[k];
    }
}

kernel RN_GROUP_OF(RN_DIGITS) void rn_find_starts(global const uint *rn_through, uint rn_strips,
                                                  global rn_index *rn_starts, RN_INPUT_PARAMS) {
    local rn_index rn_under[RN_DIGITS], rn_up_to[RN_DIGITS];
    rn_sum_strips(rn_through, rn_strips, rn_starts, rn_under, rn_up_to);
}

/* Where this group's keys go whose digit is the item's number. With RN_SUMS_STARTS each tile is a
 * strip, and `starts` is `through`. */
static rn_index rn_start_of_digit(global const uint *earlier, global const rn_index *starts,
                                  uint strip_tiles) {
    const uint tile = get_group_id(0), digit = get_local_id(0);
    if (!RN_SUMS_STARTS)
        return starts[tile / strip_tiles * RN_DIGITS + digit] +
               earlier[(rn_index)tile * RN_DIGITS + digit];
    rn_index start = 0;
#pragma unroll 16
    for (uint strip = 0; strip < get_num_groups(0); strip++)
        start += rn_keys_under((global const uint *)starts, strip, digit + (strip < tile));
    return start;
}

/* Moving. */

typedef struct {
    uint words[RN_TILE * (sizeof(rn_key) > 4 || sizeof(rn_value) > 4 ? 2 : 1) + 1];
    uint counters[RN_TEAMS * RN_DIGITS];
    rn_index targets[RN_DIGITS]; /* a key's place in the output, less its place in the tile */
    uint room[RN_SUM_ROOM];
    uint is_unstable, common_digit;
} rn_tile;

#define RN_PUT(tile, i, value)                                                                     \
    do {                                                                                           \
        (tile)->words[i] = (uint)(value);                                                          \
        if (sizeof(value) > 4)                                                                     \
            (tile)->words[RN_TILE + (i)] = (ulong)(value) >> 32;                                   \
    } while (0)
#define RN_GET(T, tile, i)                                                                         \
    (T)(sizeof(T) > 4 ? upsample((tile)->words[RN_TILE + (i)], (tile)->words[i]) : (tile)->words[i])

/* What is sorted in local memory. In a stable order, the entries' rn_order_of() never falls: bare
 * keys are already sorted by their later digits, and any other entry is a digit and an origin. */
#if RN_HAS_BARE_KEYS
typedef rn_rank rn_entry;
#define rn_entry_of(key, origin, shift) ((rn_entry)(key))
#define rn_order_of(entry, shift)                                                                  \
    (rn_rank_of(entry) << (8 * sizeof(rn_entry) - RN_DIGIT_BITS - (shift)))
#define rn_digit_in(entry, shift) rn_digit_of(entry, shift)
#else
typedef uint rn_entry;
#define rn_entry_of(key, origin, shift) (rn_digit_of(key, shift) << 16 | (origin))
#define rn_order_of(entry, shift) (entry)
#define rn_digit_in(entry, shift) ((entry) >> 16)
#endif

/* An item's keys are RN_TEAM apart, from here. */
static uint rn_first_origin(void) {
    const uint item = get_local_id(0);
    return item / RN_TEAM * RN_TEAM * RN_ITEMS + item % RN_TEAM;
}

static local uint *rn_team_counters(local rn_tile *tile) {
    return tile->counters + (uint)get_local_id(0) / RN_TEAM * RN_DIGITS;
}

#define RN_IS_UNDER(i, length) ((length) == RN_TILE || (i) < (length))

/* For each of the item's keys, and for each of its places in the sorted tile. */
#define RN_EACH_KEY(k, length)                                                                     \
    RN_EACH (k, RN_ITEMS)                                                                          \
        if (RN_IS_UNDER(rn_first_origin() + k * RN_TEAM, length))
#define RN_PLACE(k) (k * RN_DIGITS + (uint)get_local_id(0))
#define RN_EACH_PLACE(k, length)                                                                   \
    RN_EACH (k, RN_ITEMS)                                                                          \
        if (RN_IS_UNDER(RN_PLACE(k), length))

/* Leaves in each counter the place of its team's first key with that digit. */
static void rn_count_tile(local rn_tile *tile, const rn_key *own, uint length, uint shift,
                          rn_index start) {
    const uint digit = get_local_id(0);
    RN_EACH (team, RN_TEAMS)
        tile->counters[team * RN_DIGITS + digit] = 0;
    if (digit == 0) {
        tile->is_unstable = false;
        tile->common_digit = RN_DIGITS;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_EACH_KEY(k, length)
    atomic_inc(&rn_team_counters(tile)[rn_digit_of(own[k], shift)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint counts[RN_TEAMS], total = 0;
    RN_EACH (team, RN_TEAMS)
        total += counts[team] = tile->counters[team * RN_DIGITS + digit];
    uint place = rn_sum_through(total, tile->room) - total;
    tile->targets[digit] = start - place;
    if (total > RN_TILE / 4)
        tile->common_digit = digit;
    RN_EACH (team, RN_TEAMS) {
        tile->counters[team * RN_DIGITS + digit] = place;
        place += counts[team];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Increments of one counter take turns, so a digit that is common is counted by votes. Either way
 * each counter ends past its keys. */
static void rn_place_keys(local rn_tile *tile, const rn_key *own, uint length, uint shift) {
    local uint *counters = rn_team_counters(tile);
    const uint first = rn_first_origin();
#if RN_HAS_WARPS
    const uint common = tile->common_digit, lower_items = (1u << first % RN_TEAM) - 1;
    if (length == RN_TILE && common < RN_DIGITS) {
        uint next = counters[common];
        RN_EACH (k, RN_ITEMS) {
            const uint digit = rn_digit_of(own[k], shift);
            const uint votes = sub_group_ballot(digit == common).x;
            const uint place = digit == common ? next + popcount(votes & lower_items)
                                               : atomic_inc(&counters[digit]);
            next += popcount(votes);
            RN_PUT(tile, place, rn_entry_of(own[k], first + k * RN_TEAM, shift));
        }
        counters[common] = next;
        return;
    }
#endif
    uint places[RN_ITEMS];
    RN_EACH (batch, RN_ITEMS / 4) {
        RN_EACH_KEY(k, length)
        if (k / 4 == batch)
            places[k] = atomic_inc(&counters[rn_digit_of(own[k], shift)]);
        RN_EACH_KEY(k, length)
        if (k / 4 == batch)
            RN_PUT(tile, places[k], rn_entry_of(own[k], first + k * RN_TEAM, shift));
    }
}

/* Each team's first item walks its keys backwards. */
static void rn_place_again(local rn_tile *tile, global const rn_key *keys, uint length,
                           uint shift) {
    const uint first = rn_first_origin();
    const uint end = first % RN_TEAM ? 0 : min(first + RN_TEAM * RN_ITEMS, length);
#pragma nounroll
    for (uint origin = end; origin > first; origin--) {
        const rn_key key = keys[origin - 1];
        const uint place = --rn_team_counters(tile)[rn_digit_of(key, shift)];
        RN_PUT(tile, place, rn_entry_of(key, origin - 1, shift));
    }
}

static void rn_take_entries(local rn_tile *tile, global const rn_key *keys, uint length, uint shift,
                            rn_entry *sorted) {
    bool is_unstable = false;
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_EACH (k, RN_ITEMS) {
        const bool has_next = (length == RN_TILE && k + 1 < RN_ITEMS) || RN_PLACE(k) + 1 < length;
        const rn_entry next = RN_GET(rn_entry, tile, RN_PLACE(k) + 1);
        sorted[k] = RN_GET(rn_entry, tile, RN_PLACE(k));
        is_unstable |= has_next & (rn_order_of(sorted[k], shift) > rn_order_of(next, shift));
    }
    if (is_unstable)
        tile->is_unstable = true;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tile->is_unstable) {
        rn_place_again(tile, keys, length, shift);
        barrier(CLK_LOCAL_MEM_FENCE);
        RN_EACH (k, RN_ITEMS)
            sorted[k] = RN_GET(rn_entry, tile, RN_PLACE(k));
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

static void rn_move_tile(local rn_tile *tile, rn_arrays from, rn_arrays to, uint length, uint shift,
                         rn_index start) {
    const uint first = rn_first_origin();
    rn_key own[RN_ITEMS];
    rn_entry sorted[RN_ITEMS];
    RN_EACH (k, RN_ITEMS)
        own[k] = RN_IS_UNDER(first + k * RN_TEAM, length) ? (from.keys + first)[k * RN_TEAM] : 0;
    rn_count_tile(tile, own, length, shift, start);
    rn_place_keys(tile, own, length, shift);
    rn_take_entries(tile, from.keys, length, shift, sorted);

#define RN_TARGET(k) (tile->targets[rn_digit_in(sorted[k], shift)] + RN_PLACE(k))
    if (RN_HAS_BARE_KEYS) {
        RN_EACH_PLACE(k, length)
        to.keys[RN_TARGET(k)] = sorted[k];
        return;
    }
    rn_value carried[RN_ITEMS];
    RN_EACH (k, RN_ITEMS)
        RN_PUT(tile, first + k * RN_TEAM, own[k]);
    RN_EACH (k, RN_ITEMS)
        carried[k] = RN_HAS_VALUES && RN_IS_UNDER(RN_PLACE(k), length)
                         ? (from.values + RN_PLACE(0))[k * RN_DIGITS]
                         : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_EACH_PLACE(k, length)
    to.keys[RN_TARGET(k)] = RN_GET(rn_key, tile, (ushort)sorted[k]);
    if (!RN_HAS_VALUES)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_EACH (k, RN_ITEMS)
        RN_PUT(tile, RN_PLACE(k), carried[k]);
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_EACH_PLACE(k, length)
    to.values[RN_TARGET(k)] = RN_GET(rn_value, tile, (ushort)sorted[k]);
}

/* In a large sort, whole tiles get code without the tests for the end. */
static void rn_move_own_tile(local rn_tile *tile, rn_arrays from, rn_arrays to, rn_index count,
                             uint shift, rn_index start) {
    const rn_index first = (rn_index)get_group_id(0) * RN_TILE;
    if (first >= count)
        return;
    from = rn_arrays_from(from, first);
    if (!RN_SUMS_STARTS && count - first >= RN_TILE)
        rn_move_tile(tile, from, to, RN_TILE, shift, start);
    else
        rn_move_tile(tile, from, to, min(count - first, (rn_index)RN_TILE), shift, start);
}

kernel RN_GROUP_OF(RN_DIGITS) void rn_move_tiles(RN_READ_PARAMS(rn_from), RN_WRITE_PARAMS(rn_to),
                                                 uint rn_shift, uint rn_strip_tiles,
                                                 global const uint *rn_earlier,
                                                 global const rn_index *rn_starts,
                                                 RN_INPUT_PARAMS) {
    local rn_tile rn_own;
    rn_move_own_tile(&rn_own, RN_ARRAYS(rn_from), RN_ARRAYS(rn_to), rn_in_length(RN_INPUTS),
                     rn_shift, rn_start_of_digit(rn_earlier, rn_starts, rn_strip_tiles));
}
