/* How a tile learns the state of all tiles before it, within one launch.
 *
 * Each tile posts its own total on a board, which starts as zeros. Tiles come in windows of
 * RN_LANES, and the last of each later posts its prefix: the state up to its end. A tile looks for
 * the nearest prefix and joins the windows after it from the left, each folded as one fixed tree.
 * That gives the same bits whichever prefix was found, so floats repeat.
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

static bool rn_ends_with_prefix(uint kind) {
    return sub_group_any(kind == RN_PREFIX);
}

/* Reads this lane's post of a window. Those from `tile` on count as empty totals. */
static uint rn_read_window(global ulong *board, uint window, uint tile, rn_state *state) {
    *state = rn_none();
    const uint own = window * RN_LANES + rn_lane();
    return own < tile ? rn_read_post(board, own, state) : RN_TOTAL;
}

/* Reads RN_WINDOWS at once, up to this tile's own. False if they do not yet tell the state before
 * that window, which goes to `before`, and the totals in it. */
static bool rn_poll(rn_inputs c, global ulong *board, uint tile, rn_state *before,
                    rn_state *total) {
    const int oldest = tile / RN_LANES - (RN_WINDOWS - 1);
    rn_state states[RN_WINDOWS];
    uint kinds[RN_WINDOWS];
    RN_EACH (w, RN_WINDOWS)
        kinds[w] = rn_read_window(board, oldest + w, oldest + (int)w < 0 ? 0 : tile, &states[w]);
    bool is_known = oldest <= 0;
    uint first = 0; /* the first window after a prefix */
    RN_EACH (w, RN_WINDOWS) {
        const bool has_prefix = rn_ends_with_prefix(kinds[w]);
        is_known = has_prefix | (is_known & sub_group_all(kinds[w] != RN_UNPOSTED));
        first = has_prefix ? w + 1 : first;
    }
    if (!is_known)
        return false;
    *before = rn_none();
    RN_EACH (w, RN_WINDOWS - 1) {
        if (w + 1 == first)
            *before = rn_of_lane(states[w], RN_LANES - 1);
        else if (w >= first)
            *before = rn_join(c, *before, rn_fold_team(c, states[w]));
    }
    *total = states[RN_WINDOWS - 1];
    return true;
}

/* Computes the totals that a window lacks. A tile may have begun to overwrite its input meanwhile,
 * but not before it has posted; so the board has the last word. */
static uint rn_complete_window(rn_inputs c, global ulong *board, uint window, uint tile,
                               rn_state *state) {
    uint kind = rn_read_window(board, window, tile, state);
#pragma nounroll
    for (uint lane = 0; lane < RN_LANES; lane++) {
        if (sub_group_shuffle(kind, lane) != RN_UNPOSTED)
            continue;
        const rn_state computed = rn_recompute_tile(c, window * RN_LANES + lane);
        if (RN_IS_IN_PLACE)
            mem_fence(CLK_GLOBAL_MEM_FENCE);
        if (rn_lane() == lane) {
            kind = rn_read_window(board, window, tile, state);
            *state = kind == RN_UNPOSTED ? computed : *state;
        }
    }
    return kind;
}

/* Gives what rn_poll() would, without waiting: it goes back to a prefix, and then forward. */
static void rn_catch_up(rn_inputs c, global ulong *board, uint tile, rn_state *before,
                        rn_state *total) {
    uint window = tile / RN_LANES;
    while (window && !rn_ends_with_prefix(rn_read_window(board, window - 1, tile, total)))
        window--;
    *before = window ? rn_of_lane(*total, RN_LANES - 1) : rn_none();
#pragma nounroll
    for (;; window++) {
        const uint kind = rn_complete_window(c, board, window, tile, total);
        if (window == tile / RN_LANES)
            return;
        *before = rn_ends_with_prefix(kind) ? rn_of_lane(*total, RN_LANES - 1)
                                            : rn_join(c, *before, rn_fold_team(c, *total));
    }
}

/* One whole team calls this. A lone tile may have a null board. With RN_IS_IN_PLACE the group
 * passes a barrier after this, before it overwrites its input. */
static rn_state rn_look_back(rn_inputs c, global ulong *board, uint tile, rn_state total) {
    if (get_num_groups(0) == 1)
        return rn_none();
    rn_post(board, tile, RN_TOTAL, total);
    rn_state before, totals, of_window;
    bool is_known = false;
#pragma nounroll
    for (uint polls = 0; polls < RN_PATIENCE && !is_known; polls++)
        is_known = rn_poll(c, board, tile, &before, &totals);
    if (!is_known)
        rn_catch_up(c, board, tile, &before, &totals);
    const uint own_lane = tile % RN_LANES;
    const rn_state in_window = rn_scan_team(c, rn_lane() == own_lane ? total : totals, &of_window);
    if (own_lane == RN_LANES - 1)
        rn_post(board, tile, RN_PREFIX, rn_join(c, before, of_window));
    if (RN_IS_IN_PLACE)
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    return rn_join(c, before, rn_of_lane(in_window, own_lane));
}
