/* Textures as objects: creation, transfers, fills and the checks on them. */
#include "runtime/fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static rn_texture *create(rn_texture_desc desc) {
    rn_texture *texture = NULL;
    ASSERT_OK(rn_texture_create(fixture_device, &desc, &texture));
    return texture;
}

static void expect_texels(rn_texture *texture, const void *expected, size_t size_bytes) {
    unsigned char bytes[64];
    ASSERT_OK(rn_texture_read(NULL, texture, NULL, bytes, NULL));
    assert_memory_equal(bytes, expected, size_bytes);
}

static void regions_move_between_host_textures_and_buffers(void **state) {
    (void)state;
    rn_texture_desc desc = {RN_TEXTURE_3D, RN_ORDER_R, RN_CHANNEL_U8, .extent = {3, 2, 2}};
    rn_texture *blank = create(desc);
    expect_texels(blank, (char[12]){0}, 12);
    desc.data = "abc.def..ghi.jkl";
    desc.row_bytes = 4;
    desc.slice_bytes = 9;
    rn_texture *letters = create(desc);
    expect_texels(letters, "abcdefghijkl", 12);

    const rn_region corner = {{1, 1, 0}, {2, 1, 2}};
    ASSERT_OK(rn_texture_fill(NULL, blank, NULL, &(rn_color){.u = {'-'}}));
    ASSERT_OK(rn_texture_copy(NULL, blank, (size_t[]){0, 1, 0}, letters, &corner));
    expect_texels(blank, "---ef----kl-", 12);
    ASSERT_OK(rn_texture_write(NULL, letters, &corner, "WXYZ", NULL));
    expect_texels(letters, "abcdWXghijYZ", 12);

    rn_buffer *buffer = fixture_buffer((rn_buffer_desc){.extent = {6}, .data = "......"});
    ASSERT_OK(rn_texture_copy_to_buffer(NULL, letters, &corner, buffer, &(rn_layout){1, 0, 3}));
    fixture_expect_bytes(buffer, ".WX.YZ");
    ASSERT_OK(rn_texture_copy_from_buffer(NULL, blank, &corner, buffer, NULL));
    ASSERT_OK(rn_texture_fill(NULL, blank, &(rn_region){{0}, {1, 2, 2}}, &(rn_color){.u = {'#'}}));
    expect_texels(blank, "#--#.W#--#X.", 12);

    ASSERT_REFUSED("overlap", rn_texture_copy(NULL, blank, NULL, blank, NULL));
    ASSERT_REFUSED("axis 0", rn_texture_copy(NULL, blank, (size_t[]){2, 0, 0}, letters, &corner));
    ASSERT_REFUSED("do not fit", rn_texture_copy_to_buffer(NULL, letters, NULL, buffer, NULL));
    rn_texture_release(blank);
    rn_texture_release(letters);
}

static void a_texture_may_live_in_a_buffer(void **state) {
    (void)state;
    rn_buffer *buffer = fixture_ints(5, (int32_t[]){1, 2, 3, 4, 5});
    rn_texture *texture =
        create((rn_texture_desc){RN_TEXTURE_2D, RN_ORDER_R, RN_CHANNEL_I32, .extent = {2, 2},
                                 .buffer = buffer, .row_bytes = 12});
    expect_texels(texture, (int32_t[]){1, 2, 4, 5}, 16);
    ASSERT_OK(rn_texture_fill(NULL, texture, NULL, &(rn_color){.i = {-1}}));
    fixture_expect_bytes(buffer, (int32_t[]){-1, -1, 3, -1, -1});
    rn_texture_release(texture);
}

static void fills_convert_the_colour(void **state) {
    (void)state;
    static const struct {
        rn_channel_order order;
        rn_channel_type type;
        rn_color color;
        unsigned char bytes[8];
    } cases[] = {
        {RN_ORDER_BGRA, RN_CHANNEL_UNORM8, {{0.5F, 2, -1, NAN}}, {0, 255, 128, 0}},
        {RN_ORDER_RA, RN_CHANNEL_SNORM16, {{-2, 0, 0, 1}}, {0x01, 0x80, 0xff, 0x7f}},
        {RN_ORDER_ARGB, RN_CHANNEL_I8, {.i = {-200, 200, -5, 5}}, {5, 0x80, 0x7f, 0xfb}},
        {RN_ORDER_RGBA,
         RN_CHANNEL_F16,
         {{1, -65520, 0x1.8p-24F, 0x1.ffep0F}},
         {0, 0x3c, 0, 0xfc, 2, 0, 0, 0x40}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rn_texture *texture =
            create((rn_texture_desc){RN_TEXTURE_1D, cases[i].order, cases[i].type, .extent = {1}});
        ASSERT_OK(rn_texture_fill(NULL, texture, NULL, &cases[i].color));
        expect_texels(texture, cases[i].bytes, rn_texture_describe(texture)->texel_bytes);
        rn_texture_release(texture);
    }
}

static rn_status try_texture(rn_texture_desc desc) {
    rn_texture *texture = NULL;
    const rn_status status = rn_texture_create(fixture_device, &desc, &texture);
    assert_null(texture);
    return status;
}

static void bad_textures_are_refused(void **state) {
    (void)state;
    rn_buffer *buffer = fixture_ints(4, NULL);
    ASSERT_REFUSED("extent of 0 on axis 1", try_texture((rn_texture_desc){.extent = {4}}));
    ASSERT_REFUSED("extent of 2 on axis 2", try_texture((rn_texture_desc){.extent = {4, 4, 2}}));
    ASSERT_REFUSED("no format",
                   try_texture((rn_texture_desc){.order = RN_ORDER_BGRA, .type = RN_CHANNEL_F32}));
    ASSERT_REFUSED("do not fit",
                   try_texture((rn_texture_desc){.extent = {5, 1}, .buffer = buffer}));
    ASSERT_REFUSED("multiples of 4", try_texture((rn_texture_desc){
                                         .extent = {1, 2}, .buffer = buffer, .row_bytes = 6}));
    ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "at most",
                 try_texture((rn_texture_desc){.extent = {SIZE_MAX, 1}}));
    ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "2^31",
                 try_texture((rn_texture_desc){RN_TEXTURE_3D, .extent = {2048, 2048, 2048}}));
}

