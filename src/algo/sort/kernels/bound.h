/* Binary search in the input `sorted`, for a needle of the type RN_NEEDLE. `less` may take an
 * element and a needle in one order alone, so only the comparisons that are used are defined. */

#ifndef RN_FINDS_UPPER
#define RN_BEFORE rn_is_below
#define RN_A rn_sorted_value
#define RN_B RN_NEEDLE
#include "algo/sort/kernels/order.h"
#endif

#ifndef RN_FINDS_LOWER
#define RN_BEFORE rn_is_under
#define RN_A RN_NEEDLE
#define RN_B rn_sorted_value
#include "algo/sort/kernels/order.h"
#endif

static bool rn_is_passed(rn_inputs c, rn_index i, RN_NEEDLE needle) {
#ifdef RN_FINDS_UPPER
    return !rn_is_under(c, needle, rn_sorted_at(c, i));
#else
    return rn_is_below(c, rn_sorted_at(c, i), needle);
#endif
}

/* The bound is one of `choices` positions from `first`. Every needle takes the same number of
 * steps, so neighbours share a vector or a warp to the end. The steps are a little under half,
 * because probes that are a power of two apart would compete for the same lines of a cache. */
static rn_index rn_find_bound(rn_inputs c, RN_NEEDLE needle) {
    rn_index first = 0;
    for (rn_index choices = rn_sorted_length(c) + 1; choices > 1;) {
        const rn_index step = choices / 2 - choices / 256;
        first += rn_is_passed(c, first + step - 1, needle) ? step : 0;
        choices -= step;
    }
    return first;
}
