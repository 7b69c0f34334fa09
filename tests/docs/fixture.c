/* Runs the manual's C fragments and kernels on RUNNEL_DEVICE. */
#include "docs/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

rn_device *tested_device;

static rn_program *kernels;

int note_last_error(void **state) {
    *state = strdup(rn_error_message());
    return !*state;
}

int expect_no_new_error(void **state) {
    const bool is_new = strcmp(*state, rn_error_message()) != 0;
    if (is_new)
        print_error("A call failed: %s\n", rn_error_message());
    free(*state);
    return is_new;
}

rn_kernel *kernel_named(const char *name) {
    rn_kernel *kernel = NULL;
    ASSERT_OK(rn_program_find_kernel(kernels, name, &kernel));
    return kernel;
}

rn_buffer *buffer_from(const rn_buffer_desc *desc) {
    rn_buffer *buffer = NULL;
    ASSERT_OK(rn_buffer_create(tested_device, desc, &buffer));
    return buffer;
}

void expect_start(const char *name, rn_buffer *buffer, const void *expected, size_t size_bytes) {
    void *found = test_zeroed(size_bytes, 1);
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, size_bytes, found));
    if (memcmp(found, expected, size_bytes) != 0)
        print_error("`%s` is wrong\n", name);
    assert_memory_equal(found, expected, size_bytes);
    free(found);
}

int main(void) {
    tested_device = test_open_device();
    /* For the examples that open the default device. */
    assert_int_equal(setenv("RUNNEL_DEVICE", rn_device_describe(tested_device)->name, 1), 0);
    const rn_source source = {.name = KERNELS_FILE,
                              .include_dirs = (const char *[]){BLOCKS_FOLDER},
                              .include_dir_count = 1};
    ASSERT_OK(rn_program_create(tested_device, &source, 1, &kernels));
    return run_launch_examples() + run_algorithm_examples() + run_codec_examples() != 0;
}
