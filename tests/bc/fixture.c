#include "fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FILLER = 0xcd
};

unsigned char *pixel_of(picture *image, size_t x, size_t y) {
    return image->bytes + (y * image->width + x) * image->channels;
}

picture scenery(size_t width, size_t height, uint32_t channels) {
    assert_true(width * height <= MAX_PIXELS);
    picture image = {width, height, channels, {0}};
    seeded random = {width + height};
    for (size_t i = 0; i < width * height; i++) {
        size_t x = i % width, y = i / width;
        double light = 50 * sin((double)x / 7 + (double)y / 5) + ((x + 2 * y) % 23 < 9 ? 25 : -25);
        for (uint32_t c = 0; c < channels; c++)
            image.bytes[i * channels + c] =
                (unsigned char)(128 + light + 45 * cos((double)(x + c * y) / 19 + 2 * c) +
                                seeded_between(&random, -3, 3));
    }
    return image;
}

placing placing_of(size_t n) {
    guarded_place place = n % GUARDED_PLACE_COUNT;
    bool is_cheap = is_thorough || rn_device_describe(device)->features & RN_FEATURE_HOST_MEMORY;
    if (!guarded_can_place(device, place) || !is_cheap)
        place = GUARDED_ALIGNED;
    return (placing){place, n % 3 * 5};
}

rn_buffer *buffer_of(const void *bytes, size_t size_bytes) {
    rn_buffer *buffer = NULL;
    ASSERT_OK(rn_buffer_create(
        device, &(rn_buffer_desc){RN_U8, .extent = {size_bytes}, .data = bytes}, &buffer));
    return buffer;
}

typedef struct placed {
    guarded memory;
    rn_pixels pixels;
} placed;

static placed place_picture(const picture *image, placing where) {
    size_t packed_bytes = image->width * image->channels,
           row_bytes = packed_bytes + where.padding_bytes;
    if (!is_thorough && !(rn_device_describe(device)->features & RN_FEATURE_HOST_MEMORY))
        row_bytes =
            where.padding_bytes ? row_bytes | 1 : (row_bytes + 15) / 16 * 16; /* two variants */
    size_t size_bytes = (image->height - 1) * row_bytes + packed_bytes;
    unsigned char *bytes = memset(test_zeroed(size_bytes, 1), FILLER, size_bytes);
    for (size_t y = 0; y < image->height; y++)
        memcpy(bytes + y * row_bytes, image->bytes + y * packed_bytes, packed_bytes);
    guarded memory = guarded_create(device, &(guarded_desc){bytes, 1, size_bytes, where.place, 0});
    free(bytes);
    return (placed){
        memory,
        {memory.view, image->width, image->height, image->channels, .row_bytes = row_bytes}};
}

static void take_picture(placed *from, picture *image) {
    size_t packed_bytes = image->width * image->channels, row_bytes = from->pixels.row_bytes;
    unsigned char *bytes = test_zeroed(from->memory.size_bytes, 1);
    assert_true(guarded_read(&from->memory, bytes));
    for (size_t at = 0; at < from->memory.size_bytes; at++) {
        if (at % row_bytes < packed_bytes)
            image->bytes[at / row_bytes * packed_bytes + at % row_bytes] = bytes[at];
        else
            assert_int_equal(bytes[at], FILLER);
    }
    free(bytes);
    guarded_release(&from->memory);
}

static guarded place_blocks(const encoded *blocks, const picture *image, const rn_bc_desc *desc,
                            placing where) {
    size_t size_bytes = rn_bc_size_bytes(desc->format, image->width, image->height,
                                         desc->level_count ? desc->level_count : 1);
    assert_true(size_bytes <= sizeof *blocks);
    return guarded_create(device, &(guarded_desc){blocks, 1, size_bytes, where.place, 0});
}

encoded encode(const picture *image, const rn_bc_desc *desc, placing where) {
    encoded blocks;
    memset(&blocks, FILLER, sizeof blocks);
    placed from = place_picture(image, where);
    guarded to = place_blocks(&blocks, image, desc, where);
    ASSERT_OK(rn_bc_encode(&from.pixels, to.view, desc));
    ASSERT_OK(rn_queue_finish(desc->queue ? desc->queue : rn_device_queue(device)));
    assert_true(guarded_read(&to, &blocks));
    guarded_release(&to);
    guarded_release(&from.memory);
    return blocks;
}

void decode(const encoded *blocks, const rn_bc_desc *desc, placing where, picture *image) {
    memset(image->bytes, FILLER, sizeof image->bytes);
    guarded from = place_blocks(blocks, image, desc, where);
    placed to = place_picture(image, where);
    ASSERT_OK(rn_bc_decode(from.view, &to.pixels, desc));
    take_picture(&to, image);
    guarded_release(&from);
}

picture halve(const picture *image, const rn_bc_desc *desc, placing where) {
    picture half = {rn_bc_level_extent(image->width, 1),
                    rn_bc_level_extent(image->height, 1),
                    image->channels,
                    {0}};
    placed from = place_picture(image, where), to = place_picture(&half, where);
    ASSERT_OK(rn_bc_halve(&from.pixels, &to.pixels, desc));
    take_picture(&to, &half);
    guarded_release(&from.memory);
    return half;
}

void expect_same(const picture *got, const picture *wanted, int tolerance, const char *what) {
    for (size_t at = 0; at < got->width * got->height * got->channels; at++) {
        size_t pixel = at / got->channels;
        if (abs(got->bytes[at] - wanted->bytes[at]) > tolerance)
            test_fail("%s, %zu x %zu x %u: channel %zu of (%zu, %zu) is %d, not %d", what,
                      got->width, got->height, got->channels, at % got->channels,
                      pixel % got->width, pixel / got->width, got->bytes[at], wanted->bytes[at]);
    }
}
