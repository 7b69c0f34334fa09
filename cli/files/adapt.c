#include "adapt.h"

#include <stdlib.h>

/* Zero becomes mid-grey, as in other programs' pictures of signed textures. */
static void shift_to_unsigned(array *image) {
    for (size_t i = 0; i < image->size_bytes; i++)
        image->bytes[i] ^= 0x80;
    image->scalar = RN_U8;
}

static void replace(array *image, array by) {
    free(image->bytes);
    image->bytes = by.bytes;
    image->size_bytes = by.size_bytes;
    image->shape = image_shape(by.shape.extent[0], by.shape.extent[1], image_channels(&by.shape));
}

void adapt_array(array *data, const char *path) {
    const file_format *format = file_format_for(path);
    if (!format->channel_counts)
        return;
    if (data->scalar == RN_I8 && data->is_image && !format->has_signed_bytes)
        shift_to_unsigned(data);
    size_t channels = image_channels(&data->shape);
    bool has_alpha = channels == 2 || channels == 4;
    if (has_alpha && !(format->channel_counts >> channels & 1) && image_is_opaque(data))
        replace(data, array_with_last_extent(data, channels - 1, NULL));
}
