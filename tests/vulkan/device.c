/* What is particular to the device `vulkan`: its heap, batches, staging, limits and drivers' traps.
 */
#include "support/device.h"
#include "support/files.h"
#include "support/seeded.h"

#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

static rn_device *device;
static rn_program *program;

static rn_buffer *make_ints(size_t count) {
    rn_buffer *buffer = NULL;
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){.element_bytes = 4, .extent = {count}},
                               &buffer));
    return buffer;
}

static uint32_t *read_ints(rn_buffer *buffer) {
    const size_t size_bytes = rn_buffer_describe(buffer)->size_bytes;
    uint32_t *values = test_zeroed(size_bytes, 1);
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, size_bytes, values));
    return values;
}

static void expect_every_int(rn_buffer *buffer, uint32_t expected) {
    uint32_t *values = read_ints(buffer);
    for (size_t i = 0; i < rn_buffer_describe(buffer)->element_count; i++)
        if (values[i] != expected)
            test_fail("element %zu is %u, not %u", i, values[i], expected);
    free(values);
}

static void launch(const char *name, rn_launch_desc desc, const rn_arg *args, size_t arg_count) {
    rn_kernel *kernel = NULL;
    ASSERT_OK(rn_program_find_kernel(program, name, &kernel));
    ASSERT_OK(rn_kernel_launch(kernel, &desc, args, arg_count));
}

static void buffers_that_share_a_block_stay_apart(void **state) {
    (void)state;
    rn_buffer *buffers[32] = {0};
    seeded random = {1};
    for (int step = 0; step < 300; step++) {
        const uint32_t i = (uint32_t)seeded_below(&random, COUNT_OF(buffers)), mark = i + 1;
        if (buffers[i])
            expect_every_int(buffers[i], mark);
        rn_buffer_release(buffers[i]);
        buffers[i] = make_ints(1 + seeded_below(&random, step % 16 ? 3000 : 3000000));
        expect_every_int(buffers[i], 0);
        ASSERT_OK(rn_buffer_fill(NULL, buffers[i], 0, rn_buffer_describe(buffers[i])->size_bytes,
                                 &mark, sizeof mark));
    }
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        rn_buffer_release(buffers[i]);
}

static void dependent_launches_keep_their_order_across_batches(void **state) {
    (void)state;
    rn_buffer *buffers[] = {make_ints(5000), make_ints(5000)};
    for (int i = 0; i < 2000; i++)
        launch("add_one", (rn_launch_desc){.global_size = {5000}},
               (rn_arg[]){rn_arg_buffer(buffers[1 - i % 2]), rn_arg_buffer(buffers[i % 2])}, 2);
    expect_every_int(buffers[0], 2000);
    rn_buffer_release(buffers[0]);
    rn_buffer_release(buffers[1]);
}

static void each_launch_keeps_its_own_uniform_block(void **state) {
    (void)state;
    enum {
        LAUNCHES = 1000,
        FIELDS = 40
    };
    rn_buffer *all = make_ints((size_t)LAUNCHES * FIELDS);
    for (size_t i = 0; i < LAUNCHES; i++) {
        uint8_t fields[FIELDS];
        for (size_t j = 0; j < FIELDS; j++)
            fields[j] = (uint8_t)((i * FIELDS + j) % 251);
        launch("pick_field",
               (rn_launch_desc){.global_size = {FIELDS}, .global_offset = {i * FIELDS}},
               (rn_arg[]){rn_arg_buffer(all), rn_arg_bytes(fields, sizeof fields)}, 2);
    }
    uint32_t *values = read_ints(all);
    for (size_t i = 0; i < (size_t)LAUNCHES * FIELDS; i++)
        assert_int_equal(values[i], i % 251);
    free(values);
    rn_buffer_release(all);
}

static void large_copies_move_exactly_their_bytes(void **state) {
    (void)state;
    const size_t count = 2500001, size_bytes = count * 4, copied_bytes = size_bytes - 64 - 5;
    uint32_t *given = test_zeroed(count, 4), *expected = test_zeroed(count, 4);
    seeded_fill(&(seeded){2}, (unsigned char *)given, size_bytes);
    rn_buffer *from = make_ints(count);
    ASSERT_OK(rn_buffer_write(NULL, from, 0, size_bytes, given));
    for (size_t offset = 32; offset < 34; offset++) { /* aligned, and not */
        rn_buffer *to = make_ints(count);
        ASSERT_OK(rn_buffer_copy(NULL, to, offset, from, 16, copied_bytes));
        memset(expected, 0, size_bytes);
        memcpy((char *)expected + offset, (char *)given + 16, copied_bytes);
        uint32_t *found = read_ints(to);
        assert_true(memcmp(found, expected, size_bytes) == 0);
        free(found);
        rn_buffer_release(to);
    }
    rn_buffer_release(from);
    free(given);
    free(expected);
}

static void every_group_of_a_split_launch_runs_once(void **state) {
    (void)state;
    static const size_t groups[][2] = {{70001, 2}, {2, 70001}};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        rn_buffer *counts = make_ints(groups[i][0] * groups[i][1]);
        launch(
            "count_groups",
            (rn_launch_desc){.global_size = {2 * groups[i][0], groups[i][1]}, .local_size = {2, 1}},
            (rn_arg[]){rn_arg_buffer(counts)}, 1);
        expect_every_int(counts, 1);
        rn_buffer_release(counts);
    }
}

static void neighbouring_bytes_of_local_memory_do_not_race(void **state) {
    (void)state;
    rn_buffer *out = make_ints(6400);
    launch("share_bytes", (rn_launch_desc){.global_size = {6400}, .local_size = {64}},
           (rn_arg[]){rn_arg_buffer(out)}, 1);
    uint32_t *values = read_ints(out);
    for (uint32_t i = 0; i < 6400; i++)
        assert_int_equal(values[i], 0x03020100 + i % 64 / 4 * 0x04040404);
    free(values);
    rn_buffer_release(out);
}

static void a_long_loop_is_right_or_an_error(void **state) {
    (void)state;
    static const uint32_t lengths[] = {65533, 65534, 65535, 65536, 65537, 200000, 65000};
    rn_buffer *out = make_ints(20);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        uint32_t expected = 1;
        for (uint32_t trip = 0; trip < lengths[i]; trip++)
            expected = expected * 1664525 + trip;
        launch("iterate", (rn_launch_desc){.global_size = {20}},
               (rn_arg[]){rn_arg_buffer(out), rn_arg_uint(lengths[i])}, 2);
        const rn_status status = rn_queue_finish(rn_device_queue(device));
        if (status == RN_OK) {
            expect_every_int(out, expected);
            continue;
        }
        assert_true(status == RN_ERROR_UNSUPPORTED && lengths[i] > 65000);
        assert_non_null(strstr(rn_error_message(), "65535 trips"));
    }
    rn_buffer_release(out);
}

int main(void) {
    device = test_open_device();
    const rn_source source = {.name = test_files->name, .text = test_files->bytes};
    ASSERT_OK(rn_program_create(device, &source, 1, &program));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_that_share_a_block_stay_apart),
        cmocka_unit_test(dependent_launches_keep_their_order_across_batches),
        cmocka_unit_test(each_launch_keeps_its_own_uniform_block),
        cmocka_unit_test(large_copies_move_exactly_their_bytes),
        cmocka_unit_test(every_group_of_a_split_launch_runs_once),
        cmocka_unit_test(neighbouring_bytes_of_local_memory_do_not_race),
        cmocka_unit_test(a_long_loop_is_right_or_an_error),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    rn_program_release(program);
    rn_device_release(device);
    return failed != 0;
}
