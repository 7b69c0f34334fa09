/* Encoding, judged by the model's decoding. */
#include "fixture.h"

#include <math.h>
#include <string.h>

static const rn_bc_quality QUALITIES[] = {RN_BC_FAST, RN_BC_DEFAULT, RN_BC_BEST};

#define EACH_QUALITY(desc) for (size_t q = 0; q < 3 && ((desc).quality = QUALITIES[q], 1); q++)

static picture round_trip(const picture *image, const rn_bc_desc *desc) {
    picture back = *image;
    model_decode(encode(image, desc, placing_of(0)).bytes, desc->format, &back);
    return back;
}

static uint64_t squared_error(const picture *a, const picture *b, size_t channel, bool is_signed) {
    uint64_t sum = 0;
    for (size_t at = channel; at < a->width * a->height * a->channels; at += a->channels) {
        int missed = is_signed ? (signed char)a->bytes[at] - (signed char)b->bytes[at]
                               : a->bytes[at] - b->bytes[at];
        sum += (uint64_t)(missed * missed);
    }
    return sum;
}

static double psnr(const picture *a, const picture *b, size_t first, size_t count, bool is_signed) {
    double sum = 0;
    for (size_t c = first; c < first + count; c++)
        sum += (double)squared_error(a, b, c, is_signed);
    return 10 * log10(255.0 * 255.0 * (double)(a->width * a->height * count) / sum);
}

static void set_alpha(picture *image, unsigned char alpha) {
    for (size_t at = 3; at < sizeof image->bytes; at += 4)
        image->bytes[at] = alpha;
}

static picture signed_scenery(size_t width, size_t height, uint32_t channels) {
    picture image = scenery(width, height, channels);
    for (size_t at = 0; at < sizeof image.bytes; at++)
        image.bytes[at] ^= 0x80;
    return image;
}

/* The floors are 0.05 dB under what the encoders reach. */
static void check_floors(const picture *image, rn_bc_format format, size_t first, size_t count,
                         const double floors[3]) {
    rn_bc_desc desc = {.format = format};
    EACH_QUALITY (desc) {
        picture back = round_trip(image, &desc);
        double reached = psnr(image, &back, first, count, format >= RN_BC4_SIGNED);
        if (reached < floors[q])
            test_fail("%s at quality %d reaches %.3f dB, under %.2f", rn_bc_format_name(format),
                      desc.quality, reached, floors[q]);
    }
}

static void each_quality_reaches_its_floor(void **state) {
    (void)state;
    static const double colours[] = {33.44, 33.80, 33.93}, ramps[] = {39.98, 41.14, 41.41};
    picture image = scenery(143, 38, 4);
    check_floors(&image, RN_BC3, 0, 3, colours);
    check_floors(&image, RN_BC3, 3, 1, ramps);
    set_alpha(&image, 255);
    check_floors(&image, RN_BC1, 0, 3, colours);
    image = signed_scenery(143, 38, 2);
    check_floors(&image, RN_BC5_SIGNED, 0, 2, ramps);
}

static unsigned char representable(seeded *random, size_t channel) {
    uint32_t bits = channel == 1 ? 6 : 5, code = seeded_below(random, 1U << bits);
    return (unsigned char)(code << (8 - bits) | code >> (2 * bits - 8));
}

/* Fills each block with pixels from a few that `make` gives for it. */
static picture few_to_a_block(uint32_t kinds,
                              void (*make)(seeded *random, unsigned char choices[][4])) {
    picture image = {144, 40, 4, {0}};
    seeded random = {kinds};
    for (size_t block = 0; block < MAX_PIXELS / 16; block++) {
        unsigned char choices[8][4] = {{0}};
        make(&random, choices);
        for (size_t i = 0; i < 16; i++)
            memcpy(pixel_of(&image, block % 36 * 4 + i % 4, block / 36 * 4 + i / 4),
                   choices[seeded_below(&random, kinds)], 4);
    }
    return image;
}

static void make_far_apart(seeded *random, unsigned char choices[][4]) {
    for (size_t c = 0; c < 8; c++)
        choices[c / 4][c % 4] = c % 4 == 3 ? 255 : representable(random, c % 4);
    choices[1][1] = choices[0][1] < 128 ? 255 : 0;
}

static void make_any_flat(seeded *random, unsigned char choices[][4]) {
    seeded_fill(random, choices[0], 3);
    choices[0][3] = 255;
}

/* Text and drawings depend on it. */
static void flat_and_two_colour_blocks_are_exact(void **state) {
    (void)state;
    rn_bc_desc desc = {.format = RN_BC1};
    EACH_QUALITY (desc) {
        for (uint32_t kinds = 1; kinds <= 2; kinds++) {
            picture image = few_to_a_block(kinds, make_far_apart), back = round_trip(&image, &desc);
            expect_same(&back, &image, 0, "5:6:5 colours");
        }
        picture image = few_to_a_block(1, make_any_flat), back = round_trip(&image, &desc);
        expect_same(&back, &image, desc.quality == RN_BC_FAST ? 2 : 1, "any flat colour");
    }
}

