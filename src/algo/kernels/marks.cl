/* Sets the byte at each offset, to turn segments into keys. */
#include "algo/kernels/index.h"

#if RN_GATHERS_ONLY
#define RN_OFFSET(k) RN_CLAMP_INDEX(rn_offsets_at(RN_INPUTS, k), rn_count)

kernel void rn_mark(out uchar rn_marks<>, ulong rn_count, RN_INPUT_PARAMS) {
    const rn_index rn_i = instance().x, rn_end = rn_offsets_length(RN_INPUTS);
    const rn_index rn_next = RN_FIRST_WHERE(rn_k, rn_end, RN_OFFSET(rn_k) >= rn_i);
    rn_marks = rn_next < rn_end && RN_OFFSET(rn_next) == rn_i;
}
#else
kernel void rn_mark(global uchar *rn_marks, ulong rn_count, RN_INPUT_PARAMS) {
    if (get_global_id(0) >= rn_offsets_length(RN_INPUTS))
        return;
    const rn_offsets_value rn_at = rn_offsets_at(RN_INPUTS, get_global_id(0));
    if (RN_IS_INDEX_UNDER(rn_at, rn_count))
        rn_marks[rn_at] = 1;
}
#endif
