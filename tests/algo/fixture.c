/* Arrays on both sides, with guards. */
#include "fixture.h"
#include "support/seeded.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_ARRAYS = 512,
    GUARD_BYTES = 256,
    PATTERN = 0xa5,
    SEAL = 0x5ea1,
};

typedef struct held_array {
    array array;
    rn_buffer *whole;
    unsigned char *host; /* of the whole */
} held_array;

static held_array held[MAX_ARRAYS];
static size_t held_count;
static seeded random_bits = {1};

const char step_source[] =
    "typedef struct { uint scale, shift, seal; } step;\n"
    "step then(step a, step b) {\n"
    "    return (step){a.scale * b.scale, a.shift * b.scale + b.shift, a.seal & b.seal};\n"
    "}\n";

step step_then(step a, step b) {
    return (step){a.scale * b.scale, a.shift * b.scale + b.shift, a.seal & b.seal};
}

const size_t *test_lengths(void) {
    static const size_t lengths[] = {5000011, 1048577, 1048576, 262145, 70001, 16385,   16384,
                                     4097,    2048,    2047,    1000,   257,   64,      33,
                                     32,      31,      2,       1,      0,     SIZE_MAX};
    return lengths + (is_wide ? 0 : 4);
}

bool has_compute(void) {
    const char *schedule = getenv("RUNNEL_SCHEDULE");
    return rn_device_describe(device)->features & RN_FEATURE_COMPUTE &&
           !(schedule && strcmp(schedule, "gathers") == 0);
}

array array_blank(rn_scalar scalar, size_t element_bytes, size_t count, size_t skew) {
    assert_true(held_count < MAX_ARRAYS);
    held_array *h = &held[held_count++];
    const size_t front_bytes = GUARD_BYTES + skew * element_bytes;
    const size_t whole_bytes = front_bytes + count * element_bytes + GUARD_BYTES;
    *h = (held_array){.host = memset(test_zeroed(whole_bytes, 1), PATTERN, whole_bytes)};
    h->array.bytes = h->host + front_bytes;
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){.extent = {whole_bytes}, .data = h->host},
                               &h->whole));
    const rn_buffer_desc desc = {
        .scalar = scalar,
        .components = scalar ? (uint32_t)(element_bytes / rn_scalar_bytes(scalar)) : 1,
        .element_bytes = (uint32_t)element_bytes,
        .extent = {count}};
    ASSERT_OK(rn_buffer_view(h->whole, front_bytes, &desc, &h->array.buffer));
    return h->array;
}

array array_of(rn_scalar scalar, size_t count) {
    return array_blank(scalar, rn_scalar_bytes(scalar), count, 0);
}

static size_t size_of(array a) {
    return rn_buffer_describe(a.buffer)->size_bytes;
}

void array_upload(array a) {
    ASSERT_OK(rn_buffer_write(NULL, a.buffer, 0, size_of(a), a.bytes));
}

void array_download(array a) {
    ASSERT_OK(rn_buffer_read(NULL, a.buffer, 0, size_of(a), a.bytes));
}

array array_random(rn_scalar scalar, size_t count) {
    const array a = array_of(scalar, count);
    seeded_fill(&random_bits, a.bytes, size_of(a));
    array_upload(a);
    return a;
}

array array_keys(size_t count) {
    const array a = array_of(RN_U32, count);
    for (size_t i = 0, key = 0; i < count; key = (key + 1) % 3) {
        const uint32_t most = seeded_below(&random_bits, 1000) ? 12 : 40000;
        for (uint32_t left = 1 + seeded_below(&random_bits, most); left && i < count; left--)
            a.u32[i++] = (uint32_t)key;
    }
    array_upload(a);
    return a;
}

array array_steps(size_t count) {
    const array a = array_blank(RN_UNTYPED, sizeof(step), count, 0);
    for (size_t i = 0; i < count; i++)
        a.steps[i] = (step){(uint32_t)seeded_bits(&random_bits) | 1,
                            (uint32_t)seeded_bits(&random_bits), SEAL};
    array_upload(a);
    return a;
}

void array_check(array a, const char *file, int line) {
    const held_array *h = held;
    while (h->array.buffer != a.buffer)
        h++;
    const size_t whole_bytes = rn_buffer_describe(h->whole)->size_bytes;
    unsigned char *got = test_zeroed(whole_bytes, 1);
    ASSERT_OK(rn_buffer_read(NULL, h->whole, 0, whole_bytes, got));
    size_t at = 0;
    while (at < whole_bytes && got[at] == h->host[at])
        at++;
    const unsigned found = at < whole_bytes ? got[at] : 0;
    free(got);
    const rn_buffer_info *info = rn_buffer_describe(a.buffer);
    if (at < whole_bytes)
        test_fail("%s:%d: element %td of %zu has the byte %#x, not %#x", file, line,
                  (h->host + at - a.u8) / (ptrdiff_t)info->element_bytes, info->element_count,
                  found, h->host[at]);
}

int arrays_release(void **state) {
    (void)state;
    while (held_count) {
        const held_array *h = &held[--held_count];
        rn_buffer_release(h->array.buffer);
        rn_buffer_release(h->whole);
        free(h->host);
    }
    return 0;
}

void assert_refused(rn_status status, rn_status expected, const char *message_part) {
    if (status != expected || !strstr(rn_error_message(), message_part))
        test_fail("expected status %d and \"%s\", but got %d and \"%s\"", expected, message_part,
                  status, status ? rn_error_message() : "");
}

void assert_none(rn_input input, const char *condition) {
    uint64_t count = 1;
    ASSERT_OK(RN_COUNT(input, condition, &count));
    assert_int_equal(count, 0);
}
