/* Buffers, views, copies, fills and mappings, against the same steps on host memory. */
#include "runtime/fixture.h"
#include "support/seeded.h"

#include <stdlib.h>
#include <string.h>

static rn_buffer *bytes_buffer(size_t size_bytes, const void *data) {
    return fixture_buffer((rn_buffer_desc){.extent = {size_bytes}, .data = data});
}

static unsigned char *random_bytes(size_t count) {
    unsigned char *bytes = test_zeroed(count, 1);
    seeded_fill(&(seeded){count}, bytes, count);
    return bytes;
}

static void new_buffers_are_zero_and_aligned(void **state) {
    (void)state;
    static const size_t counts[] = {0, 1, 33, 20000, 20000, 600000, 600000, 33};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        rn_buffer *buffer = NULL;
        uint64_t address = 0;
        ASSERT_OK(rn_buffer_create(fixture_device, &(rn_buffer_desc){RN_I32, .extent = {counts[i]}},
                                   &buffer));
        fixture_expect_every_int(buffer, 0);
        assert_int_equal(rn_buffer_address(buffer, &address),
                         fixture_has(RN_FEATURE_ADDRESSES) ? RN_OK : RN_ERROR_UNSUPPORTED);
        assert_true(address || !fixture_has(RN_FEATURE_ADDRESSES));
        assert_int_equal(address % rn_device_describe(fixture_device)->buffer_align_bytes, 0);
        ASSERT_OK(rn_buffer_fill(NULL, buffer, 0, counts[i] * 4, "x", 1));
        rn_buffer_release(buffer);
    }
}

static void shapes_are_described(void **state) {
    (void)state;
    const rn_buffer_info *info =
        rn_buffer_describe(fixture_buffer((rn_buffer_desc){RN_F32, 3, .extent = {5, 7}}));
    assert_int_equal(info->rank, 2);
    assert_int_equal(info->element_bytes, 16);
    assert_int_equal(info->element_count, 35);
    assert_int_equal(info->size_bytes, 560);
    assert_int_equal(info->extent[2], 1);
    info = rn_buffer_describe(fixture_buffer((rn_buffer_desc){.rank = 2, .extent = {5, 0}}));
    assert_int_equal(info->size_bytes, 0);
}

static rn_status try_buffer(rn_buffer_desc desc) {
    rn_buffer *buffer = NULL;
    const rn_status status = rn_buffer_create(fixture_device, &desc, &buffer);
    assert_null(buffer);
    return status;
}

static void bad_descriptors_are_refused(void **state) {
    (void)state;
    char byte = 0;
    ASSERT_REFUSED("rn_scalar", try_buffer((rn_buffer_desc){.scalar = (rn_scalar)12}));
    ASSERT_REFUSED("not 5", try_buffer((rn_buffer_desc){RN_U8, .components = 5}));
    ASSERT_REFUSED("float2 has 8", try_buffer((rn_buffer_desc){RN_F32, 2, .element_bytes = 4}));
    ASSERT_REFUSED("at most 4", try_buffer((rn_buffer_desc){.rank = 5}));
    ASSERT_REFUSED("axis 1", try_buffer((rn_buffer_desc){.rank = 1, .extent = {2, 2}}));
    ASSERT_REFUSED("too large", try_buffer((rn_buffer_desc){RN_I32, .extent = {SIZE_MAX / 2}}));
    ASSERT_REFUSED("reserved", try_buffer((rn_buffer_desc){.reserved = {[6] = 1}}));
    ASSERT_REFUSED("not both", try_buffer((rn_buffer_desc){.data = &byte, .host_memory = &byte}));
    ASSERT_FAILS(RN_ERROR_MEMORY, "too large", try_buffer((rn_buffer_desc){.extent = {SIZE_MAX}}));
}

