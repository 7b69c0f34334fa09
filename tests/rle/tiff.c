/* PackBits beside libtiff: real files' strips and tiles, and a file that libtiff reads back. */
#include "fixture.h"

#include <stdio.h>
#include <sys/mman.h>
#include <tiffio.h>
#include <unistd.h>

static rn_buffer *file_buffer(const char *path) {
    enum {
        MOST_BYTES = 1 << 20
    };
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    void *bytes = memory(MOST_BYTES, 1);
    const size_t size_bytes = fread(bytes, 1, MOST_BYTES, file);
    fclose(file);
    return array_of(RN_U8, size_bytes, bytes);
}

/* All of a file's strips or tiles are one batch, straight from its tables. */
static void check_file(const char *path) {
    TIFF *tiff = TIFFOpen(path, "r");
    assert_non_null(tiff);
    const bool is_tiled = TIFFIsTiled(tiff);
    const uint32_t count = is_tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    rn_packets_desc desc = {.row_elements =
                                (size_t)(is_tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff)),
                            .packets = file_buffer(path)};
    unsigned char *expected = memory(count, desc.row_elements);
    uint64_t *offsets = memory(count, sizeof *offsets), *sizes = memory(count, sizeof *sizes);
    for (uint32_t i = 0; i < count; i++) {
        const tmsize_t read = (is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
            tiff, i, expected + desc.element_count, -1);
        assert_true(read > 0);
        desc.element_count += (size_t)read;
        offsets[i] = TIFFGetStrileOffset(tiff, i);
        sizes[i] = TIFFGetStrileByteCount(tiff, i);
    }
    TIFFClose(tiff);
    desc.offsets = array_of(RN_U64, count, offsets);
    desc.sizes = array_of(RN_U64, count, sizes);
    desc.elements = array_of(RN_U8, desc.element_count, NULL);
    ASSERT_OK(rn_packets_decode(&desc));
    assert_starts_with(desc.elements, expected, desc.element_count);
}

static void real_files_decode_as_in_libtiff(void **state) {
    (void)state;
    static const char *const names[] = {"rle/coffee.tif", "rle/copyleft.tiff", "rle/jello.tif",
                                        "rle/made_coffee_planar.tif", "rle/sm_colors_pb_tile.tif"};
    TIFFSetWarningHandler(NULL);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        check_file(shared_file(names[i]));
}

static void libtiff_reads_what_is_encoded(void **state) {
    (void)state;
    require_encoding();
    const uint32_t width = 1300, height = 20;
    seeded random = {1};
    const unsigned char *pixels = runny_elements(&random, width * height, 1, 4);
    const rn_packets_desc desc = {array_of(RN_U8, width * height, pixels), .row_elements = width,
                                  .packets = array_of(RN_U8, 2 * width * height, NULL)};
    size_t size_bytes;
    ASSERT_OK(rn_packets_encode(&desc, &size_bytes));

    const int file = memfd_create("packbits.tif", 0);
    TIFF *tiff = TIFFFdOpen(dup(file), "packbits.tif", "w");
    assert_non_null(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, height);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_PACKBITS);
    assert_true(TIFFWriteRawStrip(tiff, 0, contents(desc.packets), (tmsize_t)size_bytes) > 0);
    TIFFClose(tiff);

    assert_int_equal(lseek(file, 0, SEEK_SET), 0);
    tiff = TIFFFdOpen(file, "packbits.tif", "r");
    assert_non_null(tiff);
    unsigned char *row = memory(width, 1);
    for (uint32_t y = 0; y < height; y++) {
        assert_int_equal(TIFFReadScanline(tiff, row, y, 0), 1);
        assert_memory_equal(row, pixels + y * width, width);
    }
    TIFFClose(tiff);
}

int test_tiff(void) {
    const struct CMUnitTest tests[] = {
        RLE_TEST(real_files_decode_as_in_libtiff),
        RLE_TEST(libtiff_reads_what_is_encoded),
    };
    return test_run_group(device, "tiff", tests, COUNT_OF(tests));
}
