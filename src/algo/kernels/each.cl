/* Algorithms with one work-item for each element, which the compiler widens. */
#include "algo/kernels/index.h"

/* Without a length on the device, a launch has exactly one item for each element. */
#define RN_OWN_POSITION(i, name)                                                                   \
    const rn_index i = get_global_id(0);                                                           \
    if (RN_IS_LIMITED && i >= rn_##name##_length(c))                                               \
    return

#if defined(RN_FILLS)
kernel void rn_fill(global rn_to_type *rn_to, rn_to_type value, RN_INPUT_PARAMS) {
    rn_to[get_global_id(0)] = value;
}

#elif defined(RN_COUNTS_UP)
kernel void rn_iota(global rn_to_type *rn_to, rn_to_type first, rn_to_type step, RN_INPUT_PARAMS) {
    const rn_index i = get_global_id(0);
    rn_to[i] = first + (rn_to_type)i * step;
}

#elif defined(RN_GATHERS)
static void rn_gather_one(rn_inputs c, global rn_to_type *to) {
    RN_OWN_POSITION(i, indices);
    to[i] = rn_in_at(c, RN_CLAMP_INDEX(rn_indices_at(c, i), rn_in_length(c) - 1));
}

kernel void rn_gather(global rn_to_type *rn_to, RN_INPUT_PARAMS) {
    rn_gather_one(RN_INPUTS, rn_to);
}

#elif defined(RN_SCATTERS)
static void rn_scatter_one(rn_inputs c, global rn_to_type *to, ulong room, rn_index i) {
    rn_in_value value;
    rn_indices_value at;
    if (rn_in_apply(c, rn_in_read(c, i), i, &value) &&
        rn_indices_apply(c, rn_indices_read(c, i), i, &at) && RN_IS_INDEX_UNDER(at, room))
        to[at] = value;
}

kernel void rn_scatter(global rn_to_type *rn_to, ulong rn_room, RN_INPUT_PARAMS) {
#if RN_IS_SERIAL
    for (rn_index rn_i = get_local_id(0); rn_i < rn_in_length(RN_INPUTS); rn_i++)
        rn_scatter_one(RN_INPUTS, rn_to, rn_room, rn_i);
#else
    if (!RN_IS_LIMITED || get_global_id(0) < rn_in_length(RN_INPUTS))
        rn_scatter_one(RN_INPUTS, rn_to, rn_room, get_global_id(0));
#endif
}

#else
static void rn_store_one(rn_inputs c, global rn_to_type *to) {
    RN_OWN_POSITION(i, in);
    to[i] = rn_in_at(c, i);
}

kernel void rn_store(global rn_to_type *rn_to, RN_INPUT_PARAMS) {
    rn_store_one(RN_INPUTS, rn_to);
}
#endif
