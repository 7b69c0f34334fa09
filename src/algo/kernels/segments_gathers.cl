/* One fold for each segment, for devices without compute. An item takes the leaves that lie within
 * its segment as they are, so that a long one takes it few steps. */
#include "algo/kernels/fold.h"
#include "algo/kernels/index.h"
#include "algo/kernels/tree.h"

#define RN_OFFSET(k) RN_CLAMP_INDEX(rn_offsets_at(RN_INPUTS, k), rn_in_length(RN_INPUTS))

kernel void rn_segments(out rn_to_type rn_to<>, rn_state rn_leaf[], RN_INPUT_PARAMS) {
    const rn_index rn_end = RN_OFFSET(RN_POSITION + 1);
    rn_state rn_all = rn_none();
    for (rn_index rn_i = RN_OFFSET(RN_POSITION); rn_i < rn_end;) {
        const bool rn_is_whole = rn_i % RN_LEAF == 0 && rn_i + RN_LEAF <= rn_end;
        rn_all =
            rn_join(RN_INPUTS, rn_all, rn_is_whole ? rn_leaf[rn_i / RN_LEAF] : RN_STATE_AT(rn_i));
        rn_i += rn_is_whole ? RN_LEAF : 1;
    }
    rn_to = rn_result(RN_INPUTS, rn_all);
}
