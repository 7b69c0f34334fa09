/* Radix sort for many groups, from the last digit to the first. In each pass a group sorts a tile
 * in local memory, and stores each digit's keys where the file below says.
 *
 * Each team of 32 items has neighbouring keys and counters of its own, and a key's rank is what an
 * atomic increment returns. That keeps equal digits in order only if a team runs in step and its
 * increments happen in the order of its items. GPUs do that without promising it, so the tile is
 * checked, and if need be placed again, slowly. */
#if RN_LOOKS_BACK
#include "algo/sort/kernels/radix_board.h"
#else
#include "algo/sort/kernels/radix_strips.h"
#endif

typedef struct {
    rn_index targets[RN_DIGITS]; /* a key's place in the output, less its place in the tile */
    uint room[RN_SUM_ROOM];
    uint is_unstable, missing;
    uint counters[RN_TEAMS * RN_DIGITS];
    uint words[RN_TILE * (sizeof(rn_key) > 4 || sizeof(rn_value) > 4 ? 2 : 1) + 1];
} rn_tile;

_Static_assert(sizeof(rn_tile) <= RN_LOCAL_BYTES, "");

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
#define rn_entry_of(key, digit, origin) ((rn_entry)(key))
#define rn_order_of(entry, shift)                                                                  \
    (rn_rank_of(entry) << (8 * sizeof(rn_entry) - RN_DIGIT_BITS - (shift)))
#define rn_digit_in(entry, shift) rn_digit_of(entry, shift)
#else
typedef uint rn_entry;
#define rn_entry_of(key, digit, origin) ((digit) << 16 | (origin))
#define rn_order_of(entry, shift) (entry)
#define rn_digit_in(entry, shift) ((entry) >> 16)
#endif

/* Of all integers, the last. */
#define RN_FILLING ((rn_key)~rn_rank_of(0))

/* Where an item's key k comes from, and the place k that it stores. */
#define RN_ORIGIN(k) (rn_item() / RN_TEAM * RN_TEAM * RN_ITEMS + rn_item() % RN_TEAM + (k)*RN_TEAM)
#define RN_PLACE(k) (rn_item() + (k)*RN_GROUP)

/* Whole tiles get code without the test. */
#define RN_WHERE_UNDER(length, k, position, statement)                                             \
    if (length == RN_TILE) {                                                                       \
        RN_EACH (k, RN_ITEMS)                                                                      \
            statement;                                                                             \
    } else {                                                                                       \
        RN_EACH (k, RN_ITEMS)                                                                      \
            if (position < length)                                                                 \
                statement;                                                                         \
    }

static local uint *rn_team_counters(local rn_tile *tile) {
    return tile->counters + rn_item() / RN_TEAM * RN_DIGITS;
}

/* Turns digits into digit << 16 | rank within the team. Increments of one counter take turns, so a
 * digit that looks common is counted by votes. */
static void rn_rank_digits(local uint *counters, uint *marks, uint shift) {
    /* Around a sum of a constant, NVIDIA's shader compiler puts a slow test for equal addresses. */
    const uint one = 1 + (rn_item() & shift >> 8);
#if RN_HAS_WARPS
    uint best = 0;
    RN_EACH (k, 3) {
        const uint digit = sub_group_shuffle(marks[0], 11 * k);
        best = max(best, popcount(sub_group_ballot(marks[0] == digit).x) << 16 | digit);
    }
    if (best >> 16 >= RN_TEAM / 4) {
        const uint common = (ushort)best, lower_items = (1u << rn_item() % RN_TEAM) - 1;
        uint next = 0;
        RN_EACH (k, RN_ITEMS) {
            const uint votes = sub_group_ballot(marks[k] == common).x;
            const uint rank = marks[k] == common ? next + popcount(votes & lower_items)
                                                 : atomic_add(&counters[marks[k]], one);
            marks[k] = marks[k] << 16 | rank;
            next += popcount(votes);
        }
        counters[common] = next;
        return;
    }
#endif
    RN_EACH (k, RN_ITEMS)
        marks[k] = marks[k] << 16 | atomic_add(&counters[marks[k]], one);
}

static uint rn_count_of_digit(local rn_tile *tile) {
    uint count = 0;
    if (rn_is_digit())
        RN_EACH (team, RN_TEAMS)
            count += tile->counters[team * RN_DIGITS + rn_item()];
    return count;
}

/* Leaves in each counter the place of its team's first key with that digit. */
static void rn_set_places(local rn_tile *tile, uint place) {
    RN_EACH (team, RN_TEAMS) {
        const uint count = tile->counters[team * RN_DIGITS + rn_item()];
        tile->counters[team * RN_DIGITS + rn_item()] = place;
        place += count;
    }
}

/* Sorts the tile's entries, and sets its targets. `keys` are all tiles'. The last tile is filled up
 * with the last digit, so what it posts is too much, but nobody reads that. */
