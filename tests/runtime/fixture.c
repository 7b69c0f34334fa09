/* Runs the groups of tests that are named as arguments, or all, on RUNNEL_DEVICE. */
#include "runtime/fixture.h"

#include "support/device.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_BUFFERS = 1024,
    HANG_SECONDS = 300,
};

rn_device *fixture_device;

static rn_program *shared_program;
static rn_buffer *buffers[MAX_BUFFERS];
static size_t buffer_count;

rn_program *fixture_program(rn_device *device, const char *file, const char *define) {
    const source_file *found = test_files;
    while (strcmp(found->name, file) != 0)
        found++;
    const rn_source source = {
        .name = file, .text = found->bytes, .defines = &define, .define_count = define != NULL};
    rn_program *program = NULL;
    ASSERT_OK(rn_program_create(device, &source, 1, &program));
    return program;
}

rn_kernel *fixture_find(rn_program *program, const char *name) {
    rn_kernel *kernel = NULL;
    ASSERT_OK(rn_program_find_kernel(program, name, &kernel));
    return kernel;
}

rn_kernel *fixture_kernel(const char *name) {
    if (!shared_program)
        shared_program = fixture_program(fixture_device, "kernels.cl", NULL);
    return fixture_find(shared_program, name);
}

rn_buffer *fixture_buffer(rn_buffer_desc desc) {
    assert_true(buffer_count < MAX_BUFFERS);
    ASSERT_OK(rn_buffer_create(fixture_device, &desc, &buffers[buffer_count]));
    return buffers[buffer_count++];
}

rn_buffer *fixture_view(rn_buffer *buffer, size_t offset_bytes, rn_buffer_desc desc) {
    assert_true(buffer_count < MAX_BUFFERS);
    ASSERT_OK(rn_buffer_view(buffer, offset_bytes, &desc, &buffers[buffer_count]));
    return buffers[buffer_count++];
}

rn_buffer *fixture_ints(size_t count, const int32_t *values) {
    return fixture_buffer((rn_buffer_desc){RN_I32, .extent = {count}, .data = values});
}

void fixture_expect_bytes(rn_buffer *buffer, const void *expected) {
    const size_t size_bytes = rn_buffer_describe(buffer)->size_bytes;
    unsigned char *bytes = test_zeroed(size_bytes + 1, 1);
    const unsigned char *wanted = expected;
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, size_bytes, bytes));
    for (size_t i = 0; i < size_bytes; i++)
        if (bytes[i] != wanted[i])
            test_fail("byte %zu of %zu is %u, not %u", i, size_bytes, bytes[i], wanted[i]);
    free(bytes);
}

void fixture_expect_every_int(rn_buffer *buffer, int32_t expected) {
    const size_t count = rn_buffer_describe(buffer)->size_bytes / sizeof expected;
    int32_t *values = test_zeroed(count + 1, sizeof expected);
    for (size_t i = 0; i < count; i++)
        values[i] = expected;
    fixture_expect_bytes(buffer, values);
    free(values);
}

char *fixture_set(const char *variable, const char *value) {
    const char *current = getenv(variable);
    char *old = current ? strdup(current) : NULL;
    setenv(variable, value, 1);
    return old;
}

void fixture_restore(const char *variable, char *old) {
    if (old)
        setenv(variable, old, 1);
    else
        unsetenv(variable);
    free(old);
}

rn_status fixture_open_with(const char *variable, const char *value, const char *name,
                            rn_device **device) {
    char *old = fixture_set(variable, value);
    const rn_status status = rn_device_open(name, device);
    fixture_restore(variable, old);
    return status;
}

void fixture_require_cpu(void) {
    if (strcmp(rn_device_describe(fixture_device)->backend, "cpu") != 0)
        test_skip("this test is about the cpu device");
}

bool fixture_has(rn_feature feature) {
    return rn_device_describe(fixture_device)->features & feature;
}

int fixture_fork(bool (*body)(void)) {
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        alarm(HANG_SECONDS);
        _exit(body() ? 0 : 1);
    }
    return child;
}

void fixture_expect_success(int child) {
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

void fixture_expect_failure(rn_status status, rn_status expected, const char *phrase,
                            const char *call) {
    if (status != expected || !strstr(rn_error_message(), phrase))
        test_fail("%s gave %d, \"%s\"; expected %d, \"...%s...\"", call, status,
                  status == RN_OK ? "" : rn_error_message(), expected, phrase);
}

static bool is_selected(const char *name, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], name) == 0)
            return true;
    return argc == 1;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*run)(void);
    } groups[] = {
        {"devices", run_device_tests},    {"buffers", run_buffer_tests},
        {"programs", run_program_tests},  {"arguments", run_argument_tests},
        {"interop", run_interop_tests},   {"launches", run_launch_tests},
        {"queues", run_queue_tests},      {"threads", run_thread_tests},
        {"cache", run_cache_tests},       {"textures", run_texture_tests},
        {"texels", run_texel_tests},      {"shapes", run_shape_tests},
        {"pinned", run_pinned_tests},     {"sequences", run_sequence_tests},
        {"uncached", run_uncached_tests},
    };
    fixture_device = test_open_device();
    int failures = 0, selected = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (!is_selected(groups[i].name, argc, argv))
            continue;
        selected++;
        failures += groups[i].run();
        while (buffer_count)
            rn_buffer_release(buffers[--buffer_count]);
    }
    rn_program_release(shared_program);
    rn_device_release(fixture_device);
    return failures != 0 || selected < argc - 1;
}
