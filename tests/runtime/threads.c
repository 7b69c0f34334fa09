/* Several threads on one kernel, uneven work, and fork(). */
#include "runtime/fixture.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    CALLERS = 6,
    ITEMS = 4099,
};

static rn_device *device;
static rn_program *program;
static rn_kernel *churn;

/* On the CPU it has more threads than most machines have cores. */
static int open_crowded(void **state) {
    (void)state;
    ASSERT_OK(fixture_open_with("RUNNEL_CPU_THREADS", "5", rn_device_describe(fixture_device)->name,
                                &device));
    program = fixture_program(device, "kernels.cl", NULL);
    churn = fixture_find(program, "churn");
    return 0;
}

static int close_crowded(void **state) {
    (void)state;
    rn_program_release(program);
    rn_device_release(device);
    return 0;
}

static uint32_t churned(uint32_t rounds) {
    uint32_t value = 0;
    while (rounds--)
        value = value * 1664525 + 1013904223;
    return value;
}

/* Launches that are small and large by turns, on a queue and a buffer of its own. */
static bool churns_rightly(void) {
    rn_launch_desc desc = {.global_size = {ITEMS}};
    rn_buffer *buffer = NULL;
    uint32_t values[ITEMS] = {0}, launches = 0, total_rounds = 0;
    bool is_right =
        rn_queue_create(device, &desc.queue) == RN_OK &&
        rn_buffer_create(device, &(rn_buffer_desc){RN_U32, .extent = {ITEMS}}, &buffer) == RN_OK;
    for (; launches < 200 && is_right; launches++) {
        const uint32_t rounds = launches % 3 ? 1 : 500;
        is_right = RN_LAUNCH(churn, &desc, buffer, rounds) == RN_OK;
        total_rounds += rounds;
    }
    is_right = is_right && rn_buffer_read(desc.queue, buffer, 0, sizeof values, values) == RN_OK;
    const uint32_t light = churned(launches), heavy = churned(total_rounds);
    for (size_t i = 0; i < ITEMS; i++)
        is_right &= values[i] == (i < ITEMS * 3 / 4 ? light : heavy);
    rn_buffer_release(buffer);
    rn_queue_release(desc.queue);
    return is_right;
}

static void *churn_on_thread(void *is_right) {
    *(bool *)is_right = churns_rightly();
    return NULL;
}

static void threads_compile_and_launch_together(void **state) {
    (void)state;
    pthread_t threads[CALLERS];
    bool is_right[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, churn_on_thread, &is_right[i]), 0);
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < CALLERS; i++)
        assert_true(is_right[i]);
}

static bool only_releases(void) {
    return close_crowded(NULL) == 0;
}

static bool churns_and_releases(void) {
    return churns_rightly() && only_releases();
}

static void the_device_survives_fork(void **state) {
    (void)state;
    fixture_require_cpu();
    if (getenv("RUNNEL_TEST_IN_QEMU"))
        test_skip("qemu-user aborts when the child of a program with threads starts one");
    assert_true(churns_rightly());
    fixture_expect_success(fixture_fork(churns_and_releases));
    fixture_expect_success(fixture_fork(only_releases));
    assert_true(churns_rightly());
}

int run_thread_tests(void) {
    const struct CMUnitTest threads[] = {
        cmocka_unit_test(threads_compile_and_launch_together),
        cmocka_unit_test(the_device_survives_fork),
    };
    return cmocka_run_group_tests(threads, open_crowded, close_crowded);
}
