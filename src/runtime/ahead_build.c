/* Builds a program's bundle: for each instruction set, best first, and each kernel, a variant for
 * the usual launch and then the one that is right for all. */
#include "runtime/ahead.h"
#include "runtime/streams.h"

#include <stdlib.h>
#include <string.h>

static const compiler_target targets[] = {
#if AHEAD_HAS_TARGETS
    COMPILER_C_AVX512, COMPILER_C_AVX2,
#endif
    COMPILER_C_GENERIC};

rn_status ahead_append(backend_binary *bundle, const void *bytes, size_t size_bytes) {
    unsigned char *longer = realloc(bundle->bytes, bundle->size_bytes + size_bytes);
    if (!longer)
        return OUT_OF_HOST_MEMORY();
    memcpy(longer + bundle->size_bytes, bytes, size_bytes);
    *bundle = (backend_binary){longer, bundle->size_bytes + size_bytes};
    return RN_OK;
}

static rn_status add_variant(backend_binary *bundle, const rn_kernel *kernel,
                             compiler_variant promises) {
    ahead_record record;
    memset(&record, 0, sizeof record);
    record.kernel = kernel->origin->index;
    record.target = kernel->program->device->native->target;
    record.promises = promises;
    if (kernel->signature->form)
        record.form = *kernel->signature->form;
    backend_binary code = {0};
    rn_status status = kernel_build(kernel, &(variant_key){promises, false}, &record.plan, &code);
    record.size_bytes = code.size_bytes;
    status = status == RN_OK ? ahead_append(bundle, &record, sizeof record) : status;
    status = status == RN_OK ? ahead_append(bundle, code.bytes, code.size_bytes) : status;
    free(code.bytes);
    return status;
}

static rn_status add_usual(backend_binary *bundle, const rn_kernel *kernel) {
    const stream_form *form = kernel->signature->form;
    compiler_variant usual = {.rank =
                                  form ? (uint32_t)least(form->axis_count, 3) : kernel->traits.rank,
                              .is_small = true,
                              .is_disjoint = true};
    if (kernel->traits.uses_groups)
        memcpy(usual.local_size, kernel->signature->required_local_size, sizeof usual.local_size);
    for (uint32_t axis = usual.rank; axis < 3; axis++)
        usual.rank = usual.local_size[axis] > 1 ? axis + 1 : usual.rank;
    return add_variant(bundle, kernel, usual);
}

static rn_status add_streams(backend_binary *bundle, rn_kernel *kernel) {
    rn_kernel *entry = NULL;
    TRY(stream_entries_find_typical(kernel, RN_MODE_COMPUTE, &entry));
    if (entry != kernel) {
        TRY(add_usual(bundle, entry));
        TRY(add_variant(bundle, entry, (compiler_variant){0}));
    }
    stream_form general = stream_entries_general_form(kernel);
    do {
        TRY(stream_entries_find(kernel, &general, &entry));
        TRY(add_variant(bundle, entry, (compiler_variant){0}));
    } while (kernel->signature->is_reduction && ++general.channels <= STREAM_MAX_CHANNELS);
    return RN_OK;
}

static rn_status add_kernel(backend_binary *bundle, rn_kernel *kernel) {
    if (kernel->signature->error) /* a CUDA file may hold such a one beside good ones */
        return RN_OK;
    TRY(kernel_analyze(kernel));
    if (kernel->info.is_stream)
        return add_streams(bundle, kernel);
    TRY(add_usual(bundle, kernel));
    return add_variant(bundle, kernel, (compiler_variant){0});
}

rn_status ahead_build(rn_program *program, backend_binary *bundle) {
    const ahead_header header = ahead_header_of(program);
    TRY(ahead_append(bundle, &header, sizeof header));
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        program->device->native->target = targets[i];
        for (uint32_t k = 0; k < program->kernel_count; k++)
            TRY(add_kernel(bundle, &program->kernels[k]));
    }
    return RN_OK;
}
