/* What a scan of the states stores, where a work-item can store anywhere. */
#pragma once
#include "algo/kernels/scan.h"

/* The last three may be null. */
typedef struct {
    global rn_to_type *to;
    global rn_second_type *second;
    ulong room, second_room;
    global ulong *count, *rest_count;
    global rn_to_type *total;
} rn_outputs;

#define RN_OUTPUT_PARAMS                                                                           \
    global rn_to_type *rn_to, global rn_second_type *rn_second, ulong rn_room,                     \
        ulong rn_second_room, global ulong *rn_kept, global ulong *rn_dropped,                     \
        global rn_to_type *rn_total_to
#define RN_OUTPUTS                                                                                 \
    ((rn_outputs){rn_to, rn_second, rn_room, rn_second_room, rn_kept, rn_dropped, rn_total_to})

/* For a partition into one output, once an earlier launch has stored the count. */
static rn_outputs rn_place_rest(rn_outputs out) {
#if RN_APPENDS_REST
    out.second = out.to + *out.count;
#endif
    return out;
}

/* Whether the outputs hold what the input gives up to `end`. If not, the host reports it. */
static bool rn_fits(rn_outputs out, rn_state through, rn_index end) {
#if RN_COMPACTS
    return through.count <= out.room &&
           (RN_SPLITS ? end - through.count : through.count) <= out.second_room;
#else
    return true;
#endif
}

static void rn_conclude(rn_inputs c, rn_outputs out, rn_state all) {
#if RN_COMPACTS
    if (out.count)
        *out.count = all.count;
    if (RN_SPLITS && out.rest_count)
        *out.rest_count = rn_in_length(c) - all.count;
#endif
#if RN_COMPACTS && RN_RESTARTS
    if (all.count && all.count <= out.room)
        out.to[all.count - 1] = rn_result(c, all);
#elif RN_FOLDS && !RN_RESTARTS
    if (out.total)
        *out.total = rn_result(c, all);
#endif
}
