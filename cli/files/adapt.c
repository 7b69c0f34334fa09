#include "adapt.h"
#include "../fail.h"

#include <stdlib.h>

/* Zero becomes mid-grey, as in other programs' pictures of signed textures. */
static void change_sign(array *image) {
    for (size_t i = 0; i < image->size_bytes; i++)
        image->bytes[i] ^= 0x80;
    image->scalar = image->scalar == RN_U8 ? RN_I8 : RN_U8;
}

static void round_to_bytes(array *image) {
    const uint16_t *samples = (const uint16_t *)image->bytes;
    image->size_bytes /= 2;
    for (size_t i = 0; i < image->size_bytes; i++)
        image->bytes[i] = (unsigned char)((samples[i] + 128) / 257);
    image->scalar = RN_U8;
}

static void replace(array *image, array by) {
    free(image->bytes);
    image->bytes = by.bytes;
    image->size_bytes = by.size_bytes;
    image->shape = image_shape(by.shape.extent[0], by.shape.extent[1], image_channels(&by.shape));
}

/* A set pixel becomes white. */
static void picture_mask(array *masks, const file_job *to) {
    const size_t *extent = masks->shape.extent;
    if (masks->shape.rank == 3 && extent[0] > 1)
        fail("%s: an image holds one mask, but there are %zu; choose one with --index, or write "
             ".npy",
             to->path, extent[0]);
    if (masks->shape.rank == 3)
        masks->shape = image_shape(extent[1], extent[2], 1);
    for (size_t i = 0; i < masks->size_bytes; i++)
        masks->bytes[i] = masks->bytes[i] ? UINT8_MAX : 0;
}

void adapt_array(array *data, const file_job *to) {
    const file_format *format = file_format_for(to->path);
    if (!format->channel_counts)
        return;
    if (data->is_mask)
        picture_mask(data, to);
    if (data->scalar == RN_U16 && data->is_image && format->is_lossy)
        round_to_bytes(data);
    if (data->scalar == RN_I8
            ? data->is_image && !format->has_signed_bytes
            : data->scalar == RN_U8 && to->options.texture.codec.format >= RN_BC4_SIGNED)
        change_sign(data);
    size_t channels = image_channels(&data->shape);
    bool has_alpha = channels == 2 || channels == 4;
    if (has_alpha && !(format->channel_counts >> channels & 1) && image_is_opaque(data))
        replace(data, array_with_last_extent(data, channels - 1, NULL));
}
