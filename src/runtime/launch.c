/* A launch from end to end. Once its variant is compiled it allocates nothing and takes no lock,
 * unless the kernel prints or has hidden parameters. */
#include "backends/float_mode.h"
#include "front/printf.h"
#include "runtime/modes.h"
#include "runtime/sequence.h"
#include "runtime/tuning.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    WARP_ITEMS = 32
};

static rn_status check_runnable(rn_kernel *kernel) {
    REQUIRE(kernel->program->device, "kernel %s: its program has no device", kernel->info.name);
    const rn_device_info *device = &kernel->program->device->native->info;
    if (kernel->signature->needs_warps && device->subgroup_items != WARP_ITEMS)
        return ERROR_SET(RN_ERROR_UNSUPPORTED,
                         "kernel %s: warp operations need subgroups of %d, but those of %s have %u",
                         kernel->info.name, WARP_ITEMS, device->name, device->subgroup_items);
    return kernel_analyze(kernel);
}

static rn_status check_local_memory(const rn_kernel *kernel, size_t dynamic_bytes) {
    const rn_device_info *limits = &kernel->program->device->native->info;
    const uint64_t total_bytes = kernel->traits.local_bytes + dynamic_bytes;
    if (total_bytes > limits->max_local_bytes)
        return ERROR_SET(RN_ERROR_UNSUPPORTED,
                         "needs %" PRIu64 " bytes of local memory, but %s has %" PRIu64,
                         total_bytes, limits->name, limits->max_local_bytes);
    return RN_OK;
}

rn_status launch_name_kernel(const rn_kernel *kernel, rn_status status) {
    if (status != RN_OK)
        error_format("kernel %s: %s", kernel->info.name, rn_error_message());
    return status;
}

static rn_status check(const rn_kernel *kernel, const rn_launch_desc *desc, const rn_arg *args,
                       size_t arg_count, launch_state *state) {
    state->launch = (backend_launch){.device = kernel->program->device->native,
                                     .signature = kernel->signature,
                                     .arguments = state->arguments,
                                     .memories = state->memories,
                                     .reaches = kernel->info.is_stream ? NULL : state->reaches,
                                     .uses_groups = kernel->traits.uses_groups,
                                     .flushes_subnormals = kernel->program->flushes_subnormals};
    state->facts = (compiler_variant){.is_small = true,
                                      .is_aligned = true,
                                      .has_no_offset = true,
                                      .is_disjoint = true,
                                      .lanes = kernel->program->device->forced_lanes};
    const uint32_t wanted = kernel->info.param_count;
    REQUIRE(arg_count == wanted, "takes %u argument%s, but got %zu", wanted, wanted == 1 ? "" : "s",
            arg_count);
    REQUIRE(args || !arg_count, "`args` is null");
    TRY(kernel->signature->hidden_count ? variables_pack(kernel, desc->shared_bytes, args, state)
                                        : arguments_pack(kernel, args, state));
    TRY(check_local_memory(kernel, state->launch.dynamic_local_bytes));
    return kernel->info.is_stream ? RN_OK : grid_lay_out(kernel, desc, state);
}

static rn_status render_records(const rn_kernel *kernel, rn_queue *queue, rn_buffer *records,
                                printed_text *printed) {
    printf_header header;
    TRY(rn_buffer_read(queue, records, 0, sizeof header, &header));
    const size_t size_bytes = sizeof header + least(header.used_bytes, PRINTF_BUFFER_BYTES);
    void *bytes = NULL;
    TRY(rn_buffer_map(queue, records, 0, size_bytes, RN_MAP_READ, &bytes));
    return printf_render(compiler_front(kernel->program->unit), bytes, size_bytes, &printed->bytes,
                         &printed->length);
}

static rn_status run_with_records(const rn_kernel *kernel, rn_queue *queue, backend_code *code,
                                  backend_launch *launch, rn_buffer *records) {
    rn_device *device = kernel->program->device;
    const printf_header header = {.capacity_bytes = PRINTF_BUFFER_BYTES};
    TRY(rn_buffer_write(queue, records, 0, sizeof header, &header));
    launch->grid.printf_buffer = records->address;
    launch->printf_memory = &records->memory;
    return device->api->launch(device->native, queue->native, code, launch);
}

static rn_status run_printing(const rn_kernel *kernel, rn_queue *queue, backend_code *code,
                              backend_launch *launch, printed_text *printed) {
    const rn_buffer_desc desc = {.extent = {sizeof(printf_header) + PRINTF_BUFFER_BYTES}};
    REQUIRE_RUNNING(queue, "a kernel that prints");
    rn_buffer *records = NULL;
    TRY(rn_buffer_create(kernel->program->device, &desc, &records));
    rn_status status = run_with_records(kernel, queue, code, launch, records);
    if (status == RN_OK)
        status = render_records(kernel, queue, records, printed);
    rn_buffer_release(records);
    return status;
}

/* A fragment shader that no compute shader could replace keeps its own results. */
static rn_status find_fallback(rn_kernel *kernel, backend_launch *launch, compiler_variant facts) {
    if (kernel->is_fragment_only)
        return RN_OK;
    kernel->program->device->api->adjust_variant(launch, &facts);
    const rn_status status = kernel_find_code(kernel, &facts, 1, &launch->fallback);
    if (status != RN_ERROR_UNSUPPORTED)
        return status;
    kernel->is_fragment_only = true;
    return RN_OK;
}

