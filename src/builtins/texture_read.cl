/* Reads at integer coordinates, which name a texel whatever the sampler's filter and scale. */
//@ texture_readf_1d_i32 texture_readi_1d_i32 texture_readui_1d_i32
//@ texture_readf_1d_array_i32 texture_readi_1d_array_i32 texture_readui_1d_array_i32
//@ texture_readf_2d_i32 texture_readi_2d_i32 texture_readui_2d_i32
//@ texture_readf_2d_array_i32 texture_readi_2d_array_i32 texture_readui_2d_array_i32
//@ texture_readf_3d_i32 texture_readi_3d_i32 texture_readui_3d_i32
#include "texture_fetch.h"

static int wrap_index(uint sampler, int index, int size) {
    bool mirrors = edge_of(sampler) == SAMPLER_EDGE_MIRROR;
    if (!mirrors && edge_of(sampler) != SAMPLER_EDGE_REPEAT)
        return index;
    int period = mirrors ? 2 * size : size;
    int phase = index % period;
    phase += phase < 0 ? period : 0;
    return phase < size ? phase : period - 1 - phase;
}

static uint4 load_at(TEXTURE texture, uint sampler, int axes, int x, int y, int z) {
    constant int *size = texture->size;
    return load_nearest(texture, sampler, axes, wrap_index(sampler, x, size[0]),
                        axes > 1 ? wrap_index(sampler, y, size[1]) : y,
                        axes > 2 ? wrap_index(sampler, z, size[2]) : z);
}

#define LAYER(index, axis) clamp_index(index, texture->size[axis])

#define READ(color, kind, shape, coordinates, ...)                                                 \
    color texture_read##kind##_##shape##_i32(TEXTURE texture, uint sampler, coordinates at) {      \
        return decode_##kind(texture, load_at(texture, sampler, __VA_ARGS__));                     \
    }

#define READS(color, kind)                                                                         \
    READ(color, kind, 1d, int, 1, at, 0, 0)                                                        \
    READ(color, kind, 1d_array, int2, 1, at.x, LAYER(at.y, 1), 0)                                  \
    READ(color, kind, 2d, int2, 2, at.x, at.y, 0)                                                  \
    READ(color, kind, 2d_array, int4, 2, at.x, at.y, LAYER(at.z, 2))                               \
    READ(color, kind, 3d, int4, 3, at.x, at.y, at.z)

READS(float4, f)
READS(int4, i)
READS(uint4, ui)
