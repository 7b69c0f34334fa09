/* Levels of states as stream kernels, for devices without compute. A leaf has RN_LEAF positions,
 * and a state of each higher level has RN_FAN of the one below. */
#pragma once

#define RN_POSITION ((rn_index)instance().x)

/* For a kernel's own body. */
#define RN_STATE_AT(i)                                                                             \
    ({                                                                                             \
        rn_in_value rn_value;                                                                      \
        const bool rn_is_marked = RN_READ_ITEM(RN_INPUTS, i, &rn_value);                           \
        rn_lift(i, rn_value, rn_is_marked);                                                        \
    })

kernel void rn_leaves(out rn_state rn_leaf<>, RN_INPUT_PARAMS) {
    const rn_index rn_end = min((RN_POSITION + 1) * RN_LEAF, rn_in_length(RN_INPUTS));
    rn_leaf = rn_none();
    for (rn_index rn_i = RN_POSITION * RN_LEAF; rn_i < rn_end; rn_i++)
        rn_leaf = rn_join(RN_INPUTS, rn_leaf, RN_STATE_AT(rn_i));
}

kernel void rn_rise(out rn_state rn_upper<>, rn_state rn_lower[], rn_index rn_count,
                    RN_INPUT_PARAMS) {
    const rn_index rn_end = min((RN_POSITION + 1) * RN_FAN, rn_count);
    rn_upper = rn_none();
    for (rn_index rn_i = RN_POSITION * RN_FAN; rn_i < rn_end; rn_i++)
        rn_upper = rn_join(RN_INPUTS, rn_upper, rn_lower[rn_i]);
}

/* A level's inclusive scan, from its own states and the scan of the level above. */
kernel void rn_descend(out rn_state rn_through<>, rn_state rn_own[], rn_state rn_above[],
                       RN_INPUT_PARAMS) {
    const rn_index rn_parent = RN_POSITION / RN_FAN;
    rn_through = rn_parent ? rn_above[rn_parent - 1] : rn_none();
    for (rn_index rn_i = rn_parent * RN_FAN; rn_i <= RN_POSITION; rn_i++)
        rn_through = rn_join(RN_INPUTS, rn_through, rn_own[rn_i]);
}
