/* How a tile learns the state of all tiles before it, within one launch.
 *
 * Each tile posts its own total on a board, which starts as zeros, and later its prefix: the state
 * up to its end. A tile looks for the nearest prefix and joins the totals after it, from the left.
 * So every prefix is the same left fold of the totals whichever one was found, and floats repeat.
 * Each word of a post carries its kind, which makes fences needless.
 *
 * A tile that has waited for RN_PATIENCE polls computes what is missing itself, with the function
 * below, so none depends on another one's progress. The file that includes this one defines it. */
#pragma once
#include "algo/kernels/team.h"

/* One team gets the very bits that this tile posts as its total. */
static rn_state rn_recompute_tile(rn_inputs c, uint tile);

#define RN_UNPOSTED 0
#define RN_TOTAL 1
#define RN_PREFIX 2

/* The first word counts the groups that have started. */
static global ulong *rn_place_on(global ulong *board, uint tile) {
    return board + 1 + tile * RN_STATE_WORDS;
}

/* Where groups do not start in order, tiles go to them as they start. Every item calls this. */
static uint rn_claim_tile(global ulong *board, local uint *claimed) {
    if (!RN_CLAIMS_TILES || get_num_groups(0) == 1)
        return RN_REVERSES_TILES ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0);
    if (rn_item() == 0)
        *claimed = atomic_inc(board);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *claimed;
}

static void rn_post(global ulong *board, uint tile, uint kind, rn_state state) {
    rn_state_words post;
    post.state = state;
    if (rn_lane() == 0)
        RN_EACH (k, RN_STATE_WORDS)
            atomic_store_explicit(rn_place_on(board, tile) + k, upsample(kind, post.words[k]),
                                  memory_order_relaxed);
}

/* Gives the kind. A post that is half replaced counts as none. */
static uint rn_read_post(global ulong *board, uint tile, rn_state *state) {
    rn_state_words post;
    uint kind = RN_TOTAL | RN_PREFIX;
    RN_EACH (k, RN_STATE_WORDS) {
        const ulong word = atomic_load_explicit(rn_place_on(board, tile) + k, memory_order_relaxed);
        post.words[k] = (uint)word;
        kind &= (uint)(word >> 32);
    }
    *state = post.state;
    return kind;
}

/* The same for every lane. */
static uint rn_read_post_together(global ulong *board, uint tile, rn_state *state) {
    const uint kind = rn_read_post(board, tile, state);
    *state = rn_of_lane(*state, 0);
    return sub_group_shuffle(kind, 0);
}

/* One more than the highest lane for which it holds, or 0. */
static uint rn_lanes_through_last(bool holds) {
    const uint4 bits = sub_group_ballot(holds);
    return RN_LANES > 32 && bits.y ? 64 - clz(bits.y) : 32 - clz(bits.x);
}

/* Joins the states of the lanes from `first` on to `before`. */
static rn_state rn_join_lanes(rn_inputs c, rn_state before, rn_state own, uint first) {
    own = rn_lane() < first ? rn_none() : own;
#if RN_IS_EXACT
    return rn_join(c, before, rn_fold_team(c, own));
#else
    const uint batch = RN_LANES < 8 ? RN_LANES : 8;
#pragma nounroll
    for (uint lane = first / batch * batch; lane < RN_LANES; lane += batch)
        RN_EACH (k, batch)
            before = rn_join(c, before, rn_of_lane(own, lane + k));
    return before;
#endif
}

/* Reads the RN_WINDOWS * RN_LANES posts before `tile` at once. False if they do not yet tell. */
static bool rn_poll(rn_inputs c, global ulong *board, uint tile, rn_state *before) {
    rn_state states[RN_WINDOWS];
    uint kinds[RN_WINDOWS];
    RN_EACH (w, RN_WINDOWS) {
        const uint distance = (RN_WINDOWS - w) * RN_LANES - rn_lane();
        kinds[w] = rn_read_post(board, sub_sat(tile, distance), &states[w]);
    }
    /* Tile 0 posts only a prefix, so its copies in the places before it are never reached. */
    uint past_prefix = 0, past_gap = 0;
    RN_EACH (w, RN_WINDOWS) {
        const uint prefix = rn_lanes_through_last(kinds[w] == RN_PREFIX);
        const uint gap = rn_lanes_through_last(kinds[w] == RN_UNPOSTED);
        past_prefix = prefix ? w * RN_LANES + prefix : past_prefix;
        past_gap = gap ? w * RN_LANES + gap : past_gap;
    }
    if (past_prefix <= past_gap)
        return false;
    *before = rn_none();
    RN_EACH (w, RN_WINDOWS)
        if (past_prefix <= (w + 1) * RN_LANES)
            *before = rn_join_lanes(c, *before, states[w], sub_sat(past_prefix - 1, w * RN_LANES));
    return true;
}

/* Goes back to a prefix and then forward, one tile at a time. A tile may have begun to overwrite
 * its input meanwhile, but not before it has posted; so the board has the last word. */
static rn_state rn_catch_up(rn_inputs c, global ulong *board, uint tile) {
    rn_state before = rn_none(), posted;
    uint next = tile - 1;
    while (next && rn_read_post_together(board, next, &posted) != RN_PREFIX)
        next--;
#pragma nounroll
    for (; next < tile; next++) {
        uint kind = rn_read_post_together(board, next, &posted);
        if (kind == RN_UNPOSTED) {
            const rn_state own = rn_recompute_tile(c, next);
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
            kind = rn_read_post_together(board, next, &posted);
            posted = kind == RN_UNPOSTED ? own : posted;
        }
        before = kind == RN_PREFIX ? posted : rn_join(c, before, posted);
    }
    return before;
}

/* One whole team calls this. A lone tile may have a null board. With RN_IS_IN_PLACE the group
 * passes a barrier after this, before it overwrites its input. */
static rn_state rn_look_back(rn_inputs c, global ulong *board, uint tile, rn_state total) {
    rn_state before = rn_none();
    if (tile) {
        rn_post(board, tile, RN_TOTAL, total);
        bool is_known = false;
#pragma nounroll
        for (uint polls = 0; polls < RN_PATIENCE && !is_known; polls++)
            is_known = rn_poll(c, board, tile, &before);
        if (!is_known)
            before = rn_catch_up(c, board, tile);
    }
    if (get_num_groups(0) > 1)
        rn_post(board, tile, RN_PREFIX, rn_join(c, before, total));
    if (RN_IS_IN_PLACE)
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    return before;
}
