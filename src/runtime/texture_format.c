#include "runtime/texture_format.h"

#include "backends/helpers.h"
#include "builtins/texture_format.h"
#include "runtime/scalar.h"

#include <math.h>
#include <string.h>

enum {
    RED,
    GREEN,
    BLUE,
    ALPHA
};

static const struct {
    texel_order code;
    uint32_t channels;
    uint8_t sources[4]; /* of each channel in memory */
} orders[] = {
    [RN_ORDER_RGBA] = {TEXEL_RGBA, 4, {RED, GREEN, BLUE, ALPHA}},
    [RN_ORDER_R] = {TEXEL_R, 1, {RED}},
    [RN_ORDER_A] = {TEXEL_A, 1, {ALPHA}},
    [RN_ORDER_RG] = {TEXEL_RG, 2, {RED, GREEN}},
    [RN_ORDER_RA] = {TEXEL_RA, 2, {RED, ALPHA}},
    [RN_ORDER_BGRA] = {TEXEL_BGRA, 4, {BLUE, GREEN, RED, ALPHA}},
    [RN_ORDER_ARGB] = {TEXEL_ARGB, 4, {ALPHA, RED, GREEN, BLUE}},
    [RN_ORDER_INTENSITY] = {TEXEL_INTENSITY, 1, {RED}},
    [RN_ORDER_LUMINANCE] = {TEXEL_LUMINANCE, 1, {RED}},
};

static const struct {
    texel_kind kind;
    uint32_t size_bytes, clk_code;
} types[] = {
    [RN_CHANNEL_SNORM8] = {TEXEL_SNORM, 1, 0},  [RN_CHANNEL_SNORM16] = {TEXEL_SNORM, 2, 1},
    [RN_CHANNEL_UNORM8] = {TEXEL_UNORM, 1, 2},  [RN_CHANNEL_UNORM16] = {TEXEL_UNORM, 2, 3},
    [RN_CHANNEL_I8] = {TEXEL_SIGNED, 1, 7},     [RN_CHANNEL_I16] = {TEXEL_SIGNED, 2, 8},
    [RN_CHANNEL_I32] = {TEXEL_SIGNED, 4, 9},    [RN_CHANNEL_U8] = {TEXEL_UNSIGNED, 1, 10},
    [RN_CHANNEL_U16] = {TEXEL_UNSIGNED, 2, 11}, [RN_CHANNEL_U32] = {TEXEL_UNSIGNED, 4, 12},
    [RN_CHANNEL_F16] = {TEXEL_FLOAT, 2, 13},    [RN_CHANNEL_F32] = {TEXEL_FLOAT, 4, 14},
};

rn_texture_shape texture_shape_of(kernel_texture_shape shape) {
    static const rn_texture_shape shapes[] = {
        [KERNEL_TEXTURE_1D] = RN_TEXTURE_1D,
        [KERNEL_TEXTURE_1D_BUFFER] = RN_TEXTURE_1D_BUFFER,
        [KERNEL_TEXTURE_1D_ARRAY] = RN_TEXTURE_1D_ARRAY,
        [KERNEL_TEXTURE_2D] = RN_TEXTURE_2D,
        [KERNEL_TEXTURE_2D_ARRAY] = RN_TEXTURE_2D_ARRAY,
        [KERNEL_TEXTURE_3D] = RN_TEXTURE_3D,
    };
    return shapes[shape];
}

const char *texture_shape_name(rn_texture_shape shape) {
    static const char *const names[] = {
        [RN_TEXTURE_1D] = "1D",
        [RN_TEXTURE_1D_BUFFER] = "1D buffer",
        [RN_TEXTURE_1D_ARRAY] = "1D array",
        [RN_TEXTURE_2D] = "2D",
        [RN_TEXTURE_2D_ARRAY] = "2D array",
        [RN_TEXTURE_3D] = "3D",
    };
    return (size_t)shape < COUNT_OF(names) ? names[shape] : NULL;
}

size_t rn_texel_bytes(rn_channel_order order, rn_channel_type type) {
    if ((size_t)order >= COUNT_OF(orders) || (size_t)type >= COUNT_OF(types))
        return 0;
    const bool is_integer = types[type].kind == TEXEL_SIGNED || types[type].kind == TEXEL_UNSIGNED;
    if ((order == RN_ORDER_BGRA || order == RN_ORDER_ARGB) && types[type].size_bytes != 1)
        return 0;
    if ((order == RN_ORDER_INTENSITY || order == RN_ORDER_LUMINANCE) && is_integer)
        return 0;
    return orders[order].channels * types[type].size_bytes;
}

uint32_t texture_format_word(rn_channel_order order, rn_channel_type type) {
    return (uint32_t)types[type].kind << FORMAT_KIND |
           types[type].size_bytes << FORMAT_CHANNEL_BYTES |
           orders[order].channels << FORMAT_CHANNELS |
           (uint32_t)orders[order].code << FORMAT_ORDER | types[type].clk_code << FORMAT_CLK_TYPE;
}

uint32_t texture_sampler_flags(rn_sampler sampler) {
    static const uint32_t filters[] = {[RN_FILTER_NEAREST] = SAMPLER_NEAREST,
                                       [RN_FILTER_LINEAR] = SAMPLER_LINEAR,
                                       [RN_FILTER_CUBIC] = SAMPLER_CUBIC};
    static const uint32_t edges[] = {[RN_EDGE_CLAMP] = SAMPLER_EDGE_CLAMP,
                                     [RN_EDGE_BORDER] = SAMPLER_EDGE_BORDER,
                                     [RN_EDGE_REPEAT] = SAMPLER_EDGE_REPEAT,
                                     [RN_EDGE_MIRROR] = SAMPLER_EDGE_MIRROR,
                                     [RN_EDGE_NONE] = SAMPLER_EDGE_NONE};
    if ((size_t)sampler.filter >= COUNT_OF(filters) || (size_t)sampler.edge >= COUNT_OF(edges))
        return 0;
    return filters[sampler.filter] | edges[sampler.edge] |
           (sampler.is_normalized ? SAMPLER_NORMALIZED : 0U);
}

static uint64_t encode_normalized(float value, float lowest, uint32_t scale) {
    return isnan(value) ? 0 : (uint64_t)lrintf(fminf(fmaxf(value, lowest), 1) * (float)scale);
}

static uint64_t encode_channel(rn_channel_type type, const rn_color *color, size_t source) {
    const uint32_t size_bytes = types[type].size_bytes;
    const uint32_t all_ones = UINT32_MAX >> (32 - 8 * size_bytes);
    const int64_t most = all_ones / 2, integer = color->i[source];
    switch (types[type].kind) {
    case TEXEL_UNORM: return encode_normalized(color->f[source], 0, all_ones);
    case TEXEL_SNORM: return encode_normalized(color->f[source], -1, all_ones / 2);
    case TEXEL_SIGNED: return (uint64_t)(integer > most ? most : integer < ~most ? ~most : integer);
    case TEXEL_UNSIGNED: return least(color->u[source], all_ones);
    default:
        return size_bytes == 2 ? scalar_float_bits(RN_F16, color->f[source]) : color->u[source];
    }
}

void texture_encode(const rn_texture_info *info, const rn_color *color,
                    unsigned char texel[TEXTURE_MAX_TEXEL_BYTES]) {
    const size_t size_bytes = types[info->type].size_bytes;
    for (size_t i = 0; i < orders[info->order].channels; i++) {
        const uint64_t bits = encode_channel(info->type, color, orders[info->order].sources[i]);
        memcpy(texel + i * size_bytes, &bits, size_bytes);
    }
}
