/* How a group folds a span of the input. With RN_COMMUTES its items take turns, so that their
 * accesses lie side by side; otherwise each takes a range. */
#pragma once
#include "algo/kernels/lift.h"
#include "algo/kernels/team.h"

#define RN_STEP (RN_GROUP * RN_RUN * RN_ROWS)

/* That many loads are in flight at a time. */
#define RN_ROWS_AT_ONCE (RN_ROWS % 8 ? RN_ROWS : 8)

/* Folds RN_ROWS runs that lie `stride` apart into `own`. */
static rn_state rn_fold_rows(rn_inputs c, rn_state own, rn_index first, uint stride) {
    for (uint done = 0; done < RN_ROWS; done += RN_ROWS_AT_ONCE) {
        rn_raw_run raw[RN_ROWS_AT_ONCE];
        RN_EACH (row, RN_ROWS_AT_ONCE)
            rn_load_run(c, first + (done + row) * stride, &raw[row]);
        RN_EACH (row, RN_ROWS_AT_ONCE)
            own = rn_join(c, own, rn_total_of_run(c, first + (done + row) * stride, &raw[row]));
    }
    return own;
}

/* This item's share of a span, which is whole steps. */
static rn_state rn_fold_share(rn_inputs c, rn_index begin, rn_index span) {
    const rn_index length = rn_in_length(c);
    rn_state own = rn_none();
#if RN_COMMUTES
    const rn_index end = min(begin + span, length);
    rn_index at = begin;
#pragma nounroll
    for (; at + RN_STEP <= end; at += RN_STEP)
        own = rn_fold_rows(c, own, at + rn_item() * RN_RUN, RN_GROUP * RN_RUN);
    for (; at < end; at += RN_GROUP)
        if (at + rn_item() < end)
            own = rn_join(c, own, rn_state_at(c, at + rn_item()));
#elif RN_WALKS
    /* The group is one team, which takes a row at a time and leaves the total to its first lane. */
    const rn_index end = min(begin + span, length);
    rn_index at = begin;
    for (; at + RN_LANES <= end; at += RN_LANES) {
        const rn_state in_row = rn_scan_positions(c, rn_state_at(c, at + rn_lane()));
        own = rn_join(c, own, rn_of_lane(in_row, RN_LANES - 1));
    }
    for (; at < end; at++)
        own = rn_join(c, own, rn_state_at(c, at));
    own = rn_lane() ? rn_none() : own;
#else
    rn_index at = begin + span / RN_GROUP * rn_item();
    const rn_index end = min(at + span / RN_GROUP, length);
#pragma nounroll
    for (; at + RN_RUN * RN_ROWS <= end; at += RN_RUN * RN_ROWS)
        own = rn_fold_rows(c, own, at, RN_RUN);
    for (; at < end; at++)
        own = rn_join(c, own, rn_state_at(c, at));
#endif
    return own;
}

/* Only item 0 gets it. */
static rn_state rn_fold_group(rn_inputs c, local rn_state *slots, rn_state own) {
    if (RN_TEAMS == 1)
        return rn_fold_team(c, own);
    own = rn_scan_lanes(c, own, RN_LANES);
    if (rn_lane() == RN_LANES - 1)
        slots[rn_team()] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
#if RN_RAKE > 1
    if (rn_item() < RN_RAKES) {
        /* In any order, neighbours read neighbours. */
        const uint first = rn_item() * (RN_COMMUTES ? 1 : RN_RAKE);
        own = slots[first];
        for (uint k = 1; k < RN_RAKE; k++)
            own = rn_merge(c, own, slots[first + k * (RN_COMMUTES ? RN_RAKES : 1)]);
        slots[first] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (rn_item() == 0) {
        own = slots[0];
        for (uint k = 1; k < RN_RAKES; k++)
            own = rn_merge(c, own, slots[k * (RN_COMMUTES ? 1 : RN_RAKE)]);
    }
    return own;
}
