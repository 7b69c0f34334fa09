/* One work-item for each needle, which the compiler widens. */
#define RN_NEEDLE rn_needles_value
#include "algo/sort/kernels/bound.h"

#if RN_GATHERS_ONLY
#define RN_OUTPUT_PARAM out rn_to_type rn_to<>
#define RN_POSITION instance().x
#define RN_RESULT rn_to
#else
#define RN_OUTPUT_PARAM global rn_to_type *rn_to
#define RN_POSITION get_global_id(0)
#define RN_RESULT rn_to[rn_i]
#endif

#ifdef RN_STRIDE
#define RN_SAMPLES_PARAM global const rn_sorted_value *rn_samples,

/* The last of every RN_STRIDE elements, side by side, so that they stay in the cache. */
kernel void rn_sample(global rn_sorted_value *rn_samples, RN_INPUT_PARAMS) {
    const rn_index rn_i = get_global_id(0);
    if (rn_i < rn_sorted_length(RN_INPUTS) / RN_STRIDE)
        rn_samples[rn_i] = rn_sorted_at(RN_INPUTS, (rn_i + 1) * RN_STRIDE - 1);
}

static rn_index rn_find_by_samples(rn_inputs c, global const rn_sorted_value *samples,
                                   RN_NEEDLE needle) {
    const rn_index length = rn_sorted_length(c);
    const rn_index first =
        RN_STRIDE * RN_NARROW(c, needle, 0, length / RN_STRIDE + 1, samples[rn_at]);
    return length ? min(RN_NARROW(c, needle, first, RN_STRIDE,
                                  rn_sorted_at(c, min(rn_at, length - 1))),
                        length)
                  : 0;
}

#undef RN_FIND_BOUND
#define RN_FIND_BOUND(c, needle) rn_find_by_samples(c, rn_samples, needle)
#else
#define RN_SAMPLES_PARAM
#endif

kernel void rn_search(RN_OUTPUT_PARAM, RN_SAMPLES_PARAM RN_INPUT_PARAMS) {
    const rn_inputs rn_all = RN_INPUTS;
    const rn_index rn_i = RN_POSITION;
    if (RN_IS_LIMITED && rn_i >= rn_needles_length(rn_all))
        return;
    const rn_needles_value rn_needle = rn_needles_at(rn_all, rn_i);
    const rn_index rn_bound = RN_FIND_BOUND(rn_all, rn_needle);
#ifdef RN_FINDS_EQUAL
    RN_RESULT = rn_bound < rn_sorted_length(rn_all) &&
                !rn_is_under(rn_all, rn_needle, rn_sorted_at(rn_all, rn_bound));
#else
    RN_RESULT = rn_bound;
#endif
}