static rn_status submit(rn_kernel *kernel, const launch_call *call, launch_state *state,
                        tuning_choice choice) {
    backend_launch *launch = &state->launch;
    compiler_variant facts = state->facts;
    facts.lanes = choice.lanes ? (uint16_t)choice.lanes : facts.lanes;
    launch->block = choice.block;
    facts.is_fragment = call->mode == RN_MODE_FRAGMENT;
    kernel->program->device->api->adjust_variant(launch, &facts);
    const uint64_t *local = launch->grid.local_size;
    backend_code *code = NULL;
    const uint64_t group_items = launch->uses_groups ? local[0] * local[1] * local[2] : 1;
    TRY(kernel_find_code(kernel, &facts, group_items, &code));
    facts.bypasses_cache =
        launch->item_count * code->plan.bypass_item_bytes > launch->device->cached_bytes;
    if (facts.bypasses_cache)
        TRY(kernel_find_code(kernel, &facts, group_items, &code));
    if (code->plan.ignores_groups)
        grid_drop_groups(launch);
    TRY(kernel_specialise(kernel, code, launch));
    launch->fallback = NULL;
    if (code->plan.fragments.watches_subnormals)
        TRY(find_fallback(kernel, launch, state->facts));
    if (!call->printed)
        return RN_OK;
    if (call->share > 1)
        mode_trial_shorten(launch, call->share);
    if (kernel->traits.uses_printf)
        return run_printing(kernel, call->queue, code, launch, call->printed);
    return queue_launch(call->queue, kernel->program, call->args, call->arg_count, code, launch);
}

rn_status launch_submit(rn_kernel *kernel, const launch_call *call, launch_state *state) {
    if (state->launch.item_count == 0)
        return RN_OK;
    const bool tunes = (call->desc->tunes || kernel->program->device->tunes) &&
                       call->mode != RN_MODE_FRAGMENT && call->share == 1;
    return tunes ? tuning_launch(kernel, call, state, submit)
                 : submit(kernel, call, state, (tuning_choice){0});
}

/* Without `printed`, stops short of running. */
static rn_status run(rn_kernel *kernel, const rn_launch_desc *desc, const rn_arg *args,
                     size_t arg_count, printed_text *printed) {
    static const rn_launch_desc defaults;
    TRY(check_runnable(kernel));
    REQUIRE(desc || kernel->info.is_stream,
            "kernel %s: it has no streams, so it needs a global size", kernel->info.name);
    desc = desc ? desc : &defaults;
    REQUIRE_UNRESERVED(desc);
    rn_device *device = kernel->program->device;
    launch_call call = {desc, args, arg_count, desc->queue, printed, desc->mode, .share = 1};
    TRY(modes_settle(kernel, &call.mode));
    TRY(queue_resolve(device, &call.queue));

    launch_state state;
    TRY(launch_name_kernel(kernel, check(kernel, desc, args, arg_count, &state)));
    return (kernel->info.is_stream ? streams_launch : launch_submit)(kernel, &call, &state);
}

static rn_status run_in_default_mode(rn_kernel *kernel, const rn_launch_desc *desc,
                                     const rn_arg *args, size_t arg_count, printed_text *printed) {
    const float_mode mode = float_mode_reset();
    const rn_status status = run(kernel, desc, args, arg_count, printed);
    float_mode_restore(mode);
    return status;
}

rn_status rn_kernel_launch(rn_kernel *kernel, const rn_launch_desc *desc, const rn_arg *args,
                           size_t arg_count) {
    REQUIRE_GIVEN(kernel);
    printed_text printed = {0};
    TRY(run_in_default_mode(kernel, desc, args, arg_count, &printed));
    if (printed.length && desc && desc->print)
        desc->print(desc->print_context, printed.bytes, printed.length);
    free(printed.bytes);
    return RN_OK;
}

rn_status rn_kernel_prepare(rn_kernel *kernel, const rn_launch_desc *desc, const rn_arg *args,
                            size_t arg_count) {
    REQUIRE_GIVEN(kernel);
    return run_in_default_mode(kernel, desc, args, arg_count, NULL);
}

rn_status rn_kernel_compile(rn_kernel *kernel) {
    REQUIRE_GIVEN(kernel);
    TRY(check_runnable(kernel));
    rn_mode mode = RN_MODE_AUTO;
    TRY(modes_settle(kernel, &mode));
    TRY(launch_name_kernel(kernel, check_local_memory(kernel, 0)));
    if (kernel->info.is_stream) {
        const stream_form general = stream_entries_general_form(kernel);
        TRY(stream_entries_find(kernel, &general, &kernel));
    }
    backend_code *code = NULL;
    compiler_variant generic = {.is_fragment = mode == RN_MODE_FRAGMENT};
    const rn_status status = kernel_find_code(kernel, &generic, 1, &code);
    generic.is_fragment = true;
    TRY(mode == RN_MODE_AUTO && status == RN_ERROR_UNSUPPORTED
            ? kernel_find_code(kernel, &generic, 1, &code)
            : status);
    /* Where the driver compiles for each group size, it gets the smallest. */
    backend_launch one_group = {.signature = kernel->signature, .uses_groups = true};
    for (int axis = 0; axis < 3; axis++)
        one_group.grid.local_size[axis] = greatest(kernel->signature->required_local_size[axis], 1);
    return kernel_specialise(kernel, code, &one_group);
}
