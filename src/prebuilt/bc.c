/* The block codec. */
#include "codec/bc/format.h"
#include "prebuilt/lists.h"

enum {
    EXTENT = 8
};

typedef struct samples {
    rn_buffer *pixels, *blocks;
    rn_texture *texture;
} samples;

/* 0 channels stands for a texture. */
static rn_pixels image_of(const samples *with, uint32_t channels) {
    return channels ? (rn_pixels){with->pixels, EXTENT, EXTENT, .channels = channels}
                    : (rn_pixels){.texture = with->texture};
}

static void list_image(listing *list, const samples *with, uint32_t channels, rn_bc_desc desc) {
    const rn_pixels image = image_of(with, channels);
    desc.level_count = 2;
    LIST(list, rn_bc_encode(&image, with->blocks, &desc));
    LIST(list, rn_bc_compare(&image, with->blocks, &desc, &(rn_bc_error){0}));
    LIST(list, rn_bc_decode(with->blocks, &image, &desc));
}

static void list_format(listing *list, const samples *with, rn_bc_format format) {
    list_image(list, with, 4, (rn_bc_desc){format, .quality = RN_BC_FAST});
    list_image(list, with, 4, (rn_bc_desc){format, .quality = RN_BC_BEST});
    for (uint32_t channels = 0; channels <= 4; channels++)
        for (int options = 0; options < 4; options++)
            list_image(
                list, with, channels,
                (rn_bc_desc){format, .ignores_alpha = options & 1, .is_linear = options & 2});
}

void list_block_codec(listing *list) {
    samples with = {SAMPLE(list, .extent = {SAMPLE_BYTES}), SAMPLE(list, .extent = {SAMPLE_BYTES}),
                    NULL};
    LIST(list, rn_texture_create(list->device, &(rn_texture_desc){.extent = {EXTENT, EXTENT}},
                                 &with.texture));
    if (list->is_general) {
        for (int format = 0; format < BC_FORMAT_COUNT; format++)
            list_format(list, &with, (rn_bc_format)format);
    } else {
        list_image(list, &with, 3, (rn_bc_desc){.format = RN_BC1});
        list_image(list, &with, 4, (rn_bc_desc){.format = RN_BC1});
        list_image(list, &with, 4, (rn_bc_desc){.format = RN_BC3});
    }
    rn_texture_release(with.texture);
}
