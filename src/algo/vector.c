/* Growable vectors: a buffer with room to spare, and a size that the host or the device holds. */
#include "algo/vector.h"
#include "runtime/require.h"

#include <inttypes.h>
#include <stdlib.h>

static size_t element_bytes(const rn_vector *vector) {
    return rn_buffer_describe(vector->storage)->element_bytes;
}

rn_status rn_vector_create(rn_device *device, const rn_buffer_desc *desc, rn_vector **vector) {
    REQUIRE_AND_CLEAR(vector);
    REQUIRE_GIVEN(desc);
    REQUIRE(!desc->host_memory, "a vector cannot grow in `host_memory`");
    REQUIRE(desc->rank <= 1 && !desc->extent[1] && !desc->extent[2] && !desc->extent[3],
            "a vector has rank 1");
    rn_vector *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    self->size = desc->extent[0];
    rn_status status = rn_buffer_create(device, desc, &self->storage);
    if (status == RN_OK)
        status = rn_buffer_create(device, &(rn_buffer_desc){.scalar = RN_U64, .extent = {1}},
                                  &self->device_size);
    if (status == RN_OK)
        *vector = self;
    else
        rn_vector_release(self);
    return status;
}

void rn_vector_release(rn_vector *vector) {
    if (!vector)
        return;
    rn_buffer_release(vector->storage);
    rn_buffer_release(vector->device_size);
    free(vector);
}

uint64_t rn_vector_capacity(const rn_vector *vector) {
    return vector ? rn_buffer_describe(vector->storage)->element_count : 0;
}

static rn_status allocate_exactly(const rn_vector *vector, uint64_t count, rn_buffer **storage) {
    const rn_buffer_info *old = rn_buffer_describe(vector->storage);
    const rn_buffer_desc desc = {.scalar = old->scalar,
                                 .components = old->components,
                                 .element_bytes = old->element_bytes,
                                 .extent = {count}};
    return rn_buffer_create(old->device, &desc, storage);
}

rn_status vector_allocate(const rn_vector *vector, uint64_t count, rn_buffer **storage) {
    const uint64_t doubled = 2 * rn_vector_capacity(vector);
    if (doubled > count && allocate_exactly(vector, doubled, storage) == RN_OK)
        return RN_OK;
    return allocate_exactly(vector, count, storage);
}

/* Takes over `storage`, also if it fails. */
static rn_status move_to(rn_queue *queue, rn_vector *vector, rn_buffer *storage) {
    const rn_status status =
        rn_buffer_copy(queue, storage, 0, vector->storage, 0, vector->size * element_bytes(vector));
    rn_buffer_release(status == RN_OK ? vector->storage : storage);
    if (status == RN_OK)
        vector->storage = storage;
    return status;
}

/* It leaves the vector as it is, so that several threads may read one. */
rn_status rn_vector_size(rn_queue *queue, rn_vector *vector, uint64_t *size) {
    REQUIRE_GIVEN(vector);
    REQUIRE_GIVEN(size);
    *size = vector->size;
    if (vector->is_sized_on_device)
        TRY(rn_buffer_read(queue, vector->device_size, 0, sizeof *size, size));
    return RN_OK;
}

static rn_status settle_size(rn_queue *queue, rn_vector *vector) {
    uint64_t size = 0;
    TRY(rn_vector_size(queue, vector, &size));
    vector->size = size;
    vector->is_sized_on_device = false;
    return RN_OK;
}

rn_status rn_vector_reserve(rn_queue *queue, rn_vector *vector, uint64_t capacity) {
    REQUIRE_GIVEN(vector);
    if (capacity <= rn_vector_capacity(vector))
        return RN_OK;
    rn_buffer *storage = NULL;
    TRY(vector_allocate(vector, capacity, &storage));
    return move_to(queue, vector, storage);
}

rn_status rn_vector_shrink(rn_queue *queue, rn_vector *vector) {
    TRY(settle_size(queue, vector));
    if (vector->size == rn_vector_capacity(vector))
        return RN_OK;
    rn_buffer *storage = NULL;
    TRY(allocate_exactly(vector, vector->size, &storage));
    return move_to(queue, vector, storage);
}

rn_status rn_vector_resize(rn_queue *queue, rn_vector *vector, uint64_t size) {
    TRY(settle_size(queue, vector));
    TRY(rn_vector_reserve(queue, vector, size));
    if (size > vector->size)
        TRY(rn_buffer_fill(queue, vector->storage, vector->size * element_bytes(vector),
                           (size - vector->size) * element_bytes(vector), &(uint8_t){0}, 1));
    vector->size = size;
    return RN_OK;
}

rn_status rn_vector_append(rn_queue *queue, rn_vector *vector, const void *elements,
                           uint64_t count) {
    TRY(settle_size(queue, vector));
    REQUIRE(count <= UINT64_MAX - vector->size, "a vector's size is under 2^64");
    TRY(rn_vector_reserve(queue, vector, vector->size + count));
    TRY(rn_buffer_write(queue, vector->storage, vector->size * element_bytes(vector),
                        count * element_bytes(vector), elements));
    vector->size += count;
    return RN_OK;
}

rn_status rn_vector_read(rn_queue *queue, rn_vector *vector, uint64_t first, uint64_t count,
                         void *to) {
    uint64_t size = 0;
    TRY(rn_vector_size(queue, vector, &size));
    REQUIRE(first <= size && count <= size - first,
            "%" PRIu64 " elements from %" PRIu64 " do not fit in a vector of %" PRIu64, count,
            first, size);
    return rn_buffer_read(queue, vector->storage, first * element_bytes(vector),
                          count * element_bytes(vector), to);
}

rn_status rn_vector_view(rn_queue *queue, rn_vector *vector, rn_buffer **view) {
    REQUIRE_AND_CLEAR(view);
    uint64_t size = 0;
    TRY(rn_vector_size(queue, vector, &size));
    return rn_buffer_slice(vector->storage, 0, size, view);
}
