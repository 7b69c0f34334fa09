/* Scans on a CPU: after rn_totals and rn_spine, one item walks each span. */
#include "algo/kernels/emit.h"
#include "algo/kernels/totals.h"

#if RN_COMPACTS
/* Marks are hard to predict, so this stores at every position until it has passed the last. */
static void rn_walk(rn_inputs c, rn_outputs out, rn_index i, rn_index end, rn_state before,
                    rn_state through) {
    while (before.count < through.count && (!RN_SPLITS || i - before.count < end - through.count)) {
        const rn_state own = rn_state_at(c, i);
        rn_emit_marked(c, out, i, before, own);
#if RN_SPLITS
        out.second[i - before.count] = rn_in_at(c, i);
#endif
        before = rn_join(c, before, own);
        i++;
    }
    for (; RN_SPLITS && i < end; i++) {
        const rn_state own = rn_state_at(c, i);
        rn_emit(c, out, i, before, own);
        before = rn_join(c, before, own);
    }
}
#else
static rn_state rn_walk(rn_inputs c, rn_outputs out, rn_index i, rn_index end, rn_state before) {
#pragma unroll 4
    for (; i < end; i++) {
        const rn_state own = rn_state_at(c, i);
        rn_emit(c, out, i, before, own);
        before = rn_join(c, before, own);
    }
    return before;
}
#endif

/* A lone span that is not compacted needs no `states`. */
static void rn_scan_span(rn_inputs c, rn_outputs out, global const rn_state *states, uint index,
                         rn_index span) {
    const rn_index begin = index * span, end = min(begin + span, rn_in_length(c));
    const rn_state before = index ? states[index - 1] : rn_none();
#if RN_COMPACTS
    if (begin < end && rn_fits(out, states[index], end))
        rn_walk(c, rn_place_rest(out), begin, end, before, states[index]);
#else
    const rn_state through = rn_walk(c, out, begin, end, before);
    if (get_num_groups(0) == 1)
        rn_conclude(c, out, through);
#endif
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
rn_scan(global const rn_state *rn_states, rn_index rn_span, RN_OUTPUT_PARAMS, RN_INPUT_PARAMS) {
    rn_scan_span(RN_INPUTS, RN_OUTPUTS, rn_states, get_group_id(0), rn_span);
}
