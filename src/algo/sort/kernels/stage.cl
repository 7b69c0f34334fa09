/* What comes before and after a sort's passes; see ../sort.c. It includes the order too, so that
 * a mistake there is found before any output is written. */
#include "algo/sort/kernels/given_key.h"

#define RN_OWN_POSITION(i)                                                                         \
    const rn_index i = get_global_id(0);                                                           \
    if (i >= rn_in_length(RN_INPUTS))                                                            \
    return

kernel void rn_store_keys(global rn_given_key *rn_to, RN_INPUT_PARAMS) {
    RN_OWN_POSITION(rn_i);
    rn_to[rn_i] = rn_in_at(RN_INPUTS, rn_i);
}

kernel void rn_store_positions(global rn_index *rn_to, RN_INPUT_PARAMS) {
    rn_to[get_global_id(0)] = get_global_id(0);
}

kernel void rn_gather_keys(global rn_given_key *rn_to, global const rn_index *rn_from,
                           RN_INPUT_PARAMS) {
    RN_OWN_POSITION(rn_i);
    rn_to[rn_i] = rn_in_at(RN_INPUTS, rn_from[rn_i]);
}

#ifdef RN_HAS_SORTED_VALUES
kernel void rn_gather_values(global rn_sorted_values_type *rn_to, global const rn_index *rn_from,
                             RN_INPUT_PARAMS) {
    RN_OWN_POSITION(rn_i);
    rn_to[rn_i] = rn_values_at(RN_INPUTS, rn_from[rn_i]);
}
#endif
