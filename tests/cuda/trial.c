/* Runs a CUDA program's kernels, and compares their output with plain C's or with nvcc's build's.
 */
#include "cuda/trial.h"

#include "support/files.h"
#include "support/seeded.h"

#include <limits.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t input_bytes(const cuda_program *subject) {
    return subject->input_count * (subject->input == INPUT_BYTES ? 1 : 4);
}

static void make_input(trial *t) {
    seeded random = {1};
    t->input.any = test_zeroed(input_bytes(t->subject), 1);
    for (size_t i = 0; i < t->subject->input_count; i++) {
        switch (t->subject->input) {
        case INPUT_BYTES: t->input.bytes[i] = (uint8_t)seeded_awkward(&random, 8); break;
        case INPUT_INTS: t->input.ints[i] = (int32_t)seeded_below(&random, 20001) - 10000; break;
        case INPUT_WHOLE_FLOATS: t->input.floats[i] = (float)seeded_below(&random, 100); break;
        }
    }
}

static guarded *next_buffer(trial *t) {
    assert_true(t->buffer_count < TRIAL_MAX_BUFFERS);
    return &t->buffers[t->buffer_count++];
}

static rn_buffer *create(trial *t, const void *data, size_t size_bytes) {
    guarded *buffer = next_buffer(t);
    *buffer = guarded_create(t->device, &(guarded_desc){data, 1, .count = size_bytes});
    return buffer->view;
}

rn_buffer *trial_zeros(trial *t, size_t size_bytes) {
    void *zeros = test_zeroed(size_bytes, 1);
    rn_buffer *buffer = create(t, zeros, size_bytes);
    free(zeros);
    return buffer;
}

rn_buffer *trial_input_from(trial *t, size_t offset_bytes) {
    guarded *buffer = next_buffer(t);
    ASSERT_OK(rn_buffer_slice(t->in, offset_bytes, input_bytes(t->subject) - offset_bytes,
                              &buffer->view));
    return buffer->view;
}

void trial_launch(trial *t, const char *kernel, trial_shape shape, const rn_arg *args,
                  size_t count) {
    rn_launch_desc desc = {.shared_bytes = shape.shared_bytes};
    for (size_t axis = 0; axis < 2; axis++) {
        desc.local_size[axis] = shape.block[axis];
        desc.global_size[axis] = shape.block[axis] * (shape.grid[axis] ? shape.grid[axis] : 1);
    }
    rn_kernel *found = NULL;
    ASSERT_OK(rn_program_find_kernel(t->program, kernel, &found));
    rn_status status = rn_kernel_launch(found, &desc, args, count);
    /* Only a device without CUDA's warps has an excuse. */
    if (status == RN_ERROR_UNSUPPORTED && rn_device_describe(t->device)->subgroup_items != 32)
        test_skip("%s", rn_error_message());
    ASSERT_OK(status);
}

static const source_file *find_file(const char *name, const char *extension) {
    char path[NAME_MAX];
    snprintf(path, sizeof path, "programs/%s%s", name, extension);
    for (const source_file *file = test_files; file->name; file++)
        if (strcmp(file->name, path) == 0)
            return file;
    test_fail("%s is not embedded", path);
}

static void run_kernels(trial *t) {
    const cuda_program *subject = t->subject;
    const source_file *file = find_file(subject->name, ".cu");
    rn_header header = {"files.cuh", .text = find_file("files", ".cuh")->bytes};
    rn_source source = {file->name, file->bytes, .headers = &header, .header_count = 1};
    ASSERT_OK(rn_program_create(t->device, &source, 1, &t->program));
    t->out = subject->is_in_place ? create(t, t->input.any, input_bytes(subject))
                                  : trial_zeros(t, subject->output_count * 4);
    t->in = subject->is_in_place ? t->out : create(t, t->input.any, input_bytes(subject));
    subject->launch(t);
    t->actual.any = test_zeroed(subject->output_count, 4);
    assert_true(guarded_read(&t->buffers[0], t->actual.any));
}

static void compare(const trial *t) {
    double tolerance = t->subject->tolerance;
    for (size_t i = 0; i < t->subject->output_count; i++) {
        double expected = t->expected.floats[i];
        if (t->actual.naturals[i] != t->expected.naturals[i] &&
            !(tolerance > 0 && fabs(t->actual.floats[i] - expected) <= tolerance * fabs(expected)))
            test_fail("output %zu is 0x%08x, not 0x%08x", i, t->actual.naturals[i],
                      t->expected.naturals[i]);
    }
}

void trial_against_plain_c(void **state) {
    trial *t = *state;
    make_input(t);
    t->expected.any = test_zeroed(t->subject->output_count, 4);
    t->subject->compute(t->input, t->expected);
    run_kernels(t);
    compare(t);
}

/* nvcc's builds are in a folder beside this program. */
static void find_nvcc_build(const cuda_program *subject, char path[PATH_MAX]) {
    char self[PATH_MAX - NAME_MAX] = "";
    assert_true(readlink("/proc/self/exe", self, sizeof self - 1) > 0);
    *strrchr(self, '/') = '\0';
    snprintf(path, PATH_MAX, "%s/nvcc/%s", self, subject->name);
    if (access(path, X_OK))
        test_skip("the CUDA programs were not built with nvcc, which the target cuda_nvcc does");
}

/* The program reads its standard input and writes its standard output, both temporary files. */
static void run_nvcc_build(trial *t) {
    char path[PATH_MAX];
    find_nvcc_build(t->subject, path);
    FILE *in = tmpfile(), *out = tmpfile();
    assert_true(in && out);
    assert_int_equal(fwrite(t->input.any, input_bytes(t->subject), 1, in), 1);
    assert_int_equal(fflush(in), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(in), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    char *arguments[] = {path, "/dev/stdin", "/dev/stdout", NULL};
    pid_t child = 0;
    int status = -1;
    if (posix_spawn(&child, path, &actions, NULL, arguments, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    t->expected.any = test_zeroed(t->subject->output_count, 4);
    size_t count = fread(t->expected.any, 4, t->subject->output_count, out);
    fclose(in);
    fclose(out);
    if (WIFEXITED(status) && WEXITSTATUS(status) == TEST_EXIT_SKIPPED)
        test_skip("nvcc's builds of the CUDA programs need a GPU");
    assert_int_equal(status, 0);
    assert_int_equal(count, t->subject->output_count);
}

void trial_against_nvcc(void **state) {
    trial *t = *state;
    make_input(t);
    run_nvcc_build(t);
    run_kernels(t);
    compare(t);
}

int trial_release(void **state) {
    trial *t = *state;
    for (size_t i = 0; i < t->buffer_count; i++)
        guarded_release(&t->buffers[i]);
    rn_program_release(t->program);
    free(t->input.any);
    free(t->expected.any);
    free(t->actual.any);
    *t = (trial){t->subject, .device = t->device};
    return 0;
}
