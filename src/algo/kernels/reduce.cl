/* Reduce, and count. */
#include "algo/kernels/fold.h"

typedef global rn_to_type *rn_outputs;
#define RN_OUTPUT_PARAMS rn_outputs rn_to
#define RN_OUTPUTS rn_to

static void rn_conclude(rn_inputs c, rn_outputs to, rn_state total) {
#if RN_FOLDS
    *to = rn_result(c, total);
#else
    *to = total.count;
#endif
}

#include "algo/kernels/totals.h"
