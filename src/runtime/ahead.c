/* Finds a kernel's code in its program's bundle. */
#include "runtime/ahead.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Raise it when compiled code needs anything else of the runtime than before: the layout of its
     * arguments, hidden parameters, plans or printf records. */
    ABI_VERSION = 1
};

uint64_t ahead_abi(void) {
    return (uint64_t)ABI_VERSION << 48 | sizeof(ahead_record) << 24 | sizeof(kernel_launch) << 8 |
           sizeof(kernel_texture);
}

ahead_header ahead_header_of(const rn_program *program) {
    ahead_header header = {ahead_abi(), {0}};
    front_digest(compiler_front(program->unit), header.digest);
    return header;
}

/* Reads the record at `*at`, and moves on past its code. False at the end. */
static bool read_record(backend_binary bundle, size_t *at, ahead_record *record) {
    if (*at > bundle.size_bytes || bundle.size_bytes - *at < sizeof *record)
        return false;
    memcpy(record, bundle.bytes + *at, sizeof *record);
    if (record->size_bytes > bundle.size_bytes - *at - sizeof *record)
        return false;
    *at += sizeof *record + record->size_bytes;
    return true;
}

static bool is_for(const ahead_record *record, const rn_kernel *kernel, const stream_form *form) {
    static const stream_form none;
    return record->kernel == kernel->origin->index &&
           record->target <= kernel->program->device->native->target &&
           memcmp(&record->form, form ? form : &none, sizeof none) == 0;
}

bool ahead_lacks_form(const rn_kernel *kernel, const stream_form *form) {
    ahead_record record;
    for (size_t at = sizeof(ahead_header); read_record(kernel->program->bundle, &at, &record);)
        if (is_for(&record, kernel, form))
            return false;
    return kernel->program->bundle.bytes != NULL;
}

static bool are_kept(const compiler_variant *promises, const compiler_variant *facts) {
    return (!promises->rank || promises->rank == facts->rank) &&
           promises->is_small <= facts->is_small && promises->is_disjoint <= facts->is_disjoint &&
           (!promises->local_size[0] ||
            memcmp(promises->local_size, facts->local_size, sizeof facts->local_size) == 0);
}

bool ahead_find(const rn_kernel *kernel, const compiler_variant *facts, compiler_plan *plan,
                backend_binary *binary) {
    const backend_binary bundle = kernel->program->bundle;
    ahead_record record;
    for (size_t at = sizeof(ahead_header); read_record(bundle, &at, &record);)
        if (is_for(&record, kernel, kernel->signature->form) && are_kept(&record.promises, facts)) {
            *plan = record.plan;
            *binary = (backend_binary){bundle.bytes + at - record.size_bytes, record.size_bytes};
            return true;
        }
    return false;
}

rn_status rn_program_load(rn_device *device, const rn_source *source, const void *code,
                          size_t code_bytes, rn_program **program) {
    REQUIRE_AND_CLEAR(program);
    REQUIRE_GIVEN(device);
    REQUIRE_GIVEN(code);
    TRY(rn_program_create(device, source, 1, program));
    const ahead_header header = ahead_header_of(*program);
    if (device->api != &cpu_backend || device->debugs || code_bytes < sizeof header ||
        memcmp(code, &header, sizeof header) != 0)
        return RN_OK;
    union {
        const void *given;
        unsigned char *borrowed;
    } bytes = {code};
    (*program)->bundle = (backend_binary){bytes.borrowed, code_bytes};
    return RN_OK;
}
