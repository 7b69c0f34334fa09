/* What fragment shaders compute, and what they refuse. */
#include "gl/fixture.h"
#include "support/seeded.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const rn_launch_desc FRAGMENT = {.mode = RN_MODE_FRAGMENT};

static void needs_of_compute_name_their_line(void **state) {
    (void)state;
    static const struct {
        const char *kernel, *line, *feature;
    } cases[] = {
        {"scatters", "modes.cl:4:", "scatter"},
        {"counts", "modes.cl:8:", "atomics"},
        {"waits", "modes.cl:12:", "a barrier"},
        {"shares", "modes.cl:17:", "local memory"},
        {"prints", "modes.cl:21:", "printf"},
        {"paints", "modes.cl:24:", "writing a texture"},
        {"idles", "modes.cl:28:", "a kernel without streams"},
    };
    const bool has_compute = fixture_has(RN_FEATURE_COMPUTE);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rn_kernel *kernel = fixture_mode_kernel(cases[i].kernel);
        assert_int_equal(rn_kernel_check_mode(kernel, RN_MODE_COMPUTE),
                         has_compute ? RN_OK : RN_ERROR_UNSUPPORTED);
        const rn_launch_desc desc = {.mode = has_compute ? RN_MODE_FRAGMENT : RN_MODE_AUTO};
        assert_int_equal(rn_kernel_launch(kernel, &desc, NULL, 0), RN_ERROR_UNSUPPORTED);
        fixture_expect_phrase(cases[i].line);
        fixture_expect_phrase(cases[i].feature);
        fixture_expect_phrase(has_compute ? "cannot be a fragment shader" : "the device lacks");
    }
    ASSERT_OK(rn_kernel_check_mode(fixture_mode_kernel("increment"), RN_MODE_FRAGMENT));
    ASSERT_OK(rn_kernel_compile(fixture_mode_kernel("increment")));
}

static void every_pass_reads_the_old_inputs(void **state) {
    (void)state;
    enum {
        STREAMS = 10,
        COUNT = 5
    };
    rn_arg args[2 * STREAMS];
    for (uint32_t i = 0; i < STREAMS; i++)
        args[i] = args[STREAMS + i] =
            rn_arg_buffer(fixture_buffer(sizeof(uint32_t[COUNT]), (uint32_t[COUNT]){i, [4] = ~i}));
    rn_kernel *kernel = fixture_mode_kernel("shift_along");
    ASSERT_OK(rn_kernel_launch(kernel, &FRAGMENT, args, COUNT_OF(args)));
    ASSERT_OK(rn_kernel_launch(kernel, NULL, args, COUNT_OF(args)));
    for (uint32_t i = 0; i < STREAMS; i++) {
        const uint32_t origin = (i + 2) % STREAMS;
        fixture_expect_bytes(args[i].as.buffer, (uint32_t[COUNT]){origin, [4] = ~origin});
        rn_buffer_release(args[i].as.buffer);
    }
}

static void an_element_may_take_many_passes(void **state) {
    (void)state;
    uint32_t words[3][150], turned[3][150];
    for (uint32_t i = 0; i < 3 * 150; i++)
        words[i / 150][i % 150] = turned[i / 150][149 - i % 150] = i;
    rn_buffer *buffer = fixture_buffer(sizeof words, words);
    ASSERT_OK(RN_LAUNCH(fixture_mode_kernel("turn"), &FRAGMENT, buffer, buffer));
    fixture_expect_bytes(buffer, turned);
    rn_buffer_release(buffer);
}

static void padding_is_zero_in_both_modes(void **state) {
    (void)state;
    unsigned char ones[32];
    memset(ones, 0xff, sizeof ones);
    for (rn_mode mode = fixture_first_mode(); mode <= RN_MODE_FRAGMENT; mode++) {
        rn_buffer *a = fixture_buffer(sizeof(float), &(float){2});
        rn_buffer *vector = fixture_buffer(16, ones), *record = fixture_buffer(32, ones);
        ASSERT_OK(RN_LAUNCH(fixture_mode_kernel("pad"), &(rn_launch_desc){.mode = mode}, a, vector,
                            record));
        fixture_expect_bytes(vector, (float[]){2, 2, 2, 0});
        fixture_expect_bytes(record, (float[]){0x1p-149F, 0, 0, 0, 2, 2, 2, 0});
        rn_buffer_release(a);
        rn_buffer_release(vector);
        rn_buffer_release(record);
    }
}

