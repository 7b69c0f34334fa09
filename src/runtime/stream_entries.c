/* The entries of a stream kernel, one for each form that it has been launched in. The list only
 * grows, so a launch reads it without a lock. */
#include "runtime/ahead.h"
#include "runtime/streams.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SPECIAL_FORMS = 48, /* later launches take the general one */
    GENERAL_LEAF_COUNT = 4
};

struct kernel_entry {
    kernel_entry *next;
    rn_kernel kernel;
};

stream_form stream_entries_general_form(const rn_kernel *kernel) {
    if (!kernel->signature->is_reduction)
        return (stream_form){.axis_count = STREAM_MAX_RANK, .run = 1, .is_general = true};
    return (stream_form){.work = STREAM_FOLD_ITEMS,
                         .axis_count = STREAM_MAX_AXES,
                         .run = 1,
                         .is_general = true,
                         .channels = 1,
                         .block_rank = STREAM_MAX_RANK,
                         .leaf_count = GENERAL_LEAF_COUNT};
}

/* Also counts those that it passes. */
static rn_kernel *find(const rn_kernel *kernel, const stream_form *form, uint32_t *count) {
    *count = 0;
    for (kernel_entry *entry = kernel->entries; entry; entry = entry->next, ++*count)
        if (memcmp(entry->kernel.signature->form, form, sizeof *form) == 0)
            return &entry->kernel;
    return NULL;
}

static rn_status add(rn_kernel *kernel, const stream_form *form, rn_kernel **added) {
    compiler_entry made;
    compiler_traits traits;
    TRY(compiler_stream_entry(kernel->program->unit, kernel->index, form, &made));
    if (made.signature->argument_bytes > KERNEL_MAX_ARGUMENT_BYTES)
        return ERROR_SET(RN_ERROR_UNSUPPORTED,
                         "kernel %s: its arguments and these streams' shapes take %u bytes, past "
                         "the limit of %d",
                         kernel->info.name, made.signature->argument_bytes,
                         KERNEL_MAX_ARGUMENT_BYTES);
    TRY(compiler_kernel_traits(kernel->program->unit, made.kernel, &traits));
    kernel_entry *entry = malloc(sizeof *entry);
    if (!entry)
        return OUT_OF_HOST_MEMORY();
    *entry = (kernel_entry){kernel->entries,
                            {.program = kernel->program,
                             .index = made.kernel,
                             .origin = kernel,
                             .signature = made.signature,
                             .info = kernel->info,
                             .params = kernel->params,
                             .is_analyzed = true,
                             .traits = traits}};
    memcpy(entry->kernel.info.required_local_size, made.signature->required_local_size,
           sizeof made.signature->required_local_size);
    pthread_mutex_init(&entry->kernel.lock, NULL);
    kernel->entries = entry;
    *added = &entry->kernel;
    const stream_form plain = {.axis_count = 1, .run = 1};
    if (!made.signature->hidden_count && !made.signature->uses_position &&
        memcmp(form, &plain, sizeof plain) == 0)
        kernel->plain_entry = *added;
    return RN_OK;
}

rn_status stream_entries_find(rn_kernel *kernel, const stream_form *form, rn_kernel **entry) {
    uint32_t count = 0;
    *entry = find(kernel, form, &count);
    if (*entry)
        return RN_OK;
    stream_form general = stream_entries_general_form(kernel);
    general.channels = form->channels;
    if ((form->is_general || count >= MAX_SPECIAL_FORMS || ahead_lacks_form(kernel, form) ||
         setting_text("RUNNEL_UNSPECIALISED")) &&
        memcmp(form, &general, sizeof general) != 0)
        return RN_OK;
    pthread_mutex_lock(&kernel->lock);
    *entry = find(kernel, form, &count);
    const rn_status status = *entry ? RN_OK : add(kernel, form, entry);
    pthread_mutex_unlock(&kernel->lock);
    return status;
}

rn_status stream_entries_find_typical(rn_kernel *kernel, rn_mode mode, rn_kernel **entry) {
    *entry = NULL;
    if (kernel->info.is_stream) {
        const stream_form form = kernel->signature->is_reduction
                                     ? stream_reduce_typical_form(kernel, mode)
                                     : stream_map_typical_form(kernel);
        TRY(stream_entries_find(kernel, &form, entry));
    }
    *entry = *entry ? *entry : kernel;
    return RN_OK;
}

void stream_entries_drop(rn_kernel *kernel) {
    for (kernel_entry *entry = kernel->entries, *next = NULL; entry; entry = next) {
        next = entry->next;
        kernel_drop_variants(&entry->kernel);
        pthread_mutex_destroy(&entry->kernel.lock);
        free(entry);
    }
}
