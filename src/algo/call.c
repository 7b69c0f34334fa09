/* A call's beginning and end, its definitions, its scratch memory and its launches. */
#include "algo/call.h"
#include "algo/store.h"
#include "runtime/require.h"

#include <assert.h>
#include <string.h>

void algo_require_compute(algo_call *call) {
    if (call->outcome.status == RN_OK && call->schedule == ALGO_GATHERS)
        call->outcome.status = ERROR_SET(
            RN_ERROR_UNSUPPORTED, "this needs compute shaders, which %s lacks", call->info->name);
}

static rn_status check_desc(const rn_algo_desc *desc) {
    REQUIRE_UNRESERVED(desc);
    return RN_OK;
}

void algo_begin(algo_call *call, const char *name, rn_device *device, const rn_algo_desc *desc) {
    static const rn_algo_desc defaults;
    static const rn_device_info no_device = {
        .compute_units = 1, .max_group_items = 1, .max_local_bytes = 1 << 14};
    static const algo_tuning no_tuning = {.fold = {1, 1, 1}, .span_count = 1, .most_spans = 1};
    const algo_store *store = device ? algo_store_of(device) : NULL;
    memset(call, 0, offsetof(algo_call, chains));
    call->name = name;
    call->desc = desc ? desc : &defaults;
    call->device = device;
    call->info = device ? rn_device_describe(device) : &no_device;
    call->queue = call->desc->queue;
    call->schedule = store ? store->schedule : ALGO_CHUNKS;
    call->tuning = store ? &store->tuning : &no_tuning;
    call->is_aligned = !call->tuning->is_general;
    if (outcome_require(&call->outcome, device, "it needs a buffer or a vector, but got null"))
        outcome_try(&call->outcome, store ? check_desc(call->desc) : OUT_OF_HOST_MEMORY());
}

rn_status algo_end(algo_call *call) {
    for (uint32_t i = 0; i < call->target_count; i++)
        algo_finish_target(call, &call->targets[i]);
    for (uint32_t i = call->scratch_count; i--;)
        algo_scratch_give(call->queue, call->scratch[i]);
    /* A message about source starts with its place. */
    if (call->outcome.status != RN_OK && call->outcome.status != RN_ERROR_SOURCE)
        error_format("%s: %s", call->name, rn_error_message());
    return call->outcome.status;
}

static void add_definition(algo_call *call, algo_definition definition) {
    assert(call->define_count < ALGO_MAX_DEFINES);
    call->defines[call->define_count++] = definition;
    call->program = NULL;
}

void algo_define(algo_call *call, const char *name, uint64_t number) {
    add_definition(call, (algo_definition){ALGO_NUMBER, name, NULL, number});
}

void algo_define_text(algo_call *call, const char *name, const char *text) {
    add_definition(call, (algo_definition){ALGO_TEXT, name, text, 0});
}

void algo_define_expression(algo_call *call, const char *name, const char *text) {
    add_definition(call, (algo_definition){ALGO_EXPRESSION, name, text, 0});
}

rn_buffer *algo_scratch(algo_call *call, uint64_t size_bytes) {
    assert(call->scratch_count < ALGO_MAX_SCRATCH);
    rn_buffer *scratch = NULL;
    if (call->outcome.status == RN_OK &&
        outcome_try(&call->outcome,
                    algo_scratch_take(call->device, call->queue, size_bytes, &scratch)))
        call->scratch[call->scratch_count++] = scratch;
    return scratch;
}

rn_buffer *algo_zeroed_scratch(algo_call *call, uint64_t size_bytes) {
    const uint32_t zero = 0;
    size_bytes = round_up(size_bytes, sizeof zero);
    rn_buffer *scratch = algo_scratch(call, size_bytes);
    if (scratch)
        outcome_try(&call->outcome,
                    rn_buffer_fill(call->queue, scratch, 0, size_bytes, &zero, sizeof zero));
    return scratch;
}

/* A stream kernel takes its size from its arguments, and no gather of it may be empty. */
static rn_status view_for(algo_call *call, const rn_param_info *param, uint64_t count,
                          rn_buffer *buffer, rn_buffer **view) {
    if (param->kind == RN_PARAM_GATHER) {
        count = rn_buffer_describe(buffer)->size_bytes / param->element_bytes;
        if (!count)
            return rn_buffer_create(
                call->device,
                &(rn_buffer_desc){.element_bytes = param->element_bytes, .extent = {1}}, view);
    }
    const rn_buffer_desc desc = {.element_bytes = param->element_bytes, .extent = {count}};
    return rn_buffer_view(buffer, 0, &desc, view);
}

static rn_status launch_streams(algo_call *call, rn_kernel *kernel, uint64_t count, rn_arg *args,
                                size_t arg_count) {
    rn_buffer *views[ALGO_MAX_ARGS + ALGO_MAX_INPUT_ARGS] = {0};
    rn_status status = RN_OK;
    for (size_t i = 0; i < arg_count && status == RN_OK; i++) {
        const rn_param_info *param = rn_kernel_param(kernel, i);
        if (param->kind == RN_PARAM_VALUE || args[i].kind != RN_ARG_BUFFER || !args[i].as.buffer)
            continue;
        status = view_for(call, param, count, args[i].as.buffer, &views[i]);
        args[i].as.buffer = views[i];
    }
    if (status == RN_OK)
        status = rn_kernel_launch(kernel, &(rn_launch_desc){.queue = call->queue}, args, arg_count);
    for (size_t i = 0; i < arg_count; i++)
        rn_buffer_release(views[i]);
    return status;
}

static rn_status launch(algo_call *call, const char *file, const char *name, algo_grid grid,
                        const rn_arg *args, size_t arg_count) {
    assert(arg_count <= ALGO_MAX_ARGS);
    if (!call->program || call->file != file)
        TRY(algo_find_program(call, file));
    if (call->tuning->is_general) /* other lengths launch other kernels */
        TRY(program_record(call->program));
    rn_kernel *kernel = NULL;
    TRY(rn_program_find_kernel(call->program, name, &kernel));
    rn_arg all[ALGO_MAX_ARGS + ALGO_MAX_INPUT_ARGS];
    for (size_t i = 0; i < arg_count; i++)
        all[i] = args[i];
    arg_count += algo_input_args(call, all + arg_count);
    if (rn_kernel_describe(kernel)->is_stream)
        return launch_streams(call, kernel, grid.count, all, arg_count);
    const rn_launch_desc desc = {.global_size = {grid.count * greatest(grid.group_items, 1)},
                                 .local_size = {grid.group_items},
                                 .queue = call->queue};
    return rn_kernel_launch(kernel, &desc, all, arg_count);
}

void algo_launch(algo_call *call, const char *file, const char *kernel, algo_grid grid,
                 const rn_arg *args, size_t arg_count) {
    if (call->outcome.status == RN_OK)
        call->outcome.status = launch(call, file, kernel, grid, args, arg_count);
}

void algo_launch_like(algo_call *call, const char *file, const char *kernel, const algo_chain *like,
                      const algo_target *out) {
    if (call->schedule == ALGO_GATHERS && like->is_limited && !out->count)
        algo_settle_length(call, like); /* a stream is written to its end */
    algo_define(call, "RN_IS_LIMITED", like->is_limited);
    algo_launch(call, file, kernel, (algo_grid){like->bound, 0}, ALGO_ARGS(out->buffer));
}
