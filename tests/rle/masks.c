/* COCO masks, against a plain encoder. outside.py checks the same with pycocotools. */
#include "fixture.h"

typedef struct batch {
    size_t width, height, count;
    unsigned char *pixels;
} batch;

typedef struct encoded {
    uint64_t *list_offsets, *string_offsets;
    uint32_t *lists;
    char *strings;
} encoded;

static size_t list_of(const batch *masks, size_t mask, uint32_t *counts) {
    size_t run = 0;
    for (size_t x = 0; x < masks->width; x++)
        for (size_t y = 0; y < masks->height; y++) {
            run += (masks->pixels[(mask * masks->height + y) * masks->width + x] != 0) != run % 2;
            counts[run]++;
        }
    return run + 1;
}

static size_t string_of(const uint32_t *counts, size_t run_count, char *string) {
    size_t size = 0;
    for (size_t run = 0; run < run_count; run++) {
        int64_t number = (int64_t)counts[run] - (run > 2 ? counts[run - 2] : 0);
        for (; number < -16 || number > 15; number = (number - (number & 31)) / 32)
            string[size++] = (char)('0' + 32 + (number & 31));
        string[size++] = (char)('0' + (number & 31));
    }
    return size;
}

static encoded encode_plainly(const batch *masks) {
    const size_t most = masks->count * (masks->width * masks->height + 1);
    encoded e = {memory(masks->count + 1, 8), memory(masks->count + 1, 8), memory(most, 4),
                 memory(most, 2)};
    for (size_t mask = 0; mask < masks->count; mask++) {
        uint32_t *counts = e.lists + e.list_offsets[mask];
        const size_t runs = list_of(masks, mask, counts);
        e.list_offsets[mask + 1] = e.list_offsets[mask] + runs;
        e.string_offsets[mask + 1] =
            e.string_offsets[mask] + string_of(counts, runs, e.strings + e.string_offsets[mask]);
    }
    return e;
}

static rn_buffer *masks_buffer(const batch *masks, const void *data) {
    return buffer((rn_buffer_desc){
        RN_U8, .rank = 3, .extent = {masks->width, masks->height, masks->count}, .data = data});
}

static void check_encoding(const batch *masks, rn_mask_form form, const void *runs,
                           const uint64_t *offsets) {
    const rn_scalar type = form == RN_MASK_LIST ? RN_U32 : RN_U8;
    const size_t size = offsets[masks->count];
    rn_masks_desc desc = {masks_buffer(masks, masks->pixels), .form = form};
    size_t found;
    ASSERT_OK(rn_masks_encode(&desc, &found));
    assert_in_range(found, size, form == RN_MASK_LIST ? size : 7 * size);
    desc.runs = array_of(type, size, NULL);
    desc.offsets = array_of(RN_U64, masks->count + 1, NULL);
    ASSERT_OK(rn_masks_encode(&desc, &found));
    assert_int_equal(found, size);
    assert_starts_with(desc.offsets, offsets, (masks->count + 1) * sizeof *offsets);
    assert_starts_with(desc.runs, runs, size * rn_scalar_bytes(type));
}

static void check_form(const batch *masks, rn_mask_form form, const void *runs,
                       const uint64_t *offsets) {
    if (can_encode())
        check_encoding(masks, form, runs, offsets);
    const size_t pixels = masks->width * masks->height * masks->count;
    const rn_masks_desc desc = {
        masks_buffer(masks, NULL), .form = form,
        .runs = array_of(form == RN_MASK_LIST ? RN_U32 : RN_U8, offsets[masks->count], runs),
        .offsets = array_of(RN_U64, masks->count + 1, offsets),
        .set_value = form == RN_MASK_LIST ? 255 : 0};
    unsigned char *expected = memory(pixels, 1);
    for (size_t i = 0; i < pixels; i++)
        expected[i] = !masks->pixels[i] ? 0 : desc.set_value ? desc.set_value : 1;
    ASSERT_OK(rn_masks_decode(&desc));
    assert_starts_with(desc.masks, expected, pixels);
}

