/* Decoding, of random blocks, against the model. */
#include "fixture.h"

#include <string.h>

static const size_t SIZES[][2] = {{1, 1}, {4, 4}, {3, 9}, {13, 7}, {64, 8}, {130, 5}, {143, 38}};

/* Some ends are equal, or at the limits of either sign. */
static encoded random_blocks(uint64_t seed) {
    static const unsigned char awkward[] = {0, 1, 127, 128, 129, 255};
    encoded blocks;
    seeded random = {seed};
    seeded_fill(&random, blocks.bytes, sizeof blocks.bytes);
    for (unsigned char *half = blocks.bytes; half < blocks.bytes + sizeof blocks.bytes; half += 8) {
        if (seeded_chance(&random, 30))
            for (size_t i = 0; i < 2; i++)
                half[i] = awkward[seeded_below(&random, COUNT(awkward))];
        if (seeded_chance(&random, 10))
            memcpy(half + 2, half, 2);
    }
    return blocks;
}

static void check_sizes(const rn_bc_desc *desc, uint32_t channels) {
    for (size_t i = 0; i < COUNT(SIZES) * (is_thorough ? 4 : 1); i++) {
        const size_t *size = SIZES[i % COUNT(SIZES)];
        picture got = {size[0], size[1], channels, {0}}, wanted = got;
        encoded blocks = random_blocks(i);
        decode(&blocks, desc, placing_of(is_thorough || desc->format == RN_BC1 ? i : 0), &got);
        model_decode(blocks.bytes, desc->format, &wanted);
        expect_same(&got, &wanted, 0, rn_bc_format_name(desc->format));
    }
}

static void check_formats(rn_mode mode) {
    static const uint32_t usual_channels[FORMAT_COUNT] = {4, 4, 4, 1, 3, 4, 2};
    for (rn_bc_format format = 0; rn_bc_format_name(format); format++)
        for (uint32_t channels = 1; channels <= 4; channels++)
            if (is_thorough || channels == usual_channels[format])
                check_sizes(&(rn_bc_desc){.format = format, .mode = mode}, channels);
}

static void every_format_decodes_as_specified(void **state) {
    (void)state;
    check_formats(RN_MODE_AUTO);
}

static void check_texture(rn_bc_format format, rn_channel_order order, uint32_t channels,
                          rn_mode mode) {
    picture got = {70, 9, channels, {0}}, wanted = got;
    encoded blocks = random_blocks(format);
    rn_texture_desc desc = {.order = order,
                            .type = format >= RN_BC4_SIGNED ? RN_CHANNEL_SNORM8 : RN_CHANNEL_UNORM8,
                            .extent = {got.width, got.height}};
    rn_pixels pixels = {0};
    rn_buffer *from = buffer_of(&blocks, sizeof blocks);
    ASSERT_OK(rn_texture_create(device, &desc, &pixels.texture));
    ASSERT_OK(rn_bc_decode(from, &pixels, &(rn_bc_desc){.format = format, .mode = mode}));
    ASSERT_OK(rn_texture_read(NULL, pixels.texture, NULL, got.bytes, NULL));
    rn_texture_release(pixels.texture);
    rn_buffer_release(from);
    model_decode(blocks.bytes, format, &wanted);
    expect_same(&got, &wanted, 0, "a texture");
}

static void textures_get_the_same_pixels(void **state) {
    (void)state;
    if (!(rn_device_describe(device)->features & RN_FEATURE_TEXTURES))
        test_skip("the device has no textures");
    check_texture(RN_BC3, RN_ORDER_RGBA, 4, RN_MODE_AUTO);
    check_texture(RN_BC5_SIGNED, RN_ORDER_RG, 2, RN_MODE_AUTO);
}

static void fragment_mode_gives_the_same_pixels(void **state) {
    (void)state;
    uint32_t features = rn_device_describe(device)->features;
    if (!(features & RN_FEATURE_FRAGMENT)) {
        rn_pixels pixels = {buffer_of(NULL, 4), 1, .height = 1};
        rn_buffer *blocks = buffer_of(NULL, 8);
        assert_int_equal(rn_bc_decode(blocks, &pixels, &(rn_bc_desc){.mode = RN_MODE_FRAGMENT}),
                         RN_ERROR_UNSUPPORTED);
        rn_buffer_release(blocks);
        rn_buffer_release(pixels.buffer);
        return;
    }
    check_formats(RN_MODE_FRAGMENT);
    picture got = {13, 7, 4, {0}}, wanted = got;
    encoded blocks = random_blocks(1);
    decode(&blocks, &(rn_bc_desc){.mode = RN_MODE_FRAGMENT}, (placing){GUARDED_SHIFTED, 0}, &got);
    model_decode(blocks.bytes, RN_BC1, &wanted);
    expect_same(&got, &wanted, 0, "at odd addresses");
    if (features & RN_FEATURE_TEXTURES)
        check_texture(RN_BC3, RN_ORDER_RGBA, 4, RN_MODE_FRAGMENT);
}

int test_decoding(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_decodes_as_specified),
        cmocka_unit_test(textures_get_the_same_pixels),
        cmocka_unit_test(fragment_mode_gives_the_same_pixels),
    };
    return RUN_GROUP("bc_decoding", tests);
}
