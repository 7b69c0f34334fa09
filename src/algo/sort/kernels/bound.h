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

#ifdef RN_FINDS_UPPER
#define RN_IS_PASSED(c, element, needle) (!rn_is_under(c, needle, element))
#else
#define RN_IS_PASSED(c, element, needle) rn_is_below(c, element, needle)
#endif

/* The bound among `choices` positions from `first`, where `element` is the one at `rn_at`. Every
 * needle takes the same number of steps, so neighbours share a vector or a warp to the end. The
 * steps are a little under half, because probes that are a power of two apart would compete for the
 * same lines of a cache. It is a macro because only a stream kernel's own body can read its
 * gathers. */
#define RN_NARROW(c, needle, first, choices, element)                                              \
    ({                                                                                             \
        rn_index rn_first = first;                                                                 \
        for (rn_index rn_choices = choices; rn_choices > 1;) {                                     \
            const rn_index rn_step = rn_choices / 2 - rn_choices / 256;                            \
            const rn_index rn_at = rn_first + rn_step - 1;                                         \
            const rn_sorted_value rn_probe = element;                                              \
            rn_first += RN_IS_PASSED(c, rn_probe, needle) ? rn_step : 0;                           \
            rn_choices -= rn_step;                                                                 \
        }                                                                                          \
        rn_first;                                                                                  \
    })

#define RN_FIND_BOUND(c, needle)                                                                   \
    RN_NARROW(c, needle, 0, rn_sorted_length(c) + 1, rn_sorted_at(c, rn_at))
