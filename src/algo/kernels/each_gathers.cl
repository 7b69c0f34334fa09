/* each.cl as stream kernels, for devices without compute. */
#include "algo/kernels/index.h"

#define RN_POSITION ((rn_index)instance().x)

#if defined(RN_FILLS)
kernel void rn_fill(out rn_to_type to<>, rn_to_type value, RN_INPUT_PARAMS) {
    to = value;
}

#elif defined(RN_COUNTS_UP)
kernel void rn_iota(out rn_to_type to<>, rn_to_type first, rn_to_type step, RN_INPUT_PARAMS) {
    to = first + (rn_to_type)RN_POSITION * step;
}

#elif defined(RN_GATHERS)
kernel void rn_gather(out rn_to_type rn_to<>, RN_INPUT_PARAMS) {
    if (RN_POSITION >= rn_indices_length(RN_INPUTS))
        return;
    const rn_index rn_at =
        RN_CLAMP_INDEX(rn_indices_at(RN_INPUTS, RN_POSITION), rn_in_length(RN_INPUTS) - 1);
    rn_to = rn_in_at(RN_INPUTS, rn_at);
}

#else
kernel void rn_store(out rn_to_type rn_to<>, RN_INPUT_PARAMS) {
    if (RN_POSITION < rn_in_length(RN_INPUTS))
        rn_to = rn_in_at(RN_INPUTS, RN_POSITION);
}
#endif
