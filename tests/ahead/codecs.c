/* Every layout that the codecs take has code without a C compiler. test_bc and test_rle run without
 * one too, and judge the usual layouts more closely. */
#include "ahead/fixture.h"

#include <string.h>

enum {
    WIDTH = 70,
    HEIGHT = 67,
    PIXELS = WIDTH * HEIGHT,
    FORMATS = RN_BC5_SIGNED + 1,
    LAYOUTS = FORMATS * 3 * 5 * 4,
    COMPILED_STEP = 77, /* so many layouts apart, one is also compiled */
};

/* Bytes from 1 to 100, which mean the same signed or not, in runs of under 128 elements. */
static rn_buffer *runs_of(rn_device *owner, size_t element_bytes) {
    seeded random = {element_bytes};
    rn_buffer *buffer = fixture_buffer(
        owner, (rn_buffer_desc){.element_bytes = (uint32_t)element_bytes, .extent = {PIXELS}});
    unsigned char *bytes = rn_buffer_describe(buffer)->host_memory;
    memset(bytes, 50, element_bytes);
    for (size_t i = 1; i < PIXELS; i++) {
        unsigned char *element =
            memcpy(bytes + i * element_bytes, bytes + (i - 1) * element_bytes, element_bytes);
        if (i < 200 || i % 100 == 0 || seeded_chance(&random, 20)) {
            unsigned char *changed = element + seeded_below(&random, (uint32_t)element_bytes);
            *changed = (unsigned char)((*changed + seeded_below(&random, 3)) % 100 + 1);
        }
    }
    return buffer;
}

static void check_runs(uint32_t bytes, rn_scalar count_type, bool has_ends) {
    const size_t count = has_ends && rn_scalar_bytes(count_type) == 1 ? INT8_MAX : PIXELS;
    rn_buffer *values = BUFFER(.element_bytes = bytes, .extent = {count});
    const unsigned char *all = rn_buffer_describe(runs_of(device, bytes))->host_memory;
    unsigned char *kept = rn_buffer_describe(values)->host_memory;
    double *counts = fixture_numbers(count);
    size_t runs = 0, found = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || memcmp(all + i * bytes, all + (i - 1) * bytes, bytes) != 0)
            memcpy(kept + runs++ * bytes, all + i * bytes, bytes);
        counts[runs - 1] = has_ends ? (double)i + 1 : counts[runs - 1] + 1;
    }
    rn_runs_desc desc = {.elements = BUFFER(.element_bytes = bytes, .extent = {count}),
                         .values = values,
                         .counts = fixture_array(count_type, counts, runs),
                         .has_ends = has_ends};
    ASSERT_OK(rn_runs_decode(&desc, &found));
    assert_int_equal(found, count);
    assert_memory_equal(rn_buffer_describe(desc.elements)->host_memory, all, count * bytes);
    if (rn_scalar_bytes(count_type) == 1)
        return;
    desc.values = BUFFER(.element_bytes = bytes, .extent = {count});
    desc.counts = fixture_array(count_type, NULL, count);
    ASSERT_OK(rn_runs_encode(&desc, &found));
    assert_int_equal(found, runs);
    fixture_expect(desc.counts, counts, runs);
    fixture_expect_same(desc.values, values);
}

static void runs_of_every_size_and_count(void **state) {
    (void)state;
    for (uint32_t bytes = 1; bytes <= 16; bytes++) {
        for (int type = RN_I8; type <= RN_U64; type++, fixture_clear()) {
            check_runs(bytes, (rn_scalar)type, false);
            check_runs(bytes, (rn_scalar)type, true);
        }
        size_t count = 0;
        ASSERT_OK(rn_runs_encode(&(rn_runs_desc){.elements = runs_of(device, bytes)}, &count));
        assert_in_range(count, 200, PIXELS / 2);
    }
    size_t total = 0;
    ASSERT_OK(rn_runs_decode(&(rn_runs_desc){.counts = fixture_array(RN_U32, (double[]){3, 4}, 2)},
                             &total));
    assert_int_equal(total, 7);
}

static void packets_of_every_size(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 8; i++, fixture_clear()) {
        const uint32_t bytes = i / 2 + 1;
        rn_buffer *elements = runs_of(device, bytes),
                  *offsets = BUFFER(RN_U64, .extent = {HEIGHT + 1});
        rn_packets_desc desc = {elements,
                                .format = (rn_packet_format)(i % 2),
                                .element_bytes = bytes,
                                .row_elements = WIDTH,
                                .packets = BUFFER(.extent = {(size_t)5 * PIXELS}),
                                .offsets = offsets};
        ASSERT_OK(rn_packets_encode(&desc, NULL));
        desc.elements = BUFFER(.element_bytes = bytes, .extent = {PIXELS});
        desc.offsets = BUFFER(RN_U64, .extent = {HEIGHT + 1});
        ASSERT_OK(rn_packets_index(&desc, NULL));
        fixture_expect_same(desc.offsets, offsets);
        ASSERT_OK(rn_packets_decode(&desc));
        fixture_expect_same(desc.elements, elements);
    }
}

