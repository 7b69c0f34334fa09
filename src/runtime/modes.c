/* A launch's cost in a mode is the kernel's measured time, and that of moving the data which lies
 * on the other side just now. So the choice can differ between launches of one size. */
#include "runtime/modes.h"

#include "backends/float_mode.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    CLASS_BITS = 2, /* a size class spans a factor of four */
    /* Smaller launches are not worth a second compile until they have come several times. */
    LARGE_ELEMENTS = 1 << 16,
    UNMEASURED_LAUNCHES = 8
};

const char *rn_mode_name(rn_mode mode) {
    static const char *const names[] = {"auto", "compute", "fragment"};
    return (unsigned)mode < COUNT_OF(names) ? names[mode] : NULL;
}

rn_status modes_read_setting(rn_mode *mode) {
    const char *name = setting_text("RUNNEL_MODE");
    for (*mode = RN_MODE_AUTO; *mode <= RN_MODE_FRAGMENT; ++*mode)
        if (!name || strcmp(name, rn_mode_name(*mode)) == 0)
            return RN_OK;
    return ERROR_SET(RN_ERROR_ARGUMENT,
                     "RUNNEL_MODE is \"%s\", but must be auto, compute or fragment", name);
}

/* The compiler says what stands in the way, and where. */
static rn_status try_to_generate(const rn_kernel *kernel, rn_mode mode) {
    const backend_device *device = kernel->program->device->native;
    const compiler_variant variant = {.device = device->abilities};
    compiler_output output;
    const float_mode previous = float_mode_reset();
    const rn_status status = compiler_generate(
        kernel->program->unit, &kernel->index, 1,
        mode == RN_MODE_FRAGMENT ? COMPILER_FRAGMENT : device->target, &variant, &output);
    float_mode_restore(previous);
    free(output.text);
    return status;
}

rn_status modes_settle(rn_kernel *kernel, rn_mode *mode) {
    const rn_device *device = kernel->program->device;
    const rn_device_info *info = &device->native->info;
    const bool has_compute = info->features & RN_FEATURE_COMPUTE;
    const bool has_fragment = info->features & RN_FEATURE_FRAGMENT;
    REQUIRE(rn_mode_name(*mode), "%u is not an rn_mode", (unsigned)*mode);
    if (*mode == RN_MODE_AUTO)
        *mode = !has_compute                                   ? RN_MODE_FRAGMENT
                : !has_fragment || kernel->traits.compute_need ? RN_MODE_COMPUTE
                                                               : device->default_mode;
    if (*mode != RN_MODE_AUTO && !(*mode == RN_MODE_COMPUTE ? has_compute : has_fragment))
        return ERROR_SET(RN_ERROR_UNSUPPORTED, "kernel %s: %s has no %s shaders", kernel->info.name,
                         info->name, rn_mode_name(*mode));
    if (*mode == RN_MODE_FRAGMENT && kernel->traits.compute_need)
        return try_to_generate(kernel, *mode);
    return RN_OK;
}

rn_status rn_kernel_check_mode(rn_kernel *kernel, rn_mode mode) {
    REQUIRE_GIVEN(kernel);
    REQUIRE(kernel->program->device, "kernel %s: its program has no device", kernel->info.name);
    TRY(kernel_analyze(kernel));
    TRY(modes_settle(kernel, &mode));
    if (mode == RN_MODE_AUTO && try_to_generate(kernel, RN_MODE_FRAGMENT) == RN_OK)
        return RN_OK;
    return try_to_generate(kernel, mode);
}

rn_status modes_run_as(stream_launch *self, const stream_view *domain, rn_mode mode,
                       uint64_t share) {
    const launch_call *given = self->call;
    launch_call call = *given;
    call.mode = mode;
    call.share = share;
    self->call = &call;
    const rn_status status = streams_run(self, domain);
    self->call = given;
    return status;
}

static uint64_t class_start(uint64_t count) {
    return (uint64_t)1 << (63 - __builtin_clzll(count)) / CLASS_BITS * CLASS_BITS;
}

static bool is_regular(const stream_view *view) {
    uint64_t dense_bytes = view->param->element.size_bytes;
    for (uint32_t axis = 0; axis < STREAM_MAX_RANK; dense_bytes *= view->extent[axis++])
        if (view->extent[axis] > 1 && view->pitch_bytes[axis] != dense_bytes)
            return false;
    return view->address % FRAGMENT_TEXEL_BYTES == 0;
}

