/* The words that describe a texture and a sampler. Both the runtime and the kernel library include
 * this file. */
#ifndef RUNNEL_BUILTINS_TEXTURE_FORMAT_H
#define RUNNEL_BUILTINS_TEXTURE_FORMAT_H

/* Where each four-bit field of a format starts. */
enum {
    FORMAT_KIND = 0,          /* a texel_kind */
    FORMAT_CHANNEL_BYTES = 4, /* 1, 2 or 4 */
    FORMAT_CHANNELS = 8,      /* 1, 2 or 4 */
    FORMAT_ORDER = 12,        /* a texel_order */
    FORMAT_CLK_TYPE = 16,     /* the CLK_ channel type less CLK_SNORM_INT8 */
    FORMAT_HAS_HANDLES = 20,  /* 1 if hardware can filter it linearly */
    FORMAT_IS_ALIGNED = 24,   /* 1 if its address and pitches are multiples of 16 */
    FORMAT_SLOT = 28,         /* only in a variant's known word: its slot plus one, or 0 */
};

/* A GLSL ES shader reaches a texture that has a slot as a texture of OpenGL, and not in its buffer.
 * The first slots are samplers, for reading, and the others are image units, for writing. */
enum {
    TEXTURE_READ_SLOTS = 4,
    TEXTURE_SLOTS = 8,
};

/* kernel_texture.handles. The last takes normalised coordinates, the others texels. */
enum {
    HANDLE_CLAMP,
    HANDLE_BORDER,
    HANDLE_REPEAT,
    HANDLE_COUNT,
};

typedef enum texel_kind {
    TEXEL_UNORM,
    TEXEL_SNORM,
    TEXEL_FLOAT,
    TEXEL_SIGNED,
    TEXEL_UNSIGNED,
} texel_kind;

/* The CLK_ channel order less CLK_R. */
typedef enum texel_order {
    TEXEL_R = 0,
    TEXEL_A = 1,
    TEXEL_RG = 2,
    TEXEL_RA = 3,
    TEXEL_RGBA = 5,
    TEXEL_BGRA = 6,
    TEXEL_ARGB = 7,
    TEXEL_INTENSITY = 8,
    TEXEL_LUMINANCE = 9,
} texel_order;

enum {
    SAMPLER_NORMALIZED = 1,
    SAMPLER_EDGE_MASK = 0xe,
    SAMPLER_EDGE_NONE = 0,
    SAMPLER_EDGE_CLAMP = 2,
    SAMPLER_EDGE_BORDER = 4,
    SAMPLER_EDGE_REPEAT = 6,
    SAMPLER_EDGE_MIRROR = 8,
    SAMPLER_NEAREST = 0x10,
    SAMPLER_LINEAR = 0x20,
    SAMPLER_CUBIC = 0x40,
};

#endif
