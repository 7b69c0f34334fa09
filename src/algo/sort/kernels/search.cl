/* One work-item for each needle, which the compiler widens. */
#define RN_NEEDLE rn_needles_value
#include "algo/sort/kernels/bound.h"

static rn_index rn_answer(rn_inputs c, rn_needles_value needle) {
    const rn_index bound = rn_find_bound(c, needle);
#ifdef RN_FINDS_EQUAL
    return bound < rn_sorted_length(c) && !rn_is_under(c, needle, rn_sorted_at(c, bound));
#else
    return bound;
#endif
}

static void rn_search_one(rn_inputs c, global rn_to_type *to) {
    const rn_index i = get_global_id(0);
    if (!RN_IS_LIMITED || i < rn_needles_length(c))
        to[i] = rn_answer(c, rn_needles_at(c, i));
}

kernel void rn_search(global rn_to_type *rn_to, RN_INPUT_PARAMS) {
    rn_search_one(RN_INPUTS, rn_to);
}
