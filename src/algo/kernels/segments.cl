/* One fold for each segment. RN_WIDTH lanes take a segment. In a large input, the blocks of
 * elements that lie within a segment are folded first, so that a long one is shared out too. */
#include "algo/kernels/fold.h"
#include "algo/kernels/index.h"
#include "algo/kernels/span.h"

static rn_index rn_offset(rn_inputs c, rn_index segment) {
    return RN_CLAMP_INDEX(rn_offsets_at(c, segment), rn_in_length(c));
}

static rn_index rn_segment_count(rn_inputs c) {
    return sub_sat(rn_offsets_length(c), (rn_index)1);
}

/* The last lane gets the fold of the elements in a range, or of the blocks' states. */
static rn_state rn_fold_range(rn_inputs c, global const rn_state *blocks, bool are_blocks,
                              rn_index begin, rn_index end) {
    const uint lane = RN_SEGMENT_GROUP == RN_WIDTH ? rn_item() : rn_item() % RN_WIDTH;
    const rn_index share = (end - begin + RN_WIDTH - 1) / RN_WIDTH;
    begin += RN_COMMUTES ? 0 : lane * share;
    end = RN_COMMUTES ? end : min(begin + share, end);
    rn_state own = rn_none();
#pragma unroll 4
    for (rn_index at = begin; at < end; at += RN_COMMUTES ? RN_WIDTH : 1) {
        const rn_index i = at + (RN_COMMUTES ? lane : 0);
        if (i < end)
            own = rn_join(c, own, are_blocks ? blocks[i] : rn_state_at(c, i));
    }
    return rn_scan_lanes(c, own, RN_WIDTH);
}

static void rn_fold_segment(rn_inputs c, global rn_to_type *to, global const rn_state *blocks,
                            uint block_shift, rn_index segment) {
    const bool is_there = segment < rn_segment_count(c);
    const rn_index begin = is_there ? rn_offset(c, segment) : 0;
    const rn_index end = is_there ? max(rn_offset(c, segment + 1), begin) : 0;
    const rn_index first = (begin + (1U << block_shift) - 1) >> block_shift;
    const rn_index last = end >> block_shift;
    const bool is_long = block_shift && first < last;
    rn_state total = rn_fold_range(c, blocks, false, begin, is_long ? first << block_shift : end);
    if (is_long) {
        total = rn_join(c, total, rn_fold_range(c, blocks, true, first, last));
        total = rn_join(c, total, rn_fold_range(c, blocks, false, last << block_shift, end));
    }
    if (is_there && rn_item() % RN_WIDTH == RN_WIDTH - 1)
        to[segment] = rn_result(c, total);
}

/* Each team takes `rn_batch` neighbouring segments. A `rn_shift` of 0 means no blocks. */
kernel __attribute__((reqd_work_group_size(RN_SEGMENT_GROUP, 1, 1))) void
rn_segments(global rn_to_type *rn_to, global const rn_state *rn_blocks, uint rn_shift,
            uint rn_batch, RN_INPUT_PARAMS) {
    const rn_index rn_first = ((rn_index)get_group_id(0) * (RN_SEGMENT_GROUP / RN_WIDTH) +
                               (RN_SEGMENT_GROUP > RN_WIDTH ? rn_item() / RN_WIDTH : 0)) *
                              rn_batch;
    for (uint rn_k = 0; rn_k < rn_batch; rn_k++)
        rn_fold_segment(RN_INPUTS, rn_to, rn_blocks, rn_shift, rn_first + rn_k);
}

/* Whether no offset lies strictly between the two. */
static bool rn_is_uncut(rn_inputs c, rn_index begin, rn_index end) {
    const rn_index low = RN_FIRST_WHERE(k, rn_offsets_length(c), rn_offset(c, k) > begin);
    return low < rn_offsets_length(c) && rn_offset(c, low) >= end;
}

kernel void rn_find_blocks(global uint *rn_is_whole, uint rn_shift, RN_INPUT_PARAMS) {
    const rn_index rn_block = get_global_id(0);
    rn_is_whole[rn_block] =
        rn_is_uncut(RN_INPUTS, rn_block << rn_shift, (rn_block + 1) << rn_shift);
}

RN_GROUP_KERNEL rn_fold_blocks(global rn_state *rn_blocks, global const uint *rn_is_whole,
                               uint rn_shift, RN_INPUT_PARAMS) {
    local rn_state rn_slots[RN_TEAMS];
    const rn_index rn_block = get_group_id(0);
    if (!rn_is_whole[rn_block])
        return;
    const rn_state rn_total = rn_fold_group(
        RN_INPUTS, rn_slots, rn_fold_share(RN_INPUTS, rn_block << rn_shift, 1U << rn_shift));
    if (rn_item() == 0)
        rn_blocks[rn_block] = rn_total;
}
