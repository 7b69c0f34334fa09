/* Runs CUDA kernels on the device under test: those that check themselves, as cuda/check.cuh says,
 * and those of cuda/host.cu. */
#include "support/device.h"
#include "support/files.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

static rn_device *device;

static const char *text_of(const char *name) {
    for (const source_file *file = test_files; file->name; file++)
        if (strcmp(file->name, name) == 0)
            return file->bytes;
    test_fail("%s is not embedded", name);
}

static rn_program *load(const char *name) {
    const rn_header header = {.name = "check.cuh", .text = text_of("cuda/check.cuh")};
    const rn_source source = {
        .name = name, .text = text_of(name), .headers = &header, .header_count = 1};
    rn_program *program = NULL;
    ASSERT_OK(rn_program_create(device, &source, 1, &program));
    return program;
}

static rn_kernel *kernel_of(rn_program *program, const char *name) {
    rn_kernel *kernel = NULL;
    ASSERT_OK(rn_program_find_kernel(program, name, &kernel));
    return kernel;
}

static rn_buffer *zeros(rn_scalar scalar, size_t count) {
    rn_buffer *buffer = NULL;
    ASSERT_OK(
        rn_buffer_create(device, &(rn_buffer_desc){.scalar = scalar, .extent = {count}}, &buffer));
    return buffer;
}

/* False if the device lacks something that the kernel needs. */
static bool check_kernel(rn_kernel *kernel) {
    const rn_launch_desc desc = {.global_size = {128}, .local_size = {64}, .shared_bytes = 1024};
    rn_buffer *words = zeros(RN_I32, 256);
    int32_t line = -1;
    rn_status status = RN_LAUNCH(kernel, &desc, words);
    if (status == RN_OK)
        status = rn_buffer_read(NULL, words, 0, sizeof line, &line);
    rn_buffer_release(words);
    if (status == RN_ERROR_UNSUPPORTED)
        return false;
    ASSERT_OK(status);
    if (line)
        test_fail("%s: the check at line %d fails", rn_kernel_describe(kernel)->name, line);
    return true;
}

static void kernels_pass_their_checks(void **state) {
    rn_program *program = load(*state);
    char lacking[256] = "";
    assert_true(rn_program_kernel_count(program) >= 4);
    for (size_t i = 0; i < rn_program_kernel_count(program); i++)
        if (!check_kernel(rn_program_kernel(program, i)))
            snprintf(lacking, sizeof lacking, "%s", rn_error_message());
    rn_program_release(program);
    if (lacking[0])
        test_skip("%s", lacking);
}

static void expect_floats(rn_buffer *buffer, const float *expected, size_t count) {
    float got[4] = {0};
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, count * sizeof(float), got));
    assert_memory_equal(got, expected, count * sizeof(float));
    rn_buffer_release(buffer);
}

static void variables_last_between_launches(void **state) {
    (void)state;
    rn_program *program = load("cuda/host.cu");
    rn_buffer *variable = NULL;
    ASSERT_OK(rn_program_find_variable(program, "unread", &variable));
    assert_int_equal(rn_program_find_variable(program, "pick", &variable), RN_ERROR_ARGUMENT);
    ASSERT_OK(rn_program_find_variable(program, "points", &variable));
    assert_int_equal(rn_buffer_describe(variable)->components, 2);
    ASSERT_OK(rn_buffer_write(NULL, variable, 0, 4 * sizeof(float), (float[]){1, 2, 3, 4}));

    const struct {
        int32_t offset;
        float scales[2];
    } options = {100, {10, 20}};
    const rn_launch_desc desc = {.global_size = {2}, .local_size = {2}};
    const rn_arg shift = rn_arg_vector(RN_F32, 2, (float[]){0, 0.5F});
    rn_buffer *out = zeros(RN_F32, 2);
    for (int i = 0; i < 2; i++)
        ASSERT_OK(RN_LAUNCH(kernel_of(program, "variables"), &desc, out, i,
                            rn_arg_bytes(&options, sizeof options), shift));
    expect_floats(out, (float[]){80.5F, 20.5F}, 2);
    int32_t launches = 0;
    ASSERT_OK(rn_program_find_variable(program, "launches", &variable));
    ASSERT_OK(rn_buffer_read(NULL, variable, 0, sizeof launches, &launches));
    assert_int_equal(launches, 14);
    rn_program_release(program);
}

