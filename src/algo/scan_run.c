/* Queues a scan_job on each schedule. */
#include "algo/gathers.h"
#include "algo/scan.h"
#include "base/arena.h"

enum {
    MOST_STAGED_BYTES = 32,
    WORD_BYTES = 4,
};

typedef struct scan_plan {
    const scan_job *job;
    fold_state state;
    bool appends_rest;
    rn_arg args[9]; /* two of the kernel's own, and RN_OUTPUT_PARAMS */
} scan_plan;

static const algo_target *second_of(const scan_job *job) {
    return job->second && job->second->buffer ? job->second : NULL;
}

static void define_job(algo_call *call, scan_plan *plan) {
    const scan_job *job = plan->job;
    plan->state = fold_define_state(call, job->folds ? job->to : NULL, job->compacts || job->keys);
    plan->state.commutes &= !(job->folds && job->keys);
    algo_define(call, "RN_SCANS", 1);
    algo_define(call, "RN_COMPACTS", job->compacts);
    algo_define(call, "RN_SPLITS", job->splits);
    algo_define(call, "RN_APPENDS_REST", plan->appends_rest);
    algo_define(call, "RN_IS_EXCLUSIVE", job->folds && call->desc->is_exclusive);
    if (!job->keys)
        return;
    algo_define(call, "RN_HAS_OWN_KEYS", job->keys != job->in);
    algo_define_text(call, "RN_KEYS", job->keys->name);
    algo_define_expression(call, "equal", call->desc->equal ? call->desc->equal : "a == b");
}

static uint32_t widest_bytes(const scan_job *job) {
    return (uint32_t)greatest(greatest(job->in->widest_bytes, job->to->type.size_bytes),
                              job->keys ? job->keys->widest_bytes : 0);
}

static uint64_t read_bytes(const scan_job *job) {
    return job->in->widest_bytes +
           (job->keys && job->keys != job->in ? job->keys->widest_bytes : 0);
}

static void launch_scan(algo_call *call, scan_plan *plan, const char *file, rn_buffer *board,
                        fold_spans spans, uint32_t group_items) {
    algo_set_buffer(&plan->args[0], board);
    algo_set_number(&plan->args[1], spans.length);
    algo_launch(call, file, "rn_scan", (algo_grid){spans.count, group_items}, plan->args,
                COUNT_OF(plan->args));
}

static rn_buffer *find_prefixes(algo_call *call, scan_plan *plan, const char *file,
                                fold_layout layout, fold_spans spans) {
    rn_buffer *states = algo_scratch(call, spans.count * plan->state.size_bytes);
    fold_launch(call, file, layout, spans, states, plan->args, COUNT_OF(plan->args));
    return states;
}

static void run_chunks(algo_call *call, scan_plan *plan) {
    static const char file[] = "algo/kernels/scan_chunks.cl";
    const fold_layout layout = fold_define_layout(call, plan->state, call->tuning->fold, 1);
    const fold_spans spans = fold_divide(call, plan->state, layout, plan->job->in->bound);
    rn_buffer *states = spans.count > 1 || plan->appends_rest
                            ? find_prefixes(call, plan, file, layout, spans)
                            : NULL;
    launch_scan(call, plan, file, states, spans, layout.lanes);
}

static fold_spans tiles_of(const scan_plan *plan, fold_layout layout) {
    return (fold_spans){layout.step, greatest(divide_up(plan->job->in->bound, layout.step), 1)};
}

/* A tile stays in registers. A shape's rows are for states no larger than their elements. */
static algo_shape shape_for_states(const scan_plan *plan, algo_shape shape) {
    const uint64_t element_bytes = least(widest_bytes(plan->job), shape.run_bytes);
    shape.rows = (uint32_t)greatest(
        least(shape.rows, shape.rows * element_bytes / plan->state.size_bytes), 1);
    return shape;
}

static void run_tiles(algo_call *call, scan_plan *plan) {
    static const char file[] = "algo/kernels/scan_tiles.cl";
    const fold_layout layout = fold_define_layout(
        call, plan->state, shape_for_states(plan, call->tuning->scan), widest_bytes(plan->job));
    const fold_spans tiles = tiles_of(plan, layout);
    rn_buffer *states = tiles.count > 1 || plan->appends_rest
                            ? find_prefixes(call, plan, file, layout, tiles)
                            : NULL;
    launch_scan(call, plan, file, states, tiles, layout.group_items);
}

static bool is_staged(const scan_job *job) {
    const algo_target *rest = second_of(job);
    return !job->folds && job->to->type.size_bytes <= MOST_STAGED_BYTES &&
           (!rest || algo_types_agree(rest->type, job->to->type));
}