static void make_any_opaque(seeded *random, unsigned char choices[][4]) {
    uint32_t reach = 2U << seeded_below(random, 8), lowest = seeded_below(random, 257 - reach);
    for (size_t i = 0; i < 32; i++)
        choices[i / 4][i % 4] =
            (unsigned char)(i % 4 == 3 ? 255 : lowest + seeded_below(random, reach));
}

static void opaque_noise_gets_no_holes(void **state) {
    (void)state;
    rn_bc_desc desc = {.format = RN_BC1};
    EACH_QUALITY (desc) {
        for (uint32_t kinds = 2; kinds <= 8; kinds++) {
            picture image = few_to_a_block(kinds, make_any_opaque),
                    back = round_trip(&image, &desc);
            assert_int_equal(squared_error(&image, &back, 3, false), 0);
        }
    }
}

static void make_close_alphas(seeded *random, unsigned char choices[][4]) {
    uint32_t lowest = seeded_below(random, 249);
    for (uint32_t i = 0; i < 8; i++)
        choices[i][3] = (unsigned char)(lowest + seeded_below(random, 8));
}

static void make_extreme_alphas(seeded *random, unsigned char choices[][4]) {
    uint32_t reach = 2U << seeded_below(random, 8);
    for (uint32_t i = 0; i < 8; i++)
        choices[i][3] = (unsigned char)seeded_below(random, i ? reach : 1);
    for (uint32_t i = seeded_below(random, 9); i < 8; i++)
        choices[7 - i][3] ^= 255;
}

static void alpha_keeps_its_extremes_and_its_gentle_slopes(void **state) {
    (void)state;
    rn_bc_desc desc = {.format = RN_BC3};
    EACH_QUALITY (desc) {
        picture image = few_to_a_block(8, make_close_alphas), back = round_trip(&image, &desc);
        expect_same(&back, &image, 0, "alphas within 8 of each other");
        image = few_to_a_block(8, make_extreme_alphas);
        back = round_trip(&image, &desc);
        for (size_t at = 3; at < sizeof image.bytes; at += 4)
            if (image.bytes[at] == 0 || image.bytes[at] == 255)
                assert_int_equal(back.bytes[at], image.bytes[at]);
    }
}

static void bc2_takes_the_nearest_alpha(void **state) {
    (void)state;
    picture image = {16, 16, 4, {0}}, wanted = image;
    for (size_t alpha = 0; alpha < 256; alpha++) {
        image.bytes[4 * alpha + 3] = (unsigned char)alpha;
        wanted.bytes[4 * alpha + 3] = (unsigned char)((alpha + 8) / 17 * 17);
    }
    picture back = round_trip(&image, &(rn_bc_desc){.format = RN_BC2, .quality = RN_BC_FAST});
    expect_same(&back, &wanted, 0, "BC2");
}

/* From none to all of a block's pixels are hidden, and their colours are noise. */
static void hidden_pixels_become_holes_and_do_not_count(void **state) {
    (void)state;
    rn_bc_desc desc = {.format = RN_BC1, .alpha_cutoff = 77};
    picture image = few_to_a_block(2, make_far_apart), wanted = image;
    seeded random = {1};
    for (size_t i = 0; i < MAX_PIXELS; i++) {
        bool is_hidden = seeded_below(&random, 35) < i % 144 / 4;
        if (is_hidden) {
            seeded_fill(&random, image.bytes + 4 * i, 3);
            memset(wanted.bytes + 4 * i, 0, 4);
        }
        image.bytes[4 * i + 3] = is_hidden ? 76 : 77;
    }
    EACH_QUALITY (desc) {
        picture back = round_trip(&image, &desc);
        expect_same(&back, &wanted, 0, "holes");
    }
    desc.alpha_cutoff = 0;
    image = scenery(40, 12, 4);
    picture back = round_trip(&image, &desc);
    for (size_t at = 3; at < image.width * image.height * 4; at += 4)
        assert_int_equal(back.bytes[at], image.bytes[at] < 128 ? 0 : 255);
}

static void the_lowest_signed_value_means_the_next(void **state) {
    (void)state;
    picture image = {4, 1, 2, {0x80, 0x7f, 0x81, 0x80, 0x7f, 0x7f, 0x80, 0x80}};
    picture wanted = {4, 1, 2, {0x81, 0x7f, 0x81, 0x81, 0x7f, 0x7f, 0x81, 0x81}};
    rn_bc_desc desc = {.format = RN_BC5_SIGNED};
    EACH_QUALITY (desc) {
        picture back = round_trip(&image, &desc);
        expect_same(&back, &wanted, 0, "signed limits");
    }
}

