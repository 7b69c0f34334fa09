/* Kernels that meet the limits of OpenGL ES, or the faults of its drivers. */
#include "gl/fixture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void missing_features_name_their_line(void **state) {
    (void)state;
    static const struct {
        const char *kernel, *line, *feature;
    } cases[] = {
        {"halve", "kernels.cl:4:", "double precision"},
        {"count", "kernels.cl:8:", "64-bit atomics"},
        {"vote", "kernels.cl:12:", "subgroups"},
        {"follow_argument", "kernels.cl:20:", "device addresses"},
        {"follow_stored", "kernels.cl:25:", "device addresses"},
        {"follow_number", "kernels.cl:29:", "device addresses"},
        {"many_buffers", "kernels.cl:72:", "65 storage buffers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(rn_kernel_compile(fixture_kernel(cases[i].kernel)), RN_ERROR_UNSUPPORTED);
        fixture_expect_phrase(cases[i].line);
        fixture_expect_phrase(cases[i].feature);
    }
    const uint32_t missing =
        RN_FEATURE_DOUBLE | RN_FEATURE_ATOMICS_64 | RN_FEATURE_SUBGROUPS | RN_FEATURE_ADDRESSES;
    assert_int_equal(rn_device_describe(fixture_device)->features & missing, 0);
}

static void pointers_choose_and_compare_across_bindings(void **state) {
    (void)state;
    rn_buffer *a = fixture_buffer(sizeof(int32_t[10]), NULL), *c = NULL;
    rn_buffer *b = fixture_buffer(sizeof(int32_t[2]), NULL);
    rn_buffer *facts = fixture_buffer(sizeof(int64_t[3]), NULL);
    ASSERT_OK(rn_buffer_slice(a, sizeof(int32_t[8]), sizeof(int32_t[2]), &c));
    ASSERT_OK(RN_LAUNCH(fixture_kernel("choose"), RN_GLOBAL(6), a, b, c, facts));
    fixture_expect_bytes(a, (int32_t[]){0, 3, [8] = 2, 5});
    fixture_expect_bytes(b, (int32_t[]){1, 4});
    fixture_expect_bytes(facts, (int64_t[]){0, 1, 8});
    ASSERT_OK(RN_LAUNCH(fixture_kernel("choose"), RN_GLOBAL(1), b, b, c, facts));
    fixture_expect_bytes(facts, (int64_t[]){1, 0, 0});
    rn_buffer_release(a);
    rn_buffer_release(b);
    rn_buffer_release(c);
    rn_buffer_release(facts);
}

static void a_pointer_from_outside_is_an_error_beside_own_ones(void **state) {
    (void)state;
    rn_buffer *from = fixture_buffer(sizeof(uint64_t), &(uint64_t){4});
    rn_buffer *to = fixture_buffer(sizeof(int32_t[2]), (int32_t[]){1, 2});
    rn_kernel *kernel = fixture_kernel("follow_either");
    assert_int_equal(RN_LAUNCH(kernel, RN_GLOBAL(1), from, to, 1), RN_ERROR_UNSUPPORTED);
    fixture_expect_phrase("a pointer from outside");
    ASSERT_OK(RN_LAUNCH(kernel, RN_GLOBAL(1), from, to, 0));
    fixture_expect_bytes(to, (int32_t[]){2, 2});
    rn_buffer_release(from);
    rn_buffer_release(to);
}

static rn_status spin(uint32_t outer, uint32_t inner) {
    uint32_t value = 1;
    rn_buffer *values = fixture_buffer(sizeof value, &value);
    const rn_status status = RN_LAUNCH(fixture_kernel("spin"), RN_GLOBAL(1), values, outer, inner);
    for (uint32_t i = 0; i < outer * inner; i++)
        value = value * 1664525 + i / inner;
    if (status == RN_OK)
        fixture_expect_bytes(values, &value);
    else
        fixture_expect_phrase("65535 iterations");
    rn_buffer_release(values);
    return status;
}

