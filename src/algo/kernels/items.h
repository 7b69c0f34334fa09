/* An input's values, each with a mark. RN_KEYS names an input whose runs of equal neighbours are
 * marked at their first positions; without it, a value is marked if it passes the filters. */
#pragma once

#ifdef RN_KEYS
#define RN_JOIN_NAMES_(a, b, c) a##b##c
#define RN_JOIN_NAMES(a, b, c) RN_JOIN_NAMES_(a, b, c)
#define RN_KEY(part) RN_JOIN_NAMES(rn_, RN_KEYS, _##part)

static bool rn_are_equal(rn_inputs rn_c, RN_KEY(value) a, RN_KEY(value) b) {
    RN_LETS(rn_c)
    return (
#include "equal"
    );
}

/* Sets the value and gives the mark. Position 0 is compared with itself, which needs no branch. */
#define RN_READ_ITEM(c, i, value)                                                                  \
    (rn_in_apply(c, rn_in_read(c, i), i, value),                                                   \
     ((i) == 0) | !rn_are_equal(c, RN_KEY(at)(c, max(i, (rn_index)1) - 1), RN_KEY(at)(c, i)))
#else
#define RN_READ_ITEM(c, i, value) rn_in_apply(c, rn_in_read(c, i), i, value)
#endif
