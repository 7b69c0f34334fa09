/* A step of the build: records one list's shelf. Usage: runnel_prebuild LIST FILE */
#include "prebuilt/lists.h"
#include "runtime/shelf.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct named_list {
    const char *name;
    void (*run)(listing *list);
} named_list;

static const named_list lists[] = {
    {"algo", list_algorithms}, {"bc", list_block_codec}, {"rle", list_run_lengths}};

static const named_list *chosen;

rn_buffer *sample_of(listing *list, rn_buffer_desc desc) {
    assert(list->sample_count < MOST_SAMPLES);
    rn_buffer **sample = &list->samples[list->sample_count++];
    return LIST(list, rn_buffer_create(list->device, &desc, sample)) ? *sample : NULL;
}

static rn_status run_chosen(rn_device *device) {
    listing list = {.device = device,
                    .is_general = device->is_general,
                    .is_first = device->is_general && device->native->target == COMPILER_C_GENERIC};
    chosen->run(&list);
    for (uint32_t i = 0; i < list.sample_count; i++)
        rn_buffer_release(list.samples[i]);
    return list.outcome.status;
}

static rn_status save(const char *path, backend_binary made) {
    FILE *file = fopen(path, "wb");
    const bool is_written = file && fwrite(made.bytes, made.size_bytes, 1, file) == 1;
    if ((file && fclose(file)) || !is_written)
        return ERROR_SET(RN_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
    return RN_OK;
}

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 3 && i < COUNT_OF(lists); i++)
        chosen = strcmp(argv[1], lists[i].name) == 0 ? &lists[i] : chosen;
    backend_binary made = {0};
    rn_status status = chosen ? shelf_record(run_chosen, &made)
                              : ERROR_SET(RN_ERROR_ARGUMENT, "it takes a list's name and a file");
    status = status == RN_OK ? save(argv[2], made) : status;
    free(made.bytes);
    if (status != RN_OK)
        fprintf(stderr, "runnel_prebuild: %s\n-DRUNNEL_PREBUILT=OFF leaves this step out\n",
                rn_error_message());
    return status == RN_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
