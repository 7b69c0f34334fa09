#include "ahead/fixture.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_HELD = 80
};

rn_device *device;

static rn_buffer *buffers[MOST_HELD];
static double *lists[MOST_HELD];
static size_t buffer_count, list_count;

rn_device *fixture_open(const char *compiler) {
    rn_device *opened = NULL;
    setenv("RUNNEL_CC", compiler ? compiler : "cc", true);
    setenv("RUNNEL_CACHE_MIB", compiler ? "0" : "1024", true);
    ASSERT_OK(rn_device_open("cpu", &opened));
    return opened;
}

int fixture_set_up(void **state) {
    (void)state;
    const char *wanted = getenv("RUNNEL_CPU_ISA");
    if (rn_device_open("cpu", &device) == RN_ERROR_UNSUPPORTED)
        test_skip_program("this processor lacks %s", wanted ? wanted : "");
    rn_device_release(device);
    device = fixture_open("/nonexistent");
    return 0;
}

int fixture_tear_down(void **state) {
    (void)state;
    fixture_clear();
    rn_device_release(device);
    return 0;
}

static rn_buffer **next_buffer(void) {
    assert_true(buffer_count < MOST_HELD);
    return &buffers[buffer_count++];
}

rn_buffer *fixture_buffer(rn_device *owner, rn_buffer_desc desc) {
    rn_buffer **buffer = next_buffer();
    ASSERT_OK(rn_buffer_create(owner, &desc, buffer));
    return *buffer;
}

double *fixture_numbers(size_t count) {
    assert_true(list_count < MOST_HELD);
    return lists[list_count++] = test_zeroed(count + 1, sizeof(double));
}

double *fixture_random(size_t count, int least, int most) {
    static seeded random = {42};
    double *numbers = fixture_numbers(count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = least + (int)seeded_below(&random, (uint32_t)(most - least + 1));
    return numbers;
}

/* Integers are little-endian. */
static void store(rn_scalar type, double number, unsigned char *to) {
    const int64_t whole = (int64_t)number;
    const float single = (float)number;
    if (type == RN_F64)
        memcpy(to, &number, sizeof number);
    else if (type == RN_F32)
        memcpy(to, &single, sizeof single);
    else
        memcpy(to, &whole, rn_scalar_bytes(type));
}

rn_buffer *fixture_array(rn_scalar type, const double *numbers, size_t count) {
    const size_t bytes = rn_scalar_bytes(type);
    rn_buffer *whole = BUFFER(type, .extent = {count + 1}), **array = next_buffer();
    unsigned char *host = rn_buffer_describe(whole)->host_memory;
    for (size_t i = 0; numbers && i < count; i++)
        store(type, numbers[i], host + (i + 1) * bytes);
    ASSERT_OK(rn_buffer_slice(whole, 1, count, array));
    return *array;
}

void fixture_clear(void) {
    while (buffer_count)
        rn_buffer_release(buffers[--buffer_count]);
    while (list_count)
        free(lists[--list_count]);
}

void fixture_expect(rn_buffer *buffer, const double *numbers, size_t count) {
    const rn_buffer_info *info = rn_buffer_describe(buffer);
    const unsigned char *found = info->host_memory;
    unsigned char expected[sizeof(double)];
    assert_true(count <= info->element_count);
    for (size_t i = 0; i < count; i++, found += info->element_bytes) {
        store(info->scalar, numbers[i], expected);
        if (memcmp(found, expected, info->element_bytes) != 0)
            test_fail("%s %zu of %zu is not %g", rn_scalar_name(info->scalar), i, count,
                      numbers[i]);
    }
}

void fixture_expect_same(rn_buffer *found, rn_buffer *expected) {
    assert_memory_equal(rn_buffer_describe(found)->host_memory,
                        rn_buffer_describe(expected)->host_memory,
                        rn_buffer_describe(expected)->size_bytes);
}

void fixture_expect_no_code(rn_status status) {
    assert_int_equal(status, RN_ERROR_NO_DEVICE);
    assert_non_null(strstr(rn_error_message(), "ahead of time with `runnel compile`"));
}
