/* What both merge sorts share: where a round's tiles come from. In round r, runs of 2^r tiles are
 * merged in pairs, and a tile's split is how many of its pair's first run come before it. */
#include "algo/sort/kernels/items.h"

#define RN_TILE (RN_GROUP * RN_ITEMS)

/* How many of `a` are among the first `taken` of the merge. `a` and `b` are arrays in any space. */
#define RN_SPLIT(c, index, a, a_count, b, b_count, taken)                                          \
    ({                                                                                             \
        index rn_low = (taken)-min(taken, b_count), rn_high = min(taken, a_count);                 \
        while (rn_low < rn_high) {                                                                 \
            const index rn_middle = (rn_low + rn_high) / 2;                                        \
            const bool rn_is_b_first = rn_before(c, (b)[(taken)-1 - rn_middle], (a)[rn_middle]);   \
            rn_high = rn_is_b_first ? rn_middle : rn_high;                                         \
            rn_low = rn_is_b_first ? rn_low : rn_middle + 1;                                       \
        }                                                                                          \
        rn_low;                                                                                    \
    })

/* Two ranges of keys to merge. */
typedef struct {
    rn_index a, a_count, b, b_count;
} rn_ranges;

/* For a tile that has keys. */
static rn_ranges rn_runs_of(rn_index tile, uint round, rn_index count) {
    const rn_index first = (tile >> round >> 1 << round << 1) * RN_TILE;
    const rn_index a_count = min((rn_index)RN_TILE << round, count - first);
    return (rn_ranges){first, a_count, first + a_count, min(a_count, count - first - a_count)};
}

/* Zero past the last tile. */
static rn_index rn_split_of(rn_inputs c, global const rn_key *keys, rn_index tile, uint round) {
    if (tile * RN_TILE >= rn_in_length(c))
        return 0;
    const rn_ranges runs = rn_runs_of(tile, round, rn_in_length(c));
    return RN_SPLIT(c, rn_index, keys + runs.a, runs.a_count, keys + runs.b, runs.b_count,
                    tile * RN_TILE - runs.a);
}

/* The parts of the two runs that make up a tile, from its split and the next. A `less` that is no
 * order gives splits that fall, so the tile's length is enforced. */
static rn_ranges rn_parts_of(rn_index tile, uint round, rn_index count, rn_index split,
                             rn_index next) {
    const rn_ranges runs = rn_runs_of(tile, round, count);
    const rn_index taken = tile * RN_TILE - runs.a, left = runs.a_count + runs.b_count - taken;
    const rn_index length = min(left, (rn_index)RN_TILE);
    const rn_index a_count = min(sub_sat(left > RN_TILE ? next : runs.a_count, split), length);
    return (rn_ranges){runs.a + split, a_count, runs.b + taken - split, length - a_count};
}
