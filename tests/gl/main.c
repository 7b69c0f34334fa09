/* Tests what is particular to the gl device. The other suites run on it too. */
#include "gl/fixture.h"
#include "support/device.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

rn_device *fixture_device;
rn_program *fixture_program;
static rn_program *mode_program;

rn_program *fixture_load(rn_device *device, const char *file_name) {
    const source_file *file = test_files;
    while (strcmp(file->name, file_name) != 0)
        file++;
    const rn_source source = {.name = file->name, .text = file->bytes};
    rn_program *program = NULL;
    ASSERT_OK(rn_program_create(device, &source, 1, &program));
    return program;
}

static rn_kernel *find_kernel(rn_program *program, const char *name) {
    rn_kernel *kernel = NULL;
    ASSERT_OK(rn_program_find_kernel(program, name, &kernel));
    return kernel;
}

rn_kernel *fixture_kernel(const char *name) {
    return find_kernel(fixture_program, name);
}

rn_kernel *fixture_mode_kernel(const char *name) {
    return find_kernel(mode_program, name);
}

bool fixture_has(rn_feature feature) {
    return rn_device_describe(fixture_device)->features & feature;
}

rn_mode fixture_first_mode(void) {
    return fixture_has(RN_FEATURE_COMPUTE) ? RN_MODE_COMPUTE : RN_MODE_FRAGMENT;
}

void fixture_expect_phrase(const char *phrase) {
    if (!strstr(rn_error_message(), phrase))
        test_fail("\"%s\" lacks \"%s\"", rn_error_message(), phrase);
}

rn_buffer *fixture_buffer(size_t size_bytes, const void *data) {
    const rn_buffer_desc desc = {.extent = {size_bytes}, .data = data};
    rn_buffer *buffer = NULL;
    ASSERT_OK(rn_buffer_create(fixture_device, &desc, &buffer));
    return buffer;
}

void fixture_expect_bytes(rn_buffer *buffer, const void *expected) {
    const size_t size_bytes = rn_buffer_describe(buffer)->size_bytes;
    void *bytes = test_zeroed(size_bytes, 1);
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, size_bytes, bytes));
    assert_memory_equal(bytes, expected, size_bytes);
    free(bytes);
}

int main(void) {
    setenv("RUNNEL_DEVICE", "gl", false);
    fixture_device = test_open_device();
    fixture_program = fixture_load(fixture_device, "kernels.cl");
    mode_program = fixture_load(fixture_device, "modes.cl");
    int failures = run_fragment_tests() + run_placement_tests() + run_caller_tests() +
                   run_shared_texture_tests();
    if (fixture_has(RN_FEATURE_COMPUTE)) {
        failures += run_kernel_tests();
        failures += run_choice_tests(); /* last, because it changes the environment */
    }
    rn_program_release(mode_program);
    rn_program_release(fixture_program);
    rn_device_release(fixture_device);
    return failures != 0;
}
