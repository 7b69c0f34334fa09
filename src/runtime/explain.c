/* Says how a typical large launch of a kernel would run on its device, and why. */
#include "backends/float_mode.h"
#include "runtime/kernel.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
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

static rn_status write_report(FILE *out, rn_kernel *kernel, const size_t local_size[3]) {
    const compiler_variant variant = typical_variant(kernel, local_size);
    const backend_device *device = kernel->program->device->native;
    write_heading(out, kernel, &variant);
    const compiler_traits *traits = &kernel->traits;
    const bool has_compute = device->info.features & RN_FEATURE_COMPUTE;
    const bool has_fragments = device->info.features & RN_FEATURE_FRAGMENT;
    write_place(out, has_fragments && kernel->info.is_stream && traits->compute_need
                         ? traits->compute_place
                         : kernel->signature->place);
    if (!has_fragments)
        fputs("mode: compute, the device's only one\n", out);
    else if (!kernel->info.is_stream && has_compute)
        fputs("mode: compute, because it has no streams\n", out);
    else if (traits->compute_need)
        fprintf(out, "mode: %s, because %s needs compute\n", has_compute ? "compute" : "none",
                traits->compute_need);
    else
        fputs(has_compute ? "mode: compute or fragment, whichever measures faster at each size\n"
                          : "mode: fragment, the device's only one\n",
              out);
    if (!has_compute && traits->compute_need)
        return RN_OK;
    compiler_variant used = variant;
    used.is_fragment = !has_compute;
    compiler_output notes = {0};
    TRY(compiler_explain(kernel->program->unit, kernel->index,
                         has_compute ? device->target : COMPILER_FRAGMENT, &used, &notes));
    fputs(notes.text, out);
    free(notes.text);
    write_place(out, kernel->signature->place);
    fprintf(out, "local memory: %u of the device's %" PRIu64 " bytes are declared\n",
            traits->local_bytes, device->info.max_local_bytes);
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