static void long_loops_are_right_or_an_error(void **state) {
    (void)state;
    for (uint32_t inner = 65525; inner < 65540; inner++)
        spin(1, inner);
    spin(300, 300);
    spin(70000, 1);
    ASSERT_OK(spin(200, 300));
}

static void neighbouring_stores_do_not_race(void **state) {
    (void)state;
    enum {
        COUNT = 1 << 12
    };
    uint8_t bytes[COUNT];
    uint16_t shorts[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        bytes[i] = (uint8_t)(i * 7);
        shorts[i] = (uint16_t)(i * 7);
    }
    rn_buffer *narrow = fixture_buffer(sizeof bytes, NULL);
    rn_buffer *wide = fixture_buffer(sizeof shorts, NULL);
    const rn_launch_desc desc = {.global_size = {COUNT}, .local_size = {256}};
    for (int round = 0; round < 50; round++) {
        ASSERT_OK(rn_buffer_fill(NULL, narrow, 0, sizeof bytes, &round, 1));
        ASSERT_OK(rn_buffer_fill(NULL, wide, 0, sizeof shorts, &round, 1));
        ASSERT_OK(RN_LAUNCH(fixture_kernel("interleave"), &desc, narrow, wide));
        fixture_expect_bytes(narrow, bytes);
        fixture_expect_bytes(wide, shorts);
    }
    rn_buffer_release(narrow);
    rn_buffer_release(wide);
}

static void sums_are_not_rearranged(void **state) {
    (void)state;
    rn_buffer *values = fixture_buffer(sizeof(float), &(float){1.25F});
    ASSERT_OK(RN_RUN(fixture_kernel("cancel"), values, 0x1p23, values));
    fixture_expect_bytes(values, &(float){1});
    rn_buffer_release(values);
}

/* It is longer than the staging buffer, and long enough for a GPU to copy with a shader. */
static void large_copies_arrive(void **state) {
    (void)state;
    const size_t size_bytes = (17 << 20) + 5, skipped_bytes = 32;
    unsigned char *bytes = test_zeroed(size_bytes, 1);
    for (size_t i = 0; i < size_bytes; i++)
        bytes[i] = (unsigned char)(i % 251);
    rn_buffer *from = fixture_buffer(size_bytes, bytes), *to = fixture_buffer(size_bytes, NULL);
    ASSERT_OK(rn_buffer_copy(NULL, to, 0, from, skipped_bytes, size_bytes - skipped_bytes));
    memmove(bytes, bytes + skipped_bytes, size_bytes - skipped_bytes);
    memset(bytes + size_bytes - skipped_bytes, 0, skipped_bytes);
    fixture_expect_bytes(to, bytes);
    rn_buffer_release(from);
    rn_buffer_release(to);
    free(bytes);
}

static void a_forked_child_gets_an_error(void **state) {
    (void)state;
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        const rn_status finished = rn_queue_finish(rn_device_queue(fixture_device));
        _exit(finished == RN_ERROR_DEVICE && strstr(rn_error_message(), "fork") ? 0 : 1);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void an_absent_device_is_named(void **state) {
    (void)state;
    assert_int_equal(rn_device_open("gl:999", &(rn_device *){NULL}), RN_ERROR_NO_DEVICE);
    fixture_expect_phrase("gl:999");
}

int run_kernel_tests(void) {
    const struct CMUnitTest kernels[] = {
        cmocka_unit_test(missing_features_name_their_line),
        cmocka_unit_test(pointers_choose_and_compare_across_bindings),
        cmocka_unit_test(a_pointer_from_outside_is_an_error_beside_own_ones),
        cmocka_unit_test(long_loops_are_right_or_an_error),
        cmocka_unit_test(neighbouring_stores_do_not_race),
        cmocka_unit_test(sums_are_not_rearranged),
        cmocka_unit_test(large_copies_arrive),
        cmocka_unit_test(a_forked_child_gets_an_error),
        cmocka_unit_test(an_absent_device_is_named),
    };
    return cmocka_run_group_tests(kernels, NULL, NULL);
}
