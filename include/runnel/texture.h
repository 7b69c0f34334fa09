/* Textures and samplers: OpenCL C's image types and sampler_t. runnel.h has the rules for every
 * call. */
#ifndef RUNNEL_TEXTURE_H
#define RUNNEL_TEXTURE_H

#include <runnel/buffer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rn_texture rn_texture;

typedef enum rn_texture_shape {
    RN_TEXTURE_2D = 0,
    RN_TEXTURE_1D = 1,
    RN_TEXTURE_1D_BUFFER = 2,
    RN_TEXTURE_1D_ARRAY = 3, /* axis 1 counts layers */
    RN_TEXTURE_2D_ARRAY = 4, /* axis 2 counts layers */
    RN_TEXTURE_3D = 5,
} rn_texture_shape;

/* Channels in the order of memory. */
typedef enum rn_channel_order {
    RN_ORDER_RGBA = 0,
    RN_ORDER_R = 1,
    RN_ORDER_A = 2,
    RN_ORDER_RG = 3,
    RN_ORDER_RA = 4,
    RN_ORDER_BGRA = 5,      /* 8-bit types only */
    RN_ORDER_ARGB = 6,      /* 8-bit types only */
    RN_ORDER_INTENSITY = 7, /* reads as (v, v, v, v); not for integer types */
    RN_ORDER_LUMINANCE = 8, /* reads as (v, v, v, 1); not for integer types */
} rn_channel_order;

typedef enum rn_channel_type {
    /* For read_imagef and write_imagef. */
    RN_CHANNEL_UNORM8 = 0,
    RN_CHANNEL_UNORM16 = 1,
    RN_CHANNEL_SNORM8 = 2,
    RN_CHANNEL_SNORM16 = 3,
    RN_CHANNEL_F16 = 4,
    RN_CHANNEL_F32 = 5,
    /* For read_imagei and write_imagei. */
    RN_CHANNEL_I8 = 6,
    RN_CHANNEL_I16 = 7,
    RN_CHANNEL_I32 = 8,
    /* For read_imageui and write_imageui. */
    RN_CHANNEL_U8 = 9,
    RN_CHANNEL_U16 = 10,
    RN_CHANNEL_U32 = 11,
} rn_channel_type;

typedef struct rn_texture_desc {
    rn_texture_shape shape;
    rn_channel_order order;
    rn_channel_type type;
    size_t extent[3]; /* texels or layers: at least 1 on the shape's axes, 0 or 1 on the others */
    const void *data; /* copied in; without it or `buffer`, every byte is zero */
    /* Holds the texels in place of new memory, from its first byte; not together with `data`. Its
     * address and both pitches must be multiples of the texel's size. */
    rn_buffer *buffer;
    /* Steps along axes 1 and 2 in `data` or `buffer`; zero means packed. */
    size_t row_bytes, slice_bytes;
    uint64_t reserved[8];
} rn_texture_desc;

typedef struct rn_texture_info {
    rn_device *device; /* borrowed */
    rn_texture_shape shape;
    rn_channel_order order;
    rn_channel_type type;
    uint32_t texel_bytes;
    size_t extent[3]; /* 1 on axes that the shape lacks */
} rn_texture_info;

/* A box of texels. Where a call takes a pointer to one, null is the whole texture. */
typedef struct rn_region {
    size_t origin[3];
    size_t size[3]; /* 1 on axes that the shape lacks; any zero makes it empty */
} rn_region;

/* The member that goes with the channel type, as red, green, blue and alpha. */
typedef union rn_color {
    float f[4];
    int32_t i[4];
    uint32_t u[4];
} rn_color;

typedef enum rn_filter {
    RN_FILTER_NEAREST = 0,
    RN_FILTER_LINEAR = 1,
    RN_FILTER_CUBIC = 2, /* Catmull-Rom */
} rn_filter;

typedef enum rn_edge {
    RN_EDGE_CLAMP = 0,  /* CLK_ADDRESS_CLAMP_TO_EDGE */
    RN_EDGE_BORDER = 1, /* CLK_ADDRESS_CLAMP */
    RN_EDGE_REPEAT = 2,
    RN_EDGE_MIRROR = 3,
    RN_EDGE_NONE = 4, /* the kernel promises to stay inside */
} rn_edge;

/* A plain value, with nothing to release. */
typedef struct rn_sampler {
    rn_filter filter;
    rn_edge edge;
    bool is_normalized; /* coordinates run from 0 to 1, not in texels */
} rn_sampler;

/* The size of a texel, or 0 if there is no such format. Every device with RN_FEATURE_TEXTURES takes
 * every format in every shape. Does not block. */
RN_API size_t rn_texel_bytes(rn_channel_order order, rn_channel_type type);

/* The caller releases the texture. Blocks until the contents are ready for every queue. */
RN_API rn_status rn_texture_create(rn_device *device, const rn_texture_desc *desc,
                                   rn_texture **texture);

/* May block until work that uses the texture is done. */
RN_API void rn_texture_release(rn_texture *texture);

/* Null for null. Does not block. */
RN_API const rn_texture_info *rn_texture_describe(const rn_texture *texture);

/* As rn_buffer_read() and rn_buffer_write(); both block. A null layout means packed. */
RN_API rn_status rn_texture_read(rn_queue *queue, rn_texture *texture, const rn_region *region,
                                 void *to, const rn_layout *layout);
RN_API rn_status rn_texture_write(rn_queue *queue, rn_texture *texture, const rn_region *region,
                                  const void *from, const rn_layout *layout);

/* Queues a copy of `region` of `from`, which has the same format. A null origin is zero. No texel
 * may be both read and written. */
RN_API rn_status rn_texture_copy(rn_queue *queue, rn_texture *to, const size_t to_origin[3],
                                 rn_texture *from, const rn_region *region);

/* Queue a copy between a texture and a buffer. A null layout means packed. */
RN_API rn_status rn_texture_copy_to_buffer(rn_queue *queue, rn_texture *texture,
                                           const rn_region *region, rn_buffer *to,
                                           const rn_layout *layout);
RN_API rn_status rn_texture_copy_from_buffer(rn_queue *queue, rn_texture *texture,
                                             const rn_region *region, rn_buffer *from,
                                             const rn_layout *layout);

/* Queues a fill, converting the colour as a kernel's write does. */
RN_API rn_status rn_texture_fill(rn_queue *queue, rn_texture *texture, const rn_region *region,
                                 const rn_color *color);

#ifdef __cplusplus
}
#endif
#endif