/* The RGBA of whole blocks that `image` stands for. */
static picture spelled_out(picture *image, const rn_bc_desc *desc) {
    picture rgba = {(image->width + 3) / 4 * 4, (image->height + 3) / 4 * 4, 4, {0}};
    bool is_grey = image->channels == 1 || (image->channels == 2 && desc->format <= RN_BC3);
    bool has_alpha = image->channels % 2 == 0 && !desc->ignores_alpha;
    for (size_t i = 0; i < rgba.width * rgba.height; i++) {
        size_t x = i % rgba.width, y = i / rgba.width;
        const unsigned char *from = pixel_of(image, x < image->width ? x : image->width - 1,
                                             y < image->height ? y : image->height - 1);
        for (size_t c = 0; c < 3 && (is_grey || c < image->channels); c++)
            rgba.bytes[4 * i + c] = from[is_grey ? 0 : c];
        rgba.bytes[4 * i + 3] = has_alpha ? from[image->channels - 1] : 255;
    }
    return rgba;
}

static void check_layouts(rn_bc_desc desc, uint32_t channels) {
    static const size_t sizes[][2] = {{1, 1}, {2, 5}, {67, 6}, {128, 4}, {141, 9}, {7, 3}};
    rn_bc_desc plain = {.format = desc.format, .quality = desc.quality};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        picture image = scenery(sizes[i][0], sizes[i][1], channels),
                rgba = spelled_out(&image, &desc);
        encoded wanted = encode(&rgba, &plain, placing_of(0));
        encoded got = encode(&image, &desc, placing_of(is_thorough || channels == 3 ? i : 0));
        assert_memory_equal(&got, &wanted, sizeof got);
    }
}

static void every_layout_gives_the_same_blocks(void **state) {
    (void)state;
    for (uint32_t channels = 1; channels <= 4; channels++) {
        check_layouts((rn_bc_desc){RN_BC3, RN_BC_FAST, .ignores_alpha = channels == 4}, channels);
        for (rn_bc_format format = 0; is_thorough && rn_bc_format_name(format); format++)
            check_layouts((rn_bc_desc){format, .quality = QUALITIES[(format + channels) % 3]},
                          channels);
    }
    check_layouts((rn_bc_desc){RN_BC4, .quality = RN_BC_FAST}, 1);
}

static void a_texture_gives_the_same_blocks(void **state) {
    (void)state;
    picture image = scenery(71, 10, 4);
    rn_bc_desc desc = {.format = RN_BC3, .quality = RN_BC_FAST};
    encoded wanted = encode(&image, &desc, placing_of(0)), got = wanted;
    size_t size_bytes = rn_bc_size_bytes(desc.format, image.width, image.height, 1);
    rn_pixels pixels = {0};
    rn_buffer *blocks = buffer_of(NULL, size_bytes);
    ASSERT_OK(rn_texture_create(
        device, &(rn_texture_desc){.extent = {image.width, image.height}, .data = image.bytes},
        &pixels.texture));
    ASSERT_OK(rn_bc_encode(&pixels, blocks, &desc));
    ASSERT_OK(rn_buffer_read(NULL, blocks, 0, size_bytes, &got));
    rn_texture_release(pixels.texture);
    rn_buffer_release(blocks);
    assert_memory_equal(&got, &wanted, size_bytes);
}

static void check_comparison(picture image, rn_bc_format format) {
    rn_bc_desc desc = {.format = format, .quality = RN_BC_FAST};
    encoded blocks = encode(&image, &desc, placing_of(0));
    rn_pixels pixels = {buffer_of(image.bytes, sizeof image.bytes), image.width, image.height,
                        .channels = image.channels};
    rn_buffer *buffer = buffer_of(&blocks, sizeof blocks);
    rn_bc_error got, wanted = {.colour_pixels = image.width * image.height};
    ASSERT_OK(rn_bc_compare(&pixels, buffer, &desc, &got));
    rn_buffer_release(buffer);
    rn_buffer_release(pixels.buffer);
    picture back = image;
    model_decode(blocks.bytes, format, &back);
    for (size_t i = 0; format == RN_BC1 && i < image.width * image.height; i++) {
        if (back.bytes[4 * i + 3] == 0) {
            memset(image.bytes + 4 * i, 0, 3);
            wanted.colour_pixels--;
        }
    }
    for (size_t c = 0; c < image.channels; c++)
        wanted.squares[c] = squared_error(&image, &back, c, format >= RN_BC4_SIGNED);
    assert_memory_equal(&got, &wanted, sizeof got);
}

static void comparison_counts_the_pixels_that_show(void **state) {
    (void)state;
    check_comparison(scenery(77, 13, 4), RN_BC1);
    check_comparison(signed_scenery(77, 13, 2), RN_BC5_SIGNED);
}

int test_encoding(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_quality_reaches_its_floor),
        cmocka_unit_test(flat_and_two_colour_blocks_are_exact),
        cmocka_unit_test(opaque_noise_gets_no_holes),
        cmocka_unit_test(alpha_keeps_its_extremes_and_its_gentle_slopes),
        cmocka_unit_test(bc2_takes_the_nearest_alpha),
        cmocka_unit_test(hidden_pixels_become_holes_and_do_not_count),
        cmocka_unit_test(the_lowest_signed_value_means_the_next),
        cmocka_unit_test(every_layout_gives_the_same_blocks),
        cmocka_unit_test(a_texture_gives_the_same_blocks),
        cmocka_unit_test(comparison_counts_the_pixels_that_show),
    };
    return RUN_GROUP("bc_encoding", tests);
}
