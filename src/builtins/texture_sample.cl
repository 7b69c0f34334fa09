/* Reads at floating-point coordinates, with the nearest, linear and cubic filters. Texel i covers
 * [i, i + 1). Textures of integers are never filtered. */
//@ texture_readf_1d_f32 texture_readi_1d_f32 texture_readui_1d_f32
//@ texture_readf_1d_array_f32 texture_readi_1d_array_f32 texture_readui_1d_array_f32
//@ texture_readf_2d_f32 texture_readi_2d_f32 texture_readui_2d_f32
//@ texture_readf_2d_array_f32 texture_readi_2d_array_f32 texture_readui_2d_array_f32
//@ texture_readf_3d_f32 texture_readi_3d_f32 texture_readui_3d_f32
#include "device.h"
#include "texture_fetch.h"

/* A filter reaches two texels from its position, so beyond this every tap is past the edge. */
#define MARGIN 3.0f

/* The position in texels: within the texture for edges that repeat, else within its margin. */
static float position_of(uint sampler, float coordinate, int size) {
    float extent = size;
    bool is_normalized = sampler & SAMPLER_NORMALIZED;
    if (edge_of(sampler) == SAMPLER_EDGE_REPEAT) {
        if (is_normalized)
            return (coordinate - floor(coordinate)) * extent;
        return fma(floor(coordinate / extent), -extent, coordinate);
    }
    if (edge_of(sampler) == SAMPLER_EDGE_MIRROR) {
        if (is_normalized)
            return fabs(coordinate - 2.0f * rint(0.5f * coordinate)) * extent;
        return fabs(fma(rint(coordinate / (2.0f * extent)), -2.0f * extent, coordinate));
    }
    float position = is_normalized ? coordinate * extent : coordinate;
    position = position > -MARGIN ? position : -MARGIN;
    return position < extent + MARGIN ? position : extent + MARGIN;
}

/* For an index that is at most two texels outside. The result may still need clamping. */
static int fold_index(uint sampler, int index, int size) {
    if (edge_of(sampler) == SAMPLER_EDGE_REPEAT)
        return index < 0 ? index + size : index >= size ? index - size : index;
    if (edge_of(sampler) == SAMPLER_EDGE_MIRROR)
        return index < 0 ? -1 - index : index >= size ? 2 * size - 1 - index : index;
    return index;
}

static int nearest_index(uint sampler, float coordinate, int size) {
    return fold_index(sampler, (int)floor(position_of(sampler, coordinate, size)), size);
}

static int layer_of(float coordinate, int count) {
    return (int)rint(fmin(fmax(coordinate, 0.0f), count - 1));
}

/* `rest` has the indices along the axes past `axes`. */
static uint4 sample_nearest(TEXTURE texture, uint sampler, int axes, float3 at, int3 rest) {
    constant int *size = texture->size;
    return load_nearest(texture, sampler, axes, nearest_index(sampler, at.x, size[0]),
                        axes > 1 ? nearest_index(sampler, at.y, size[1]) : rest.y,
                        axes > 2 ? nearest_index(sampler, at.z, size[2]) : rest.z);
}

static float4 tap(TEXTURE texture, uint sampler, int axes, int3 index) {
    constant int *size = texture->size;
    return unscaled_channels(
        texture, load_nearest(texture, sampler, axes, fold_index(sampler, index.x, size[0]),
                              axes > 1 ? fold_index(sampler, index.y, size[1]) : index.y,
                              axes > 2 ? fold_index(sampler, index.z, size[2]) : index.z));
}

/* The first form keeps infinities and cannot overflow; the second keeps a flat area exactly flat,
 * and so a normalised value within its range. */
static float4 blend(TEXTURE texture, float4 a, float4 b, float weight) {
    if (FIELD(texture, FORMAT_KIND) == TEXEL_FLOAT)
        return mad(b, (float4)weight, a * (1.0f - weight));
    return mad(b - a, (float4)weight, a);
}

static float4 linear_row(TEXTURE texture, uint sampler, int axes, int3 index, float3 fraction) {
    return blend(texture, tap(texture, sampler, axes, index),
                 tap(texture, sampler, axes, index + (int3)(1, 0, 0)), fraction.x);
}

static float4 linear_plane(TEXTURE texture, uint sampler, int axes, int3 index, float3 fraction) {
    float4 first = linear_row(texture, sampler, axes, index, fraction);
    if (axes < 2)
        return first;
    return blend(texture, first,
                 linear_row(texture, sampler, axes, index + (int3)(0, 1, 0), fraction), fraction.y);
}

static float4 linear(TEXTURE texture, uint sampler, int axes, int3 index, float3 fraction) {
    float4 first = linear_plane(texture, sampler, axes, index, fraction);
    if (axes < 3)
        return first;
    return blend(texture, first,
                 linear_plane(texture, sampler, axes, index + (int3)(0, 0, 1), fraction),
                 fraction.z);
}

