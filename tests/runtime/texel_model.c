#include "runtime/texel_model.h"

#include <math.h>
#include <string.h>

static const char *const channel_names[] = {
    [RN_ORDER_RGBA] = "rgba", [RN_ORDER_R] = "r",         [RN_ORDER_A] = "a",
    [RN_ORDER_RG] = "rg",     [RN_ORDER_RA] = "ra",       [RN_ORDER_BGRA] = "bgra",
    [RN_ORDER_ARGB] = "argb", [RN_ORDER_INTENSITY] = "r", [RN_ORDER_LUMINANCE] = "r",
};

texel_class model_class(rn_channel_type type) {
    return type >= RN_CHANNEL_U8   ? CLASS_UNSIGNED
           : type >= RN_CHANNEL_I8 ? CLASS_SIGNED
                                   : CLASS_FLOAT;
}

int model_axes(rn_texture_shape shape) {
    return shape == RN_TEXTURE_3D                                   ? 3
           : shape == RN_TEXTURE_2D || shape == RN_TEXTURE_2D_ARRAY ? 2
                                                                    : 1;
}

static size_t component_of(char name) {
    return name == 'r' ? 0 : name == 'g' ? 1 : name == 'b' ? 2 : 3;
}

/* An exponent of all ones counts as any other. */
static double half_value(uint32_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (bits & 1023) / 1024.0;
    return (bits >> 15 ? -1 : 1) *
           (exponent ? ldexp(1 + fraction, exponent - 15) : ldexp(fraction, -14));
}

/* The nearest half, by bisection; ties go to the even one. */
static uint32_t half_bits(double value) {
    uint32_t below = 0;
    for (uint32_t step = 0x4000; step; step /= 2)
        if (below + step < 0x7c00 && half_value(below + step) <= fabs(value))
            below += step;
    const double middle = (half_value(below) + half_value(below + 1)) / 2;
    below += fabs(value) > middle || (fabs(value) == middle && below % 2);
    return below | (signbit(value) ? 0x8000 : 0);
}

static double decode(rn_channel_type type, uint32_t bits) {
    switch (type) {
    case RN_CHANNEL_UNORM8: return bits / 255.0;
    case RN_CHANNEL_UNORM16: return bits / 65535.0;
    case RN_CHANNEL_SNORM8: return fmax((int8_t)bits / 127.0, -1);
    case RN_CHANNEL_SNORM16: return fmax((int16_t)bits / 32767.0, -1);
    case RN_CHANNEL_F16: return half_value(bits);
    case RN_CHANNEL_F32: return (rn_color){.u = {bits}}.f[0];
    case RN_CHANNEL_I8: return (int8_t)bits;
    case RN_CHANNEL_I16: return (int16_t)bits;
    case RN_CHANNEL_I32: return (int32_t)bits;
    default: return bits;
    }
}

static uint32_t saturate(double value, double lowest, double highest) {
    return isnan(value) ? 0 : (uint32_t)(int64_t)fmin(fmax(rint(value), lowest), highest);
}

static uint32_t encode(rn_channel_type type, const rn_color *color, size_t i) {
    switch (type) {
    case RN_CHANNEL_UNORM8: return saturate(color->f[i] * 255.0F, 0, 255);
    case RN_CHANNEL_UNORM16: return saturate(color->f[i] * 65535.0F, 0, 65535);
    case RN_CHANNEL_SNORM8: return saturate(color->f[i] * 127.0F, -127, 127);
    case RN_CHANNEL_SNORM16: return saturate(color->f[i] * 32767.0F, -32767, 32767);
    case RN_CHANNEL_F16: return half_bits(color->f[i]);
    case RN_CHANNEL_I8: return saturate(color->i[i], -128, 127);
    case RN_CHANNEL_I16: return saturate(color->i[i], -32768, 32767);
    case RN_CHANNEL_U8: return saturate(color->u[i], 0, 255);
    case RN_CHANNEL_U16: return saturate(color->u[i], 0, 65535);
    default: return color->u[i];
    }
}

