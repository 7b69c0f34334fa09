/* One fold for each segment. kernels/segments.cl has the method. */
#include "algo/gathers.h"

static const char file[] = "algo/kernels/segments.cl";

enum {
    MOST_UNSHARED =
        1 << 18, /* elements that one team may be left with, if most segments are short */
    MOST_LANE_TRIPS = 1 << 15, /* under Mesa's cap on loops */
    LEAST_BLOCK_SHIFT = 10,
    LANE_ELEMENTS = 4, /* a lane is added for each so many of an average segment */
    CPU_BATCH_ELEMENTS = 4096,
};

/* Blocks of about a quarter of the length's root leave no team much to do. 0 for none. */
static uint32_t choose_block_shift(const algo_chain *in, fold_layout layout, uint64_t average,
                                   uint32_t width) {
    const uint32_t length_shift = 64 - (uint32_t)__builtin_clzll(in->bound | 1);
    const uint32_t shift = (uint32_t)greatest(greatest(LEAST_BLOCK_SHIFT + 2, length_shift / 2) - 2,
                                              (uint32_t)__builtin_ctz(layout.step));
    const bool is_short = in->bound <= least(MOST_UNSHARED, (uint64_t)MOST_LANE_TRIPS * width);
    return is_short && average >> shift < 2 ? 0 : shift;
}

static rn_buffer *fold_blocks(algo_call *call, const algo_chain *in, fold_state state,
                              fold_layout layout, uint32_t shift) {
    const uint64_t count = in->bound >> shift;
    rn_buffer *is_whole = algo_scratch(call, count * sizeof(uint32_t));
    rn_buffer *blocks = algo_scratch(call, count * state.size_bytes);
    algo_launch(call, file, "rn_find_blocks", (algo_grid){count, 0}, ALGO_ARGS(is_whole, shift));
    algo_launch(call, file, "rn_fold_blocks", (algo_grid){count, layout.group_items},
                ALGO_ARGS(blocks, is_whole, shift));
    return blocks;
}

static void fold_segments(algo_call *call, const algo_chain *in, const algo_target *out,
                          uint64_t count) {
    const fold_state state = fold_define_state(call, out, false);
    if (call->schedule == ALGO_GATHERS) {
        gathers_reduce_segments(call, in, state, out->buffer, count);
        return;
    }
    const fold_layout layout =
        fold_define_layout(call, state, call->tuning->fold, in->widest_bytes);
    const uint64_t average = in->bound / greatest(count, 1);
    const bool is_cpu = call->schedule == ALGO_CHUNKS;
    uint32_t width = 1;
    while (width < layout.lanes && average >= 2 * width * LANE_ELEMENTS)
        width *= 2;
    if (is_cpu) /* lanes that take different segments would gather */
        width = state.commutes && (average >= layout.lanes || call->tuning->is_general)
                    ? layout.lanes
                    : 1;
    const uint32_t items = is_cpu ? width : layout.group_items;
    const uint64_t batch = is_cpu ? least(divide_up(CPU_BATCH_ELEMENTS, average + 1), count) : 1;
    algo_define(call, "RN_WIDTH", width);
    algo_define(call, "RN_SEGMENT_GROUP", items);
    const uint32_t shift = choose_block_shift(in, layout, average, width);
    rn_buffer *blocks = shift ? fold_blocks(call, in, state, layout, shift) : NULL;
    algo_launch(call, file, "rn_segments",
                (algo_grid){divide_up(count, greatest(batch, 1) * items / width), items},
                ALGO_ARGS(out->buffer, blocks, shift, batch));
}

rn_status rn_reduce_segments(rn_input from, rn_input offsets, rn_output to,
                             const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_reduce_segments", algo_device_of(&from), desc);
    const algo_chain *in = algo_read(&call, "in", &from);
    const algo_chain *starts = algo_read(&call, "offsets", &offsets);
    algo_refuse_filters(&call, starts);
    algo_settle_length(&call, starts);
    const uint64_t count = greatest(starts->bound, 1) - 1;
    const algo_target *out = algo_write(
        &call, "to", &to, (algo_need){.typed_like = in, .count = count, .has_count = true});
    fold_segments(&call, in, out, count);
    return algo_end(&call);
}
