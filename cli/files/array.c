#include "array.h"
#include "../fail.h"

#include <stdio.h>
#include <string.h>

static const size_t MAX_SCALARS = (size_t)1 << 40;

size_t shape_count(const array_shape *shape) {
    size_t count = 1;
    for (size_t axis = 0; axis < shape->rank; axis++)
        if (__builtin_mul_overflow(count, shape->extent[axis], &count) || count > MAX_SCALARS)
            fail("an array of %s is too large", shape_format(shape).text);
    return count;
}

array_shape shape_append(array_shape shape, size_t extent) {
    if (shape.rank == MAX_AXES)
        fail("an array may have at most %d axes", MAX_AXES);
    shape.extent[shape.rank++] = extent;
    return shape;
}

size_t shape_last(const array_shape *shape) {
    return shape->rank ? shape->extent[shape->rank - 1] : 1;
}

array_shape shape_drop_last(array_shape shape) {
    shape.rank -= shape.rank > 0;
    return shape;
}

bool shape_equal(const array_shape *a, const array_shape *b) {
    return a->rank == b->rank && memcmp(a->extent, b->extent, a->rank * sizeof(size_t)) == 0;
}

shape_text shape_format(const array_shape *shape) {
    shape_text result = {"1"};
    size_t length = 0;
    for (size_t axis = 0; axis < shape->rank; axis++)
        length += (size_t)snprintf(result.text + length, sizeof result.text - length, "%s%zu",
                                   axis ? "x" : "", shape->extent[axis]);
    return result;
}

void array_allocate(array *self) {
    self->size_bytes = shape_count(&self->shape) * rn_scalar_bytes(self->scalar);
    self->bytes = allocate(self->size_bytes, 1);
}

array array_with_last_extent(const array *from, size_t extent, const void *padding) {
    array_shape outer = shape_drop_last(from->shape);
    array to = {.scalar = from->scalar, .shape = shape_append(outer, extent)};
    array_allocate(&to);
    size_t scalar_bytes = rn_scalar_bytes(from->scalar), old_extent = shape_last(&from->shape);
    size_t kept = old_extent < extent ? old_extent : extent;
    for (size_t i = 0, count = shape_count(&outer); i < count; i++) {
        unsigned char *element = to.bytes + i * extent * scalar_bytes;
        memcpy(element, from->bytes + i * old_extent * scalar_bytes, kept * scalar_bytes);
        for (size_t k = kept; k < extent; k++)
            memcpy(element + k * scalar_bytes, padding, scalar_bytes);
    }
    return to;
}

array array_as_rgba(const array *image) {
    /* What a texture of each type reads as 1, in the low bytes. */
    static const uint64_t opaque[] = {[RN_I8] = INT8_MAX,
                                      [RN_U8] = UINT8_MAX,
                                      [RN_I16] = INT16_MAX,
                                      [RN_U16] = UINT16_MAX,
                                      [RN_I32] = 1,
                                      [RN_U32] = 1,
                                      [RN_I64] = 1,
                                      [RN_U64] = 1,
                                      [RN_F16] = 0x3c00,
                                      [RN_F32] = 0x3f800000,
                                      [RN_F64] = 0x3ff0000000000000};
    array with_channels = *image;
    if (image->shape.rank == 2)
        with_channels.shape = shape_append(image->shape, 1);
    array rgba = array_with_last_extent(&with_channels, 4, &opaque[image->scalar]);
    size_t channels = shape_last(&with_channels.shape), step = rn_scalar_bytes(image->scalar);
    for (size_t at = 0; channels < 3 && at < rgba.size_bytes; at += 4 * step) {
        unsigned char *pixel = rgba.bytes + at;
        memcpy(pixel + 3 * step, pixel + step, step); /* the alpha, or padding */
        memcpy(pixel + 2 * step, pixel, step);
        memcpy(pixel + step, pixel, step);
    }
    return rgba;
}
