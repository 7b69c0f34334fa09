/* DDS headers, written and read, by the offsets and numbers of the specification. */
#include "support/test.h"

#include <runnel/dds.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIZE = 4,
    HEIGHT = 12,
    WIDTH = 16,
    LINEAR_SIZE = 20,
    DEPTH = 24,
    LEVELS = 28,
    FORMAT_FLAGS = 80,
    CODE = 84,
    CAPS2 = 112,
    DXGI = 128,
    DIMENSION = 132,
    ARRAY_SIZE = 140,
    ALPHA_MODE = 144,
};

typedef struct file {
    unsigned char bytes[8192];
    size_t header_bytes;
} file;

static file file_for(rn_dds_desc desc) {
    file made = {0};
    ASSERT_OK(rn_dds_write_header(&desc, made.bytes, &made.header_bytes));
    return made;
}

static uint32_t word_at(const file *from, size_t offset) {
    uint32_t word = 0;
    memcpy(&word, from->bytes + offset, sizeof word);
    return word;
}

static rn_dds_desc parsed(const file *from) {
    rn_dds_desc desc;
    ASSERT_OK(rn_dds_parse(from->bytes, sizeof from->bytes, &desc));
    return desc;
}

static void every_format_has_its_code_and_its_number(void **state) {
    (void)state;
    static const char *const codes[] = {"DXT1", "DXT3", "DXT5", "ATI1", "ATI2", "BC4S", "BC5S"};
    static const uint32_t numbers[] = {71, 74, 77, 80, 83, 81, 84},
                          sizes[] = {64, 128, 128, 64, 128, 64, 128};
    for (rn_bc_format format = 0; format <= RN_BC5_SIGNED; format++) {
        file legacy = file_for((rn_dds_desc){format, 13, .height = 7});
        assert_int_equal(legacy.header_bytes, 128);
        assert_memory_equal(legacy.bytes + CODE, codes[format], 4);
        assert_int_equal(word_at(&legacy, WIDTH), 13);
        assert_int_equal(word_at(&legacy, HEIGHT), 7);
        assert_int_equal(word_at(&legacy, LINEAR_SIZE), sizes[format]);
        assert_int_equal(parsed(&legacy).format, format);
        bool is_srgb = format <= RN_BC3;
        file modern =
            file_for((rn_dds_desc){format, 13, 7, .is_srgb = is_srgb, .has_dx10_header = !is_srgb});
        assert_int_equal(modern.header_bytes, 148);
        assert_int_equal(word_at(&modern, DXGI), numbers[format] + is_srgb);
        assert_int_equal(parsed(&modern).format, format);
        assert_int_equal(parsed(&modern).is_srgb, is_srgb);
    }
    file premultiplied = file_for((rn_dds_desc){RN_BC3, 4, 4, .is_premultiplied = true});
    assert_memory_equal(premultiplied.bytes + CODE, "DXT4", 4);
    assert_true(parsed(&premultiplied).is_premultiplied);
    premultiplied = file_for((rn_dds_desc){RN_BC1, 4, 4, .is_premultiplied = true});
    assert_int_equal(word_at(&premultiplied, ALPHA_MODE), 2);
    assert_true(parsed(&premultiplied).is_premultiplied);
}

static void expect_offset(rn_dds_desc written, uint32_t image, uint32_t level,
                          size_t offset_bytes) {
    file made = file_for(written);
    rn_dds_desc desc = parsed(&made);
    rn_dds_surface surface;
    ASSERT_OK(rn_dds_locate(&desc, image, level, &surface));
    assert_int_equal(desc.shape, written.shape);
    assert_int_equal(surface.offset_bytes, offset_bytes);
    assert_int_equal(surface.width, 8 >> level);
}