static void integer_functions_need_no_later_glsl(void **state) {
    (void)state;
    enum {
        COUNT = 2000
    };
    uint32_t a[COUNT], b[COUNT], counts[COUNT][4];
    int32_t high[COUNT];
    seeded random = {3};
    for (size_t i = 0; i < COUNT; i++) {
        a[i] = i ? (uint32_t)seeded_awkward(&random, 32) : 0;
        b[i] = (uint32_t)seeded_awkward(&random, 32);
        counts[i][0] = a[i] ? (uint32_t)__builtin_clz(a[i]) : 32;
        counts[i][1] = a[i] ? (uint32_t)__builtin_ctz(a[i]) : 32;
        counts[i][2] = (uint32_t)__builtin_popcount(a[i]);
        counts[i][3] = (uint32_t)((uint64_t)a[i] * b[i] >> 32);
        high[i] = (int32_t)((int64_t)(int32_t)a[i] * (int32_t)b[i] >> 32);
    }
    rn_buffer *all[] = {fixture_buffer(sizeof a, a), fixture_buffer(sizeof b, b),
                        fixture_buffer(sizeof counts, NULL), fixture_buffer(sizeof high, NULL)};
    ASSERT_OK(RN_LAUNCH(fixture_mode_kernel("bits"), &FRAGMENT, all[0], all[1], all[2], all[3]));
    fixture_expect_bytes(all[2], counts);
    fixture_expect_bytes(all[3], high);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        rn_buffer_release(all[i]);
}

static float operate(rn_mode mode, float a, float b, int which) {
    rn_buffer *left = fixture_buffer(sizeof a, &a), *right = fixture_buffer(sizeof b, &b);
    ASSERT_OK(RN_LAUNCH(fixture_mode_kernel("arithmetic"), &(rn_launch_desc){.mode = mode}, left,
                        right, which, left));
    ASSERT_OK(rn_buffer_read(NULL, left, 0, sizeof a, &a));
    rn_buffer_release(left);
    rn_buffer_release(right);
    return a;
}

/* llvmpipe's fragment shaders flush them, and its compute shaders do not. */
static void subnormals_agree(void **state) {
    (void)state;
    if (!fixture_has(RN_FEATURE_COMPUTE))
        skip();
    static const float values[] = {0,        0x1p-140F, 0x1.000002p-104F, -0x1p-104F, 0x1p-70F,
                                   0x1p-45F, 3,         0x1p90F,          0x1p127F};
    const size_t count = COUNT_OF(values);
    for (size_t i = 0; i < count * count * 4; i++) {
        const float a = values[i / 4 % count], b = values[i / 4 / count];
        const float results[] = {operate(RN_MODE_COMPUTE, a, b, (int)(i % 4)),
                                 operate(RN_MODE_FRAGMENT, a, b, (int)(i % 4))};
        assert_memory_equal(&results[0], &results[1], sizeof(float));
    }
}

/* The subnormal lies in the last band of a launch in place. */
static void starting_again_repeats_nothing(void **state) {
    (void)state;
    const size_t count = 2200000;
    const bool keeps_subnormals = fixture_has(RN_FEATURE_IEEE_FLOATS);
    float *values = test_zeroed(count, sizeof *values);
    values[0] = 8;
    values[count - 1] = 0x1p-125F;
    rn_buffer *buffer = fixture_buffer(count * sizeof *values, values);
    ASSERT_OK(RN_LAUNCH(fixture_mode_kernel("halve_often"), &FRAGMENT, buffer, 2, buffer));
    values[0] = 2;
    values[count - 1] = keeps_subnormals ? 0x1p-127F : 0;
    fixture_expect_bytes(buffer, values);
    rn_buffer_release(buffer);
    free(values);
}