static algo_shape look_back_shape(const algo_call *call, const scan_plan *plan) {
    const algo_tuning *tuning = call->tuning;
    const uint32_t bytes = widest_bytes(plan->job);
    const algo_shape large = is_staged(plan->job)
                                 ? (bytes < WORD_BYTES ? tuning->select_bytes : tuning->select)
                                 : (bytes > WORD_BYTES ? tuning->scan_wide : tuning->scan);
    const algo_shape shape = plan->job->in->bound <= tuning->small_count ? tuning->small : large;
    return is_staged(plan->job) ? shape : shape_for_states(plan, shape);
}

static void run_look_back(algo_call *call, scan_plan *plan) {
    const scan_job *job = plan->job;
    const algo_tuning *tuning = call->tuning;
    const char *file =
        is_staged(job) ? "algo/kernels/select_tiles.cl" : "algo/kernels/scan_tiles.cl";
    const fold_layout layout =
        fold_define_layout(call, plan->state, look_back_shape(call, plan), widest_bytes(job));
    algo_define(call, "RN_LEAD",
                job->in->bound <= tuning->small_count
                    ? 0
                    : divide_up(tuning->lead_bytes, greatest(layout.step * read_bytes(job), 1)));
    algo_define(call, "RN_BATCH",
                tuning->batch_rows ? least(tuning->batch_rows, layout.rows) : layout.rows);
    algo_define(call, "RN_IS_IN_PLACE", job->to->is_in_place);
    algo_define(call, "RN_WINDOWS", tuning->windows);
    algo_define(call, "RN_PATIENCE", tuning->patience);
    algo_define(call, "RN_CLAIMS_TILES", tuning->claims_tiles);
    algo_define(call, "RN_REVERSES_TILES", tuning->reverses_tiles);
    if (plan->appends_rest)
        find_prefixes(call, plan, file, layout,
                      fold_divide(call, plan->state, layout, job->in->bound));
    const fold_spans tiles = tiles_of(plan, layout);
    const uint64_t board_words =
        1 + (tiles.count + tiles.count / layout.lanes) * (plan->state.size_bytes / WORD_BYTES);
    rn_buffer *board =
        tiles.count > 1 ? algo_zeroed_scratch(call, board_words * sizeof(uint64_t)) : NULL;
    launch_scan(call, plan, file, board, tiles, layout.group_items);
}

static const algo_target *add_single(algo_call *call, const char *name, const rn_output *output,
                                     algo_need need) {
    static const algo_target none;
    need.count = 1;
    need.has_count = true;
    return algo_is_given(output) ? algo_write(call, name, output, need) : &none;
}

static rn_buffer *add_total(algo_call *call, const scan_job *job) {
    if (!job->folds || job->keys)
        return NULL;
    const algo_target *total =
        add_single(call, "total", &call->desc->total, (algo_need){.typed_like = job->in});
    outcome_require(&call->outcome, !total->buffer || algo_types_agree(total->type, job->to->type),
                    "`total` must have the type of `to`");
    return total->buffer;
}

void scan_run(algo_call *call, const scan_job *job) {
    const algo_target *second = second_of(job);
    scan_plan plan; /* large, and filled as it goes */
    plan.job = job;
    plan.appends_rest = job->splits && !second;
    /* The kernels store the count once, and the others that want it get a copy. */
    rn_buffer *counts[] = {
        job->compacts
            ? add_single(call, "count", &call->desc->count, (algo_need){.scalar = RN_U64})->buffer
            : NULL,
        job->to->need.is_counted ? job->to->count : NULL,
        second && !job->splits ? second->count : NULL};
    rn_buffer *count = counts[0] ? counts[0] : counts[1] ? counts[1] : counts[2];
    if (!count && plan.appends_rest)
        count = algo_scratch(call, sizeof(uint64_t));
    algo_set_buffer(&plan.args[2], job->to->buffer);
    algo_set_buffer(&plan.args[3], second ? second->buffer : NULL);
    algo_set_number(&plan.args[4], job->to->room);
    algo_set_number(&plan.args[5], second ? second->room : UINT64_MAX);
    algo_set_buffer(&plan.args[6], count);
    const scan_summary summary = {count, second && job->splits ? second->count : NULL,
                                  add_total(call, job)};
    algo_set_buffer(&plan.args[7], summary.rest_count);
    algo_set_buffer(&plan.args[8], summary.total);
    define_job(call, &plan);
    switch (fold_schedule(call, plan.state)) {
    case ALGO_CHUNKS: run_chunks(call, &plan); break;
    case ALGO_LOOK_BACK: run_look_back(call, &plan); break;
    case ALGO_TILES: run_tiles(call, &plan); break;
    case ALGO_GATHERS: gathers_scan(call, job, plan.state, summary); break;
    }
    for (size_t i = 0; i < COUNT_OF(counts) && call->outcome.status == RN_OK; i++)
        if (counts[i] && counts[i] != count)
            outcome_try(&call->outcome,
                        rn_buffer_copy(call->queue, counts[i], 0, count, 0, sizeof(uint64_t)));
}