static void texture_arguments_are_checked_and_described(void **state) {
    (void)state;
    rn_program *program = fixture_program(fixture_device, "textures.cl", NULL);
    rn_kernel *kernel = fixture_find(program, "describe");
    rn_texture *flat = create((rn_texture_desc){.extent = {1, 1}});
    rn_texture *deep =
        create((rn_texture_desc){RN_TEXTURE_3D, RN_ORDER_RG, RN_CHANNEL_F16, .extent = {2, 3, 4}});
    rn_texture *layered =
        create((rn_texture_desc){RN_TEXTURE_1D_ARRAY, RN_ORDER_LUMINANCE, .extent = {5, 6}});
    rn_buffer *to = fixture_ints(8, NULL);
    const rn_sampler good = {0}, bad = {.edge = (rn_edge)9};
    ASSERT_OK(RN_LAUNCH(kernel, RN_GLOBAL(1), deep, layered, good, to));
    fixture_expect_bytes(to, (int32_t[]){2, 3, 4, 6, 1, 1, 1, 1});
    ASSERT_REFUSED("got a 2D texture", RN_LAUNCH(kernel, RN_GLOBAL(1), flat, layered, good, to));
    ASSERT_REFUSED("needs a texture", RN_LAUNCH(kernel, RN_GLOBAL(1), to, layered, good, to));
    ASSERT_REFUSED("unknown filter or edge",
                   RN_LAUNCH(kernel, RN_GLOBAL(1), deep, layered, bad, to));
    rn_texture_release(flat);
    rn_texture_release(deep);
    rn_texture_release(layered);
    rn_program_release(program);
}

enum {
    LARGE_WIDTH = 1101,
    LARGE_HEIGHT = 1000
};

static void expect_shifted(const unsigned char *from, const unsigned char *to, size_t texel_bytes) {
    for (size_t y = 0; y < LARGE_HEIGHT; y++) {
        const size_t row_bytes = LARGE_WIDTH * texel_bytes;
        const unsigned char *row = from + (y + (y + 1 < LARGE_HEIGHT)) * row_bytes;
        assert_memory_equal(to + y * row_bytes, row, texel_bytes);
        assert_memory_equal(to + y * row_bytes + texel_bytes, row, row_bytes - texel_bytes);
    }
}

/* A GPU gives each thread several texels of such a launch. Its last items are past the edge. */
static void large_launches_move_each_texel(void **state) {
    (void)state;
    static const rn_texture_desc formats[] = {{.order = RN_ORDER_RGBA},
                                              {.order = RN_ORDER_R, .type = RN_CHANNEL_UNORM16}};
    const size_t most_bytes = (size_t)LARGE_WIDTH * LARGE_HEIGHT * 4;
    unsigned char *texels = test_zeroed(most_bytes, 1), *moved = test_zeroed(most_bytes, 1);
    for (size_t i = 0; i < most_bytes; i++)
        texels[i] = (unsigned char)(i * 0x9e3779b1U >> 16);
    rn_program *program = fixture_program(fixture_device, "textures.cl", NULL);
    for (size_t i = 0; i < 2 * COUNT_OF(formats); i++) {
        rn_texture_desc desc = formats[i / 2];
        desc.extent[0] = LARGE_WIDTH;
        desc.extent[1] = LARGE_HEIGHT;
        rn_texture *to = create(desc);
        desc.data = texels;
        rn_texture *from = create(desc);
        ASSERT_OK(RN_LAUNCH(fixture_find(program, i % 2 ? "shift" : "shift_smoothly"),
                            RN_GLOBAL(LARGE_WIDTH + 6, LARGE_HEIGHT + 1), from, to));
        ASSERT_OK(rn_texture_read(NULL, to, NULL, moved, NULL));
        expect_shifted(texels, moved, rn_texel_bytes(desc.order, desc.type));
        rn_texture_release(from);
        rn_texture_release(to);
    }
    rn_program_release(program);
    free(texels);
    free(moved);
}

int run_texture_tests(void) {
    const struct CMUnitTest textures[] = {
        cmocka_unit_test(regions_move_between_host_textures_and_buffers),
        cmocka_unit_test(a_texture_may_live_in_a_buffer),
        cmocka_unit_test(fills_convert_the_colour),
        cmocka_unit_test(bad_textures_are_refused),
        cmocka_unit_test(texture_arguments_are_checked_and_described),
        cmocka_unit_test(large_launches_move_each_texel),
    };
    return cmocka_run_group_tests(textures, NULL, NULL);
}