/* Catmull-Rom's weight for the tap `step` texels from the one at or before the position. */
static float cubic_weight(int step, float fraction) {
    float t = step < 1 ? fraction : 1.0f - fraction;
    if (step == -1 || step == 2)
        return -0.5f * t * (1.0f - t) * (1.0f - t);
    return mad(mad(1.5f, t, -2.5f) * t, t, 1.0f);
}

static float4 cubic_row(TEXTURE texture, uint sampler, int axes, int3 index, float fraction) {
    float4 sum = 0.0f;
    for (int step = -1; step <= 2; step++)
        sum = mad(tap(texture, sampler, axes, index + (int3)(step, 0, 0)),
                  (float4)cubic_weight(step, fraction), sum);
    return sum;
}

static float4 cubic(TEXTURE texture, uint sampler, int axes, int3 index, float3 fraction) {
    float4 sum = 0.0f;
    for (int row = 0; row < 1 << 2 * (axes - 1); row++) {
        int3 step = (int3)(0, axes > 1 ? (row & 3) - 1 : 0, axes > 2 ? (row >> 2) - 1 : 0);
        float weight = (axes > 1 ? cubic_weight(step.y, fraction.y) : 1.0f) *
                       (axes > 2 ? cubic_weight(step.z, fraction.z) : 1.0f);
        sum = mad(cubic_row(texture, sampler, axes, index + step, fraction.x), (float4)weight, sum);
    }
    return sum;
}

/* The target's own. It gives channels in the order of memory, scaled. */
float4 texture_filter_2d(ulong handle, float x, float y);

static float4 linear_in_hardware(TEXTURE texture, uint sampler, float2 position) {
    ulong handle = texture->handles[HANDLE_CLAMP];
    if (edge_of(sampler) == SAMPLER_EDGE_BORDER)
        handle = texture->handles[HANDLE_BORDER];
    if (edge_of(sampler) == SAMPLER_EDGE_REPEAT) {
        handle = texture->handles[HANDLE_REPEAT];
        position *= 1.0f / (float2)(texture->size[0], texture->size[1]);
    }
    return to_float_rgba(texture, texture_filter_2d(handle, position.x, position.y));
}

static float4 sample_f(TEXTURE texture, uint sampler, int axes, float3 at, int3 rest) {
    if (!(sampler & (SAMPLER_LINEAR | SAMPLER_CUBIC)))
        return decode_f(texture, sample_nearest(texture, sampler, axes, at, rest));
    constant int *size = texture->size;
    float3 position =
        (float3)(position_of(sampler, at.x, size[0]), position_of(sampler, at.y, size[1]),
                 position_of(sampler, at.z, size[2]));
    if ((device_extras() & DEVICE_FILTERS_TEXTURES) && axes == 2 && (sampler & SAMPLER_LINEAR) &&
        FIELD(texture, FORMAT_HAS_HANDLES))
        return linear_in_hardware(texture, sampler, position.xy);
    float3 below = floor(position - 0.5f);
    float3 fraction = position - 0.5f - below;
    int3 index =
        (int3)((int)below.x, axes > 1 ? (int)below.y : rest.y, axes > 2 ? (int)below.z : rest.z);
    if (sampler & SAMPLER_CUBIC)
        return scale_to_rgba(texture, cubic(texture, sampler, axes, index, fraction));
    return scale_to_rgba(texture, linear(texture, sampler, axes, index, fraction));
}

static int4 sample_i(TEXTURE texture, uint sampler, int axes, float3 at, int3 rest) {
    return decode_i(texture, sample_nearest(texture, sampler, axes, at, rest));
}

static uint4 sample_ui(TEXTURE texture, uint sampler, int axes, float3 at, int3 rest) {
    return decode_ui(texture, sample_nearest(texture, sampler, axes, at, rest));
}

#define LAYER(coordinate, axis) layer_of(coordinate, texture->size[axis])

#define READ(color, kind, shape, coordinates, ...)                                                 \
    color texture_read##kind##_##shape##_f32(TEXTURE texture, uint sampler, coordinates at) {      \
        return sample_##kind(texture, sampler, __VA_ARGS__);                                       \
    }

#define READS(color, kind)                                                                         \
    READ(color, kind, 1d, float, 1, (float3)at, (int3)0)                                           \
    READ(color, kind, 1d_array, float2, 1, at.xxx, (int3)(0, LAYER(at.y, 1), 0))                   \
    READ(color, kind, 2d, float2, 2, at.xyy, (int3)0)                                              \
    READ(color, kind, 2d_array, float4, 2, at.xyy, (int3)(0, 0, LAYER(at.z, 2)))                   \
    READ(color, kind, 3d, float4, 3, at.xyz, (int3)0)

READS(float4, f)
READS(int4, i)
READS(uint4, ui)
