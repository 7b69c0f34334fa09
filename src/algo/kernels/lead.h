/* Fetches the input of a later tile into the cache. Memory then stays busy while tiles wait for
 * each other, and each tile's own loads are quick, so that none keeps many others waiting.
 *
 * No API but CUDA's can ask for that, so this loads a word of each line, and seems to use them once
 * the tile is done. */
#pragma once

#define RN_TOUCHES(data) ((RN_TILE * sizeof *(data) / RN_TOUCH_BYTES + RN_GROUP - 1) / RN_GROUP)

typedef struct {
    uint values[RN_TOUCHES(rn_in_data(*(rn_inputs *)0))];
#if RN_HAS_OWN_KEYS
    uint keys[RN_TOUCHES(rn_keys_data(*(rn_inputs *)0))];
#endif
} rn_touches;

/* An atomic load stays where it is written. */
static uint rn_touch(global const void *first, uint at) {
    const uint skew = RN_IS_ALIGNED ? 0 : -(ulong)first % sizeof(uint);
    return atomic_load_explicit((global uint *)((global uchar *)first + skew + at),
                                memory_order_relaxed);
}

#define RN_TOUCH(words, data, tile)                                                                \
    if (RN_TOUCH_BYTES == 1024) {                                                                  \
        if (data && rn_item() == 0)                                                                \
            prefetch(data + (rn_index)(tile)*RN_TILE, RN_TILE);                                    \
    } else if (RN_TOUCH_BYTES == 2048) {                                                           \
        if (data && rn_lane() == 0)                                                                \
            prefetch(data + (rn_index)(tile)*RN_TILE + rn_team() * RN_TEAM_SPAN, RN_TEAM_SPAN);    \
    } else if (RN_TOUCH_BYTES == 4096) {                                                           \
        RN_EACH (k, (RN_TILE * sizeof *(data) / 128 + RN_GROUP - 1) / RN_GROUP)                    \
            prefetch(                                                                              \
                (global const uchar *)(data + (rn_index)(tile)*RN_TILE) +                          \
                    min((k * RN_GROUP + rn_item()) * 128, (uint)(RN_TILE * sizeof *(data)-1)),     \
                1);                                                                                \
    } else                                                                                         \
        RN_EACH (k, RN_TOUCHES(data)) {                                                            \
            const uint at = (k * RN_GROUP + rn_item()) * RN_TOUCH_BYTES;                           \
            if (data && at + RN_TOUCH_BYTES <= RN_TILE * sizeof *(data))                           \
                words[k] = rn_touch(data + (rn_index)(tile)*RN_TILE, at);                          \
        }

static rn_touches rn_fetch_ahead(rn_inputs c, uint tile) {
    rn_touches touches = {0};
    tile += RN_LEAD;
    if (RN_LEAD && (rn_index)(tile + 1) * RN_TILE <= rn_in_length(c)) {
        RN_TOUCH(touches.values, rn_in_data(c), tile)
#if RN_HAS_OWN_KEYS
        RN_TOUCH(touches.keys, rn_keys_data(c), tile)
#endif
    }
    return touches;
}

/* `never` is more than a byte, which no compiler can know. */
static void rn_end_fetch(rn_touches touches, rn_index never, global rn_board_type *board) {
    uint all = 0;
    RN_EACH (k, sizeof touches / sizeof all)
        all |= ((uint *)&touches)[k];
    if (RN_LEAD && all % 256 == never)
        *(global uint *)board = 0;
}
