/* Run-length coding on a device: lists of runs, COCO masks, and PackBits and TGA packets. rnl.h has
 * the indexed image format. runnel.h has the rules for every call, and these add to them:
 * - Decoded data is in a buffer or in a texture, never both. A texture counts as its texels,
 * packed.
 * - All of a call's objects are on one device. What it writes must not overlap what it reads.
 * - A call blocks until its work is done, and waits for the device once. Given a `report` it only
 *   queues the work, though it may block to compile or allocate, and gives a size of zero;
 *   rn_rle_report_read() has the outcome.
 * - Encoded data is not trusted. If it is invalid, the status is RN_ERROR_DATA and the output's
 *   contents are unspecified; nothing outside the arguments is read or written.
 * - If the output is too small, the status is RN_ERROR_ARGUMENT, the output is untouched, and the
 *   size that is given back is enough. Without an output, a call only finds that size.
 * - Decoding runs in either mode. The other calls need RN_FEATURE_COMPUTE.
 * - Pointers for sizes may be null. */
#ifndef RUNNEL_RLE_H
#define RUNNEL_RLE_H

#include <runnel/launch.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The size of a `report` buffer, whose address is a multiple of 8. Its first eight bytes are the
 * size that the call would have given back, for later kernels to read; the rest is private. */
#define RN_RLE_REPORT_BYTES 128

/* Gives the status, message and size of the call that last wrote `report`. Blocks until the queue's
 * earlier commands have run. */
RN_API rn_status rn_rle_report_read(rn_queue *queue, rn_buffer *report, size_t *size);

/* An array, and its runs as a value and a count for each. */
typedef struct rn_runs_desc {
    /* Elements have 1 to 16 bytes and are compared as bits. They are aligned to 4 or 2 bytes if
     * their size is a multiple of that. */
    rn_buffer *elements;
    rn_texture *texture;
    rn_buffer *values; /* with elements of the same size */
    rn_buffer *counts; /* of any integer type; for encoding, of at least 16 bits */
    bool has_ends;     /* `counts` holds running totals: where each run ends */
    rn_mode mode;      /* for decoding */
    rn_queue *queue;
    rn_buffer *report;
    uint64_t reserved[8];
} rn_runs_desc;

/* Writes the longest runs that there are, from the start of `values` and `counts`. A run that is
 * too long for the type of `counts` is RN_ERROR_ARGUMENT. */
RN_API rn_status rn_runs_encode(const rn_runs_desc *desc, size_t *run_count);

/* Writes every run of `counts`, which may be empty ones, from the start of the output; the rest of
 * that keeps its contents. The total must be under 2^40. Invalid counts leave the output untouched.
 */
RN_API rn_status rn_runs_decode(const rn_runs_desc *desc, size_t *element_count);

typedef enum rn_mask_form {
    RN_MASK_STRING = 0, /* the characters of COCO's compressed "counts", without terminators */
    RN_MASK_LIST = 1,   /* 32-bit counts */
} rn_mask_form;

/* A batch of masks of one size, and their runs as COCO has them: down each column in turn, of unset
 * and set pixels alternately. */
typedef struct rn_masks_desc {
    /* Row-major bytes with the extents {width, height} or {width, height, masks}. A mask has at
     * least one pixel and fewer than 2^31. Any byte but zero is set. */
    rn_buffer *masks;
    rn_texture *texture; /* 2D, or with a layer for each mask; its texels have one byte */
    rn_mask_form form;
    rn_buffer *runs; /* each mask's characters or counts, one mask after another */
    /* 64-bit integers, one more than there are masks: where each starts in `runs`, in characters or
     * counts, and where the last ends. */
    rn_buffer *offsets;
    uint8_t set_value; /* what decoding writes for a set pixel; by default 1 */
    rn_mode mode;      /* for decoding */
    rn_queue *queue;
    rn_buffer *report;
    uint64_t reserved[8];
} rn_masks_desc;

/* Writes `runs` and `offsets` just as pycocotools would, and gives the number of characters or
 * counts. For a string that does not fit, that number may be more than is needed. */
RN_API rn_status rn_masks_encode(const rn_masks_desc *desc, size_t *size);

/* Each mask's counts must add up to its pixels. */
RN_API rn_status rn_masks_decode(const rn_masks_desc *desc);

typedef enum rn_packet_format {
    RN_PACKETS_PACKBITS = 0, /* as in TIFF and PSD */
    RN_PACKETS_TGA = 1,
} rn_packet_format;

/* Rows of elements, and the packets that hold them. A strip or a tile counts as one row. */
typedef struct rn_packets_desc {
    rn_buffer *elements; /* whatever its type, it counts as bytes */
    rn_texture *texture;
    rn_packet_format format;
    uint32_t element_bytes; /* what a packet repeats: 1 (default) to 4 */
    size_t element_count;   /* by default, as many as `elements` or `texture` holds */
    size_t row_elements;    /* by default all; the last row may have fewer */
    rn_buffer *packets;     /* bytes */
    /* 64-bit integers: where in `packets` each row starts, and unless there are `sizes`, where the
     * last ends. Optional for encoding and decoding. */
    rn_buffer *offsets;
    /* For decoding, optional: 64-bit integers, each row's bytes. Rows may then lie in any order. */
    rn_buffer *sizes;
    /* For packets that cross rows, optional: a byte for each row, which says how many elements of
     * its first packet belong to earlier rows. Not together with `sizes`. */
    rn_buffer *skips;
    rn_mode mode; /* for decoding */
    rn_queue *queue;
    rn_buffer *report;
    uint64_t reserved[8];
} rn_packets_desc;

/* The most bytes that encoding can write, from `element_bytes`, `element_count` and `row_elements`
 * alone; 0 for null, or if size_t cannot hold it. Does not block. */
RN_API size_t rn_packets_bound(const rn_packets_desc *desc);

/* Writes `packets`, none of which crosses a row, and `offsets`. */
RN_API rn_status rn_packets_encode(const rn_packets_desc *desc, size_t *size_bytes);

/* Without `offsets`, the packets follow one another from the first byte and may cross rows. Bytes
 * after a row's last packet are ignored. */
RN_API rn_status rn_packets_decode(const rn_packets_desc *desc);

/* Writes `offsets` and `skips` for packets that follow one another from the first byte, and gives
 * the bytes that they take. Without `skips`, a packet that crosses rows is invalid. With
 * `element_count` it needs no decoded buffer. */
RN_API rn_status rn_packets_index(const rn_packets_desc *desc, size_t *size_bytes);

#ifdef __cplusplus
}
#endif
#endif
