/* The .rnl image format: run-length blocks behind a table, so that any rectangle decodes alone. The
 * rules at the top of rle.h hold here too. */
#ifndef RUNNEL_RNL_H
#define RUNNEL_RNL_H

#include <runnel/rle.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RN_RNL_HEADER_BYTES 40

/* What a file's header says. */
typedef struct rn_rnl_header {
    uint32_t width, height; /* 1 to 2^31 - 1 */
    rn_scalar scalar;       /* of a channel; RN_UNTYPED for bytes that mean something else */
    uint32_t channels;      /* a pixel is that many scalars, without padding, in at most 16 bytes */
    /* A power of two; a block has 4,096 pixels. Encoding chooses it if it is zero. */
    uint32_t block_width;
    uint64_t file_bytes; /* encoding ignores it; for decoding, zero is all of the buffer */
    uint64_t reserved[4];
} rn_rnl_header;

/* Checks and reads the header at the start of `bytes`, in host memory. RN_RNL_HEADER_BYTES are
 * enough. Does not block. */
RN_API rn_status rn_rnl_read_header(const void *bytes, size_t size_bytes, rn_rnl_header *header);

/* The most bytes that such an image's file can have, or 0 if the format cannot hold the image. Does
 * not block. */
RN_API size_t rn_rnl_bound(const rn_rnl_header *header);

typedef struct rn_rnl_desc {
    /* Row-major and packed, whatever the buffer's type, and aligned as rn_runs_desc's elements. */
    rn_buffer *pixels;
    rn_texture *texture; /* 2D, of just the image's or the region's size */
    rn_buffer *file;     /* the file's bytes from its first, at an address that 4 divides */
    /* For encoding, null takes size and type from the texture or from the buffer, whose extents are
     * {width, height} or {channels, width, height}. For decoding, null reads it from `file`, which
     * is one more wait. */
    const rn_rnl_header *header;
    /* For decoding: x and y of the rectangle, which is all that the output holds. Null is the whole
     * image. Only the blocks that it touches are read and checked. */
    const rn_region *region;
    rn_mode mode; /* for decoding */
    rn_queue *queue;
    rn_buffer *report;
    uint64_t reserved[8];
} rn_rnl_desc;

/* Writes a whole file. Every device writes the same bytes. */
RN_API rn_status rn_rnl_encode(const rn_rnl_desc *desc, size_t *file_bytes);

RN_API rn_status rn_rnl_decode(const rn_rnl_desc *desc);

#ifdef __cplusplus
}
#endif
#endif
