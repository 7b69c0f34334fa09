/* Reduce, and count. */
#include "algo/kernels/fold.h"

static rn_to_type rn_answer(rn_inputs c, rn_state all) {
#if RN_FOLDS
    return rn_result(c, all);
#else
    return all.count;
#endif
}

#if RN_GATHERS_ONLY
#include "algo/kernels/tree.h"

kernel void rn_first_result(out rn_to_type rn_to<>, rn_state rn_all<>, RN_INPUT_PARAMS) {
    rn_to = rn_answer(RN_INPUTS, rn_all);
}
#else
typedef global rn_to_type *rn_outputs;
#define RN_OUTPUT_PARAMS rn_outputs rn_to
#define RN_OUTPUTS rn_to

static void rn_conclude(rn_inputs c, rn_outputs to, rn_state all) {
    *to = rn_answer(c, all);
}

#include "algo/kernels/totals.h"
#endif
