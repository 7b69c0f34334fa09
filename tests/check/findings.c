/* Each kind of finding names its line and its work-item, and sound kernels have none. */
#include "support/files.h"
#include "support/test.h"

#include <runnel/runnel.h>
#include <string.h>

enum {
    ITEMS = 64,
    GROUP_ITEMS = 32
};

static rn_device *device;
static rn_program *program;
static rn_buffer *whole, *a, *b;

/* The arguments are neighbouring views, so a stray access stays within an allocation. */
static int set_up(void **state) {
    (void)state;
    const rn_source source = {.name = test_files[0].name, .text = test_files[0].bytes};
    ASSERT_OK(rn_device_create(&(rn_device_desc){.name = "cuda", .checks = true}, &device));
    ASSERT_OK(rn_program_create(device, &source, 1, &program));
    ASSERT_OK(
        rn_buffer_create(device, &(rn_buffer_desc){RN_I32, .extent = {2 * (size_t)ITEMS}}, &whole));
    ASSERT_OK(rn_buffer_slice(whole, 0, ITEMS, &a));
    ASSERT_OK(rn_buffer_slice(whole, ITEMS, ITEMS, &b));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    rn_buffer_release(a);
    rn_buffer_release(b);
    rn_buffer_release(whole);
    rn_program_release(program);
    rn_device_release(device);
    return 0;
}

static rn_status launch(const char *name, rn_buffer *first, rn_buffer *second) {
    rn_kernel *kernel = NULL;
    ASSERT_OK(rn_buffer_write(NULL, whole, 0, sizeof(int32_t[2 * ITEMS]), (int32_t[2 * ITEMS]){0}));
    ASSERT_OK(rn_program_find_kernel(program, name, &kernel));
    return RN_LAUNCH(kernel,
                     (&(rn_launch_desc){.global_size = {ITEMS}, .local_size = {GROUP_ITEMS}}),
                     first, second);
}

static void expect_finding(rn_status status, const char *place, const char *finding) {
    const char *message = rn_error_message();
    if (status != RN_ERROR_CHECK || strncmp(message, place, strlen(place)) != 0 ||
        !strstr(message, finding))
        test_fail("status %d, \"%s\"; expected %s and \"%s\"", status, message, place, finding);
}

static void faults_are_found(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"past_the_end", "kernels.cl:5:",
         "out of bounds: work-item 63 reads 4 bytes at offset 256 of 'a', which has 256"},
        {"before_the_start", "kernels.cl:10:", "work-item 0 writes 4 bytes at offset -4 of 'b'"},
        {"past_a_private_array",
         "kernels.cl:15:", "work-item 4 reads 4 bytes at offset 16 of 'taps'"},
        {"past_a_local_array",
         "kernels.cl:20:", "work-item 31 writes 4 bytes at offset 124 of 'first'"},
        {"through_a_number", "kernels.cl:24:", "work-item 0 writes the address 0x10"},
        {"missing_barrier", "kernels.cl:32:",
         "race: work-item 16 writes offset 64 of 'tile', which work-item 15 read at line 33, with "
         "no barrier"},
        {"sum_without_atomics", "kernels.cl:37:",
         "race: work-item 1 reads offset 0 of 'b', which work-item 0 wrote at line 37"},
        {"across_groups", "kernels.cl:43:",
         "race: work-item 32 reads offset 0 of 'a', which work-item 0 wrote at line 41"},
        {"unset", "kernels.cl:51:", "unset local memory: work-item 39 reads offset 28 of 'tile'"},
        {"divergent", "kernels.cl:56:",
         "divergent barrier: work-item 0 waits here, but work-item 5 waits at line 59"},
        {"uneven_trips", "kernels.cl:65:", "work-item 1 waits at line 65, on another trip"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_finding(launch(cases[i][0], a, b), cases[i][1], cases[i][2]);
}

static void a_sound_kernel_gives_its_results(void **state) {
    (void)state;
    int32_t values[2 * ITEMS];
    ASSERT_OK(launch("sound", a, b));
    ASSERT_OK(rn_buffer_read(NULL, whole, 0, sizeof values, values));
    assert_int_equal(values[1], ITEMS);
    assert_int_equal(values[ITEMS + GROUP_ITEMS + 2], 17 + 20);
}

static void overlapping_arguments_can_race(void **state) {
    (void)state;
    ASSERT_OK(launch("shift", a, b));
    expect_finding(launch("shift", a, a),
                   "kernels.cl:82:", "work-item 1 writes offset 4 of 'to', which work-item 0 read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_are_found),
        cmocka_unit_test(a_sound_kernel_gives_its_results),
        cmocka_unit_test(overlapping_arguments_can_race),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
