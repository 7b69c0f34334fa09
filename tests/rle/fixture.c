/* The run-length tests' program:  test_rle [wide] [GROUP...] */
#include "fixture.h"

#include "support/guarded.h"

#include <stdio.h>
#include <unistd.h>

enum {
    MAX_HELD = 256
};

rn_device *device;
bool is_wide;

static struct held {
    void *memory;
    rn_buffer *view;
    guarded guards;
} held[MAX_HELD];
static size_t held_count;

static struct held *hold(void) {
    assert_true(held_count < MAX_HELD);
    held[held_count] = (struct held){0};
    return &held[held_count++];
}

int release_all(void **state) {
    (void)state;
    bool are_intact = true;
    for (; held_count; held_count--) {
        struct held *last = &held[held_count - 1];
        rn_buffer_release(last->view);
        if (last->guards.view) {
            are_intact &= guarded_read(&last->guards, last->memory);
            guarded_release(&last->guards);
        }
        free(last->memory);
    }
    assert_true(are_intact);
    return 0;
}

bool can_encode(void) {
    return rn_device_describe(device)->features & RN_FEATURE_COMPUTE;
}

void require_encoding(void) {
    if (!can_encode())
        test_skip("encoding needs compute");
}

void *memory(size_t count, size_t item_bytes) {
    return hold()->memory = test_zeroed(count + 1, item_bytes);
}

static rn_buffer *placed_buffer(rn_buffer_desc desc, guarded_place place) {
    const size_t element_bytes =
        desc.element_bytes ? desc.element_bytes : rn_scalar_bytes(desc.scalar);
    size_t count = desc.extent[0];
    for (size_t axis = 1; axis < RN_MAX_RANK; axis++)
        count *= desc.extent[axis] || axis < desc.rank ? desc.extent[axis] : 1;
    struct held *made = hold();
    made->memory = memset(test_zeroed(count + 1, element_bytes), UNWRITTEN, count * element_bytes);
    made->guards = guarded_create(device, &(guarded_desc){desc.data ? desc.data : made->memory,
                                                          element_bytes, count, place, 0});
    desc.data = NULL;
    ASSERT_OK(rn_buffer_view(made->guards.view, 0, &desc, &made->view));
    return made->view;
}

rn_buffer *buffer(rn_buffer_desc desc) {
    const bool has_holes = guarded_can_place(device, GUARDED_BEFORE_HOLE);
    return placed_buffer(desc, has_holes ? GUARDED_BEFORE_HOLE : GUARDED_ALIGNED);
}

rn_buffer *shifted_buffer(rn_buffer_desc desc) {
    return placed_buffer(desc, GUARDED_SHIFTED);
}

rn_buffer *array_of(rn_scalar scalar, size_t count, const void *data) {
    return buffer((rn_buffer_desc){scalar, .extent = {count}, .data = data});
}

rn_buffer *front_of(rn_buffer *whole, size_t count) {
    struct held *made = hold();
    ASSERT_OK(rn_buffer_slice(whole, 0, count, &made->view));
    return made->view;
}

void *contents(rn_buffer *of) {
    const size_t size_bytes = rn_buffer_describe(of)->size_bytes;
    void *bytes = memory(size_bytes, 1);
    ASSERT_OK(rn_buffer_read(NULL, of, 0, size_bytes, bytes));
    return bytes;
}

void assert_starts_with(rn_buffer *of, const void *expected, size_t size_bytes) {
    assert_true(size_bytes <= rn_buffer_describe(of)->size_bytes);
    const unsigned char *got = contents(of), *wanted = expected;
    for (size_t i = 0; i < size_bytes; i++)
        if (got[i] != wanted[i])
            test_fail("byte %zu of %zu is %d, not %d", i, size_bytes, got[i], wanted[i]);
}

void assert_unwritten_from(rn_buffer *of, size_t offset_bytes) {
    const unsigned char *got = contents(of);
    for (size_t i = offset_bytes; i < rn_buffer_describe(of)->size_bytes; i++)
        if (got[i] != UNWRITTEN)
            test_fail("byte %zu was written; the output ends at %zu", i, offset_bytes);
}

void assert_refused(rn_status status, rn_status expected, const char *words) {
    if (status != expected || !strstr(rn_error_message(), words))
        test_fail("wanted status %d with \"%s\"; got %d with \"%s\"", expected, words, status,
                  status ? rn_error_message() : "");
}

/* Neighbours differ in a single bit, so that a comparison which misses a byte shows. */
unsigned char *runny_elements(seeded *random, size_t count, size_t element_bytes,
                              uint32_t longest) {
    unsigned char *elements = memory(count, element_bytes), value[16];
    seeded_fill(random, value, sizeof value);
    for (size_t i = 0, left = 0; i < count; i++, left--) {
        if (!left) {
            left = 1 + seeded_below(random, longest);
            value[seeded_below(random, (uint32_t)element_bytes)] ^= 1 << seeded_below(random, 8);
        }
        memcpy(elements + i * element_bytes, value, element_bytes);
    }
    return elements;
}

const char *shared_file(const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", SHARED_DATA, name);
    if (access(path, R_OK) != 0)
        test_skip("%s is absent", path);
    return path;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*run)(void);
    } groups[] = {{"runs", test_runs}, {"masks", test_masks}, {"packets", test_packets},
                  {"tiff", test_tiff}, {"rnl", test_rnl},     {"huge", test_huge}};
    is_wide = argc > 1 && strcmp(argv[1], "wide") == 0;
    device = test_open_device();
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        bool is_wanted = argc == 1 + is_wide;
        for (int word = 1; word < argc; word++)
            is_wanted |= strcmp(argv[word], groups[i].name) == 0;
        failures += is_wanted ? groups[i].run() : 0;
    }
    rn_device_release(device);
    return failures != 0;
}