static void rn_place_keys(local rn_tile *tile, rn_guide guide, global const rn_key *keys,
                          const rn_key *own, uint length, uint shift) {
    local uint *counters = rn_team_counters(tile);
    const rn_index start = rn_is_digit() ? rn_known_start(guide, shift) : 0;
    RN_EACH (k, RN_DIGITS / RN_TEAM)
        tile->counters[RN_PLACE(k)] = 0;
    tile->is_unstable = tile->missing = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint marks[RN_ITEMS];
    RN_EACH (k, RN_ITEMS)
        marks[k] = RN_HAS_BARE_KEYS ? rn_digit_of(own[k], shift) : RN_DIGITS - 1;
#if !RN_HAS_BARE_KEYS
    RN_WHERE_UNDER(length, k, RN_ORIGIN(k), marks[k] = rn_digit_of(own[k], shift))
#endif
    rn_rank_digits(counters, marks, shift);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint count = rn_count_of_digit(tile);
#if RN_LOOKS_BACK
    if (rn_is_digit())
        rn_post(guide, rn_own_tile(), RN_OWN_COUNT | count);
#endif
    const uint place = rn_sum_through(count, tile->room) - count;
    if (rn_is_digit()) {
        rn_set_places(tile, place);
        tile->targets[rn_item()] = start - place;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_EACH (k, RN_ITEMS) {
        const uint digit = marks[k] >> 16, ranked = counters[digit] + (ushort)marks[k];
        RN_PUT(tile, ranked, rn_entry_of(own[k], digit, RN_ORIGIN(k)));
    }

#if RN_LOOKS_BACK
    rn_walk walk = rn_walk_back(guide, (rn_walk){0, rn_is_digit() ? rn_own_tile() : 0});
    if (walk.left) {
        atomic_max(&tile->missing, walk.left);
    } else if (rn_is_digit()) {
        rn_post(guide, rn_own_tile(), RN_PREFIX | (walk.sum + count));
        tile->targets[rn_item()] += walk.sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tile->missing) {
        const uint sum = rn_count_missing(guide, walk, keys, shift, tile->room, &tile->missing).sum;
        if (walk.left) {
            rn_post(guide, rn_own_tile(), RN_PREFIX | (sum + count));
            tile->targets[rn_item()] += sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* Each team's first item walks its keys. */
static void rn_place_again(local rn_tile *tile, global const rn_key *keys, uint length,
                           uint shift) {
    const uint end = rn_item() % RN_TEAM ? 0 : min(RN_ORIGIN(RN_ITEMS), length);
#pragma nounroll
    for (uint origin = RN_ORIGIN(0); origin < end; origin++) {
        const rn_key key = keys[origin];
        const uint digit = rn_digit_of(key, shift), place = rn_team_counters(tile)[digit]++;
        RN_PUT(tile, place, rn_entry_of(key, digit, origin));
    }
}

static void rn_take_entries(local rn_tile *tile, global const rn_key *keys, uint length, uint shift,
                            rn_entry *sorted) {
    bool is_unstable = false;
    RN_EACH (k, RN_ITEMS) {
        const rn_entry next = RN_GET(rn_entry, tile, RN_PLACE(k) + 1);
        sorted[k] = RN_GET(rn_entry, tile, RN_PLACE(k));
        is_unstable |= (k + 1 < RN_ITEMS || RN_PLACE(k) + 1 < RN_TILE) &
                       (rn_order_of(sorted[k], shift) > rn_order_of(next, shift));
    }
    /* A bare key may tie with the filling in its later digits. */
    for (uint i = length + rn_item(); RN_HAS_BARE_KEYS && i < RN_TILE; i += RN_GROUP)
        is_unstable |= RN_GET(rn_key, tile, i) != RN_FILLING;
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

static void rn_move_tile(local rn_tile *tile, rn_guide guide, rn_arrays all, rn_arrays to,
                         rn_index count, uint shift) {
    if ((rn_index)rn_own_tile() * RN_TILE >= count)
        return;
    const rn_arrays from = rn_arrays_from(all, (rn_index)rn_own_tile() * RN_TILE);
    const uint length = rn_length_of(rn_own_tile(), count);
    rn_key own[RN_ITEMS];
    rn_entry sorted[RN_ITEMS];
    RN_EACH (k, RN_ITEMS)
        own[k] = RN_FILLING;
    RN_WHERE_UNDER(length, k, RN_ORIGIN(k), own[k] = (from.keys + RN_ORIGIN(0))[k * RN_TEAM])
    rn_place_keys(tile, guide, all.keys, own, length, shift);
    rn_take_entries(tile, from.keys, length, shift, sorted);

#define RN_TARGET(k) (tile->targets[rn_digit_in(sorted[k], shift)] + RN_PLACE(k))
#if RN_HAS_BARE_KEYS
    RN_WHERE_UNDER(length, k, RN_PLACE(k), to.keys[RN_TARGET(k)] = sorted[k])
#else
    RN_EACH (k, RN_ITEMS)
        RN_PUT(tile, RN_ORIGIN(k), own[k]);
#if RN_HAS_VALUES
    rn_value carried[RN_ITEMS] = {0};
    RN_WHERE_UNDER(length, k, RN_PLACE(k), carried[k] = (from.values + RN_PLACE(0))[k * RN_GROUP])
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_WHERE_UNDER(length, k, RN_PLACE(k),
                   to.keys[RN_TARGET(k)] = RN_GET(rn_key, tile, (ushort)sorted[k]))
#endif
#if RN_HAS_VALUES
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_EACH (k, RN_ITEMS)
        RN_PUT(tile, RN_PLACE(k), carried[k]);
    barrier(CLK_LOCAL_MEM_FENCE);
    RN_WHERE_UNDER(length, k, RN_PLACE(k),
                   to.values[RN_TARGET(k)] = RN_GET(rn_value, tile, (ushort)sorted[k]))
#endif
}

kernel RN_GROUP_OF(RN_GROUP)
    __attribute__((resident_groups_hint(RN_RESIDENT_GROUPS))) void rn_move_tiles(
        RN_READ_PARAMS(rn_from), RN_WRITE_PARAMS(rn_to), uint rn_shift, local rn_tile *rn_given,
        RN_GUIDE_PARAMS, RN_INPUT_PARAMS) {
    RN_LOCAL_MEMORY(rn_tile, rn_own, 1, rn_given);
    rn_move_tile(rn_own, RN_GUIDE, RN_ARRAYS(rn_from), RN_ARRAYS(rn_to), rn_in_length(RN_INPUTS),
                 rn_shift);
}
