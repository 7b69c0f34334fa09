/* The examples of bc.md, rle.md and rnl.md. */
#include "docs/fixture.h"

#include <string.h>

uint32_t term(uint32_t i, uint32_t word);
#include "rnl.md/checksum"

static rn_texture *rgba_texture(size_t width, size_t height) {
    rn_texture *texture = NULL;
    ASSERT_OK(
        rn_texture_create(tested_device, &(rn_texture_desc){.extent = {width, height}}, &texture));
    return texture;
}

/* Blocks of one primary colour each lose nothing. */
static void a_photo_is_compressed(void **state) {
    (void)state;
    static uint8_t pixels[480][640][3], expected[480][640][4], shown[480][640][4];
    for (int y = 0; y < 480; y++)
        for (int x = 0; x < 640; x++) {
            const int channel = (x / 16 + y / 32) % 3;
            pixels[y][x][channel] = expected[y][x][channel] = expected[y][x][3] = 255;
        }
    rn_device *device = tested_device;
    rn_buffer *rgb = BUFFER(.extent = {sizeof pixels}, .data = pixels), *blocks = NULL;
    rn_texture *preview = rgba_texture(640, 480);
#include "bc.md/block-compressed-textures"
    ASSERT_OK(rn_texture_read(NULL, preview, NULL, shown, NULL));
    assert_memory_equal(shown, expected, sizeof shown);
}

static bool complain(const char *message) {
    test_fail("%s", message);
}

static bool decode_dds(const uint8_t *file, size_t file_bytes, rn_buffer *rgba) {
    rn_device *device = tested_device;
    rn_buffer *blocks = NULL;
#include "bc.md/dds-files"
    return true;
}

static void a_dds_file_is_decoded(void **state) {
    (void)state;
    static const uint8_t red_then_blue[8] = {0x00, 0xf8, 0x1f, 0x00, 0x04};
    uint8_t file[RN_DDS_MAX_HEADER_BYTES + sizeof red_then_blue];
    size_t header_bytes = 0;
    ASSERT_OK(
        rn_dds_write_header(&(rn_dds_desc){RN_BC1, .width = 2, .height = 1}, file, &header_bytes));
    memcpy(file + header_bytes, red_then_blue, sizeof red_then_blue);
    rn_buffer *rgba = BUFFER(.extent = {8});
    assert_true(decode_dds(file, header_bytes + sizeof red_then_blue, rgba));
    EXPECT(rgba, uint8_t, 255, 0, 0, 255, 0, 0, 255, 255);
}

static void labels_become_runs_and_come_back(void **state) {
    (void)state;
    rn_buffer *labels = LIST(RN_U8, uint8_t, 7, 7, 7, 2, 5, 5);
    rn_buffer *values = BUFFER(RN_U8, .extent = {6});
    rn_buffer *counts = LIST(RN_U32, uint32_t, 9, 9, 9, 9, 9, 9); /* too long to decode whole */
#include "rle.md/run-length-coding"
    assert_int_equal(run_count, 3);
    EXPECT(values, uint8_t, 7, 2, 5);
    EXPECT(counts, uint32_t, 3, 1, 2);
    EXPECT(labels, uint8_t, 7, 7, 7, 2, 5, 5);
}

static void masks_become_strings(void **state) {
    (void)state;
    rn_buffer *masks =
        BUFFER(RN_U8, .extent = {2, 2, 2}, .data = (uint8_t[]){0, 1, 1, 0, 1, 1, 1, 1});
    rn_buffer *characters = BUFFER(RN_U8, .extent = {64}), *offsets = BUFFER(RN_U64, .extent = {3});
#include "rle.md/coco-masks"
    assert_int_equal(size, 5);
    EXPECT(characters, char, '1', '2', '1', '0', '4');
    EXPECT(offsets, uint64_t, 0, 3, 5);
}

static void strips_are_unpacked(void **state) {
    (void)state;
    const size_t strip_bytes = 3;
    rn_buffer *file = LIST(RN_U8, uint8_t, 'I', 'I', 2, 4, 5, 6, 254, 9);
    rn_buffer *starts = LIST(RN_U64, uint64_t, 6, 2), *byte_counts = LIST(RN_U64, uint64_t, 2, 4);
    rn_buffer *pixels = BUFFER(RN_U8, .extent = {6});
#include "rle.md/packbits-and-tga-packets"
    EXPECT(pixels, uint8_t, 9, 9, 9, 4, 5, 6);
}

static void a_tile_of_an_rnl_file_is_decoded(void **state) {
    (void)state;
    static uint32_t labels[512][800], shown[256][256];
    for (uint32_t y = 0; y < 512; y++)
        for (uint32_t x = 0; x < 800; x++)
            labels[y][x] = x / 50 + y / 30 * 1000;
    rn_buffer *image = BUFFER(RN_U8, 4, .extent = {800, 512}, .data = labels);
    rn_buffer *file = BUFFER(.extent = {sizeof labels});
    rn_texture *tile = rgba_texture(256, 256);
    size_t file_bytes = 0;
#include "rnl.md/the-rnl-image-format"
    assert_int_equal(header.file_bytes, file_bytes);
    ASSERT_OK(rn_texture_read(NULL, tile, NULL, shown, NULL));
    for (int y = 0; y < 256; y++)
        assert_memory_equal(shown[y], &labels[256 + y][512], sizeof shown[y]);

    uint32_t words[10], checksum = 0;
    ASSERT_OK(rn_buffer_read(NULL, file, 0, sizeof words, words));
    for (uint32_t i = 0; i < 9; i++)
        checksum += term(i, words[i]);
    assert_int_equal(checksum, words[9]);
}

int run_codec_examples(void) {
    const struct CMUnitTest codecs[] = {
        EXAMPLE(a_photo_is_compressed),
        EXAMPLE(a_dds_file_is_decoded),
        EXAMPLE(labels_become_runs_and_come_back),
        EXAMPLE(masks_become_strings),
        EXAMPLE(strips_are_unpacked),
        EXAMPLE(a_tile_of_an_rnl_file_is_decoded),
    };
    return cmocka_run_group_tests(codecs, NULL, NULL);
}