/* In turn: a disc, noise, all set, none set, and a few specks. */
static batch make_batch(size_t width, size_t height, size_t count) {
    seeded random = {width + height};
    const batch masks = {width, height, count, memory(width * height, count)};
    for (size_t i = 0; i < width * height * count; i++) {
        const double x = (double)(i % width) / (double)width - 0.4;
        const double y = (double)(i / width % height) / (double)height - 0.6;
        const bool is_set[] = {x * x + y * y < 0.17, seeded_chance(&random, 50), true, false,
                               seeded_below(&random, 3000) == 0};
        masks.pixels[i] =
            is_set[i / (width * height) % COUNT_OF(is_set)] ? (unsigned char)(1 << i % 8) : 0;
    }
    return masks;
}

static void batches_come_back(void **state) {
    (void)state;
    static const size_t shapes[][3] = {{1, 1, 5},    {64, 32, 5}, {133, 97, 6},
                                       {1, 3000, 5}, {700, 1, 5}, {7, 2049, 5},
                                       {28, 28, 90}, {5, 5, 0},   {640, 427, 1}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const batch masks = make_batch(shapes[i][0], shapes[i][1], shapes[i][2]);
        const encoded e = encode_plainly(&masks);
        check_form(&masks, RN_MASK_LIST, e.lists, e.list_offsets);
        check_form(&masks, RN_MASK_STRING, e.strings, e.string_offsets);
        release_all(NULL);
    }
}

static const batch two_small = {.width = 4, .height = 3, .count = 2};

static void empty_runs_join_their_neighbours(void **state) {
    (void)state;
    const size_t count = 200000;
    uint32_t *counts = memory(count, sizeof *counts);
    counts[1] = 2, counts[1001] = 2, counts[1002] = 3, counts[150001] = 5;
    counts[count - 3] = 12;
    const rn_masks_desc desc = {masks_buffer(&two_small, NULL), .form = RN_MASK_LIST,
                                .runs = array_of(RN_U32, count, counts),
                                .offsets = array_of(RN_U64, 3, (uint64_t[]){0, count - 3, count})};
    ASSERT_OK(rn_masks_decode(&desc));
    assert_starts_with(desc.masks, (unsigned char[24]){1, 1, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1}, 24);
}

static void check_bad_string(const char *second, const char *message) {
    char both[64] = "<";
    strncat(both, second, sizeof both - 2);
    const rn_masks_desc desc = {masks_buffer(&two_small, NULL),
                                .runs = array_of(RN_U8, strlen(both), both),
                                .offsets = array_of(RN_U64, 3, (uint64_t[]){0, 1, strlen(both)})};
    assert_refused(rn_masks_decode(&desc), RN_ERROR_DATA, message);
}

static void check_bad_lists(const uint32_t counts[4], const uint64_t offsets[3],
                            const char *message) {
    const rn_masks_desc desc = {masks_buffer(&two_small, NULL), .form = RN_MASK_LIST,
                                .runs = array_of(RN_U32, 4, counts),
                                .offsets = array_of(RN_U64, 3, offsets)};
    assert_refused(rn_masks_decode(&desc), RN_ERROR_DATA, message);
}

