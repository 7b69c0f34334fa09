/* What the front end and the runtime agree on about stream kernels.
 *
 * A stream kernel is never launched itself. For each *form* that its launches take, the front end
 * makes an *entry*: an ordinary kernel with the same parameters, followed by hidden integers, each
 * of which is one number of the launch's stream_geometry. Passes and back ends see only entries.
 *
 * An entry's instances lie on up to five axes. The first two are the launch's x and y, and the rest
 * share its z, the earlier ones running faster.
 *
 * A reduction brackets each block's elements, in row-major order, as a perfect binary tree over the
 * next power of two; a node without a right half is its left half. Any series of passes that each
 * fold aligned runs of 2^k elements gives that tree, so results do not depend on the forms. */
#ifndef RUNNEL_IR_STREAM_H
#define RUNNEL_IR_STREAM_H

#include <stdbool.h>
#include <stdint.h>

enum {
    STREAM_MAX_STREAMS = 64, /* in one kernel, gathers and scatters included */
    STREAM_MAX_RANK = 4,
    STREAM_MAX_AXES = 5, /* a pass of a reduction has one more, for the parts of each block */
    STREAM_MAX_RESIZED = 8,
    STREAM_MAX_CHANNELS = 4,
    STREAM_MAX_KNOWN = 16, /* larger steps and repeats gain little from being constants */
    STREAM_UNKNOWN = 0xff,
};

typedef enum stream_work {
    STREAM_MAP,         /* the body runs once for each instance */
    STREAM_FOLD_ITEMS,  /* each work-item folds one leaf, and has that as its output element */
    STREAM_FOLD_GROUPS, /* each group folds its items' leaves through local memory */
} stream_work;

/* A `<>` stream whose elements do not simply follow the instances. */
typedef struct stream_resized {
    uint8_t stream;
    uint8_t step, repeat; /* along x, the first in elements; either may be STREAM_UNKNOWN */
    uint8_t period;       /* as in stream_layout */
    bool resizes_rows;    /* on some other axis, its repeat or skip is not 1 */
} stream_resized;

/* What an entry may rely on. It has no padding, so it can be compared and hashed as bytes. */
typedef struct stream_form {
    uint8_t work; /* a stream_work */
    uint8_t axis_count;
    uint8_t run;     /* consecutive instances along x that one work-item takes */
    bool is_narrow;  /* every number and offset is under 2^31, so hidden parameters are ints */
    bool is_general; /* every `<>` stream counts as resized, in unknown ways */
    uint8_t resized_count;
    stream_resized resized[STREAM_MAX_RESIZED];

    /* Folds. A leaf is `leaf_count` consecutive elements of a block. One that lies well is rows of
     * `leaf_width` neighbours; a width of 0 says that none is taken to. */
    uint8_t channels; /* neighbouring blocks, one element wide, whose elements go as one */
    uint8_t block_rank;
    uint8_t part_axis; /* counts the parts of a block; STREAM_UNKNOWN if each has one */
    uint8_t leaf_count, leaf_width;
    bool is_exact;          /* every leaf is whole and lies well */
    uint8_t level_multiple; /* of items that take part in a level, as whole vectors of lanes do */
    uint8_t position_bits;  /* maps: if not zero, every position in every stream fits this many */
    uint16_t group_items;
} stream_form;

typedef enum stream_field {
    STREAM_EXTENT,     /* of the instances; no stream's */
    STREAM_STEP_BYTES, /* for `<>`, from one repeated element to the next; else the pitch */
    STREAM_REPEAT,     /* instances that share an element */
    STREAM_SKIP,       /* what STREAM_STEP_BYTES passes, in positions of the stream */
    STREAM_LAST,       /* the greatest index of a gather or scatter */
    STREAM_BLOCK_EXTENT,
    STREAM_BLOCK_STEP_BYTES,
    STREAM_BLOCK_LENGTH, /* on axis 0 */
    STREAM_FIELD_COUNT
} stream_field;

static inline bool stream_field_has_owner(stream_field field) {
    return field >= STREAM_STEP_BYTES && field <= STREAM_LAST;
}

/* Which number a hidden parameter is. Streams are numbered in the order of the parameters. */
typedef struct stream_number {
    uint8_t field, stream, axis;
} stream_number;

/* Instance i has, of a `<>` stream, the element at the sum over the axes of i / repeat * step. */
typedef struct stream_layout {
    uint64_t step_bytes[STREAM_MAX_AXES], repeat[STREAM_MAX_AXES], skip[STREAM_MAX_AXES];
    uint64_t period; /* if not zero, x is first taken modulo this */
    uint64_t last[STREAM_MAX_RANK];
} stream_layout;

/* The sizes of one launch of an entry. Axes that the form does not count are not set. */
typedef struct stream_geometry {
    stream_form form;
    uint64_t extent[STREAM_MAX_AXES];
    uint64_t block_extent[STREAM_MAX_RANK], block_step_bytes[STREAM_MAX_RANK], block_length;
    stream_layout streams[STREAM_MAX_STREAMS];
} stream_geometry;

#endif
