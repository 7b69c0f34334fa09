/* .rnl images: the bytes of the specification, rectangles, and damage. */
#include "rnl_model.h"
#include "support/files.h"

static size_t pixel_bytes_of(const rn_rnl_header *header) {
    return header->channels * rn_scalar_bytes(header->scalar);
}

/* Squares of 64 take turns at being noisy, flat, striped and speckled, which needs each kind of
 * block. sample.rnl holds this picture, so it must never change. */
static unsigned char *picture(const rn_rnl_header *header) {
    const size_t pixel_bytes = pixel_bytes_of(header);
    unsigned char *pixels = memory((size_t)header->width * header->height, pixel_bytes),
                  *at = pixels;
    for (uint32_t y = 0; y < header->height; y++)
        for (uint32_t x = 0; x < header->width; x++) {
            const uint32_t shades[] = {y / 9 + x / 50, 200, x / 5 + y, 7 * x + 13 * y * y + 1};
            const uint32_t shade = shades[(x / 64 + 2 * (y / 64)) % 4];
            for (size_t k = 0; k < pixel_bytes; k++)
                *at++ = (unsigned char)(k == shade % pixel_bytes ? shade : k);
        }
    return pixels;
}

static rn_buffer *bytes_buffer(size_t size_bytes, const void *data) {
    return array_of(RN_U8, size_bytes, data);
}

static void check_region(const rn_rnl_header *header, const unsigned char *pixels, rn_buffer *file,
                         rn_region region) {
    const size_t pixel_bytes = pixel_bytes_of(header), row_bytes = region.size[0] * pixel_bytes;
    unsigned char *expected = memory(region.size[1], row_bytes + 1);
    for (size_t y = 0; y < region.size[1]; y++)
        memcpy(expected + y * row_bytes,
               pixels + ((region.origin[1] + y) * header->width + region.origin[0]) * pixel_bytes,
               row_bytes);
    const rn_rnl_desc desc = {bytes_buffer(region.size[1] * row_bytes, NULL), .file = file,
                              .region = &region};
    ASSERT_OK(rn_rnl_decode(&desc));
    assert_starts_with(desc.pixels, expected, region.size[1] * row_bytes);
}

/* Gives the header with the block width that was chosen. */
static rn_rnl_header check_encoding(rn_rnl_header header, const unsigned char *pixels) {
    const size_t size_bytes = (size_t)header.width * header.height * pixel_bytes_of(&header);
    const rn_rnl_desc desc = {bytes_buffer(size_bytes, pixels),
                              .file = array_of(RN_U32, rn_rnl_bound(&header) / 4 + 1, NULL),
                              .header = &header};
    size_t file_bytes;
    ASSERT_OK(rn_rnl_encode(&desc, &file_bytes));
    assert_true(file_bytes <= rn_rnl_bound(&header));
    ASSERT_OK(rn_rnl_read_header(contents(desc.file), file_bytes, &header));
    const model_file expected = model_write(&header, pixels);
    assert_int_equal(file_bytes, expected.size_bytes);
    assert_starts_with(desc.file, expected.words, file_bytes);
    assert_unwritten_from(desc.file, file_bytes);
    return header;
}

static void check_image(rn_rnl_header header) {
    const unsigned char *pixels = picture(&header);
    const uint32_t width = header.width, height = header.height;
    if (can_encode())
        header = check_encoding(header, pixels);
    else if (!header.block_width)
        header.block_width = 64;
    const model_file expected = model_write(&header, pixels);
    rn_buffer *file = bytes_buffer(expected.size_bytes, expected.words);
    check_region(&header, pixels, file, (rn_region){.size = {width, height, 1}});
    seeded random = {width};
    for (int trial = 0; trial < 5; trial++) {
        const uint32_t x = seeded_below(&random, width), y = seeded_below(&random, height);
        check_region(&header, pixels, file,
                     (rn_region){{x, y},
                                 {seeded_below(&random, width - x + 1),
                                  1 + seeded_below(&random, height - y), 1}});
    }
    release_all(NULL);
}

