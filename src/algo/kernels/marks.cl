/* Sets the byte at each offset, to turn segments into keys. */
#include "algo/kernels/index.h"

kernel void rn_mark(global uchar *rn_marks, ulong rn_count, RN_INPUT_PARAMS) {
    if (get_global_id(0) >= rn_offsets_length(RN_INPUTS))
        return;
    const rn_offsets_value rn_at = rn_offsets_at(RN_INPUTS, get_global_id(0));
    if (RN_IS_INDEX_UNDER(rn_at, rn_count))
        rn_marks[rn_at] = 1;
}
