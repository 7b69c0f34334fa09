/* Many launches and many objects leave the process as large as it was; and a buffer past 4 GiB. */
#include "load/errands.h"

#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LAUNCHES = 1000000,
    CYCLES = 10000,
    DEVICE_CYCLES = 100,
    WARMING_TURNS = 2000,
    SOFTWARE_DIVISOR = 20, /* a GPU API's software driver gets that many times less */
    /* Less than the smallest leak of each cycle would add up to on `cpu`. */
    HEAP_SLACK_BYTES = 16 * DEVICE_CYCLES - 1,
    DRIVER_SLACK_BYTES = 1 << 20,
    RESIDENT_SLACK_BYTES = 16 << 20,
};

typedef struct usage {
    size_t heap_bytes, resident_bytes, descriptors, threads;
} usage;

static rn_device *device;
static rn_program *program;

static bool is_cpu(void) {
    return strcmp(rn_device_describe(device)->backend, "cpu") == 0;
}

static uint32_t scaled(uint32_t count) {
    const bool is_software = !is_cpu() && rn_device_describe(device)->kind == RN_DEVICE_CPU;
    return is_software ? count / SOFTWARE_DIVISOR : count;
}

static size_t count_entries(const char *folder) {
    DIR *listing = opendir(folder);
    size_t count = 0;
    while (listing && readdir(listing))
        count++;
    if (!listing || closedir(listing))
        test_fail("cannot list %s", folder);
    return count;
}

static usage measure(void) {
    char line[200] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file) || fclose(file))
        test_fail("cannot read /proc/self/statm");
    const size_t pages = strtoul(line + strcspn(line, " "), NULL, 10);
    usage now = {.resident_bytes = pages * (size_t)getpagesize(),
                 .descriptors = count_entries("/proc/self/fd"),
                 .threads = count_entries("/proc/self/task")};
    const struct mallinfo2 heap = mallinfo2();
    now.heap_bytes = heap.uordblks + heap.hblkhd;
    return now;
}

/* The first run lets pools and caches fill, and modes be chosen. */
static void expect_no_growth(void (*repeat)(uint32_t), uint32_t count) {
    repeat(count < WARMING_TURNS ? count : WARMING_TURNS);
    const usage before = measure();
    repeat(count);
    const usage after = measure();
    /* A byte a turn is less than any leak, and covers a thread's first scratch memory. So are
     * eight, which cover NVIDIA's OpenGL: its heap rises and falls by 3 MB during millions of
     * launches. */
    const size_t slack_bytes =
        is_cpu() ? HEAP_SLACK_BYTES + (size_t)count : DRIVER_SLACK_BYTES + 8 * (size_t)count;
    assert_in_range(after.heap_bytes, 0, before.heap_bytes + slack_bytes);
    if (!getenv("RUNNEL_TEST_IN_QEMU")) /* which itself grows with threads and loaded code */
        assert_in_range(after.resident_bytes, 0, before.resident_bytes + RESIDENT_SLACK_BYTES);
    assert_in_range(after.descriptors, 0, before.descriptors);
    assert_in_range(after.threads, 0, before.threads);
}

static void launch(uint32_t count) {
    rn_kernel *kernel = NULL;
    rn_buffer *buffer = NULL;
    uint32_t last = 0;
    ASSERT_OK(rn_program_find_kernel(program, "count_up", &kernel));
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){RN_U32, .extent = {64}}, &buffer));
    for (uint32_t i = 0; i < count; i++)
        ASSERT_OK(RN_LAUNCH(kernel, RN_GLOBAL(64), buffer, 1U));
    ASSERT_OK(rn_buffer_read(NULL, buffer, 63 * sizeof last, sizeof last, &last));
    assert_int_equal(last, count);
    rn_buffer_release(buffer);
}

/* Otherwise they would start at whichever short launch happens to be slow. */
static void start_threads(void) {
    const size_t count = 1 << 24;
    rn_kernel *kernel = NULL;
    rn_buffer *buffer = NULL;
    ASSERT_OK(rn_program_find_kernel(program, "count_up", &kernel));
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){RN_U32, .extent = {count}}, &buffer));
    ASSERT_OK(RN_LAUNCH(kernel, RN_GLOBAL(count), buffer, 1U));
    rn_buffer_release(buffer);
}

static void a_million_launches(void **state) {
    (void)state;
    if (is_cpu())
        start_threads();
    expect_no_growth(launch, scaled(LAUNCHES));
}

static void run_errands(uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        ASSERT_OK(errand_run((errand)(i % ERRAND_COUNT), device, program));
}

static void ten_thousand_cycles(void **state) {
    (void)state;
    expect_no_growth(run_errands, scaled(CYCLES));
}

static void open_devices(uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        ASSERT_OK(errand_run_afresh((errand)(i % ERRAND_COUNT)));
}

static void devices_and_programs_come_and_go(void **state) {
    (void)state;
    if (is_cpu())
        expect_no_growth(open_devices, DEVICE_CYCLES);
    else
        test_skip("other drivers keep memory of their own for each device");
}

static uint8_t byte_at(rn_buffer *buffer, size_t offset_bytes) {
    uint8_t byte = 0;
    ASSERT_OK(rn_buffer_read(NULL, buffer, offset_bytes, 1, &byte));
    return byte;
}

/* Only a few pages are touched. */
static void offsets_pass_4_gib(void **state) {
    (void)state;
    const size_t step = (size_t)1 << 29, last = 8 * step, size_bytes = last + 100;
    if (size_bytes > rn_device_describe(device)->max_buffer_bytes || scaled(2) != 2)
        test_skip("the device has no room for a buffer of more than 4 GiB");
    rn_kernel *kernel = NULL;
    rn_buffer *buffer = NULL, *end = NULL;
    ASSERT_OK(rn_program_find_kernel(program, "mark_far_apart", &kernel));
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){RN_U8, .extent = {size_bytes}}, &buffer));
    ASSERT_OK(rn_buffer_slice(buffer, last + 1, 99, &end));
    ASSERT_OK(rn_buffer_fill(NULL, buffer, last, 100, "d", 1));
    ASSERT_OK(RN_LAUNCH(kernel, RN_GLOBAL(9), buffer, step));
    ASSERT_OK(RN_LAUNCH(kernel, RN_GLOBAL(99), end, 1U));
    ASSERT_OK(rn_buffer_copy(NULL, buffer, 1, buffer, last, 100));
    for (size_t i = 0; i < 8; i++)
        assert_int_equal(byte_at(buffer, i * step), i + 1);
    assert_int_equal(byte_at(buffer, last), 'd' + 9);
    assert_int_equal(byte_at(end, 98), 'd' + 99);
    assert_int_equal(byte_at(buffer, 100), 'd' + 99);
    rn_buffer_release(end);
    rn_buffer_release(buffer);
}

int main(void) {
    const struct CMUnitTest endurance[] = {
        cmocka_unit_test(a_million_launches), cmocka_unit_test(ten_thousand_cycles),
        cmocka_unit_test(devices_and_programs_come_and_go), cmocka_unit_test(offsets_pass_4_gib)};
    mallopt(M_ARENA_MAX, 1); /* a thread's new arena would count as growth */
    device = test_open_device();
    const int failures = errand_load_program(device, &program) != RN_OK ||
                         cmocka_run_group_tests(endurance, NULL, NULL);
    rn_program_release(program);
    rn_device_release(device);
    return failures;
}