static void check_pixel_type(rn_scalar scalar, uint32_t channels) {
    static const uint32_t shapes[][3] = {{1, 1, 0},    {259, 131, 0},  {1, 5000, 0},
                                         {9001, 2, 0}, {200, 150, 16}, {128, 128, 0}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_image((rn_rnl_header){shapes[i][0], shapes[i][1], scalar, channels,
                                    .block_width = shapes[i][2]});
}

static void files_are_as_specified_and_come_back(void **state) {
    (void)state;
    check_pixel_type(RN_U8, 1);
    check_pixel_type(RN_U8, 3);
    check_pixel_type(RN_F32, 4);
    for (uint32_t size = 2; is_wide && size < 16; size++)
        check_pixel_type(RN_UNTYPED, size);
}

static void the_sample_of_version_1_opens(void **state) {
    (void)state;
    const source_file *sample = &test_files[0];
    rn_rnl_header header;
    ASSERT_OK(rn_rnl_read_header(sample->bytes, sample->length, &header));
    const rn_rnl_header expected = {135, 70, RN_U8, 3, 64, .file_bytes = sample->length};
    assert_true(header.width == expected.width && header.height == expected.height &&
                header.scalar == expected.scalar && header.channels == expected.channels &&
                header.file_bytes == expected.file_bytes);
    check_region(&header, picture(&expected), bytes_buffer(sample->length, sample->bytes),
                 (rn_region){.size = {135, 70, 1}});
}

static void noise_grows_by_under_one_percent(void **state) {
    (void)state;
    const size_t least_bytes = 20480;
    seeded random = {9};
    for (int trial = 0; trial < 20000; trial++) {
        const uint32_t width = 1 + seeded_below(&random, 1U << trial % 16);
        const uint32_t height = (uint32_t)(least_bytes / width) + 1 + seeded_below(&random, 70);
        const size_t bound = rn_rnl_bound(&(rn_rnl_header){width, height, RN_U8, .channels = 1});
        if (100 * bound > (size_t)101 * width * height)
            test_fail("%u x %u may take %zu bytes", width, height, bound);
    }
    require_encoding();
    unsigned char *noise = memory(333, 222);
    seeded_fill(&random, noise, 333 * 222);
    size_t file_bytes;
    rn_buffer *pixels = buffer((rn_buffer_desc){RN_U8, .extent = {333, 222}, .data = noise});
    ASSERT_OK(rn_rnl_encode(&(rn_rnl_desc){.pixels = pixels}, &file_bytes));
    assert_in_range(file_bytes, 333 * 222, 333 * 222 * 101 / 100);
}

/* Its blocks are a list, a flat one, a bitmap and a raw one. */
static const rn_rnl_header small = {128, 96, RN_U8, 1, .block_width = 64};

static rn_status decode_small(model_file file, const rn_region *region) {
    const rn_rnl_desc desc = {bytes_buffer(128 * 96, NULL),
                              .file = bytes_buffer(file.size_bytes, file.words), .region = region};
    return rn_rnl_decode(&desc);
}

static void any_flipped_bit_is_found(void **state) {
    (void)state;
    const model_file file = model_write(&small, picture(&small));
    const rn_rnl_desc desc = {bytes_buffer(128 * 96, NULL),
                              .file = bytes_buffer(file.size_bytes, file.words)};
    for (size_t at = 0; at < file.size_bytes; at += is_wide || at < 100 ? 1 : 97) {
        const unsigned char *byte = (unsigned char *)file.words + at,
                            flipped = (unsigned char)(*byte ^ 1 << at % 8);
        ASSERT_OK(rn_buffer_write(NULL, desc.file, at, 1, &flipped));
        assert_int_equal(rn_rnl_decode(&desc), RN_ERROR_DATA);
        ASSERT_OK(rn_buffer_write(NULL, desc.file, at, 1, byte));
    }
    ASSERT_OK(rn_rnl_decode(&desc));
}

static void a_rectangle_needs_only_its_own_blocks(void **state) {
    (void)state;
    const unsigned char *pixels = picture(&small);
    const model_file file = model_write(&small, pixels);
    uint32_t *table = file.words + MODEL_HEADER_WORDS;
    memset(file.words + table[0] / 4, 0xff, table[6] - table[0]);
    memset(table, 0xff, 6 * sizeof *table);
    check_region(&small, pixels, bytes_buffer(file.size_bytes, file.words),
                 (rn_region){{3, 64}, {125, 30, 1}});
    assert_refused(decode_small(file, &(rn_region){{70, 63}, {1, 2, 1}}), RN_ERROR_DATA,
                   "block 1 ");
    assert_refused(decode_small(file, &(rn_region){{70, 63}, {59, 2, 1}}), RN_ERROR_ARGUMENT,
                   "not inside");
}

static void check_bad_header(size_t word, uint32_t value, const char *message) {
    const model_file file = model_write(&small, picture(&small));
    file.words[word] = value;
    model_seal_header(file);
    assert_refused(decode_small(file, NULL), RN_ERROR_DATA, message);
}

static void bad_headers_are_named(void **state) {
    (void)state;
    check_bad_header(1, 0x0a1a0a0a, "signature");
    check_bad_header(2, 0x01020002, "version 2");
    check_bad_header(2, 0x050a0001, "1 to 16 bytes");
    check_bad_header(2, 0x010c0001, "type of a channel");
    check_bad_header(3, 13, "block width");
    check_bad_header(4, 0, "width and height");
    check_bad_header(5, INT32_MAX, "cannot hold");
    check_bad_header(7, 1, "truncated");
    check_bad_header(8, 1, "reserved");
    model_file file = model_write(&small, picture(&small));
    file.size_bytes = 36;
    assert_refused(decode_small(file, NULL), RN_ERROR_DATA, "truncated");
}

/* These files have the right checksums. */
static void check_bad_payload(uint32_t block, size_t word, uint32_t flipped) {
    const model_file file = model_write(&small, picture(&small));
    const uint32_t *entry = file.words + MODEL_HEADER_WORDS + 3 * block;
    file.words[entry[0] / 4 + word] ^= flipped;
    model_seal_block(file, block, entry[3] - entry[0]);
    assert_refused(decode_small(file, NULL), RN_ERROR_DATA, "has runs that");
}

static void check_bad_entry(uint32_t block, size_t word, uint32_t added) {
    const model_file file = model_write(&small, picture(&small));
    file.words[MODEL_HEADER_WORDS + 3 * block + word] += added;
    assert_refused(decode_small(file, NULL), RN_ERROR_DATA, "has a table entry");
}

static void bad_blocks_are_named(void **state) {
    (void)state;
    check_bad_payload(0, 0, 50);           /* a listed start of zero */
    check_bad_payload(0, 1, 0x800);        /* out of order */
    check_bad_payload(0, 2, 0x80000000);   /* past the block */
    check_bad_payload(2, 0, 3);            /* the first pixel starts no run */
    check_bad_payload(2, 5, 2);            /* one start too many */
    check_bad_entry(0, 0, 2);              /* not aligned */
    check_bad_entry(0, 0, UINT32_MAX - 3); /* inside the table */
    check_bad_entry(3, 0, 4);              /* past the end */
    check_bad_entry(1, 1, 0xffff);
    check_bad_entry(2, 1, 1U << 28);   /* no such kind */
    check_bad_entry(2, 1, 0x8000000);  /* more runs than pixels */
    check_bad_entry(3, 1, 0xffff0000); /* a raw block that lacks a pixel */
}

static void textures_keep_their_type(void **state) {
    (void)state;
    require_encoding();
    const rn_rnl_header shape = {70, 66, RN_F32, .channels = 4};
    const size_t size_bytes = 70 * 66 * 16;
    rn_texture_desc texture = {.type = RN_CHANNEL_F32, .extent = {70, 66}, .data = picture(&shape)};
    rn_rnl_desc desc = {.file = array_of(RN_U32, 100, NULL)};
    ASSERT_OK(rn_texture_create(device, &texture, &desc.texture));
    size_t file_bytes;
    assert_refused(rn_rnl_encode(&desc, &file_bytes), RN_ERROR_ARGUMENT, "too small");
    assert_unwritten_from(desc.file, 0);
    desc.file = bytes_buffer(file_bytes, NULL);
    ASSERT_OK(rn_rnl_encode(&desc, NULL));
    rn_rnl_header header;
    ASSERT_OK(rn_rnl_read_header(contents(desc.file), file_bytes, &header));
    assert_true(header.scalar == RN_F32 && header.channels == 4 && header.width == 70);

    ASSERT_OK(rn_texture_fill(NULL, desc.texture, NULL, &(rn_color){.f = {0}}));
    desc.header = &header;
    ASSERT_OK(rn_rnl_decode(&desc));
    void *texels = memory(size_bytes, 1);
    ASSERT_OK(rn_texture_read(NULL, desc.texture, NULL, texels, NULL));
    assert_memory_equal(texels, texture.data, size_bytes);
    rn_texture_release(desc.texture);
}

int test_rnl(void) {
    const struct CMUnitTest tests[] = {
        RLE_TEST(files_are_as_specified_and_come_back),
        RLE_TEST(the_sample_of_version_1_opens),
        RLE_TEST(noise_grows_by_under_one_percent),
        RLE_TEST(any_flipped_bit_is_found),
        RLE_TEST(a_rectangle_needs_only_its_own_blocks),
        RLE_TEST(bad_headers_are_named),
        RLE_TEST(bad_blocks_are_named),
        RLE_TEST(textures_keep_their_type),
    };
    return test_run_group(device, "rnl", tests, COUNT_OF(tests));
}