/* The levels of 8 x 8 pixels take 32, 8, 8 and 8 bytes. */
static void surfaces_lie_where_each_shape_puts_them(void **state) {
    (void)state;
    rn_dds_desc desc = {RN_BC1, 8, 8, .level_count = RN_BC_ALL_LEVELS};
    expect_offset(desc, 0, 2, 128 + 40);
    desc.shape = RN_DDS_CUBE;
    expect_offset(desc, 5, 1, 128 + 5 * 56 + 32);
    desc.image_count = 12;
    expect_offset(desc, 11, 0, 148 + 11 * 56);
    desc.shape = RN_DDS_2D;
    expect_offset(desc, 11, 3, 148 + 11 * 56 + 48);
    desc.shape = RN_DDS_VOLUME;
    expect_offset(desc, 2, 2, 128 + 12 * 32 + 6 * 8 + 2 * 8);
    rn_dds_surface surface;
    assert_int_equal(rn_dds_locate(&desc, 3, 2, &surface), RN_ERROR_ARGUMENT);
    assert_int_equal(rn_dds_locate(&desc, 0, 4, &surface), RN_ERROR_ARGUMENT);
}

/* The copy has just that size, so that a sanitiser sees any read past it. */
static void expect_damage(const file *from, size_t size_bytes, const char *message) {
    unsigned char *copy = memcpy(test_zeroed(size_bytes, 1), from->bytes, size_bytes);
    rn_dds_desc desc;
    rn_status status = rn_dds_parse(copy, size_bytes, &desc);
    free(copy);
    if (status != RN_ERROR_DATA || !strstr(rn_error_message(), message))
        test_fail("expected \"%s\", but got status %d: %s", message, status, rn_error_message());
}

static void a_file_that_is_cut_anywhere_is_refused(void **state) {
    (void)state;
    file made = file_for((rn_dds_desc){RN_BC1, 8, 8, RN_BC_ALL_LEVELS, 2, .has_dx10_header = true});
    for (size_t size_bytes = 0; size_bytes < 148 + 2 * 56; size_bytes++)
        expect_damage(&made, size_bytes, size_bytes < 4 ? "not a DDS" : "cut short");
    ASSERT_OK(rn_dds_parse(made.bytes, 148 + 2 * 56, &(rn_dds_desc){0}));
}

static void hostile_headers_are_refused_by_name(void **state) {
    (void)state;
    static const struct {
        bool is_dx10;
        size_t offset;
        uint32_t word;
        const char *message;
    } cases[] = {
        {false, 0, 0x20534443, "not a DDS"},
        {false, SIZE, 0, "its size as 0"},
        {false, WIDTH, 0, "outside the limits"},
        {false, HEIGHT, 0xffffffff, "outside the limits"},
        {false, HEIGHT, 1 << 20, "cut short"},
        {false, LEVELS, 5, "cannot have 5 levels"},
        {false, LEVELS, 0xffffffff, "levels"},
        {false, FORMAT_FLAGS, 0x41, "not compressed"},
        {false, CODE, 0x1b5b324a, "'J2??"},
        {false, CAPS2, 0x600, "lacks some of its faces"},
        {true, DXGI, 98, "(BC7)"},
        {true, DXGI, 0, "DXGI format is 0"},
        {true, DIMENSION, 1, "no texture"},
        {true, ARRAY_SIZE, 0x2aaaaaab, "too large"}, /* times six faces, it would wrap to 2 */
        {true, ARRAY_SIZE, 1000, "cut short"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        file made = file_for(
            (rn_dds_desc){RN_BC1, 8, 8, .shape = RN_DDS_CUBE, .has_dx10_header = cases[i].is_dx10});
        memcpy(made.bytes + cases[i].offset, &cases[i].word, sizeof cases[i].word);
        expect_damage(&made, sizeof made.bytes, cases[i].message);
    }
    file volume = file_for((rn_dds_desc){RN_BC1, 8, 8, .shape = RN_DDS_VOLUME});
    memset(volume.bytes + DEPTH, 0xff, 4);
    expect_damage(&volume, sizeof volume.bytes, "at most 65536 images");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_has_its_code_and_its_number),
        cmocka_unit_test(surfaces_lie_where_each_shape_puts_them),
        cmocka_unit_test(a_file_that_is_cut_anywhere_is_refused),
        cmocka_unit_test(hostile_headers_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
