/* Algorithms that treat each element on its own. */
#include "algo/call.h"
#include "algo/scan.h"

static const char *file_for(const algo_call *call) {
    return call->schedule == ALGO_GATHERS ? "algo/kernels/each_gathers.cl" : "algo/kernels/each.cl";
}

/* Sets every element of `to` by a kernel that reads nothing. */
static rn_status generate(const char *name, const char *mode, const rn_output *to, rn_arg *args,
                          size_t arg_count, const rn_algo_desc *desc) {
    const rn_input nothing = rn_input_indices(algo_device_of_output(to), 0);
    algo_call call;
    algo_begin(&call, name, nothing.device, desc);
    algo_read(&call, "in", &nothing);
    const algo_target *out = algo_write(&call, "to", to, (algo_need){.keeps_size = true});
    algo_define(&call, mode, 1);
    if (out->room > UINT32_MAX && !algo_is_long(&call))
        algo_define(&call, "RN_IS_LONG", 1);
    args[0] = rn_arg_buffer(out->buffer);
    algo_launch(&call, file_for(&call), name, (algo_grid){out->room, 0}, args, arg_count);
    return algo_end(&call);
}

rn_status rn_fill(rn_output to, rn_arg value, const rn_algo_desc *desc) {
    return generate("rn_fill", "RN_FILLS", &to, (rn_arg[]){{0}, value}, 2, desc);
}

rn_status rn_iota(rn_output to, rn_arg first, rn_arg step, const rn_algo_desc *desc) {
    return generate("rn_iota", "RN_COUNTS_UP", &to, (rn_arg[]){{0}, first, step}, 3, desc);
}

static rn_status store(const char *name, const rn_input *from, const rn_output *to,
                       const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, name, algo_device_of(from), desc);
    const algo_chain *in = algo_read(&call, "in", from);
    if (in->has_filters || algo_is_given(&call.desc->count)) {
        scan_select(&call, in, to);
        return algo_end(&call);
    }
    const algo_target *out =
        algo_write(&call, "to", to, (algo_need){.like = in, .allows_in_place = true});
    algo_launch_like(&call, file_for(&call), "rn_store", in, out);
    return algo_end(&call);
}

rn_status rn_copy(rn_input from, rn_output to, const rn_algo_desc *desc) {
    return store("rn_copy", &from, &to, desc);
}

rn_status rn_transform(rn_input from, const char *expression, rn_output to,
                       const rn_algo_desc *desc) {
    algo_add_step(&from, (rn_step){.kind = RN_STEP_MAP, .text = expression});
    return store("rn_transform", &from, &to, desc);
}

rn_status rn_select(rn_input from, const char *condition, rn_output to, const rn_algo_desc *desc) {
    algo_add_step(&from, (rn_step){.kind = RN_STEP_FILTER, .text = condition});
    return store("rn_select", &from, &to, desc);
}

rn_status rn_gather(rn_input from, rn_input indices, rn_output to, const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_gather", algo_device_of(&from), desc);
    const algo_chain *in = algo_read(&call, "in", &from);
    const algo_chain *at = algo_read(&call, "indices", &indices);
    algo_refuse_filters(&call, in);
    algo_refuse_filters(&call, at);
    algo_settle_length(&call, in);
    if (!in->bound && algo_settle_length(&call, at))
        outcome_require(&call.outcome, !at->bound, "there is nothing to gather from");
    const algo_target *out =
        algo_write(&call, "to", &to, (algo_need){.like = at, .typed_like = in});
    algo_define(&call, "RN_GATHERS", 1);
    algo_launch_like(&call, file_for(&call), "rn_gather", at, out);
    return algo_end(&call);
}

rn_status rn_scatter(rn_input from, rn_input indices, rn_output to, const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_scatter", algo_device_of(&from), desc);
    const algo_chain *in = algo_read(&call, "in", &from);
    const algo_chain *at = algo_read(&call, "indices", &indices);
    algo_require_as_long(&call, at, in);
    const algo_target *out =
        algo_write(&call, "to", &to, (algo_need){.like = in, .keeps_size = true});
    algo_require_compute(&call);
    algo_define(&call, "RN_SCATTERS", 1);
    algo_define(&call, "RN_IS_LIMITED", in->is_limited);
    /* Threads that write all over an output in their caches only take its lines from each other. */
    const bool is_serial = !in->has_maps && !at->has_maps && !call.tuning->is_general &&
                           in->bound <= call.tuning->serial_count;
    algo_define(&call, "RN_IS_SERIAL", is_serial);
    algo_launch(&call, file_for(&call), "rn_scatter",
                is_serial ? (algo_grid){1, 1} : (algo_grid){in->bound, 0},
                ALGO_ARGS(out->buffer, out->room));
    return algo_end(&call);
}
