/* Runs a twin file's kernels on the device under test, through the public API. */
#include "support/twin/subject.h"

#include "support/device.h"
#include "support/test.h"
#include "support/twin/files.h"

#include <string.h>

rn_program *subject_load(rn_device *device, const source_file *file) {
    const source_file *twin = twin_headers;
    while (strcmp(twin->name, "twin.h") != 0)
        twin++;
    rn_header header = {twin->name, twin->bytes, twin->length};
    rn_source source = {file->name, file->bytes, file->length, .headers = &header,
                        .header_count = 1};
    rn_program *program = NULL;
    if (rn_program_create(device, &source, 1, &program) != RN_OK)
        print_message("%s\n", rn_error_message());
    return program;
}

static rn_launch_desc describe_launch(const rn_kernel *kernel, const case_launch *launch) {
    rn_launch_desc desc = {0};
    if (rn_kernel_describe(kernel)->is_stream)
        return desc;
    desc.rank = launch->rank;
    for (uint32_t axis = 0; axis < launch->rank; axis++) {
        desc.global_size[axis] = launch->global_size[axis];
        desc.local_size[axis] = launch->has_local_size ? launch->local_size[axis] : 0;
        desc.global_offset[axis] = launch->global_offset[axis];
    }
    return desc;
}

/* Leaves what must be released in buffers[position]. */
static rn_arg make_argument(rn_device *device, const arrays *data, size_t position,
                            guarded_place place, guarded *buffers) {
    const array *contents = &data->items[position];
    const case_argument *argument = contents->argument;
    if (argument->role == CASE_VALUE)
        return rn_arg_bytes(argument->value, argument->element_bytes);
    if (argument->role == CASE_LOCAL)
        return rn_arg_local(contents->size_bytes);
    if (argument->role == CASE_ALIAS) {
        ASSERT_OK(rn_buffer_slice(buffers[argument->of].view, argument->first, argument->count,
                                  &buffers[position].view));
    } else {
        guarded_desc desc = {contents->initial, argument->element_bytes, argument->count, place,
                             argument->skew};
        buffers[position] = guarded_create(device, &desc);
    }
    return rn_arg_buffer(buffers[position].view);
}

bool subject_run(rn_device *device, rn_kernel *kernel, const case_launch *launch, arrays *data,
                 guarded_place place) {
    guarded buffers[CASE_MAX_ARGUMENTS] = {0};
    rn_arg arguments[CASE_MAX_ARGUMENTS];
    for (size_t i = 0; i < data->count; i++)
        arguments[i] = make_argument(device, data, i, place, buffers);

    rn_launch_desc desc = describe_launch(kernel, launch);
    rn_status status = rn_kernel_launch(kernel, &desc, arguments, data->count);
    bool is_good = status == RN_OK && rn_queue_finish(rn_device_queue(device)) == RN_OK;
    if (!is_good)
        print_message("%s\n", rn_error_message());
    for (size_t i = 0; is_good && i < data->count; i++) {
        if (buffers[i].whole && !guarded_read(&buffers[i], data->items[i].actual)) {
            print_message("  outside argument %zu\n", i);
            is_good = false;
        }
    }
    for (size_t i = data->count; i-- > 0;)
        guarded_release(&buffers[i]);
    test_skip_if_lacking(device, status);
    return is_good;
}
