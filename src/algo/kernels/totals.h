/* Two kernels that fold the input: rn_totals gives the state of each group's span, and rn_spine
 * joins those. Whichever has the state of all passes it to rn_conclude(), which the file that
 * includes this one defines, with rn_outputs, RN_OUTPUT_PARAMS and RN_OUTPUTS. */
#pragma once
#include "algo/kernels/span.h"

/* A lone group may have a null `rn_states`. */
RN_GROUP_KERNEL rn_totals(global rn_state *rn_states, rn_index rn_span, RN_OUTPUT_PARAMS,
                          RN_INPUT_PARAMS) {
    local rn_state rn_slots[RN_TEAMS];
    const rn_index rn_begin = (rn_index)get_group_id(0) * rn_span;
    const rn_state rn_total =
        rn_fold_group(RN_INPUTS, rn_slots, rn_fold_share(RN_INPUTS, rn_begin, rn_span));
    if (rn_item())
        return;
    if (RN_SCANS || get_num_groups(0) > 1)
        rn_states[get_group_id(0)] = rn_total;
    if (get_num_groups(0) == 1)
        rn_conclude(RN_INPUTS, RN_OUTPUTS, rn_total);
}

/* With RN_SCANS, each state is replaced by that of the input up to the end of its span. */
static void rn_join_spans(rn_inputs c, rn_outputs out, local rn_state *slots,
                          global rn_state *states, uint count) {
    const uint share = (count + RN_GROUP - 1) / RN_GROUP;
    const bool is_strided = RN_COMMUTES && !RN_SCANS;
    const uint begin = is_strided ? rn_item() : rn_item() * share;
    const uint end = is_strided ? count : min(begin + share, count);
    rn_state own = rn_none(), total;
#pragma unroll 4
    for (uint k = begin; k < end; k += is_strided ? RN_GROUP : 1)
        own = rn_join(c, own, states[k]);
#if RN_SCANS
    const rn_state in_team = rn_scan_team(c, own, &total);
    own = rn_join(c, rn_scan_teams(c, slots, total, &total), in_team);
    for (uint k = begin; k < end; k++)
        states[k] = own = rn_join(c, own, states[k]);
#else
    total = rn_fold_group(c, slots, own);
#endif
    if (rn_item() == 0)
        rn_conclude(c, out, total);
}

RN_GROUP_KERNEL rn_spine(global rn_state *rn_states, uint rn_count, RN_OUTPUT_PARAMS,
                         RN_INPUT_PARAMS) {
    local rn_state rn_slots[RN_TEAMS];
    rn_join_spans(RN_INPUTS, RN_OUTPUTS, rn_slots, rn_states, rn_count);
}