static void views_share_memory(void **state) {
    (void)state;
    rn_buffer *whole = fixture_ints(6, (int32_t[]){0, 1, 2, 3, 4, 5});
    rn_buffer *middle = fixture_view(whole, 4, (rn_buffer_desc){RN_I32, .extent = {2, 2}});
    rn_buffer *inner = NULL;
    ASSERT_OK(rn_buffer_slice(middle, 1, 2, &inner));
    fixture_expect_bytes(inner, (int32_t[]){2, 3});
    ASSERT_OK(rn_buffer_write(NULL, inner, 4, 4, &(int32_t){9}));
    fixture_expect_bytes(whole, (int32_t[]){0, 1, 2, 9, 4, 5});
    ASSERT_REFUSED("do not fit", rn_buffer_write(NULL, inner, 8, 4, &(int32_t){9}));
    rn_buffer_release(inner);
    ASSERT_REFUSED("do not fit", rn_buffer_slice(middle, 3, 2, &inner));
    ASSERT_REFUSED("do not fit", rn_buffer_slice(middle, SIZE_MAX, 2, &inner));
    ASSERT_REFUSED("do not fit",
                   rn_buffer_view(middle, 16, &(rn_buffer_desc){.extent = {1}}, &inner));
}

static void bad_transfers_are_refused(void **state) {
    (void)state;
    rn_buffer *buffer = bytes_buffer(64, NULL);
    char bytes[64];
    ASSERT_REFUSED("do not fit", rn_buffer_read(NULL, buffer, 1, 64, bytes));
    ASSERT_REFUSED("too large", rn_buffer_read(NULL, buffer, SIZE_MAX, 2, bytes));
    ASSERT_REFUSED("null", rn_buffer_read(NULL, buffer, 0, 1, NULL));
    ASSERT_REFUSED("null", rn_buffer_read(NULL, NULL, 0, 1, bytes));
    ASSERT_REFUSED("overlap", rn_buffer_copy(NULL, buffer, 7, buffer, 0, 8));
    ASSERT_REFUSED("does not divide", rn_buffer_fill(NULL, buffer, 0, 7, "ab", 2));
    ASSERT_REFUSED("1 to 128", rn_buffer_fill(NULL, buffer, 0, 0, "ab", 0));
    ASSERT_REFUSED("do not fit", rn_buffer_fill(NULL, buffer, 63, 2, "ab", 2));
    rn_box_copy box = {.size = {8, 2, 1}, .from.row_bytes = 4};
    ASSERT_REFUSED("apart", rn_buffer_read_box(NULL, buffer, &box, bytes));
    box.from.row_bytes = 57;
    ASSERT_REFUSED("do not fit", rn_buffer_read_box(NULL, buffer, &box, bytes));
}

static size_t offset_in(const rn_layout *layout, const size_t size[3], size_t index) {
    return layout->offset_bytes + index % size[0] + index / size[0] % size[1] * layout->row_bytes +
           index / size[0] / size[1] * layout->slice_bytes;
}

static rn_layout random_layout(seeded *random, const size_t size[3]) {
    const size_t row_bytes = size[0] + (seeded_chance(random, 50) ? seeded_below(random, 12) : 0);
    const size_t gap_bytes = seeded_chance(random, 50) ? seeded_below(random, 40) : 0;
    return (rn_layout){seeded_below(random, 200), row_bytes, row_bytes * size[1] + gap_bytes};
}

static void boxes_move_exactly_their_bytes(void **state) {
    (void)state;
    enum {
        SIZE = 600
    };
    unsigned char *model = random_bytes(SIZE), host[SIZE], expected[SIZE];
    rn_buffer *buffer = bytes_buffer(SIZE, model);
    seeded random = {1};
    for (int round = 0; round < 500; round++) {
        rn_box_copy box = {.size = {1 + seeded_below(&random, 6), 1 + seeded_below(&random, 4),
                                    1 + seeded_below(&random, 3)}};
        box.from = random_layout(&random, box.size);
        box.to = random_layout(&random, box.size);
        const size_t count = box.size[0] * box.size[1] * box.size[2];
        bool is_read[SIZE] = {false}, overlaps = false;
        seeded_fill(&random, host, SIZE);
        memcpy(expected, host, SIZE);
        for (size_t i = 0; i < count; i++) {
            const size_t from = offset_in(&box.from, box.size, i);
            expected[offset_in(&box.to, box.size, i)] = model[from];
            is_read[from] = true;
        }
        ASSERT_OK(rn_buffer_read_box(NULL, buffer, &box, host));
        assert_memory_equal(host, expected, SIZE);

        ASSERT_OK(rn_buffer_write_box(NULL, buffer, &box, host));
        for (size_t i = 0; i < count; i++) {
            model[offset_in(&box.to, box.size, i)] = host[offset_in(&box.from, box.size, i)];
            overlaps |= is_read[offset_in(&box.to, box.size, i)];
        }
        fixture_expect_bytes(buffer, model);

        assert_int_equal(rn_buffer_copy_box(NULL, buffer, buffer, &box),
                         overlaps ? RN_ERROR_ARGUMENT : RN_OK);
        for (size_t i = 0; i < count && !overlaps; i++)
            model[offset_in(&box.to, box.size, i)] = model[offset_in(&box.from, box.size, i)];
        fixture_expect_bytes(buffer, model);
    }
    free(model);
}

