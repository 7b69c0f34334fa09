/* Scans, and the algorithms that compact: each is a scan_job. */
#include "algo/scan.h"
#include "algo/fold.h"

static algo_need counted(const algo_chain *like) {
    return (algo_need){.like = like, .is_counted = true};
}

/* A tile that stops waiting may read another's input while that is being overwritten. Nothing comes
 * of it, but the caller's expressions must not see such values. */
static bool may_scan_in_place(const algo_call *call, const algo_chain *in) {
    return call->schedule == ALGO_CHUNKS || call->schedule == ALGO_TILES ||
           (call->schedule == ALGO_LOOK_BACK && !in->has_maps && fold_has_built_in(call, in->type));
}

static void scan(algo_call *call, const algo_chain *in, const algo_chain *keys,
                 const rn_output *to) {
    const algo_need need =
        in->has_filters ? counted(in)
                        : (algo_need){.like = in, .allows_in_place = may_scan_in_place(call, in)};
    const algo_target *out = algo_write(call, "to", to, need);
    scan_run(
        call,
        &(scan_job){.in = in, .keys = keys, .to = out, .folds = true, .compacts = in->has_filters});
}

rn_status rn_scan(rn_input from, rn_output to, const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_scan", algo_device_of(&from), desc);
    scan(&call, algo_read(&call, "in", &from), NULL, &to);
    return algo_end(&call);
}

static const algo_chain *read_unfiltered(algo_call *call, const char *name, const rn_input *input) {
    const algo_chain *chain = algo_read(call, name, input);
    algo_refuse_filters(call, chain);
    return chain;
}

static const algo_chain *read_keys(algo_call *call, const rn_input *keys, const algo_chain *in) {
    const algo_chain *chain = read_unfiltered(call, "keys", keys);
    algo_require_as_long(call, chain, in);
    return chain;
}

rn_status rn_scan_by_key(rn_input keys, rn_input from, rn_output to, const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_scan_by_key", algo_device_of(&from), desc);
    const algo_chain *in = read_unfiltered(&call, "in", &from);
    scan(&call, in, read_keys(&call, &keys, in), &to);
    return algo_end(&call);
}

rn_status rn_scan_segments(rn_input from, rn_input offsets, rn_output to,
                           const rn_algo_desc *desc) {
    rn_algo_desc by_marks = desc ? *desc : (rn_algo_desc){0};
    by_marks.equal = "!b";
    algo_call call;
    algo_begin(&call, "rn_scan_segments", algo_device_of(&from), &by_marks);
    const algo_chain *in = read_unfiltered(&call, "in", &from);
    const algo_chain *starts = read_unfiltered(&call, "offsets", &offsets);
    const rn_input marks = rn_input_buffer(algo_zeroed_scratch(&call, in->bound));
    const uint64_t item_count = call.schedule == ALGO_GATHERS ? in->bound : starts->bound;
    algo_launch(&call, "algo/kernels/marks.cl", "rn_mark", (algo_grid){item_count, 0},
                ALGO_ARGS(marks.buffer, in->bound));
    scan(&call, in, algo_read(&call, "keys", &marks), &to);
    return algo_end(&call);
}

rn_status rn_reduce_by_key(rn_input keys, rn_input from, rn_output run_keys, rn_output to,
                           const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_reduce_by_key", algo_device_of(&from), desc);
    scan_job job = {.in = read_unfiltered(&call, "in", &from), .folds = true, .compacts = true};
    job.keys = read_keys(&call, &keys, job.in);
    algo_need need = counted(job.in);
    job.to = algo_write(&call, "to", &to, need);
    need.typed_like = job.keys;
    need.is_optional = true;
    job.second = algo_write(&call, "run_keys", &run_keys, need);
    scan_run(&call, &job);
    return algo_end(&call);
}

void scan_select(algo_call *call, const algo_chain *in, const rn_output *to) {
    const algo_target *out = algo_write(call, "to", to, counted(in));
    scan_run(call, &(scan_job){.in = in, .to = out, .compacts = true});
}

rn_status rn_unique(rn_input from, rn_output to, const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_unique", algo_device_of(&from), desc);
    const algo_chain *in = read_unfiltered(&call, "in", &from);
    const algo_target *out = algo_write(&call, "to", &to, counted(in));
    scan_run(&call, &(scan_job){.in = in, .keys = in, .to = out, .compacts = true});
    return algo_end(&call);
}

rn_status rn_partition(rn_input from, const char *condition, rn_output to, rn_output rest,
                       const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_partition", algo_device_of(&from), desc);
    algo_add_step(&from, (rn_step){.kind = RN_STEP_FILTER, .text = condition});
    scan_job job = {.in = algo_read(&call, "in", &from), .compacts = true, .splits = true};
    for (uint32_t i = 0; call.outcome.status == RN_OK && i + 1 < from.step_count; i++)
        outcome_require(&call.outcome, from.steps[i].kind != RN_STEP_FILTER, ALGO_NO_FILTERS);
    const algo_need need = {.like = job.in, .is_counted = algo_is_given(&rest)};
    job.to = algo_write(&call, "to", &to, need);
    job.second = need.is_counted ? algo_write(&call, "rest", &rest, need) : NULL;
    scan_run(&call, &job);
    return algo_end(&call);
}
