/* What the decoders share in fragment mode. */
#include "codec/rle/gathers.h"

#include "algo/cache.h"

#include <runnel/algo.h>
#include <string.h>

bool rle_wants_gathers(rle_call *call, rn_mode mode) {
    if (!outcome_require(&call->outcome, (unsigned)mode <= RN_MODE_FRAGMENT, "%d is no rn_mode",
                         (int)mode))
        return false;
    const char *setting = setting_text("RUNNEL_MODE");
    call->mode = mode;
    if (mode != RN_MODE_AUTO)
        return mode == RN_MODE_FRAGMENT;
    return algo_schedule_of(call->device) == ALGO_GATHERS ||
           (call->info->features & RN_FEATURE_FRAGMENT && setting &&
            strcmp(setting, "fragment") == 0);
}

rn_buffer *rle_stream(rle_call *call, rn_buffer *memory, rn_buffer_desc shape) {
    shape.extent[0] = greatest(shape.extent[0], 1);
    if (shape.extent[0] > INT32_MAX)
        outcome_try(&call->outcome,
                    ERROR_SET(RN_ERROR_UNSUPPORTED, "%s: fragment mode takes under 2^31 elements",
                              call->common.name));
    const uint64_t element_bytes =
        shape.element_bytes ? shape.element_bytes
                            : rn_scalar_bytes(shape.scalar) * greatest(shape.components, 1);
    if (rle_size_bytes(memory) < element_bytes)
        memory = rle_scratch(call, shape.extent[0] * element_bytes);
    return rle_view(call, memory, shape);
}

void rle_sum_through(rle_call *call, rn_buffer *from, rn_buffer *to) {
    if (call->outcome.status == RN_OK)
        outcome_try(
            &call->outcome,
            RN_SCAN(from, to, .queue = call->common.queue,
                    .op = rn_buffer_describe(to)->scalar == RN_U64 ? "add_sat(a, b)" : NULL));
}

rn_buffer *rle_conclude(rle_call *call, rn_buffer *verdicts, rn_buffer *sizes, uint64_t capacity) {
    rn_buffer *least_verdict = RLE_STREAM(call, NULL, .scalar = RN_U64);
    rn_buffer *words = RLE_STREAM(call, call->report, RN_U32, .extent = {sizeof(rle_report) / 4});
    if (call->outcome.status == RN_OK)
        outcome_try(&call->outcome, RN_REDUCE(verdicts, least_verdict, .op = RN_LEAST,
                                              .queue = call->common.queue));
    if (!sizes) {
        sizes = RLE_STREAM(call, NULL, .scalar = RN_U64);
        rle_clear(call, sizes, sizeof(uint64_t));
    }
    RLE_DRAW(call, "report_gathers.cl", "write_report", least_verdict, sizes, capacity, words);
    return least_verdict;
}
