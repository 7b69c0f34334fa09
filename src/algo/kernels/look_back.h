/* How a tile learns the state of all tiles before it, within one launch.
 *
 * Each tile posts its total on a board, which starts as zeros. Tiles come in windows of RN_LANES,
 * whose total is one fixed tree of theirs. The last tile of each posts that, and later replaces it
 * with a prefix: the state up to the window's end. A tile looks for the nearest prefix and joins
 * the windows after it from the left. That gives the same bits whichever prefix was found, so
 * floats repeat. Each word of a post carries its kind, which makes fences needless.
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

/* The first word counts the groups that have started. The tiles' places follow, and then these. */
static uint rn_place_of_window(uint window) {
    return get_num_groups(0) + window;
}

static global ulong *rn_words_at(global ulong *board, uint place) {
    return board + 1 + place * RN_STATE_WORDS;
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

static void rn_post(global ulong *board, uint place, uint kind, rn_state state) {
    rn_state_words post;
    post.state = state;
    if (rn_lane() == 0)
        RN_EACH (k, RN_STATE_WORDS)
            atomic_store_explicit(rn_words_at(board, place) + k, upsample(kind, post.words[k]),
                                  memory_order_relaxed);
}

/* Gives the kind. A post that is half replaced counts as none. */
static uint rn_read_post(global ulong *board, uint place, rn_state *state) {
    rn_state_words post;
    uint kind = RN_TOTAL | RN_PREFIX;
    RN_EACH (k, RN_STATE_WORDS) {
        const ulong word =
            atomic_load_explicit(rn_words_at(board, place) + k, memory_order_relaxed);
        post.words[k] = (uint)word;
        kind &= (uint)(word >> 32);
    }
    *state = post.state;
    return kind;
}

/* Reads this lane's tile of a window. Those before 0 and from `tile` on count as empty. */
static uint rn_read_tiles(global ulong *board, int window, uint tile, rn_state *state) {
    *state = rn_none();
    const uint own = window * RN_LANES + rn_lane();
    return own < tile ? rn_read_post(board, own, state) : RN_TOTAL;
}

static uint rn_read_window(global ulong *board, int window, rn_state *state) {
    *state = rn_none();
    return window >= 0 ? rn_read_post(board, rn_place_of_window(window), state) : RN_PREFIX;
}

/* One more than the highest lane for which it holds, or 0. */
static uint rn_lanes_through_last(bool holds) {
    const uint4 bits = sub_group_ballot(holds);
    return RN_LANES > 32 && bits.y ? 64 - clz(bits.y) : 32 - clz(bits.x);
}

/* What a tile has learnt. */
typedef struct {
    bool has_window, has_before;
    rn_state in_window, of_window; /* of the tiles before it in its window, and of all up to it */
    rn_state before;               /* of the earlier windows */
} rn_findings;

static void rn_scan_window(rn_inputs c, global ulong *board, uint tile, rn_state total,
                           rn_state totals, rn_findings *found) {
    const uint own_lane = tile % RN_LANES;
    totals = rn_lane() == own_lane ? total : totals;
    found->in_window = rn_of_lane(rn_scan_team(c, totals, &found->of_window), own_lane);
    found->has_window = true;
    if (own_lane == RN_LANES - 1)
        rn_post(board, rn_place_of_window(tile / RN_LANES), RN_TOTAL, found->of_window);
}

/* Reads, all at once, the tiles of its own window and of RN_WINDOWS before it, and the posts of
 * the windows before those. */
static void rn_poll(rn_inputs c, global ulong *board, uint tile, rn_state total,
                    rn_findings *found) {
    const int first_near = tile / RN_LANES - RN_WINDOWS;
    rn_state near[RN_WINDOWS + 1], far;
    uint kinds[RN_WINDOWS + 1];
    RN_EACH (w, RN_WINDOWS + 1)
        kinds[w] = rn_read_tiles(board, first_near + w, tile, &near[w]);
    const uint far_kind = rn_read_window(board, first_near - RN_LANES + rn_lane(), &far);
    if (!found->has_window && sub_group_all(kinds[RN_WINDOWS] != RN_UNPOSTED))
        rn_scan_window(c, board, tile, total, near[RN_WINDOWS], found);
    bool are_near_posted = true;
    RN_EACH (w, RN_WINDOWS)
        are_near_posted &= kinds[w] != RN_UNPOSTED;
    const uint past_prefix = rn_lanes_through_last(far_kind == RN_PREFIX);
    if (!sub_group_all(are_near_posted) || found->has_before ||
        past_prefix <= rn_lanes_through_last(far_kind == RN_UNPOSTED))
        return;
    found->before = rn_of_lane(far, past_prefix - 1);
#pragma nounroll
    for (uint lane = past_prefix; lane < RN_LANES; lane++)
        found->before = rn_join(c, found->before, rn_of_lane(far, lane));
    RN_EACH (w, RN_WINDOWS)
        found->before = rn_join(c, found->before, rn_fold_team(c, near[w]));
    found->has_before = true;
}

/* Gives each lane the total of its tile, and computes those that are not posted. A tile may have
 * begun to overwrite its input meanwhile, but not before it has posted; so the board has the last
 * word. */
static rn_state rn_complete_window(rn_inputs c, global ulong *board, uint window, uint tile) {
    rn_state totals;
    const uint kind = rn_read_tiles(board, window, tile, &totals);
#pragma nounroll
    for (uint lane = 0; lane < RN_LANES; lane++) {
        if (sub_group_shuffle(kind, lane) != RN_UNPOSTED)
            continue;
        const rn_state computed = rn_recompute_tile(c, window * RN_LANES + lane);
        if (RN_IS_IN_PLACE)
            mem_fence(CLK_GLOBAL_MEM_FENCE);
        if (rn_lane() == lane && rn_read_tiles(board, window, tile, &totals) == RN_UNPOSTED)
            totals = computed;
    }
    return totals;
}

/* Finds all that polls would, without waiting: it goes back to a prefix, and then forward. */
static void rn_catch_up(rn_inputs c, global ulong *board, uint tile, rn_state total,
                        rn_findings *found) {
    int window = tile / RN_LANES;
    rn_state posted;
    while (sub_group_shuffle(rn_read_window(board, window - 1, &posted), 0) != RN_PREFIX)
        window--;
    found->before = rn_of_lane(posted, 0);
#pragma nounroll
    for (;; window++) {
        posted = rn_complete_window(c, board, window, tile);
        if (window == tile / RN_LANES)
            break;
        found->before = rn_join(c, found->before, rn_fold_team(c, posted));
    }
    rn_scan_window(c, board, tile, total, posted, found);
}

/* One whole team calls this. A lone tile may have a null board. With RN_IS_IN_PLACE the group
 * passes a barrier after this, before it overwrites its input. */
static rn_state rn_look_back(rn_inputs c, global ulong *board, uint tile, rn_state total) {
    if (get_num_groups(0) == 1)
        return rn_none();
    rn_post(board, tile, RN_TOTAL, total);
    rn_findings found = {false};
#pragma nounroll
    for (uint polls = 0; polls < RN_PATIENCE && !(found.has_window && found.has_before); polls++)
        rn_poll(c, board, tile, total, &found);
    if (!(found.has_window && found.has_before))
        rn_catch_up(c, board, tile, total, &found);
    if (tile % RN_LANES == RN_LANES - 1)
        rn_post(board, rn_place_of_window(tile / RN_LANES), RN_PREFIX,
                rn_join(c, found.before, found.of_window));
    if (RN_IS_IN_PLACE)
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    return rn_join(c, found.before, found.in_window);
}
