/* What all reads share: loading a texel, decoding it, and the edges.
 *
 * A texel is loaded as words, split into channels in the order of memory, filtered, and only then
 * scaled and put in RGBA order. The border colour is a texel of zero bits. A texture that has a
 * slot gives its texels split already. */
#ifndef RUNNEL_BUILTINS_TEXTURE_FETCH_H
#define RUNNEL_BUILTINS_TEXTURE_FETCH_H

#include "texture_slot.h"

static uint4 load_words(TEXTURE texture, int index) {
    global uchar *texels = texture->texels;
    uint size_bytes = texel_bytes(texture);
    if (size_bytes == 16)
        return ((global uint4 *)texels)[index];
    if (size_bytes == 8)
        return (uint4)(((global uint2 *)texels)[index], 0, 0);
    if (size_bytes == 4)
        return (uint4)(((global uint *)texels)[index], 0, 0, 0);
    if (size_bytes == 2)
        return (uint4)(((global ushort *)texels)[index], 0, 0, 0);
    return (uint4)(texels[index], 0, 0, 0);
}

static uint4 unsigned_channels(TEXTURE texture, uint4 words) {
    if (has_slot(texture))
        return words;
    if (FIELD(texture, FORMAT_CHANNEL_BYTES) == 1)
        return (uint4)(words.x & 255, words.x >> 8 & 255, words.x >> 16 & 255, words.x >> 24);
    if (FIELD(texture, FORMAT_CHANNEL_BYTES) == 2)
        return (uint4)(words.x & 65535, words.x >> 16, words.y & 65535, words.y >> 16);
    return words;
}

static int4 signed_channels(TEXTURE texture, uint4 words) {
    int spare_bits = 32 - 8 * FIELD(texture, FORMAT_CHANNEL_BYTES);
    return as_int4(unsigned_channels(texture, words) << spare_bits) >> spare_bits;
}

/* What a normalised channel holds for 1.0. */
static float full_scale(TEXTURE texture) {
    bool is_byte = FIELD(texture, FORMAT_CHANNEL_BYTES) == 1;
    if (FIELD(texture, FORMAT_KIND) == TEXEL_SNORM)
        return is_byte ? 127.0f : 32767.0f;
    return is_byte ? 255.0f : 65535.0f;
}

static float4 unscaled_channels(TEXTURE texture, uint4 words) {
    if (has_slot(texture))
        return FIELD(texture, FORMAT_KIND) == TEXEL_FLOAT
                   ? as_float4(words)
                   : rint(as_float4(words) * full_scale(texture));
    uint4 bits = unsigned_channels(texture, words);
    if (FIELD(texture, FORMAT_KIND) == TEXEL_UNORM)
        return convert_float4(as_int4(bits));
    if (FIELD(texture, FORMAT_KIND) == TEXEL_SNORM)
        return convert_float4(max(signed_channels(texture, words), -(int)full_scale(texture)));
    if (FIELD(texture, FORMAT_CHANNEL_BYTES) == 2)
        return convert_float4(as_half4(convert_ushort4(bits)));
    return as_float4(bits);
}

static uint4 to_rgba(TEXTURE texture, uint4 c, uint one) {
    switch (FIELD(texture, FORMAT_ORDER)) {
    case TEXEL_R: return (uint4)(c.x, 0, 0, one);
    case TEXEL_A: return (uint4)(0, 0, 0, c.x);
    case TEXEL_RG: return (uint4)(c.x, c.y, 0, one);
    case TEXEL_RA: return (uint4)(c.x, 0, 0, c.y);
    case TEXEL_BGRA: return c.zyxw;
    case TEXEL_ARGB: return c.yzwx;
    case TEXEL_INTENSITY: return c.xxxx;
    case TEXEL_LUMINANCE: return (uint4)(c.xxx, one);
    default: return c;
    }
}

static float4 to_float_rgba(TEXTURE texture, float4 channels) {
    return as_float4(to_rgba(texture, as_uint4(channels), as_uint(1.0f)));
}

static float4 scale_to_rgba(TEXTURE texture, float4 unscaled) {
    if (FIELD(texture, FORMAT_KIND) == TEXEL_FLOAT)
        return to_float_rgba(texture, unscaled);
    return to_float_rgba(texture, unscaled * (1.0f / full_scale(texture)));
}

static float4 decode_f(TEXTURE texture, uint4 words) {
    return scale_to_rgba(texture, unscaled_channels(texture, words));
}

static int4 decode_i(TEXTURE texture, uint4 words) {
    return as_int4(to_rgba(texture, as_uint4(signed_channels(texture, words)), 1));
}

static uint4 decode_ui(TEXTURE texture, uint4 words) {
    return to_rgba(texture, unsigned_channels(texture, words), 1);
}

static uint edge_of(uint sampler) {
    return sampler & SAMPLER_EDGE_MASK;
}

/* Also for SAMPLER_EDGE_NONE, so that no read leaves the texture. */
static int clamp_index(int index, int size) {
    return min(max(index, 0), size - 1);
}

static bool is_on_border(uint sampler, int index, int size) {
    return edge_of(sampler) == SAMPLER_EDGE_BORDER && (uint)index >= (uint)size;
}

/* Loads the nearest texel in any case, which keeps the load free of masks. */
static uint4 load_or_border(TEXTURE texture, int index, bool is_border) {
    uint4 words = load_words(texture, index);
    return is_border ? (uint4)0 : words;
}

/* The first `axes` indices follow the sampler's edge. The others are inside the texture. */
static uint4 load_nearest(TEXTURE texture, uint sampler, int axes, int x, int y, int z) {
    constant int *size = texture->size;
    bool is_border = is_on_border(sampler, x, size[0]) |
                     (axes > 1 && is_on_border(sampler, y, size[1])) |
                     (axes > 2 && is_on_border(sampler, z, size[2]));
    if (has_slot(texture)) {
        uint4 words = load_from_slot(texture, clamp_index(x, size[0]), clamp_index(y, size[1]));
        return is_border ? (uint4)0 : words;
    }
    int start = row_start(texture, axes > 1 ? clamp_index(y, size[1]) : y,
                          axes > 2 ? clamp_index(z, size[2]) : z);
    return load_or_border(texture, start + clamp_index(x, size[0]), is_border);
}

#endif
