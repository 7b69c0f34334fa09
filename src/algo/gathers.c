/* Queues the stream kernels of kernels/tree.h, and those that read its levels. */
#include "algo/gathers.h"

enum {
    FAN = 8,
    SEGMENT_LEAF = 2048,
};

typedef struct level {
    algo_call *call;
    const char *file;
    uint32_t state_bytes;
    uint64_t count;
    rn_buffer *states;
} level;

static level level_like(level model, uint64_t count) {
    model.count = greatest(count, 1);
    model.states = algo_scratch(model.call, model.count * model.state_bytes);
    return model;
}

static level make_leaves(algo_call *call, const char *file, const algo_chain *in, fold_state state,
                         uint32_t leaf) {
    algo_define(call, "RN_LEAF", leaf);
    algo_define(call, "RN_FAN", FAN);
    const level leaves =
        level_like((level){call, file, state.size_bytes, 0, NULL}, divide_up(in->bound, leaf));
    algo_launch(call, file, "rn_leaves", (algo_grid){leaves.count, 0}, ALGO_ARGS(leaves.states));
    return leaves;
}

static level rise(level lower) {
    const level upper = level_like(lower, divide_up(lower.count, FAN));
    algo_launch(lower.call, lower.file, "rn_rise", (algo_grid){upper.count, 0},
                ALGO_ARGS(upper.states, lower.states, lower.count));
    return upper;
}

static rn_buffer *scan_level(level own) {
    rn_buffer *above = own.count > FAN ? scan_level(rise(own)) : own.states;
    rn_buffer *through = level_like(own, own.count).states;
    algo_launch(own.call, own.file, "rn_descend", (algo_grid){own.count, 0},
                ALGO_ARGS(through, own.states, above));
    return through;
}

void gathers_reduce(algo_call *call, const char *file, const algo_chain *in, fold_state state,
                    const rn_arg *results, size_t result_count) {
    level top = make_leaves(call, file, in, state, 2 * FAN);
    while (top.count > 1)
        top = rise(top);
    for (size_t i = 0; i < result_count; i++)
        if (results[i].as.buffer)
            algo_launch(call, file, i ? "rn_second_result" : "rn_first_result", (algo_grid){1, 0},
                        ALGO_ARGS(results[i], top.states));
}

void gathers_reduce_segments(algo_call *call, const algo_chain *in, fold_state state, rn_buffer *to,
                             uint64_t count) {
    const level leaves =
        make_leaves(call, "algo/kernels/segments_gathers.cl", in, state, SEGMENT_LEAF);
    algo_launch(call, leaves.file, "rn_segments", (algo_grid){count, 0},
                ALGO_ARGS(to, leaves.states));
}

void gathers_scan(algo_call *call, const scan_job *job, fold_state state, scan_summary summary) {
    static const char file[] = "algo/kernels/scan_gathers.cl";
    const level leaves = make_leaves(call, file, job->in, state, 1);
    rn_buffer *own = leaves.states, *through = scan_level(leaves);
    const algo_target *outputs[] = {job->to, job->second};
    for (size_t i = 0; i < 2; i++)
        if (outputs[i] && outputs[i]->buffer)
            algo_launch(call, file, i ? "rn_second_output" : "rn_first_output",
                        (algo_grid){least(outputs[i]->room, job->in->bound), 0},
                        ALGO_ARGS(outputs[i]->buffer, outputs[i]->buffer, own, through));
    const algo_grid one = {1, 0};
    if (summary.count)
        algo_launch(call, file, "rn_count", one, ALGO_ARGS(summary.count, through, 0));
    if (summary.rest_count)
        algo_launch(call, file, "rn_count", one, ALGO_ARGS(summary.rest_count, through, 1));
    if (summary.total)
        algo_launch(call, file, "rn_total", one, ALGO_ARGS(summary.total, through));
}
