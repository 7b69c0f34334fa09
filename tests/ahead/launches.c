/* Kernels built ahead of time run with no C compiler, whatever the launch and the instruction set.
 */
#include "base/arena.h"
#include "shipped.h"
#include "support/device.h"
#include "support/test.h"

#include <stdlib.h>

static rn_device *device;
static shipped_program program;
static rn_buffer *made[16];
static size_t made_count;

static int set_up(void **state) {
    (void)state;
    setenv("RUNNEL_CC", "/no/such/compiler", true);
    setenv("RUNNEL_CACHE_MIB", "0", true);
    device = test_open_device();
    ASSERT_OK(shipped_load(device, &program));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    while (made_count)
        rn_buffer_release(made[--made_count]);
    rn_program_release(program.program);
    rn_device_release(device);
    return 0;
}

static rn_buffer *buffer_of(rn_buffer_desc desc) {
    assert_true(made_count < COUNT_OF(made));
    ASSERT_OK(rn_buffer_create(device, &desc, &made[made_count]));
    return made[made_count++];
}

static rn_buffer *ints(size_t width, size_t height, const int32_t *values) {
    return buffer_of((rn_buffer_desc){RN_I32, .extent = {width, height}, .data = values});
}

static void expect_ints(rn_buffer *buffer, const int32_t *expected) {
    int32_t found[8];
    const size_t size_bytes = rn_buffer_describe(buffer)->size_bytes;
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, size_bytes, found));
    assert_memory_equal(found, expected, size_bytes);
}

static void structs_have_the_kernels_layout(void **state) {
    (void)state;
    const shipped_body like = {
        .kind = 3, .state = {-4, {{{1, 2}}, {{3, 4}}}}, .count = 77, .tight = {1, 1000}, .late = 5};
    shipped_body bodies[2] = {[1].position = {{1, 2, 3}}};
    rn_buffer *buffer =
        buffer_of((rn_buffer_desc){.element_bytes = sizeof like, .extent = {2}, .data = bodies});
    ASSERT_OK(shipped_run_move(program, RN_GLOBAL(2), buffer, &like, &(rn_float3){{10, 20, 30}},
                               0.5F, 6));
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, sizeof bodies, bodies));
    assert_true(bodies[1].position.s[2] == 31.5F);
    assert_int_equal(bodies[1].state.class_, -4);
    assert_int_equal(bodies[1].state.flags[1].s[1], 4 + 6 + 100);
    assert_int_equal(bodies[1].count, 77);
    assert_int_equal(bodies[1].tight.second, 1005);
}

static void any_group_and_overlap_runs(void **state) {
    (void)state;
    rn_buffer *from = ints(6, 0, (int32_t[]){1, 2, 3, 4, 5, 6}), *to = ints(6, 0, NULL);
    ASSERT_OK(shipped_run_reverse(program, &(rn_launch_desc){{6}, {3}, .rank = 1}, from, to,
                                  sizeof(int32_t[3])));
    expect_ints(to, (int32_t[]){3, 2, 1, 6, 5, 4});
    ASSERT_OK(shipped_run_reverse(program, &(rn_launch_desc){{6, 1}, {2, 1}, .rank = 2}, to, to,
                                  sizeof(int32_t[2])));
    expect_ints(to, (int32_t[]){2, 3, 6, 1, 4, 5});
}

static void textures_are_sampled(void **state) {
    (void)state;
    rn_texture *image = NULL;
    float red = 0;
    rn_buffer *result = buffer_of((rn_buffer_desc){RN_F32, .extent = {1}});
    ASSERT_OK(rn_texture_create(
        device, &(rn_texture_desc){.extent = {2, 1}, .data = (uint8_t[8]){[4] = 255}}, &image));
    ASSERT_OK(shipped_run_sample(program, RN_GLOBAL(1), image, (rn_sampler){0}, result));
    ASSERT_OK(rn_buffer_read(NULL, result, 0, sizeof red, &red));
    rn_texture_release(image);
    assert_true(red == 1);
}

static void streams_of_any_shape_run(void **state) {
    (void)state;
    rn_buffer *grid = ints(3, 2, (int32_t[]){1, 2, 3, 4, 5, 6}), *sum = ints(3, 2, NULL);
    rn_buffer *row = ints(3, 1, NULL), *one = ints(1, 0, NULL);
    ASSERT_OK(shipped_run_add(program, NULL, grid, grid, sum));
    ASSERT_OK(shipped_run_total(program, NULL, sum, row));
    expect_ints(row, (int32_t[]){10, 14, 18});
    ASSERT_OK(shipped_run_add(program, NULL, grid, row, sum));
    expect_ints(sum, (int32_t[]){11, 16, 21, 14, 19, 24});
    ASSERT_OK(shipped_run_total(program, NULL, sum, one));
    expect_ints(one, (int32_t[]){105});
}

static void code_for_another_source_is_passed_over(void **state) {
    (void)state;
    static const uint64_t code[64] = {1, 2, 3};
    rn_program *other = NULL;
    ASSERT_OK(rn_program_load(device, &(rn_source){.text = "kernel void k() {}"}, code, sizeof code,
                              &other));
    const bool needs_compiler = rn_device_describe(device)->features & RN_FEATURE_HOST_MEMORY;
    assert_int_equal(rn_kernel_compile(rn_program_kernel(other, 0)),
                     needs_compiler ? RN_ERROR_NO_DEVICE : RN_OK);
    rn_program_release(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_have_the_kernels_layout),
        cmocka_unit_test(any_group_and_overlap_runs),
        cmocka_unit_test(textures_are_sampled),
        cmocka_unit_test(streams_of_any_shape_run),
        cmocka_unit_test(code_for_another_source_is_passed_over),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