static void large_copies_and_fills_are_exact(void **state) {
    (void)state;
    const size_t size_bytes = 1500007;
    unsigned char *model = random_bytes(size_bytes), *pattern = random_bytes(128);
    rn_buffer *buffer = bytes_buffer(size_bytes, model);
    ASSERT_OK(rn_buffer_copy(NULL, buffer, 750001, buffer, 3, 749000));
    memcpy(model + 750001, model + 3, 749000);
    fixture_expect_bytes(buffer, model);
    static const size_t pattern_sizes[] = {1, 2, 3, 4, 4, 24, 128};
    for (size_t i = 0; i < COUNT_OF(pattern_sizes); i++) {
        const size_t period = pattern_sizes[i], count = 1400000 / period * period;
        ASSERT_OK(rn_buffer_fill(NULL, buffer, i, count, pattern, period));
        for (size_t at = 0; at < count; at++)
            model[i + at] = pattern[at % period];
        fixture_expect_bytes(buffer, model);
    }
    free(model);
    free(pattern);
}

static void mappings_read_and_write(void **state) {
    (void)state;
    rn_buffer *buffer = fixture_ints(4, (int32_t[]){1, 2, 3, 4});
    void *mapped = NULL;
    ASSERT_OK(rn_buffer_map(NULL, buffer, 4, 8, RN_MAP_READ_WRITE, &mapped));
    int32_t *values = mapped;
    values[0] += values[1];
    ASSERT_REFUSED("mapped", rn_buffer_unmap(NULL, buffer, values + 1));
    ASSERT_OK(rn_buffer_unmap(NULL, buffer, mapped));
    fixture_expect_bytes(buffer, (int32_t[]){1, 5, 3, 4});
    ASSERT_REFUSED("do not fit", rn_buffer_map(NULL, buffer, 12, 8, RN_MAP_READ, &mapped));
    ASSERT_OK(rn_buffer_map(NULL, buffer, 0, 16, RN_MAP_READ, &mapped)); /* ended by the release */
}

static void host_memory_is_used_in_place(void **state) {
    (void)state;
    if (!fixture_has(RN_FEATURE_WRAP_HOST))
        test_skip("the device cannot use host memory in place");
    int32_t *values = test_zeroed(100, sizeof *values);
    values[99] = 5;
    rn_buffer *buffer = NULL;
    const rn_buffer_desc desc = {RN_I32, .extent = {100}, .host_memory = values};
    ASSERT_OK(rn_buffer_create(fixture_device, &desc, &buffer));
    assert_ptr_equal(rn_buffer_describe(buffer)->host_memory, values);
    ASSERT_OK(RN_LAUNCH(fixture_kernel("count_visits"), RN_GLOBAL(100), buffer));
    ASSERT_OK(rn_buffer_read(NULL, buffer, 0, 400, values));
    assert_int_equal(values[0], 1);
    assert_int_equal(values[99], 6);
    ASSERT_REFUSED("overlap", rn_buffer_read(NULL, buffer, 0, 8, values + 1));
    rn_buffer_release(buffer);
    free(values);
}

int run_buffer_tests(void) {
    const struct CMUnitTest buffers[] = {
        cmocka_unit_test(new_buffers_are_zero_and_aligned),
        cmocka_unit_test(shapes_are_described),
        cmocka_unit_test(bad_descriptors_are_refused),
        cmocka_unit_test(views_share_memory),
        cmocka_unit_test(bad_transfers_are_refused),
        cmocka_unit_test(boxes_move_exactly_their_bytes),
        cmocka_unit_test(large_copies_and_fills_are_exact),
        cmocka_unit_test(mappings_read_and_write),
        cmocka_unit_test(host_memory_is_used_in_place),
    };
    return cmocka_run_group_tests(buffers, NULL, NULL);
}
