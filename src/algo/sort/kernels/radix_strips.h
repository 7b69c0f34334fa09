/* Where each tile's keys go, from two launches before each pass. Tiles are counted in strips, which
 * keeps the sum short. */
#include "algo/sort/kernels/radix_group.h"

/* By digit, `earlier` gets the keys in the strip before each tile, and `through` the strip's keys
 * with up to that digit. */
static void rn_count_strip(global const rn_key *keys, rn_index count, uint shift, uint strip_tiles,
                           global uint *earlier, global uint *through, local uint *counters) {
    const uint digit = rn_item(), strip = get_group_id(0);
    const uint end = min((strip + 1) * strip_tiles, (uint)((count + RN_TILE - 1) / RN_TILE));
    if (rn_is_digit())
        counters[digit] = 0;
    for (rn_index tile = strip * strip_tiles; tile < end; tile++) {
        if (rn_is_digit())
            earlier[tile * RN_DIGITS + digit] = counters[digit];
        barrier(CLK_LOCAL_MEM_FENCE);
        rn_count_keys(counters, keys + tile * RN_TILE, rn_length_of(tile, count), shift, 1, 1);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const uint sum = rn_sum_through(rn_is_digit() ? counters[digit] : 0, counters + RN_DIGITS);
    if (rn_is_digit())
        through[strip * RN_DIGITS + digit] = sum;
}

kernel RN_GROUP_OF(RN_GROUP) void rn_count_strips(global const void *rn_keys, uint rn_shift,
                                                  uint rn_strip_tiles, global uint *rn_earlier,
                                                  global uint *rn_through, RN_INPUT_PARAMS) {
    local uint rn_counters[RN_DIGITS + RN_SUM_ROOM];
    rn_count_strip((global const rn_key *)rn_keys, rn_in_length(RN_INPUTS), rn_shift,
                   rn_strip_tiles, rn_earlier, rn_through, rn_counters);
}

#define RN_COLUMNS (RN_DIGITS / RN_STARTS_GROUPS)
#define RN_BANDS (RN_DIGITS / RN_COLUMNS)
#define RN_BAND_STRIPS (RN_MOST_STRIPS / RN_BANDS)

/* Before a strip's keys of one digit come the earlier strips' keys with up to that digit, and the
 * other strips' keys with a lower one. A group takes a few digits, and each item a band of strips.
 */
static void rn_sum_strips(global const uint *through, uint strips, global rn_index *starts,
                          local rn_index *under, local rn_index *up_to) {
    const uint item = rn_item(), column = item % RN_COLUMNS, band = item / RN_COLUMNS;
    const uint digit = get_group_id(0) * RN_COLUMNS + column, first = band * RN_BAND_STRIPS;
    uint lows[RN_BAND_STRIPS], highs[RN_BAND_STRIPS];
    rn_index low = 0, high = 0;
    RN_EACH (k, RN_BAND_STRIPS) {
        global const uint *own = through + min(first + k, strips - 1) * RN_DIGITS;
        low += lows[k] = rn_keys_under(own, digit) & -(first + k < strips);
        high += highs[k] = own[digit] & -(first + k < strips);
    }
    under[item] = low;
    up_to[item] = high;
    barrier(CLK_LOCAL_MEM_FENCE);
    rn_index start = 0;
    for (uint other = 0; other < RN_BANDS; other++)
        start +=
            other < band ? up_to[other * RN_COLUMNS + column] : under[other * RN_COLUMNS + column];
    RN_EACH (k, RN_BAND_STRIPS) {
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

/* For radix_tiles.cl. */

typedef struct {
    uint strip_tiles;
    global const uint *earlier;
    global const rn_index *starts;
} rn_guide;

#define RN_GUIDE_PARAMS                                                                            \
    uint rn_strip_tiles, global const uint *rn_earlier, global const rn_index *rn_starts
#define RN_GUIDE ((rn_guide){rn_strip_tiles, rn_earlier, rn_starts})

static uint rn_own_tile(void) {
    return get_group_id(0);
}

static rn_index rn_known_start(rn_guide guide, uint shift) {
    const rn_index tile = rn_own_tile();
    return guide.starts[(uint)tile / guide.strip_tiles * RN_DIGITS + rn_item()] +
           guide.earlier[tile * RN_DIGITS + rn_item()];
}