static void bad_masks_are_named(void **state) {
    (void)state;
    check_bad_string("", "mask 1 is truncated");
    check_bad_string("56", "mask 1 is truncated");
    check_bad_string("58", "counts more than its pixels");
    check_bad_string("=O", "mask 1 has a negative count");
    check_bad_string("119N2", "mask 1 has a negative count");
    check_bad_string("5 7", "mask 1 has a character");
    check_bad_string("5p", "mask 1 has a character");
    check_bad_string("57P", "cut off");
    check_bad_string("\\PPPPP4", "too large"); /* 2^32 + 12 */
    check_bad_string("\\PPPPPPPPPPPPPPPPPPP0", "too large");
    const uint32_t good[] = {5, 7, 1, 11};
    check_bad_lists((uint32_t[]){5, 7, UINT32_MAX, 13}, (uint64_t[]){0, 2, 4}, "mask 1 has a neg");
    check_bad_lists(good, (uint64_t[]){0, 2, 5}, "entry 1 of the offset table");
    check_bad_lists(good, (uint64_t[]){2, 0, 2}, "entry 0 of the offset table");
    check_bad_lists(good, (uint64_t[]){0, UINT64_MAX, 4}, "entry 0 of the offset table");
}

static void random_strings_stay_in_bounds(void **state) {
    (void)state;
    seeded random = {11};
    const batch masks = make_batch(40, 70, 3);
    const encoded e = encode_plainly(&masks);
    const size_t size = e.string_offsets[masks.count];
    rn_masks_desc desc = {masks_buffer(&masks, NULL), .runs = array_of(RN_U8, size, e.strings),
                          .offsets = array_of(RN_U64, 4, e.string_offsets)};
    for (int trial = 0; trial < (is_wide ? 2000 : 40); trial++) {
        const size_t at = seeded_below(&random, (uint32_t)size);
        const char other = (char)('0' + (e.strings[at] - '0' + 1 + trial % 15) % 64);
        ASSERT_OK(rn_buffer_write(NULL, desc.runs, at, 1, &other));
        assert_int_equal(rn_masks_decode(&desc), RN_ERROR_DATA);
        ASSERT_OK(rn_buffer_write(NULL, desc.runs, at, 1, &e.strings[at]));
    }
}

static void a_small_output_gives_a_size_that_is_enough(void **state) {
    (void)state;
    require_encoding();
    const batch masks = make_batch(50, 60, 1);
    const encoded e = encode_plainly(&masks);
    const size_t rooms[] = {3, e.string_offsets[1] - 1};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        const rn_masks_desc desc = {masks_buffer(&masks, masks.pixels),
                                    .runs = array_of(RN_U8, rooms[i], NULL),
                                    .offsets = array_of(RN_U64, 2, NULL)};
        size_t size;
        assert_refused(rn_masks_encode(&desc, &size), RN_ERROR_ARGUMENT, "too small");
        assert_true(size >= e.string_offsets[1]);
        assert_unwritten_from(desc.runs, 0);
    }
}

static void layers_of_a_texture_are_masks(void **state) {
    (void)state;
    require_encoding();
    const batch masks = make_batch(21, 40, 2);
    const encoded e = encode_plainly(&masks);
    rn_masks_desc desc = {.runs = array_of(RN_U8, e.string_offsets[2], e.strings),
                          .offsets = array_of(RN_U64, 3, e.string_offsets)};
    const rn_texture_desc layers = {RN_TEXTURE_2D_ARRAY, RN_ORDER_R, .extent = {21, 40, 2}};
    ASSERT_OK(rn_texture_create(device, &layers, &desc.texture));
    ASSERT_OK(rn_masks_decode(&desc));
    desc.runs = array_of(RN_U8, e.string_offsets[2], NULL);
    ASSERT_OK(rn_masks_encode(&desc, NULL));
    assert_starts_with(desc.runs, e.strings, e.string_offsets[2]);
    rn_texture_release(desc.texture);
}

int test_masks(void) {
    const struct CMUnitTest tests[] = {
        RLE_TEST(batches_come_back),
        RLE_TEST(empty_runs_join_their_neighbours),
        RLE_TEST(bad_masks_are_named),
        RLE_TEST(random_strings_stay_in_bounds),
        RLE_TEST(a_small_output_gives_a_size_that_is_enough),
        RLE_TEST(layers_of_a_texture_are_masks),
    };
    return test_run_group(device, "masks", tests, COUNT_OF(tests));
}
