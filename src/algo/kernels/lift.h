/* The states of single positions, for any rn_state. */
#pragma once

static rn_state rn_state_at(rn_inputs c, rn_index i) {
    rn_in_value value;
    const bool is_marked = rn_read_item(c, i, &value);
    return rn_lift(i, value, is_marked);
}

static void rn_lift_run(rn_inputs c, rn_index first, const rn_raw_run *raw, rn_state *states) {
    rn_in_value values[RN_RUN];
    bool marks[RN_RUN];
    rn_mark_run(c, first, raw, values, marks);
    RN_EACH (k, RN_RUN)
        states[k] = rn_lift(first + k, values[k], marks[k]);
}

static rn_state rn_fold_run(rn_inputs c, const rn_state *states) {
    rn_state total = states[0];
    RN_EACH (k, RN_RUN - 1)
        total = rn_join(c, total, states[k + 1]);
    return total;
}

static rn_state rn_total_of_run(rn_inputs c, rn_index first, const rn_raw_run *raw) {
    rn_state states[RN_RUN];
    rn_lift_run(c, first, raw, states);
    return rn_fold_run(c, states);
}
