/* Mipmaps, against exact areas and sRGB's own formulas in doubles. */
#include "fixture.h"

#include <math.h>
#include <string.h>

static double to_light(double coded) {
    return coded / 255 <= 0.04045 ? coded / 255 / 12.92 : pow((coded / 255 + 0.055) / 1.055, 2.4);
}

static double to_coded(double light) {
    return 255 * (light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055);
}

/* How much of pixel `large` of `extent` the next level's pixel `small` covers. */
static double coverage(size_t extent, size_t large, size_t small) {
    double scale = (double)extent / (double)rn_bc_level_extent(extent, 1);
    return fmax(0, fmin((double)large + 1, (double)(small + 1) * scale) -
                       fmax((double)large, (double)small * scale));
}

static double exact_mean(picture *image, const rn_bc_desc *desc, size_t x, size_t y,
                         size_t channel) {
    bool has_alpha = image->channels % 2 == 0, is_signed = desc->format >= RN_BC4_SIGNED;
    bool is_colour =
        desc->format <= RN_BC3 && !desc->is_linear && channel < image->channels - has_alpha;
    double sum = 0, total = 0;
    for (size_t row = 2 * y; row < 2 * y + 3 && row < image->height; row++) {
        for (size_t column = 2 * x; column < 2 * x + 3 && column < image->width; column++) {
            const unsigned char *pixel = pixel_of(image, column, row);
            double weight = coverage(image->width, column, x) * coverage(image->height, row, y);
            weight *= is_colour && has_alpha ? pixel[image->channels - 1] + 1e-9 : 1;
            double value = is_signed ? (signed char)pixel[channel] : pixel[channel];
            sum += weight * (is_colour ? to_light(value) : value);
            total += weight;
        }
    }
    return is_colour ? to_coded(sum / total) : sum / total;
}

static void check_means(const rn_bc_desc *desc, uint32_t channels) {
    static const size_t sizes[][2] = {{128, 6}, {141, 7}, {1, 9}, {70, 1}, {3, 3}, {2, 5}, {1, 1}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        picture image = {sizes[i][0], sizes[i][1], channels, {0}};
        seeded random = {i};
        seeded_fill(&random, image.bytes, sizeof image.bytes);
        for (size_t at = channels - 1; at < sizeof image.bytes; at += channels)
            image.bytes[at] = seeded_chance(&random, 50) ? 0 : image.bytes[at];
        picture half = halve(&image, desc, placing_of(is_thorough ? i : 0));
        for (size_t at = 0; at < half.width * half.height * channels; at++) {
            double wanted = exact_mean(&image, desc, at / channels % half.width,
                                       at / channels / half.width, at % channels);
            double got =
                desc->format >= RN_BC4_SIGNED ? (signed char)half.bytes[at] : half.bytes[at];
            if (fabs(got - wanted) > 0.6)
                test_fail("%zu x %zu x %u: byte %zu is %g, not %g", image.width, image.height,
                          channels, at, got, wanted);
        }
    }
}

static void a_level_is_the_mean_over_each_area(void **state) {
    (void)state;
    for (uint32_t channels = is_thorough ? 1 : 2; channels <= 4; channels++)
        check_means(&(rn_bc_desc){.format = RN_BC3}, channels);
    check_means(&(rn_bc_desc){.format = RN_BC3, .is_linear = true}, 4);
    check_means(&(rn_bc_desc){.format = RN_BC5_SIGNED}, 2);
}

static void a_flat_colour_never_drifts(void **state) {
    (void)state;
    picture image = {512, 2, 4, {0}}, wanted = {256, 1, 4, {0}};
    for (size_t at = 0; at < image.width * image.height * 4; at++)
        wanted.bytes[at / 8 % 256 * 4 + at % 4] = image.bytes[at] =
            (unsigned char)(at / 8 + at % 4 * 50);
    picture half = halve(&image, &(rn_bc_desc){0}, placing_of(0));
    expect_same(&half, &wanted, 0, "flat squares");
}

static void hidden_colours_do_not_bleed(void **state) {
    (void)state;
    picture image = {4, 1, 4, {0, 0, 0, 2, 255, 255, 255, 0, 0, 0, 0, 255, 255, 255, 255, 255}};
    picture wanted = {2, 1, 4, {0, 0, 0, 1, 188, 188, 188, 255}};
    picture half = halve(&image, &(rn_bc_desc){0}, placing_of(0));
    expect_same(&half, &wanted, 0, "black beside white");
}

static void levels_follow_one_another(void **state) {
    (void)state;
    rn_bc_desc one = {.format = RN_BC3, .quality = RN_BC_FAST}, all = one, three = one;
    all.level_count = RN_BC_ALL_LEVELS;
    three.level_count = 3;
    ASSERT_OK(rn_queue_create(device, &all.queue));
    picture image = scenery(133, 21, 4);
    encoded chain = encode(&image, &all, placing_of(0)),
            start = encode(&image, &three, placing_of(0));
    rn_queue_release(all.queue);
    assert_memory_equal(&start, &chain, rn_bc_size_bytes(RN_BC3, 133, 21, 3));
    assert_int_equal(rn_bc_level_count(133, 21), 8);
    size_t offset_bytes = 0;
    for (uint32_t level = 0; level < 8; level++) {
        size_t size_bytes = (image.width + 3) / 4 * ((image.height + 3) / 4) * 16;
        assert_int_equal(rn_bc_size_bytes(RN_BC3, 133, 21, level), offset_bytes);
        encoded alone = encode(&image, &one, placing_of(0));
        assert_memory_equal(chain.bytes + offset_bytes, alone.bytes, size_bytes);
        offset_bytes += size_bytes;
        image = halve(&image, &one, placing_of(0));
    }
}

int test_mipmaps(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_is_the_mean_over_each_area),
        cmocka_unit_test(a_flat_colour_never_drifts),
        cmocka_unit_test(hidden_colours_do_not_bleed),
        cmocka_unit_test(levels_follow_one_another),
    };
    return RUN_GROUP("bc_mipmaps", tests);
}
