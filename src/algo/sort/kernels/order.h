/* Defines RN_BEFORE(c, a, b), which says whether `a` comes before `b` in the order that
 * sort_define_order() gives. The includer defines that name and the types RN_A and RN_B, and may
 * include this again with others. */

#if RN_IS_DESCENDING
static bool RN_BEFORE(rn_inputs rn_c, RN_A b, RN_B a) {
#else
static bool RN_BEFORE(rn_inputs rn_c, RN_A a, RN_B b) {
#endif
#if RN_HAS_LESS
    RN_LETS(rn_c)
    return (
#include "less"
    );
#else
    /* An integer keeps its value beside one of the other sign. */
    const bool are_integers = (RN_A)1 / 2 == 0 && (RN_B)1 / 2 == 0;
    if (are_integers && (RN_A)-1 < 0 != (RN_B)-1 < 0)
        return (a < 0) | ((b >= 0) & (a < b));
    return (a < b) | ((b != b) & (a == a));
#endif
}

#undef RN_BEFORE
#undef RN_A
#undef RN_B