static void long_loops_are_right_or_an_error(void **state) {
    (void)state;
    static const int round_counts[] = {60000, 65534, 70000};
    for (size_t i = 0; i < COUNT_OF(round_counts); i++) {
        unsigned char bytes[100] = {0};
        rn_buffer *buffer = fixture_buffer(sizeof bytes, bytes);
        const rn_status status =
            RN_LAUNCH(fixture_mode_kernel("looped1"), &FRAGMENT, round_counts[i], buffer, buffer);
        for (int round = 0; round < round_counts[i]; round++)
            memset(bytes, 3 * bytes[0] + 1, sizeof bytes);
        if (status == RN_OK || !i)
            fixture_expect_bytes(buffer, bytes);
        else
            fixture_expect_phrase("65535 iterations");
        rn_buffer_release(buffer);
    }
}

/* The first point is a quarter of the way between the upper texels, and the second below the left.
 */
static void expect_samples(rn_texture *texture, const float expected[8]) {
    rn_buffer *at = fixture_buffer(sizeof(float[4]), (float[]){0.75F, 0.5F, 0.5F, 9});
    rn_buffer *colors = fixture_buffer(sizeof(float[8]), NULL);
    ASSERT_OK(RN_LAUNCH(fixture_mode_kernel("sample"), &FRAGMENT, texture, at, colors));
    float got[8];
    ASSERT_OK(rn_buffer_read(NULL, colors, 0, sizeof got, got));
    for (size_t i = 0; i < COUNT_OF(got); i++)
        assert_true(fabsf(got[i] - expected[i]) <= 1.5F / 255);
    ASSERT_OK(RN_LAUNCH(fixture_mode_kernel("sample"),
                        &(rn_launch_desc){.mode = fixture_first_mode()}, texture, at, colors));
    fixture_expect_bytes(colors, got);
    rn_buffer_release(at);
    rn_buffer_release(colors);
}

/* The hardware's filter reads a copy, which must follow. */
static void samples_see_each_change(void **state) {
    (void)state;
    rn_buffer *texels = fixture_buffer(16, (uint8_t[16]){0, 255, [4] = 255, [10] = 255});
    rn_texture *texture = NULL;
    ASSERT_OK(rn_texture_create(fixture_device,
                                &(rn_texture_desc){.extent = {2, 2}, .buffer = texels}, &texture));
    expect_samples(texture, (float[8]){0.25F, 0.75F, [6] = 1});
    ASSERT_OK(rn_buffer_write(NULL, texels, 0, 4, (uint8_t[]){254, 0, 0, 0}));
    expect_samples(texture, (float[8]){1, [6] = 1});
    for (rn_mode mode = fixture_first_mode(); mode <= RN_MODE_FRAGMENT; mode++) {
        ASSERT_OK(rn_buffer_write(NULL, texels, 0, 16, (uint8_t[16]){255, [4] = 255}));
        expect_samples(texture, (float[8]){1});
        ASSERT_OK(RN_LAUNCH(fixture_mode_kernel("increment"), &(rn_launch_desc){.mode = mode},
                            texels, texels));
        expect_samples(texture, (float[8]){0, 1.0F / 255, [4] = 1.0F / 255});
    }
    rn_texture_release(texture);
    rn_buffer_release(texels);
}

int run_fragment_tests(void) {
    const struct CMUnitTest fragments[] = {
        cmocka_unit_test(needs_of_compute_name_their_line),
        cmocka_unit_test(every_pass_reads_the_old_inputs),
        cmocka_unit_test(an_element_may_take_many_passes),
        cmocka_unit_test(padding_is_zero_in_both_modes),
        cmocka_unit_test(integer_functions_need_no_later_glsl),
        cmocka_unit_test(subnormals_agree),
        cmocka_unit_test(starting_again_repeats_nothing),
        cmocka_unit_test(long_loops_are_right_or_an_error),
        cmocka_unit_test(samples_see_each_change),
    };
    return cmocka_run_group_tests(fragments, NULL, NULL);
}
