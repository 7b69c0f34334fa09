/* Tests what is particular to the gl device. The other suites run on it too. */
#include "gl/fixture.h"
#include "support/device.h"
#include "support/files.h"

#include <stdlib.h>

rn_device *fixture_device;
rn_program *fixture_program;

rn_program *fixture_load(rn_device *device) {
    const rn_source source = {.name = test_files[0].name, .text = test_files[0].bytes};
    rn_program *program = NULL;
    ASSERT_OK(rn_program_create(device, &source, 1, &program));
    return program;
}

rn_kernel *fixture_kernel(const char *name) {
    rn_kernel *kernel = NULL;
    ASSERT_OK(rn_program_find_kernel(fixture_program, name, &kernel));
    return kernel;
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
    fixture_program = fixture_load(fixture_device);
    const int failures = run_kernel_tests() + run_caller_tests();
    rn_program_release(fixture_program);
    rn_device_release(fixture_device);
    return failures != 0;
}
