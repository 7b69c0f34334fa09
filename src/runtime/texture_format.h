/* Textures' shapes, formats and samplers, as the API names them and as kernels read them. */
#ifndef RUNNEL_RUNTIME_TEXTURE_FORMAT_H
#define RUNNEL_RUNTIME_TEXTURE_FORMAT_H

#include "ir/kernel.h"

#include <runnel/texture.h>

enum {
    TEXTURE_MAX_TEXEL_BYTES = 16
};

rn_texture_shape texture_shape_of(kernel_texture_shape shape);

/* "2D array"; null for a value that is no shape. */
const char *texture_shape_name(rn_texture_shape shape);

/* For kernel_texture.format, as builtins/texture_format.h reads it. */
uint32_t texture_format_word(rn_channel_order order, rn_channel_type type);

/* The CLK_ flags; zero if the sampler is invalid. */
uint32_t texture_sampler_flags(rn_sampler sampler);

void texture_encode(const rn_texture_info *info, const rn_color *color,
                    unsigned char texel[TEXTURE_MAX_TEXEL_BYTES]);

#endif
