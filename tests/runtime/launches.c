/* Sizes, offsets, groups and local memory: every work-item runs exactly once. */
#include "runtime/fixture.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

static const size_t huge_offset = (size_t)1 << 40;

static rn_buffer *visits_for(const rn_launch_desc *desc) {
    size_t count = 1;
    for (uint32_t axis = 0; axis < desc->rank; axis++)
        count *= desc->global_size[axis];
    return fixture_ints(count, NULL);
}

static void every_item_runs_once(void **state) {
    (void)state;
    const rn_launch_desc launches[] = {
        {{1}, .rank = 1},
        {{257}, {100}, .rank = 1},
        {{1000003}, .rank = 1},
        {{33, 7}, {5, 5}, {3, 1000}, .rank = 2},
        {{1, 600011}, .global_offset = {1}, .rank = 2},
        {{131, 67, 29}, .global_offset = {huge_offset, 0, 5}, .rank = 3},
        {{1, 1, 4200000}, .global_offset = {huge_offset}, .rank = 3},
    };
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        rn_buffer *visits = visits_for(&launches[i]);
        for (int round = 0; round < 3; round++) /* later rounds are divided by measured times */
            ASSERT_OK(RN_LAUNCH(fixture_kernel("count_visits"), &launches[i], visits));
        fixture_expect_every_int(visits, 3 * (int32_t)launches[i].rank);
    }
}

static void tuning_runs_each_launch_once(void **state) {
    (void)state;
    const rn_launch_desc desc = {{200, 9}, .rank = 2, .tunes = true};
    rn_buffer *visits = visits_for(&desc);
    for (int round = 0; round < RN_TUNING_LAUNCHES + 2; round++)
        ASSERT_OK(RN_LAUNCH(fixture_kernel("count_visits"), &desc, visits));
    fixture_expect_every_int(visits, 2 * (RN_TUNING_LAUNCHES + 2));
}

static rn_status visit_groups(const rn_launch_desc *desc, rn_buffer *visits, rn_buffer *shape,
                              size_t spare_bytes) {
    return RN_LAUNCH(fixture_kernel("count_group_visits"), desc, visits, shape,
                     rn_arg_local(spare_bytes), rn_arg_local(4096));
}

/* There are more local sizes here than a kernel gets variants for. */
static void every_group_runs_once(void **state) {
    (void)state;
    const struct {
        rn_launch_desc desc;
        int32_t shape[3];
    } launches[] = {
        {{{4096}, .rank = 1}, {256, 1, 1}},
        {{{1000}, .rank = 1}, {250, 1, 1}},
        {{{48 * 5}, .rank = 1}, {240, 1, 1}},
        {{{1009}, .rank = 1}, {1, 1, 1}},
        {{{640, 480}, .rank = 2}, {32, 8, 1}},
        {{{4, 4, 64}, .rank = 3}, {4, 4, 16}},
        {{{14, 21, 7}, {7, 7, 7}, {1, 2, huge_offset}, .rank = 3}, {7, 7, 7}},
        {{{2, 140000}, {2, 2}, .rank = 2}, {2, 2, 1}},
        {{{2048}, {1024}, .rank = 1}, {1024, 1, 1}},
        {{{99}, {33}, .rank = 1}, {33, 1, 1}},
        {{{99}, {3}, .rank = 1}, {3, 1, 1}},
    };
    rn_buffer *shape = fixture_ints(3, NULL);
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        rn_buffer *visits = visits_for(&launches[i].desc);
        ASSERT_OK(visit_groups(&launches[i].desc, visits, shape, 1));
        fixture_expect_every_int(visits, (int32_t)launches[i].desc.rank);
        fixture_expect_bytes(shape, launches[i].shape);
    }
}

static void all_local_memory_can_be_used(void **state) {
    (void)state;
    const size_t spare_bytes = rn_device_describe(fixture_device)->max_local_bytes - 4096;
    rn_buffer *visits = fixture_ints(4096, NULL), *shape = fixture_ints(3, NULL);
    ASSERT_OK(visit_groups(RN_GLOBAL(4096), visits, shape, spare_bytes));
    fixture_expect_every_int(visits, 1);
    ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "local memory",
                 visit_groups(RN_GLOBAL(4096), visits, shape, spare_bytes + 1));
    ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "local memory",
                 visit_groups(RN_GLOBAL(4096), visits, shape, SIZE_MAX));
}

static void the_largest_group_runs_any_kernel(void **state) {
    (void)state;
    if (rn_device_describe(fixture_device)->kind == RN_DEVICE_CPU)
        test_skip("only a GPU's groups are limited by registers");
    uint32_t expected[1024 + 96] = {0};
    for (uint32_t i = 0; i < 1024; i++)
        expected[i] = 80 * (i * i + 1) + 16 * (i * (i * i + 1) + 1);
    rn_buffer *values = fixture_buffer((rn_buffer_desc){RN_U32, .extent = {COUNT_OF(expected)}});
    const rn_launch_desc desc = {.global_size = {1024}, .local_size = {1024}};
    ASSERT_OK(RN_LAUNCH(fixture_kernel("crowd"), &desc, values, 1));
    fixture_expect_bytes(values, expected);
}

