/* Says how a typical large launch of a kernel would run on its device, and why. */
#include "backends/float_mode.h"
#include "runtime/modes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TIMINGS = 64,
    ROW_ITEMS = 16 /* the width of a supposed group that has several rows */
};

static compiler_variant typical_variant(const rn_kernel *kernel, const size_t local_size[3]) {
    const backend_device *device = kernel->program->device->native;
    compiler_variant variant = {.rank = kernel->traits.rank,
                                .is_small = true,
                                .is_aligned = true,
                                .has_no_offset = true,
                                .is_whole = true,
                                .is_disjoint = true,
                                .is_large = true,
                                .has_round_rows = true,
                                .lanes = kernel->program->device->forced_lanes,
                                .device = device->abilities};
    for (uint32_t i = 0; i < least(kernel->signature->param_count, 32); i++)
        variant.round_values |= (uint32_t)kernel_is_index(&kernel->signature->params[i]) << i;
    const uint32_t *required = kernel->signature->required_local_size;
    const uint32_t row = variant.rank > 1 ? ROW_ITEMS : device->best_group_items;
    const uint32_t usual[3] = {row, device->best_group_items / row, 1};
    for (uint32_t axis = 0; kernel->traits.uses_groups && axis < 3; axis++) {
        const uint64_t items = required[0]  ? required[axis]
                               : local_size ? local_size[axis]
                                            : usual[axis];
        variant.local_size[axis] = (uint32_t)greatest(items, 1);
        variant.rank = items > 1 && axis >= variant.rank ? axis + 1 : variant.rank;
    }
    return variant;
}

static void write_place(FILE *out, source_place place) {
    fprintf(out, "%s:%u: ", place.file->name, source_line(place));
}

static void write_heading(FILE *out, const rn_kernel *kernel, const compiler_variant *variant) {
    const uint32_t *size = variant->local_size;
    write_place(out, kernel->signature->place);
    fprintf(out, "%s on %s, for a large launch over aligned buffers", kernel->info.name,
            kernel->program->device->native->info.name);
    if (size[0])
        fprintf(out, ", in groups of %u,%u,%u", size[0], size[1], size[2]);
    fputc('\n', out);
}

static void write_timings(FILE *out, rn_kernel *kernel) {
    rn_mode_timing timings[MAX_TIMINGS];
    const size_t count = least(rn_kernel_mode_timings(kernel, timings, MAX_TIMINGS), MAX_TIMINGS);
    for (const rn_mode_timing *t = timings; t < timings + count; t++) {
        write_place(out, kernel->signature->place);
        fprintf(out,
                "mode: %s for %" PRIu64 " to %" PRIu64 " elements%s: %" PRIu64
                " took %.1f us as compute and %.1f us as fragments\n",
                rn_mode_name(t->faster), t->min_elements, t->max_elements,
                t->is_irregular ? " with gaps" : "", t->elements, t->compute_ns / 1e3,
                t->fragment_ns / 1e3);
    }
}

static void write_mode(FILE *out, rn_kernel *kernel) {
    const rn_device *device = kernel->program->device;
    const uint32_t both = RN_FEATURE_COMPUTE | RN_FEATURE_FRAGMENT,
                   has = device->native->info.features & both;
    const compiler_traits *traits = &kernel->traits;
    const bool has_obstacle = has == both && kernel->info.is_stream && traits->compute_need;
    write_place(out, has_obstacle ? traits->compute_place : kernel->signature->place);
    if (has != both)
        fprintf(out, "mode: %s, the device's only one\n",
                has == RN_FEATURE_COMPUTE ? "compute" : "fragment");
    else if (traits->compute_need)
        fprintf(out, "mode: compute, which is needed for %s\n",
                has_obstacle ? traits->compute_need : "a kernel without streams");
    else if (rn_kernel_check_mode(kernel, RN_MODE_FRAGMENT) != RN_OK)
        fprintf(out, "mode: compute, because of %.*s\n", (int)strcspn(rn_error_message(), "\n"),
                rn_error_message());
    else if (device->default_mode != RN_MODE_AUTO)
        fprintf(out, "mode: %s, as RUNNEL_MODE says\n", rn_mode_name(device->default_mode));
    else
        fputs("mode: compute or fragment, whichever measures faster at each size\n", out);
    write_timings(out, kernel);
}

static rn_status write_report(FILE *out, rn_kernel *kernel, const size_t local_size[3]) {
    const backend_device *device = kernel->program->device->native;
    rn_mode mode = RN_MODE_AUTO;
    TRY(modes_settle(kernel, &mode));
    rn_kernel *entry = NULL;
    TRY(stream_entries_find_typical(kernel, mode, &entry));
    compiler_variant variant = typical_variant(entry, local_size);
    variant.is_fragment = mode == RN_MODE_FRAGMENT;
    compiler_output notes = {0};
    TRY(compiler_explain(kernel->program->unit, entry->index,
                         variant.is_fragment ? COMPILER_FRAGMENT : device->target, &variant,
                         &notes));
    write_heading(out, kernel, &variant);
    write_mode(out, kernel);
    fputs(notes.text, out);
    free(notes.text);
    write_place(out, kernel->signature->place);
    fprintf(out, "local memory: %u of the device's %" PRIu64 " bytes are declared\n",
            entry->traits.local_bytes, device->info.max_local_bytes);
    return RN_OK;
}

rn_status rn_kernel_explain(rn_kernel *kernel, const size_t local_size[3], char **report) {
    REQUIRE_AND_CLEAR(report);
    REQUIRE_GIVEN(kernel);
    REQUIRE(kernel->program->device, "kernel %s: its program has no device", kernel->info.name);
    const uint32_t most = kernel->program->device->native->info.max_group_items;
    uint64_t items = 1;
    for (uint32_t axis = 0; local_size && axis < 3; axis++)
        items *= least(greatest(local_size[axis], 1), most + 1);
    REQUIRE(items <= most, "kernel %s: a group may have at most %u work-items", kernel->info.name,
            most);
    TRY(kernel_analyze(kernel));
    size_t length = 0;
    FILE *out = open_memstream(report, &length);
    if (!out)
        return OUT_OF_HOST_MEMORY();
    const float_mode mode = float_mode_reset();
    rn_status status = write_report(out, kernel, local_size);
    float_mode_restore(mode);
    status = fclose(out) && status == RN_OK ? OUT_OF_HOST_MEMORY() : status;
    if (status != RN_OK) {
        free(*report);
        *report = NULL;
    }
    return status;
}
