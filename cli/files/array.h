/* Arrays in host memory, as .npy and image files hold them: packed, with the last axis fastest. */
#ifndef RUNNEL_CLI_ARRAY_H
#define RUNNEL_CLI_ARRAY_H

#include <runnel/buffer.h>

enum {
    MAX_AXES = 16
};

typedef struct array_shape {
    size_t rank;
    size_t extent[MAX_AXES]; /* rows first */
} array_shape;

typedef struct array {
    rn_scalar scalar;
    array_shape shape;
    unsigned char *bytes; /* owned; null until array_allocate() */
    size_t size_bytes;
    bool is_premultiplied; /* its file said so of its colours */
    bool is_image;         /* it came from an image file */
    bool is_mask;          /* it came from a file of masks, and holds zeros and ones */
} array;

typedef struct shape_text {
    char text[MAX_AXES * sizeof "18446744073709551615x"];
} shape_text;

/* These two fail past the limits of memory and of MAX_AXES. */
size_t shape_count(const array_shape *shape);
array_shape shape_append(array_shape shape, size_t extent);

/* The extent of the fastest axis, and the shape without it. Rank 0 gives 1, and rank 0 again. */
size_t shape_last(const array_shape *shape);
array_shape shape_drop_last(array_shape shape);

bool shape_equal(const array_shape *a, const array_shape *b);

/* "480x640" */
shape_text shape_format(const array_shape *shape);

/* Gives zeroed bytes to an array that has a scalar type and a shape. */
void array_allocate(array *self);

/* A copy whose last axis is cut, or padded with the scalar at `padding`, to `extent`. */
array array_with_last_extent(const array *from, size_t extent, const void *padding);

/* A copy of an image with four channels. Grey fills red, green and blue; missing alpha is opaque.
 */
array array_as_rgba(const array *image);

#endif