static void texture_objects_take_a_sampler(void **state) {
    (void)state;
    if (!(rn_device_describe(device)->features & RN_FEATURE_TEXTURES))
        test_skip("the device has no textures");
    const rn_texture_desc descs[] = {
        {.order = RN_ORDER_R, .type = RN_CHANNEL_F32, .extent = {2, 1}, .data = (float[]){2, 4}},
        {.shape = RN_TEXTURE_1D_BUFFER,
         .order = RN_ORDER_RG,
         .type = RN_CHANNEL_U8,
         .extent = {2},
         .data = (uint8_t[]){1, 2, 3, 200}},
    };
    rn_texture *textures[2] = {0};
    for (size_t i = 0; i < 2; i++)
        ASSERT_OK(rn_texture_create(device, &descs[i], &textures[i]));
    rn_program *program = load("cuda/host.cu");
    rn_buffer *out = zeros(RN_F32, 4);
    const rn_sampler linear = {.filter = RN_FILTER_LINEAR};
    ASSERT_OK(RN_LAUNCH(kernel_of(program, "textures"), RN_GLOBAL(1), out, textures[0], linear,
                        textures[1], linear));
    expect_floats(out, (float[]){3, 4, 200, 0}, 4);
    rn_texture_release(textures[0]);
    rn_texture_release(textures[1]);
    rn_program_release(program);
}

static void surfaces_move_bytes(void **state) {
    (void)state;
    rn_texture *bytes = NULL, *pairs = NULL;
    ASSERT_OK(rn_texture_create(device, &(rn_texture_desc){.extent = {2, 2}}, &bytes));
    const rn_texture_desc deep = {RN_TEXTURE_3D, RN_ORDER_RG, RN_CHANNEL_F32, .extent = {2, 1, 2}};
    ASSERT_OK(rn_texture_create(device, &deep, &pairs));
    rn_program *program = load("cuda/host.cu");
    rn_buffer *out = zeros(RN_F32, 4);
    ASSERT_OK(RN_LAUNCH(kernel_of(program, "surfaces"), RN_GLOBAL(1), out, bytes, pairs));
    expect_floats(out, (float[]){3, 0, 5, 6}, 4);
    uint8_t texels[16];
    ASSERT_OK(rn_texture_read(NULL, bytes, NULL, texels, NULL));
    assert_memory_equal(texels, ((uint8_t[16]){[12] = 1, 2, 3, 4}), sizeof texels);
    rn_texture_release(bytes);
    rn_texture_release(pairs);
    rn_program_release(program);
}

static void expect_refusal(rn_status got, rn_status status, const char *message) {
    if (got != status || !strstr(rn_error_message(), message))
        test_fail("expected \"%s\", got status %d: %s", message, got, rn_error_message());
}

static void one_kernels_error_spares_the_others(void **state) {
    (void)state;
    rn_program *program = load("cuda/host.cu");
    rn_buffer *out = zeros(RN_I32, 2);
    rn_kernel *kernel = NULL;
    expect_refusal(rn_program_find_kernel(program, "broken", &kernel), RN_ERROR_SOURCE,
                   "'glm::max' is not known here");
    kernel = rn_program_kernel(program, rn_program_kernel_count(program) - 1);
    expect_refusal(rn_kernel_compile(kernel), RN_ERROR_SOURCE, "'glm::max' is not known here");
    expect_refusal(RN_LAUNCH(kernel_of(program, "mixes_spaces"), RN_GLOBAL(1), out),
                   RN_ERROR_SOURCE, "may point into shared or into global memory");
    kernel = kernel_of(program, "needs_shared");
    expect_refusal(RN_LAUNCH(kernel, RN_GLOBAL(1), out), RN_ERROR_ARGUMENT,
                   "needs a size for its extern __shared__ array 'cells'");
    ASSERT_OK(RN_LAUNCH(kernel, (&(rn_launch_desc){.global_size = {1}, .shared_bytes = 4}), out));
    rn_buffer_release(out);
    rn_program_release(program);
}

int main(void) {
    static char files[][32] = {"cuda/libraries.cu", "cuda/language.cu", "cuda/memory.cu",
                               "cuda/warps.cu", "cuda/intrinsics.cu"};
    const struct CMUnitTest tests[] = {
        {files[0], kernels_pass_their_checks, NULL, NULL, files[0]},
        {files[1], kernels_pass_their_checks, NULL, NULL, files[1]},
        {files[2], kernels_pass_their_checks, NULL, NULL, files[2]},
        {files[3], kernels_pass_their_checks, NULL, NULL, files[3]},
        {files[4], kernels_pass_their_checks, NULL, NULL, files[4]},
        cmocka_unit_test(variables_last_between_launches),
        cmocka_unit_test(texture_objects_take_a_sampler),
        cmocka_unit_test(surfaces_move_bytes),
        cmocka_unit_test(one_kernels_error_spares_the_others),
    };
    device = test_open_device();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rn_device_release(device);
    return failures != 0;
}