static rn_buffer *rnl_of(rn_device *owner, uint32_t bytes) {
    const rn_rnl_header header = {WIDTH, HEIGHT, RN_U8, bytes, .block_width = 64};
    const rn_rnl_desc desc = {
        runs_of(owner, bytes), .header = &header,
        .file = fixture_buffer(owner, (rn_buffer_desc){.extent = {rn_rnl_bound(&header)}})};
    ASSERT_OK(rn_rnl_encode(&desc, NULL));
    return desc.file;
}

static void rnl_pixels_of_every_size(void **state) {
    (void)state;
    for (uint32_t bytes = 1; bytes <= 16; bytes++, fixture_clear()) {
        const rn_rnl_desc desc = {BUFFER(.element_bytes = bytes, .extent = {PIXELS}),
                                  .file = rnl_of(device, bytes)};
        ASSERT_OK(rn_rnl_decode(&desc));
        fixture_expect_same(desc.pixels, runs_of(device, bytes));
    }
    rn_device *compiling = fixture_open(NULL);
    fixture_expect_same(rnl_of(device, 6), rnl_of(compiling, 6));
    rn_device_release(compiling);
}

typedef struct coded {
    rn_buffer *blocks, *decoded;
    rn_bc_error error;
} coded;

/* The caller releases its texture, if any. */
static rn_pixels pixels_in(rn_buffer *buffer, uint32_t channels, rn_bc_format format) {
    rn_pixels pixels = {buffer, WIDTH, HEIGHT, .channels = channels};
    if (channels)
        return pixels;
    const rn_texture_desc desc = {.type = format >= RN_BC4_SIGNED ? RN_CHANNEL_SNORM8
                                                                  : RN_CHANNEL_UNORM8,
                                  .extent = {WIDTH, HEIGHT},
                                  .buffer = buffer};
    pixels = (rn_pixels){0};
    ASSERT_OK(rn_texture_create(rn_buffer_describe(buffer)->device, &desc, &pixels.texture));
    return pixels;
}

/* 0 channels stands for a texture. */
static coded code_blocks(rn_device *owner, uint32_t channels, const rn_bc_desc *desc) {
    const size_t bytes = channels ? channels : 4;
    const rn_buffer_desc room = {.extent = {bytes * PIXELS * 2}};
    coded made = {fixture_buffer(owner, room), .decoded = fixture_buffer(owner, room)};
    const rn_pixels from = pixels_in(runs_of(owner, bytes), channels, desc->format),
                    to = pixels_in(made.decoded, channels, desc->format);
    ASSERT_OK(rn_bc_encode(&from, made.blocks, desc));
    ASSERT_OK(rn_bc_compare(&from, made.blocks, desc, &made.error));
    ASSERT_OK(rn_bc_decode(made.blocks, &to, desc));
    rn_texture_release(from.texture);
    rn_texture_release(to.texture);
    return made;
}

static void check_first_channel(const coded *made, size_t bytes) {
    const int8_t *before = rn_buffer_describe(runs_of(device, bytes))->host_memory;
    const int8_t *after = rn_buffer_describe(made->decoded)->host_memory;
    uint64_t squares = 0;
    for (size_t i = 0; i < PIXELS * bytes; i += bytes)
        squares += (uint64_t)((before[i] - after[i]) * (before[i] - after[i]));
    assert_int_equal(made->error.squares[0], squares);
    assert_in_range(squares, 1, 150 * PIXELS);
}

static void blocks_of_every_layout(void **state) {
    (void)state;
    rn_device *compiling = fixture_open(NULL);
    for (uint32_t i = 0; i < LAYOUTS; i++, fixture_clear()) {
        const uint32_t channels = i / 4 % 5;
        const rn_bc_desc desc = {
            (rn_bc_format)(i / 60), (rn_bc_quality)(i / 20 % 3), 2,
            .alpha_cutoff = 1,      .ignores_alpha = i & 1,      .is_linear = i & 2};
        const coded made = code_blocks(device, channels, &desc);
        check_first_channel(&made, channels ? channels : 4);
        if (i % COMPILED_STEP)
            continue;
        const coded expected = code_blocks(compiling, channels, &desc);
        fixture_expect_same(made.blocks, expected.blocks);
        fixture_expect_same(made.decoded, expected.decoded);
        assert_memory_equal(&made.error, &expected.error, sizeof made.error);
    }
    rn_device_release(compiling);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_every_size_and_count),
        cmocka_unit_test(packets_of_every_size),
        cmocka_unit_test(rnl_pixels_of_every_size),
        cmocka_unit_test(blocks_of_every_layout),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
