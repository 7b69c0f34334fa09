/* Naming, opening and describing devices. */
#include "runtime/fixture.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

static void every_listed_device_opens(void **state) {
    (void)state;
    rn_device_name names[16];
    const size_t count = rn_device_list(names, COUNT_OF(names));
    assert_in_range(count, 1, COUNT_OF(names));
    assert_int_equal(rn_device_list(NULL, 0), count);
    assert_string_equal(names[count - 1].text, "cpu");
    assert_int_equal(rn_device_count("cpu"), 1);
    assert_int_equal(rn_device_count("abacus"), 0);
    for (size_t i = 0; i < count; i++) {
        rn_device *device = NULL;
        ASSERT_OK(rn_device_open(names[i].text, &device));
        const rn_device_info *info = rn_device_describe(device);
        assert_string_equal(info->name, names[i].text);
        assert_true(*info->model && *info->target && info->compute_units && info->memory_bytes);
        assert_true(info->max_group_items >= 256 && info->max_local_bytes >= 32768);
        rn_device_release(device);
    }
}

static void bad_names_are_refused(void **state) {
    (void)state;
    rn_device *device = fixture_device;
    ASSERT_FAILS(RN_ERROR_NO_DEVICE, "\"abacus\"", rn_device_open("abacus", &device));
    assert_null(device);
    ASSERT_FAILS(RN_ERROR_NO_DEVICE, "cpu:1", rn_device_open("cpu:1", &device));
    ASSERT_FAILS(RN_ERROR_NO_DEVICE, "", rn_device_open("cuda:999", &device));
    ASSERT_REFUSED("number", rn_device_open("cpu:", &device));
    ASSERT_REFUSED("number", rn_device_open("cpu:-1", &device));
    ASSERT_REFUSED("number", rn_device_open("cpu:4294967296", &device));
    ASSERT_REFUSED("null", rn_device_open("cpu", NULL));
}

static void settings_are_obeyed_or_refused(void **state) {
    (void)state;
    rn_device *device = NULL;
    ASSERT_OK(fixture_open_with("RUNNEL_DEVICE", "cpu:0", NULL, &device));
    assert_string_equal(rn_device_describe(device)->name, "cpu");
    rn_device_release(device);
    ASSERT_OK(fixture_open_with("RUNNEL_CPU_ISA", "generic", "cpu", &device));
    assert_string_equal(rn_device_describe(device)->target, "generic");
    rn_device_release(device);
    ASSERT_OK(fixture_open_with("RUNNEL_CPU_THREADS", "5", "cpu", &device));
    assert_int_equal(rn_device_describe(device)->compute_units, 5);
    rn_device_release(device);
    ASSERT_FAILS(RN_ERROR_NO_DEVICE, "x", fixture_open_with("RUNNEL_DEVICE", "x", NULL, &device));
    ASSERT_REFUSED("avx2", fixture_open_with("RUNNEL_CPU_ISA", "mmx", "cpu", &device));
    ASSERT_REFUSED("from 1", fixture_open_with("RUNNEL_CPU_THREADS", "0", "cpu", &device));
    ASSERT_REFUSED("number", fixture_open_with("RUNNEL_CACHE_MIB", "1G", "cpu", &device));
}

static void threads_follow_the_affinity_mask(void **state) {
    (void)state;
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    rn_device *device = NULL;
    const rn_status status = fixture_open_with("RUNNEL_CPU_THREADS", "", "cpu", &device);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    ASSERT_OK(status);
    assert_int_equal(rn_device_describe(device)->compute_units, 1);
    rn_device_release(device);
}

static void objects_outlive_their_device_handle(void **state) {
    (void)state;
    rn_device *device = NULL;
    ASSERT_OK(rn_device_open(rn_device_describe(fixture_device)->name, &device));
    rn_program *program = fixture_program(device, "kernels.cl", NULL);
    rn_buffer *whole = NULL, *part = NULL;
    const uint8_t pixels[] = {1, 2, 3, 250};
    ASSERT_OK(
        rn_buffer_create(device, &(rn_buffer_desc){RN_U8, .extent = {4}, .data = pixels}, &whole));
    ASSERT_OK(rn_buffer_slice(whole, 0, 4, &part));
    rn_device_release(device);
    rn_buffer_release(whole);
    ASSERT_OK(RN_RUN(fixture_find(program, "brighten"), part, 40, part));
    rn_program_release(program);
    fixture_expect_bytes(part, (uint8_t[]){41, 42, 43, 255});
    rn_buffer_release(part);
}

static void no_cuda_context_stays_current(void **state) {
    (void)state;
    if (strcmp(rn_device_describe(fixture_device)->backend, "cuda") != 0)
        test_skip("this test is about the cuda device");
    rn_buffer *visits = fixture_ints(8, NULL);
    ASSERT_OK(RN_LAUNCH(fixture_kernel("count_visits"), RN_GLOBAL(8), visits));
    fixture_expect_every_int(visits, 1);
    int (*get_current)(void **) = NULL;
    void *context = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxGetCurrent");
    memcpy(&get_current, &context, sizeof context);
    assert_int_equal(get_current(&context), 0);
    assert_null(context);
}

int run_device_tests(void) {
    const struct CMUnitTest devices[] = {
        cmocka_unit_test(every_listed_device_opens),
        cmocka_unit_test(bad_names_are_refused),
        cmocka_unit_test(settings_are_obeyed_or_refused),
        cmocka_unit_test(threads_follow_the_affinity_mask),
        cmocka_unit_test(objects_outlive_their_device_handle),
        cmocka_unit_test(no_cuda_context_stays_current),
    };
    return cmocka_run_group_tests(devices, NULL, NULL);
}