/* Sets the launch's own count of elements too. */
static rn_mode_timing class_of(const stream_launch *self, const stream_view *domain) {
    rn_mode_timing class = {.elements = domain->count};
    for (uint32_t i = 0; i < self->view_count; i++) {
        const stream_view *view = &self->views[i];
        class.is_irregular |= !is_regular(view);
        if (self->kernel->signature->is_reduction && view->param->role == KERNEL_STREAM_IN) {
            class.elements = view->count;
            class.min_results = class_start(domain->count);
        }
    }
    class.min_elements = class_start(class.elements);
    class.max_elements = (class.min_elements << CLASS_BITS) - 1;
    return class;
}

static double expected_ns(const stream_launch *self, const rn_mode_timing *timing,
                          uint64_t elements, rn_mode mode) {
    const kernel_signature *signature = self->kernel->signature;
    const backend_modes *api = self->kernel->program->device->api->modes;
    uint64_t moved_bytes = 0;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const kernel_role role = signature->params[i].role;
        if (kernel_has_memory(&signature->params[i]))
            moved_bytes += api->bytes_to_move(self->state->memories[i], mode,
                                              role == KERNEL_STREAM_OUT || role == KERNEL_REDUCE);
    }
    return (mode == RN_MODE_COMPUTE ? timing->compute_ns : timing->fragment_ns) * (double)elements /
               (double)timing->elements +
           timing->move_ns_per_byte * (double)moved_bytes;
}

/* A sequence's inputs are not there yet, and nothing may run while it is recorded. */
static bool should_measure(const stream_launch *self, mode_record *record, uint64_t elements) {
    return !record->is_claimed && !self->call->queue->sequence &&
           (elements >= LARGE_ELEMENTS || ++record->launch_count > UNMEASURED_LAUNCHES) &&
           !atomic_exchange(&record->is_claimed, true);
}

static void measure(stream_launch *self, const stream_view *domain, mode_record *record,
                    uint64_t elements) {
    record->timing.elements = elements;
    const bool lasts = mode_trial_run(self, domain, &record->timing);
    record->is_measured = true;
    if (lasts)
        mode_records_save(self->kernel, record);
}

static bool is_repeatable(const stream_launch *self) {
    for (uint32_t i = 0; i < self->view_count; i++)
        if (mode_trial_is_in_place(self, &self->views[i]))
            return false;
    return true;
}

/* Each mode has limits of its own, which refuse a kernel before it runs. Memory for textures may
 * also run out half way. */
static rn_status run_either(stream_launch *self, const stream_view *domain, rn_mode first) {
    const rn_status status = modes_run_as(self, domain, first, 1);
    const bool lacks_textures =
        status == RN_ERROR_MEMORY && first == RN_MODE_FRAGMENT && is_repeatable(self);
    if (status != RN_ERROR_UNSUPPORTED && !lacks_textures)
        return status;
    return modes_run_as(self, domain, first == RN_MODE_COMPUTE ? RN_MODE_FRAGMENT : RN_MODE_COMPUTE,
                        1);
}

rn_status modes_run_faster(stream_launch *self, const stream_view *domain) {
    const rn_mode_timing class = class_of(self, domain);
    mode_record *record = NULL;
    TRY(mode_records_find(self->kernel, &class, &record));
    self->state->launch.is_mode_chosen = true;
    if (!self->call->printed) { /* either may be wanted; an error must come from both */
        const rn_status compiled = modes_run_as(self, domain, RN_MODE_FRAGMENT, 1);
        const rn_status status = modes_run_as(self, domain, RN_MODE_COMPUTE, 1);
        return compiled == RN_OK && status == RN_ERROR_UNSUPPORTED ? RN_OK : status;
    }
    if (should_measure(self, record, class.elements))
        measure(self, domain, record, class.elements);
    if (!record->is_measured)
        return run_either(self, domain, RN_MODE_COMPUTE);
    return run_either(
        self, domain,
        modes_pick(expected_ns(self, &record->timing, class.elements, RN_MODE_COMPUTE),
                   expected_ns(self, &record->timing, class.elements, RN_MODE_FRAGMENT)));
}
