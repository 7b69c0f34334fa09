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

kernel void rn_search(RN_OUTPUT_PARAM, RN_INPUT_PARAMS) {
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
