/* What the codec refuses, and what it says. */
#include "fixture.h"

#include <string.h>

static void expect_refusal(rn_status status, const char *part) {
    assert_int_equal(status, RN_ERROR_ARGUMENT);
    if (!strstr(rn_error_message(), part))
        test_fail("\"%s\" lacks \"%s\"", rn_error_message(), part);
}

static void bad_pixels_are_refused(void **state) {
    (void)state;
    rn_buffer *image = buffer_of(NULL, 256), *blocks = buffer_of(NULL, 32);
    rn_texture *integers = NULL, *solid = NULL;
    ASSERT_OK(rn_texture_create(device, &(rn_texture_desc){.type = RN_CHANNEL_U8, .extent = {4, 4}},
                                &integers));
    ASSERT_OK(
        rn_texture_create(device, &(rn_texture_desc){RN_TEXTURE_3D, .extent = {4, 4, 4}}, &solid));
    const struct {
        rn_pixels pixels;
        const char *message;
    } cases[] = {
        {{.width = 8}, "a buffer or a texture"},
        {{image, 0, .height = 8}, "outside the limits"},
        {{image, SIZE_MAX / 2 + 2, .height = 2}, "outside the limits"},
        {{image, 8, 8, .channels = 5}, "1 to 4 channels"},
        {{image, 8, 8, .row_bytes = 31}, "row_bytes is 31"},
        {{image, 8, 3, .row_bytes = SIZE_MAX / 2 + 1}, "row_bytes"},
        {{image, 8, 8, .row_bytes = 33}, "need 263 bytes"},
        {{image, 9, 8, .channels = 3}, "take 48 bytes as BC1"},
        {{blocks, 2, .height = 2}, "overlap"},
        {{image, 8, 8, .reserved = {1}}, "reserved"},
        {{.texture = integers}, "not integers"},
        {{.texture = solid}, "only 2D"},
        {{.texture = solid, .width = 4}, "take no buffer"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        expect_refusal(rn_bc_encode(&cases[i].pixels, blocks, NULL), cases[i].message);
        expect_refusal(rn_bc_decode(blocks, &cases[i].pixels, NULL), cases[i].message);
        expect_refusal(rn_bc_compare(&cases[i].pixels, blocks, NULL, &(rn_bc_error){0}),
                       cases[i].message);
    }
    rn_texture_release(integers);
    rn_texture_release(solid);
    rn_buffer_release(image);
    rn_buffer_release(blocks);
}

static void bad_requests_are_refused(void **state) {
    (void)state;
    rn_pixels pixels = {buffer_of(NULL, 256), 8, .height = 8};
    rn_buffer *blocks = buffer_of(NULL, 32);
    const struct {
        rn_bc_desc desc;
        const char *message;
    } cases[] = {
        {{.format = (rn_bc_format)FORMAT_COUNT}, "no block format"},
        {{.quality = 3}, "no quality"},
        {{.mode = 3}, "no mode"},
        {{.alpha_cutoff = 256}, "past 255"},
        {{.level_count = 5}, "cannot have 5 levels"},
        {{.level_count = RN_BC_ALL_LEVELS}, "take 56 bytes as BC1 with mipmaps"},
        {{.reserved = {1}}, "reserved"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_refusal(rn_bc_encode(&pixels, blocks, &cases[i].desc), cases[i].message);
    expect_refusal(rn_bc_encode(&pixels, NULL, NULL), "null");
    expect_refusal(rn_bc_encode(NULL, blocks, NULL), "a buffer or a texture");
    expect_refusal(rn_bc_halve(&pixels, &(rn_pixels){blocks, 4, .height = 2}, NULL),
                   "has 4 x 4 pixels");
    expect_refusal(rn_bc_halve(&pixels, &(rn_pixels){pixels.buffer, 4, .height = 4}, NULL),
                   "overlap");
    assert_int_equal(rn_bc_size_bytes(RN_BC1, 0, 4, 1), 0);
    assert_int_equal(rn_bc_size_bytes(RN_BC3, RN_BC_MAX_EXTENT, RN_BC_MAX_EXTENT, 1),
                     (size_t)1 << 40);
    rn_buffer_release(pixels.buffer);
    rn_buffer_release(blocks);
}

int test_arguments(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_pixels_are_refused),
        cmocka_unit_test(bad_requests_are_refused),
    };
    return RUN_GROUP("bc_arguments", tests);
}