static void a_required_local_size_is_used(void **state) {
    (void)state;
    rn_kernel *kernel = fixture_kernel("fixed_group");
    rn_buffer *to = fixture_ints(64, NULL);
    ASSERT_OK(RN_LAUNCH(kernel, RN_GLOBAL(16, 4), to));
    fixture_expect_every_int(to, 42);
    const rn_launch_desc other = {.global_size = {16, 4}, .local_size = {8, 2}};
    ASSERT_REFUSED("requires the local size 4,2,1", RN_LAUNCH(kernel, &other, to));
    ASSERT_REFUSED("2 does not divide 3", RN_LAUNCH(kernel, RN_GLOBAL(16, 3), to));
}

static rn_status try_groups(rn_launch_desc desc) {
    return visit_groups(&desc, NULL, NULL, 1);
}

static void empty_launches_do_nothing_and_bad_ones_are_refused(void **state) {
    (void)state;
    ASSERT_OK(try_groups(*RN_GLOBAL(0)));
    ASSERT_OK(try_groups(*RN_GLOBAL(5, 0)));
    ASSERT_REFUSED("64 does not divide 100 on axis 0; the next multiple is 128",
                   try_groups((rn_launch_desc){{100}, .local_size = {64}}));
    ASSERT_REFUSED("at most 3", try_groups((rn_launch_desc){{1}, .rank = 4}));
    ASSERT_REFUSED("axis 1", try_groups((rn_launch_desc){{4, 4}, .rank = 1}));
    ASSERT_REFUSED("overflows", try_groups((rn_launch_desc){{4}, .global_offset = {SIZE_MAX}}));
    ASSERT_REFUSED("2^63", try_groups(*RN_GLOBAL(huge_offset, huge_offset)));
    ASSERT_REFUSED("reserved", try_groups((rn_launch_desc){{1}, .reserved = {1}}));
    ASSERT_REFUSED("global size", visit_groups(NULL, NULL, NULL, 1));
    ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "4096 work-items",
                 try_groups((rn_launch_desc){{64, 64}, .local_size = {64, 64}}));
    ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "axis 0",
                 try_groups((rn_launch_desc){{huge_offset}, .local_size = {huge_offset}}));
}

static void preparing_runs_nothing(void **state) {
    (void)state;
    rn_buffer *visits = fixture_ints(8, NULL);
    ASSERT_OK(rn_kernel_compile(fixture_kernel("count_visits")));
    ASSERT_OK(rn_kernel_prepare(fixture_kernel("count_visits"), RN_GLOBAL(8), RN_ARGS(visits), 1));
    fixture_expect_every_int(visits, 0);
}

static void the_callers_float_mode_is_neither_used_nor_changed(void **state) {
    (void)state;
    rn_buffer_desc desc = {RN_F32, .extent = {3}, .data = (float[]){1, 1, 0x1p-126F}};
    rn_buffer *a = fixture_buffer(desc);
    desc.data = (float[]){3, 0, 4};
    rn_buffer *b = fixture_buffer(desc);
    rn_kernel *divide = fixture_kernel("divide");
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_DOWNWARD);
    feenableexcept(FE_DIVBYZERO);
    const rn_status status = RN_RUN(divide, a, b, a);
    const int rounding = fegetround(), raised = fetestexcept(FE_DIVBYZERO);
    fesetenv(FE_DFL_ENV);
    ASSERT_OK(status);
    assert_int_equal(rounding, FE_DOWNWARD);
    assert_int_equal(raised, 0);
    if (fixture_has(RN_FEATURE_IEEE_FLOATS))
        fixture_expect_bytes(a, (float[]){0x1.555556p-2F, INFINITY, 0x1p-128F});
}

static void append(void *context, const char *bytes, size_t text_bytes) {
    strncat(context, bytes, text_bytes);
}

static void printed_text_reaches_the_callback(void **state) {
    (void)state;
    char printed[64] = "";
    const rn_launch_desc desc = {{5}, .print = append, .print_context = printed};
    ASSERT_OK(RN_LAUNCH(fixture_kernel("greet"), &desc, -7));
    ASSERT_OK(RN_LAUNCH(fixture_kernel("greet"), RN_GLOBAL(5), 0));
    ASSERT_OK(RN_LAUNCH(fixture_kernel("greet"), &desc, 8));
    assert_string_equal(printed, "item 2 has -7\nitem 2 has 8\n");
}

int run_launch_tests(void) {
    const struct CMUnitTest launches[] = {
        cmocka_unit_test(every_item_runs_once),
        cmocka_unit_test(tuning_runs_each_launch_once),
        cmocka_unit_test(every_group_runs_once),
        cmocka_unit_test(all_local_memory_can_be_used),
        cmocka_unit_test(the_largest_group_runs_any_kernel),
        cmocka_unit_test(a_required_local_size_is_used),
        cmocka_unit_test(empty_launches_do_nothing_and_bad_ones_are_refused),
        cmocka_unit_test(preparing_runs_nothing),
        cmocka_unit_test(the_callers_float_mode_is_neither_used_nor_changed),
        cmocka_unit_test(printed_text_reaches_the_callback),
    };
    return cmocka_run_group_tests(launches, NULL, NULL);
}
