/* Scans on a CPU: after rn_totals and rn_spine, one team walks each span. A team is the lanes of
 * the vector registers, or for a large state a single item. */
#include "algo/kernels/emit.h"
#include "algo/kernels/totals.h"

/* How many lanes before this one are marked; `count` gets the number of all. */
static uint rn_rank(bool is_marked, rn_index *count) {
#if RN_LANES > 1
    const uint4 marks = sub_group_ballot(is_marked);
    *count = popcount(marks.x) + popcount(marks.y);
    return sub_group_ballot_exclusive_scan(marks);
#else
    *count = is_marked;
    return 0;
#endif
}

/* Stores the marked lanes' values side by side. The compiler makes one instruction of it. */
#define RN_PACK(to, is_marked, value)                                                              \
    do {                                                                                           \
        rn_index rn_count;                                                                         \
        const uint rn_slot = rn_rank(is_marked, &rn_count);                                        \
        if (is_marked)                                                                             \
            (to)[rn_slot] = value;                                                                 \
    } while (0)

/* Takes the row from `first`, and gives the state up to its end. Lanes past `end` are idle. */
static rn_state rn_scan_row(rn_inputs c, rn_outputs out, rn_state carry, rn_index first,
                            rn_index end, bool is_whole) {
    const rn_index i = first + rn_lane();
    const bool is_there = is_whole || i < end;
    rn_in_value value;
    const bool is_marked = is_there && RN_READ_ITEM(c, i, &value);
    rn_state through = carry;
#if RN_FOLDS
    const rn_state own = is_there ? rn_lift(i, value, is_marked) : rn_none();
    const rn_state in_row = rn_scan_positions(c, own);
    through = rn_join(c, carry, rn_of_lane(in_row, RN_LANES - 1));
    const rn_state below = rn_of_lane(in_row, rn_lane() - 1);
    const rn_state before = rn_join(c, carry, rn_lane() ? below : rn_none());
    const rn_to_type result =
        RN_IS_EXCLUSIVE ? rn_scanned(c, before, own) : rn_scanned(c, carry, in_row);
#else
    const rn_in_value result = value;
#endif
#if RN_COMPACTS
    rn_rank(is_marked, &through.count);
    through.count += carry.count;
    if (!rn_fits(out, through, is_whole ? first + RN_LANES : end))
        return through;
#if RN_RESTARTS
    RN_PACK(out.to + sub_sat(carry.count, (rn_index)1), is_marked & (i != 0), rn_result(c, before));
#else
    RN_PACK(out.to + carry.count, is_marked, result);
#endif
#ifdef RN_HAS_RUN_KEYS
    RN_PACK(out.second + carry.count, is_marked, RN_KEY(at)(c, i));
#elif RN_SPLITS
    RN_PACK(out.second + (first - carry.count), is_there & !is_marked, result);
#endif
#else
    if (is_there)
        out.to[i] = result;
#endif
    return through;
}

/* A lone span needs no `states`, unless a partition's rest follows the others. */
static void rn_scan_span(rn_inputs c, rn_outputs out, global const rn_state *states, uint index,
                         rn_index span) {
    rn_index at = index * span;
    const rn_index end = min(at + span, rn_in_length(c));
    rn_state carry = index ? states[index - 1] : rn_none();
    out = rn_place_rest(out);
    for (; at + RN_LANES <= end; at += RN_LANES)
        carry = rn_scan_row(c, out, carry, at, end, true);
    if (RN_LANES > 1 && at < end)
        carry = rn_scan_row(c, out, carry, at, end, false);
    if (!RN_APPENDS_REST && get_num_groups(0) == 1 && rn_lane() == 0)
        rn_conclude(c, out, carry);
}

kernel __attribute__((reqd_work_group_size(RN_LANES, 1, 1))) void
rn_scan(global const rn_state *rn_states, rn_index rn_span, RN_OUTPUT_PARAMS, RN_INPUT_PARAMS) {
    rn_scan_span(RN_INPUTS, RN_OUTPUTS, rn_states, get_group_id(0), rn_span);
}
