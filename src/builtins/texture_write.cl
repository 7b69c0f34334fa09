/* Writes: conversion to the texture's format, and one store. A write outside is dropped. */
//@ texture_writef texture_writei texture_writeui
#include "texture_slot.h"

static uint4 from_rgba(TEXTURE texture, uint4 color) {
    switch (FIELD(texture, FORMAT_ORDER)) {
    case TEXEL_A: return color.wwww;
    case TEXEL_RA: return color.xwxw;
    case TEXEL_BGRA: return color.zyxw;
    case TEXEL_ARGB: return color.wxyz;
    default: return color;
    }
}

/* The largest value of an unsigned channel. */
static uint all_ones(TEXTURE texture) {
    return UINT_MAX >> (32 - 8 * FIELD(texture, FORMAT_CHANNEL_BYTES));
}

/* Adding 1.5 * 2^23 rounds to the nearest integer and leaves it in the low bits. */
static uint4 quantize(float4 color, float lowest, float scale) {
    color = color > lowest ? color : lowest;
    color = color < 1.0f ? color : 1.0f;
    return as_uint4(color * scale + 0x1.8p23f);
}

/* Each of these gives channels whose bits past their width may be anything. A NaN is written as
 * zero to a normalised channel. */
static uint4 encode_f(TEXTURE texture, float4 color) {
    if (FIELD(texture, FORMAT_KIND) == TEXEL_UNORM)
        return quantize(color, 0.0f, all_ones(texture));
    if (FIELD(texture, FORMAT_KIND) == TEXEL_SNORM)
        return quantize(isnan(color) ? 0.0f : color, -1.0f, all_ones(texture) / 2);
    if (FIELD(texture, FORMAT_CHANNEL_BYTES) == 2)
        return convert_uint4(as_ushort4(convert_half4(color)));
    return as_uint4(color);
}

static uint4 encode_i(TEXTURE texture, int4 color) {
    int most = all_ones(texture) / 2;
    return as_uint4(clamp(color, ~most, most));
}

static uint4 encode_ui(TEXTURE texture, uint4 color) {
    return min(color, all_ones(texture));
}

static uint4 pack_words(TEXTURE texture, uint4 c) {
    if (FIELD(texture, FORMAT_CHANNEL_BYTES) == 1)
        return (uint4)((c.x & 255) | (c.y & 255) << 8 | (c.z & 255) << 16 | c.w << 24);
    if (FIELD(texture, FORMAT_CHANNEL_BYTES) == 2)
        return (uint4)((c.x & 65535) | c.y << 16, (c.z & 65535) | c.w << 16, 0, 0);
    return c;
}

static void store_words(TEXTURE texture, int index, uint4 words) {
    global uchar *texels = texture->texels;
    uint size_bytes = texel_bytes(texture);
    if (size_bytes == 16)
        ((global uint4 *)texels)[index] = words;
    else if (size_bytes == 8)
        ((global uint2 *)texels)[index] = words.xy;
    else if (size_bytes == 4)
        ((global uint *)texels)[index] = words.x;
    else if (size_bytes == 2)
        ((global ushort *)texels)[index] = words.x;
    else
        texels[index] = words.x;
}

static void store_at(TEXTURE texture, uint4 channels, int axes, int x, int y, int z) {
    constant int *size = texture->size;
    uint4 words = pack_words(texture, from_rgba(texture, channels));
    if (((uint)x < (uint)size[0]) & (axes < 2 || (uint)y < (uint)size[1]) &
        (axes < 3 || (uint)z < (uint)size[2])) {
        if (has_slot(texture))
            store_to_slot(texture, x, y, words);
        else
            store_words(texture, row_start(texture, y, z) + x, words);
    }
}

#define WRITE(color, kind, shape, coordinates, ...)                                                \
    void texture_write##kind##_##shape(TEXTURE texture, coordinates at, color value) {             \
        store_at(texture, encode_##kind(texture, value), __VA_ARGS__);                             \
    }

#define WRITES(color, kind)                                                                        \
    WRITE(color, kind, 1d, int, 1, at, 0, 0)                                                       \
    WRITE(color, kind, 1d_array, int2, 2, at.x, at.y, 0)                                           \
    WRITE(color, kind, 2d, int2, 2, at.x, at.y, 0)                                                 \
    WRITE(color, kind, 2d_array, int4, 3, at.x, at.y, at.z)                                        \
    WRITE(color, kind, 3d, int4, 3, at.x, at.y, at.z)

WRITES(float4, f)
WRITES(int4, i)
WRITES(uint4, ui)
