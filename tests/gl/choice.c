/* How RN_MODE_AUTO measures and remembers. Each test has a device with an empty cache of its own.
 */
#include "gl/fixture.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGE_COUNT = 300000
};

static char cache[sizeof "/tmp/runnel-modes-XXXXXX"];
static rn_device *device;
static rn_program *program;
static rn_kernel *increment;

static void load_program(void) {
    program = fixture_load(device, "modes.cl");
    ASSERT_OK(rn_program_find_kernel(program, "increment", &increment));
}

static int open_device(void **state) {
    (void)state;
    strcpy(cache, "/tmp/runnel-modes-XXXXXX");
    assert_non_null(mkdtemp(cache));
    setenv("RUNNEL_CACHE_DIR", cache, true);
    ASSERT_OK(rn_device_open(NULL, &device));
    load_program();
    return 0;
}

static int remove_file(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static int close_device(void **state) {
    (void)state;
    rn_program_release(program);
    rn_device_release(device);
    return nftw(cache, remove_file, 2, FTW_DEPTH | FTW_PHYS);
}

static rn_buffer *new_counters(size_t count) {
    rn_buffer *counters = NULL;
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){RN_U32, .extent = {count}}, &counters));
    return counters;
}

static void expect_counters(rn_buffer *counters, uint32_t value) {
    const size_t count = rn_buffer_describe(counters)->element_count;
    uint32_t *expected = test_zeroed(count, sizeof *expected);
    for (size_t i = 0; i < count; i++)
        expected[i] = value;
    fixture_expect_bytes(counters, expected);
    free(expected);
}

static void count_up(size_t count, uint32_t launches) {
    rn_buffer *counters = new_counters(count);
    for (uint32_t i = 0; i < launches; i++)
        ASSERT_OK(RN_RUN(increment, counters, counters));
    expect_counters(counters, launches);
    rn_buffer_release(counters);
}

static void measuring_repeats_no_effect_and_is_remembered(void **state) {
    (void)state;
    rn_mode_timing first, later[2];
    assert_int_equal(rn_kernel_mode_timings(increment, NULL, 0), 0);
    count_up(LARGE_COUNT, 1);
    assert_int_equal(rn_kernel_mode_timings(increment, &first, 1), 1);
    assert_in_range(LARGE_COUNT, first.min_elements, first.max_elements);
    assert_true(first.compute_ns > 0 && isfinite(first.compute_ns));
    assert_true(first.fragment_ns > 0 && isfinite(first.fragment_ns));
    assert_true(first.move_ns_per_byte > 0);

    rn_program_release(program);
    load_program();
    count_up(LARGE_COUNT + 1, 5);
    count_up(100, 1);
    assert_int_equal(rn_kernel_mode_timings(increment, later, 2), 1);
    assert_true(later[0].compute_ns == first.compute_ns);
    count_up(100, 20);
    assert_int_equal(rn_kernel_mode_timings(increment, later, 2), 2);
    assert_in_range(100, later[0].min_elements, later[0].max_elements);
}

static void modes_may_alternate(void **state) {
    (void)state;
    rn_buffer *counters = new_counters(5000);
    for (uint32_t i = 0; i < 9; i++)
        ASSERT_OK(
            RN_LAUNCH(increment, &(rn_launch_desc){.mode = (rn_mode)(i % 3)}, counters, counters));
    expect_counters(counters, 9);
    rn_buffer_release(counters);
}

static void a_reduction_is_measured_as_a_whole(void **state) {
    (void)state;
    rn_kernel *sum = NULL;
    ASSERT_OK(rn_program_find_kernel(program, "sum", &sum));
    rn_buffer *values = new_counters(LARGE_COUNT), *total = new_counters(1);
    ASSERT_OK(rn_buffer_fill(NULL, values, 0, sizeof(uint32_t[LARGE_COUNT]), &(uint32_t){3}, 4));
    ASSERT_OK(RN_RUN(sum, values, total));
    expect_counters(total, 3 * LARGE_COUNT);
    rn_mode_timing timing;
    assert_int_equal(rn_kernel_mode_timings(sum, &timing, 1), 1);
    assert_in_range(LARGE_COUNT, timing.min_elements, timing.max_elements);
    assert_int_equal(timing.min_results, 1);
    assert_true(isfinite(timing.compute_ns) && isfinite(timing.fragment_ns));
    rn_buffer_release(values);
    rn_buffer_release(total);
}

static void nothing_runs_before_its_time(void **state) {
    (void)state;
    rn_buffer *from = new_counters(LARGE_COUNT), *to = new_counters(LARGE_COUNT);
    rn_sequence *sequence = NULL;
    ASSERT_OK(rn_kernel_prepare(increment, NULL, RN_ARGS(from, to), 2));
    ASSERT_OK(rn_sequence_create(device, &sequence));
    rn_launch_desc desc = {.queue = rn_sequence_queue(sequence)};
    ASSERT_OK(RN_LAUNCH(increment, &desc, from, to));
    desc.mode = RN_MODE_FRAGMENT;
    ASSERT_OK(RN_LAUNCH(increment, &desc, to, from));
    expect_counters(to, 0);
    ASSERT_OK(rn_sequence_run(NULL, sequence));
    ASSERT_OK(rn_sequence_run(NULL, sequence));
    expect_counters(from, 4);
    assert_int_equal(rn_kernel_mode_timings(increment, NULL, 0), 0);
    rn_sequence_release(sequence);
    rn_buffer_release(from);
    rn_buffer_release(to);
}

static void modes_that_do_not_exist_are_refused(void **state) {
    (void)state;
    assert_int_equal(rn_kernel_check_mode(increment, (rn_mode)3), RN_ERROR_ARGUMENT);
    setenv("RUNNEL_MODE", "pixel", true);
    assert_int_equal(rn_device_open("cpu", &(rn_device *){NULL}), RN_ERROR_ARGUMENT);
    fixture_expect_phrase("RUNNEL_MODE");
    unsetenv("RUNNEL_MODE");

    rn_device *cpu = NULL;
    ASSERT_OK(rn_device_open("cpu", &cpu));
    rn_program *other = fixture_load(cpu, "modes.cl");
    assert_int_equal(rn_kernel_check_mode(rn_program_kernel(other, 0), RN_MODE_FRAGMENT),
                     RN_ERROR_UNSUPPORTED);
    fixture_expect_phrase("cpu has no fragment shaders");
    rn_program_release(other);
    rn_device_release(cpu);
}

int run_choice_tests(void) {
    const struct CMUnitTest choice[] = {
        cmocka_unit_test_setup_teardown(measuring_repeats_no_effect_and_is_remembered, open_device,
                                        close_device),
        cmocka_unit_test_setup_teardown(modes_may_alternate, open_device, close_device),
        cmocka_unit_test_setup_teardown(a_reduction_is_measured_as_a_whole, open_device,
                                        close_device),
        cmocka_unit_test_setup_teardown(nothing_runs_before_its_time, open_device, close_device),
        cmocka_unit_test_setup_teardown(modes_that_do_not_exist_are_refused, open_device,
                                        close_device),
    };
    unsetenv("RUNNEL_MODE");
    unsetenv("RUNNEL_CACHE_MIB");
    return cmocka_run_group_tests(choice, NULL, NULL);
}