/* Null outside the texture. */
static unsigned char *texel_at(const texel_model *model, const double index[3]) {
    size_t place = 0;
    for (int axis = 2; axis >= 0; axis--) {
        if (index[axis] < 0 || index[axis] >= (double)model->info.extent[axis])
            return NULL;
        place = place * model->info.extent[axis] + (size_t)index[axis];
    }
    return model->bytes + place * model->info.texel_bytes;
}

static void fetch(const texel_model *model, const double index[3], double rgba[4]) {
    const char *names = channel_names[model->info.order];
    const size_t channel_bytes = rn_texel_bytes(RN_ORDER_R, model->info.type);
    const unsigned char *texel = texel_at(model, index);
    memcpy(rgba, (double[]){0, 0, 0, 1}, 4 * sizeof *rgba);
    for (size_t i = 0; names[i]; i++) {
        uint32_t bits = 0;
        if (texel)
            memcpy(&bits, texel + i * channel_bytes, channel_bytes);
        rgba[component_of(names[i])] = decode(model->info.type, bits);
    }
    if (model->info.order == RN_ORDER_INTENSITY || model->info.order == RN_ORDER_LUMINANCE)
        rgba[1] = rgba[2] = rgba[0];
    if (model->info.order == RN_ORDER_INTENSITY)
        rgba[3] = rgba[0];
}

static double apply_edge(rn_edge edge, double index, double size) {
    const double phase = index - floor(index / (2 * size)) * 2 * size;
    switch (edge) {
    case RN_EDGE_BORDER: return index;
    case RN_EDGE_REPEAT: return fmod(phase, size);
    case RN_EDGE_MIRROR: return phase < size ? phase : 2 * size - 1 - phase;
    default: return fmin(fmax(index, 0), size - 1);
    }
}

/* `offset` is from the position to the texel's centre. */
static double weight_of(rn_filter filter, double offset) {
    const double d = fabs(offset);
    if (filter == RN_FILTER_NEAREST)
        return offset > -0.5 && offset <= 0.5;
    if (filter == RN_FILTER_LINEAR)
        return fmax(1 - d, 0);
    if (d < 1)
        return 1.5 * d * d * d - 2.5 * d * d + 1;
    return d < 2 ? -0.5 * d * d * d + 2.5 * d * d - 4 * d + 2 : 0;
}

void model_sample(const texel_model *model, rn_sampler sampler, const float at[4], double rgba[4]) {
    const int axes = model_axes(model->info.shape);
    memset(rgba, 0, 4 * sizeof *rgba);
    for (int taps = 0; taps < 1 << 2 * axes; taps++) {
        double index[3], weight = 1, texel[4];
        for (int axis = 0; axis < 3; axis++) {
            const double size = (double)model->info.extent[axis];
            if (axis >= axes) {
                index[axis] = apply_edge(RN_EDGE_CLAMP, rintf(at[axis]), size);
                continue;
            }
            const double position = at[axis] * (sampler.is_normalized ? size : 1);
            const double tap = floor(position - 0.5) - 1 + (taps >> 2 * axis & 3);
            weight *= weight_of(sampler.filter, tap + 0.5 - position);
            index[axis] = apply_edge(sampler.edge, tap, size);
        }
        if (weight == 0)
            continue;
        fetch(model, index, texel);
        for (int i = 0; i < 4; i++)
            rgba[i] += weight * texel[i];
    }
}

void model_write(texel_model *model, const int32_t at[4], const rn_color *color) {
    const char *names = channel_names[model->info.order];
    const size_t channel_bytes = rn_texel_bytes(RN_ORDER_R, model->info.type);
    unsigned char *texel = texel_at(model, (double[]){at[0], at[1], at[2]});
    for (size_t i = 0; texel && names[i]; i++) {
        const uint32_t bits = encode(model->info.type, color, component_of(names[i]));
        memcpy(texel + i * channel_bytes, &bits, channel_bytes);
    }
}
