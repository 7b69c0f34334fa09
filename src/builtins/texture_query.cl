/* What get_image_width() and its kin return. */
//@ texture_width texture_height texture_depth texture_array_size texture_channel
#include "texture.h"

int texture_width(TEXTURE texture) {
    return texture->size[0];
}

int texture_height(TEXTURE texture) {
    return texture->size[1];
}

int texture_depth(TEXTURE texture) {
    return texture->size[2];
}

int texture_array_size_1d_array(TEXTURE texture) {
    return texture->size[1];
}

int texture_array_size_2d_array(TEXTURE texture) {
    return texture->size[2];
}

int texture_channel_order(TEXTURE texture) {
    return CLK_R + FIELD(texture, FORMAT_ORDER);
}

int texture_channel_data_type(TEXTURE texture) {
    return CLK_SNORM_INT8 + FIELD(texture, FORMAT_CLK_TYPE);
}
