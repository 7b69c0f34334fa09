/* Runs the groups that the arguments name. Two more words change the groups after them:
 *     long      64-bit positions at every length
 *     reversed  tiles start from the last, so that each must give up waiting */
#include "sort/fixture.h"

#include "algo/store.h"
#include "runtime/objects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_KEPT = 256
};

rn_device *device;

static void *memories[MOST_KEPT];
static rn_buffer *buffers[MOST_KEPT];
static size_t memory_count, buffer_count;

void *new_memory(size_t count, size_t item_bytes) {
    assert_true(memory_count < MOST_KEPT);
    return memories[memory_count++] = test_zeroed(count + 1, item_bytes);
}

static rn_buffer **next_buffer(void) {
    assert_true(buffer_count < MOST_KEPT);
    return &buffers[buffer_count++];
}

static rn_buffer *create(rn_buffer_desc desc) {
    rn_buffer **buffer = next_buffer();
    ASSERT_OK(rn_buffer_create(device, &desc, buffer));
    return *buffer;
}

rn_buffer *new_buffer(rn_scalar scalar, size_t count, const void *data) {
    return create((rn_buffer_desc){scalar, .extent = {count}, .data = data});
}

rn_buffer *new_structs(size_t element_bytes, size_t count, const void *data) {
    return create((rn_buffer_desc){
        .element_bytes = (uint32_t)element_bytes, .extent = {count}, .data = data});
}

rn_buffer *new_slice(rn_buffer *buffer, size_t first, size_t count) {
    rn_buffer **slice = next_buffer();
    ASSERT_OK(rn_buffer_slice(buffer, first, count, slice));
    return *slice;
}

void *contents_of(rn_buffer *buffer) {
    const size_t size_bytes = rn_buffer_describe(buffer)->size_bytes;
    void *bytes = new_memory(size_bytes, 1);
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, size_bytes, bytes));
    return bytes;
}

int tidy_up(void **state) {
    (void)state;
    while (memory_count)
        free(memories[--memory_count]);
    while (buffer_count)
        rn_buffer_release(buffers[--buffer_count]);
    return 0;
}

void expect_contents(rn_buffer *buffer, const void *expected, const char *what) {
    const rn_buffer_info *info = rn_buffer_describe(buffer);
    const unsigned char *got = contents_of(buffer), *wanted = expected;
    for (size_t i = 0; i < info->size_bytes; i++)
        if (got[i] != wanted[i])
            test_fail("%s: element %zu of %zu has the byte %u, not %u", what,
                      i / info->element_bytes, info->element_count, got[i], wanted[i]);
}

void expect_refusal(rn_status status, const char *phrase) {
    if (status == RN_OK || !strstr(rn_error_message(), phrase))
        test_fail("expected \"%s\", but got: %s", phrase, status ? rn_error_message() : "success");
}

static long double from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const long double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                             : exponent     ? ldexpl(1024 + fraction, exponent - 25)
                                            : ldexpl(fraction, -24);
    return bits >> 15 ? -size : size;
}

long double number_at(rn_scalar scalar, const void *array, size_t i) {
    switch (scalar) {
    case RN_I8: return ((const int8_t *)array)[i];
    case RN_U8: return ((const uint8_t *)array)[i];
    case RN_I16: return ((const int16_t *)array)[i];
    case RN_U16: return ((const uint16_t *)array)[i];
    case RN_I32: return ((const int32_t *)array)[i];
    case RN_U32: return ((const uint32_t *)array)[i];
    case RN_I64: return ((const int64_t *)array)[i];
    case RN_U64: return ((const uint64_t *)array)[i];
    case RN_F16: return from_half(((const uint16_t *)array)[i]);
    case RN_F32: return ((const float *)array)[i];
    default: return ((const double *)array)[i];
    }
}

typedef struct ordering {
    const long double *keys;
    int direction;
} ordering;

static int compare(const void *left, const void *right, void *context) {
    const ordering *by = context;
    const uint32_t i = *(const uint32_t *)left, j = *(const uint32_t *)right;
    const long double a = by->keys[i], b = by->keys[j];
    const int sign = isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a > b) - (a < b);
    return sign ? sign * by->direction : (i > j) - (i < j);
}

uint32_t *stable_order(const long double *keys, size_t count, bool is_descending) {
    uint32_t *order = new_memory(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare, &(ordering){keys, is_descending ? -1 : 1});
    return order;
}

void *in_order(const void *array, size_t element_bytes, const uint32_t *order, size_t count) {
    char *ordered = new_memory(count, element_bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(ordered + i * element_bytes, (const char *)array + order[i] * element_bytes,
               element_bytes);
    return ordered;
}

static algo_tuning *tuning_of_device(void) {
    rn_algo_trim(device); /* makes its store */
    return &((algo_store *)device->attachment)->tuning;
}

static int use_long_positions(void) {
    tuning_of_device()->is_always_long = true;
    return 0;
}

static int reverse_tiles(void) {
    algo_tuning *tuning = tuning_of_device();
    tuning->reverses_tiles = true;
    tuning->patience = 1;
    return 0;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*run)(void);
    } groups[] = {
        {"numbers", run_number_tests},
        {"types", run_type_tests},
        {"wide", run_wide_tests},
        {"comparators", run_comparator_tests},
        {"shapes", run_shape_tests},
        {"searches", run_search_tests},
        {"histograms", run_histogram_tests},
        {"ranges", run_range_tests},
        {"huge", run_huge_tests},
        {"long", use_long_positions},
        {"reversed", reverse_tiles},
    };
    device = test_open_device();
    int failures = 0, found = 0;
    for (int i = 1; i < argc; i++)
        for (size_t g = 0; g < COUNT_OF(groups); g++)
            if (strcmp(argv[i], groups[g].name) == 0) {
                failures += groups[g].run();
                found++;
            }
    rn_device_release(device);
    return failures || !found || found < argc - 1;
}
