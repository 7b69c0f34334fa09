/* Block-compressed textures, BC1 to BC5 (S3TC and RGTC), and their mipmaps. runnel.h has the rules
 * for every call. A call that runs a kernel blocks to compile it, the first time. */
#ifndef RUNNEL_BC_H
#define RUNNEL_BC_H

#include <runnel/mode.h>
#include <runnel/texture.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RN_BC_MAX_EXTENT 1048576
#define RN_BC_ALL_LEVELS UINT32_MAX

typedef enum rn_bc_format {
    RN_BC1 = 0,        /* DXT1: RGB and one bit of alpha, in 8 bytes for 4 x 4 pixels */
    RN_BC2 = 1,        /* DXT3: RGB and four bits of alpha, in 16 bytes */
    RN_BC3 = 2,        /* DXT5: RGB and smooth alpha, in 16 bytes */
    RN_BC4 = 3,        /* one channel, in 8 bytes */
    RN_BC5 = 4,        /* two channels, in 16 bytes */
    RN_BC4_SIGNED = 5, /* pixels in buffers are signed bytes, from -127 to 127 */
    RN_BC5_SIGNED = 6,
} rn_bc_format;

typedef enum rn_bc_quality {
    RN_BC_DEFAULT = 0,
    RN_BC_FAST = 1,
    RN_BC_BEST = 2,
} rn_bc_quality;

/* An image, in a buffer or in a texture.
 *
 * Encoding reads one or two channels as grey and alpha for BC1 to BC3; BC4 and BC5 take the first
 * one and the first two. Decoding writes the first `channels` of red, green, blue and alpha; those
 * that the format lacks are zero, and opaque. */
typedef struct rn_pixels {
    rn_buffer *buffer; /* a byte for each channel, whatever the buffer's type */
    size_t width, height;
    uint32_t channels; /* 1 to 4; by default 4 */
    size_t row_bytes;  /* from one row to the next; zero: rows are packed */
    /* In place of all the above: a 2D texture of normalised or floating-point channels. */
    rn_texture *texture;
    uint64_t reserved[4];
} rn_pixels;

typedef struct rn_bc_desc {
    rn_bc_format format;
    rn_bc_quality quality;
    uint32_t level_count;  /* to encode, from the largest: by default 1; or RN_BC_ALL_LEVELS */
    uint32_t alpha_cutoff; /* in BC1, a pixel with less alpha is transparent; by default 128 */
    bool ignores_alpha;    /* encode every pixel as opaque */
    /* The channels are data, such as normals, so mipmaps average each by itself. Otherwise BC1 to
     * BC3 hold sRGB colours, which are averaged as light and weighted by alpha. */
    bool is_linear;
    rn_mode mode; /* of decoding; by default compute, if the device has it */
    rn_queue *queue;
    uint64_t reserved[8];
} rn_bc_desc;

/* Sums over an image, for its PSNR. */
typedef struct rn_bc_error {
    uint64_t squares[4];    /* by channel; zero for one that the format lacks */
    uint64_t colour_pixels; /* those that count for RGB: all but BC1's transparent ones */
} rn_bc_error;

/* "BC1", "BC4 signed"; owned by the library. Null for a value that is no format. Does not block. */
RN_API const char *rn_bc_format_name(rn_bc_format format);

/* The levels of a full mipmap, and an extent at one of them. Neither blocks. */
RN_API uint32_t rn_bc_level_count(size_t width, size_t height);
RN_API size_t rn_bc_level_extent(size_t extent, uint32_t level);

/* The size of the first `level_count` levels, which is also where the next one starts. Levels past
 * the last add nothing. Zero for a bad format or extent. Does not block. */
RN_API size_t rn_bc_size_bytes(rn_bc_format format, size_t width, size_t height,
                               uint32_t level_count);

/* In the calls below a null `desc` is all defaults. `blocks` may have any type; it holds rows of
 * blocks from its first byte, one level after another, and must not overlap the pixels. */

/* Queues the encoding of an image, and of as many smaller levels as `desc` asks for. */
RN_API rn_status rn_bc_encode(const rn_pixels *from, rn_buffer *blocks, const rn_bc_desc *desc);

/* Queues the decoding of one level, whose size is that of `to`. Any bytes are valid blocks. */
RN_API rn_status rn_bc_decode(rn_buffer *blocks, const rn_pixels *to, const rn_bc_desc *desc);

/* Compares the first level with the image that it was made from. Blocks until that is done. */
RN_API rn_status rn_bc_compare(const rn_pixels *original, rn_buffer *blocks, const rn_bc_desc *desc,
                               rn_bc_error *error);

/* Queues the making of the next level of a mipmap, uncompressed, just as rn_bc_encode() makes it.
 * `to` has that level's size and the channels of `from`; a texture counts as four. */
RN_API rn_status rn_bc_halve(const rn_pixels *from, const rn_pixels *to, const rn_bc_desc *desc);

#ifdef __cplusplus
}
#endif
#endif
