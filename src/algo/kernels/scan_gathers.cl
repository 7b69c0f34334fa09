/* What a scan stores, for devices without compute. Each element of an output searches the scanned
 * states for the position that it comes from. One that has none keeps its old value. */
#include "algo/kernels/index.h"
#include "algo/kernels/scan.h"
#include "algo/kernels/tree.h"

#define RN_LENGTH rn_in_length(RN_INPUTS)
#define RN_BEFORE(i) ((i) ? rn_through[(i)-1] : rn_none())

/* The position of mark n, or of the nth position without one; else the length. */
#define RN_MARKED(n) RN_FIRST_WHERE(rn_k, RN_LENGTH, rn_through[rn_k].count > (n))
#define RN_UNMARKED(n) RN_FIRST_WHERE(rn_k, RN_LENGTH, rn_k + 1 - rn_through[rn_k].count > (n))

kernel void rn_first_output(out rn_to_type rn_to<>, rn_to_type rn_old<>, rn_state rn_own[],
                            rn_state rn_through[], RN_INPUT_PARAMS) {
    rn_to = rn_old;
#if RN_APPENDS_REST
    const rn_index rn_kept = RN_BEFORE(RN_LENGTH).count;
    const rn_index rn_i =
        RN_POSITION < rn_kept ? RN_MARKED(RN_POSITION) : RN_UNMARKED(RN_POSITION - rn_kept);
#elif RN_COMPACTS
    const rn_index rn_i = RN_MARKED(RN_POSITION);
#else
    const rn_index rn_i = RN_POSITION;
#endif
    if (rn_i >= RN_LENGTH)
        return;
#if RN_COMPACTS && RN_RESTARTS
    rn_to = rn_result(RN_INPUTS, rn_through[RN_MARKED(RN_POSITION + 1) - 1]);
#elif RN_FOLDS
    rn_to = rn_scanned(RN_INPUTS, RN_BEFORE(rn_i), rn_own[rn_i]);
#else
    rn_to = rn_in_at(RN_INPUTS, rn_i);
#endif
}

#if defined(RN_HAS_RUN_KEYS) || defined(RN_HAS_REST)
kernel void rn_second_output(out rn_second_type rn_to<>, rn_second_type rn_old<>, rn_state rn_own[],
                             rn_state rn_through[], RN_INPUT_PARAMS) {
    rn_to = rn_old;
    const rn_index rn_i = RN_SPLITS ? RN_UNMARKED(RN_POSITION) : RN_MARKED(RN_POSITION);
    if (rn_i < RN_LENGTH)
#if RN_SPLITS
        rn_to = rn_in_at(RN_INPUTS, rn_i);
#else
        rn_to = RN_KEY(at)(RN_INPUTS, rn_i);
#endif
}
#endif

#if RN_COMPACTS
kernel void rn_count(out ulong rn_to<>, rn_state rn_through[], uint rn_is_rest, RN_INPUT_PARAMS) {
    const rn_index rn_kept = RN_BEFORE(RN_LENGTH).count;
    rn_to = rn_is_rest ? RN_LENGTH - rn_kept : rn_kept;
}
#endif

#ifdef RN_HAS_TOTAL
kernel void rn_total(out rn_to_type rn_to<>, rn_state rn_through[], RN_INPUT_PARAMS) {
    rn_to = rn_result(RN_INPUTS, RN_BEFORE(RN_LENGTH));
}
#endif
