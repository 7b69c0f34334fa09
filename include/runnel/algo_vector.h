/* Growable arrays in a device's memory. runnel.h has the rules for every call, but a call that
 * changes a vector, as an algorithm's output too, must be the only one that is using it.
 *
 * An algorithm that writes a vector gives it the room and the size that it needs. A size that only
 * the device knows, as after rn_select(), stays there: the next algorithm reads it there too. */
#ifndef RUNNEL_ALGO_VECTOR_H
#define RUNNEL_ALGO_VECTOR_H

#include <runnel/buffer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rn_vector rn_vector;

/* `desc` gives the element type, and in `extent[0]` and `data` the first size and contents. The
 * caller releases the vector. Blocks as rn_buffer_create() does. */
RN_API rn_status rn_vector_create(rn_device *device, const rn_buffer_desc *desc,
                                  rn_vector **vector);

/* May block until work that uses the vector is done. */
RN_API void rn_vector_release(rn_vector *vector);

/* The calls below run in the queue's order. They block if they need a size that only the device
 * knows, or more room. */

RN_API rn_status rn_vector_size(rn_queue *queue, rn_vector *vector, uint64_t *size);

/* New elements are zero. */
RN_API rn_status rn_vector_resize(rn_queue *queue, rn_vector *vector, uint64_t size);

/* Makes room for at least `capacity` elements. */
RN_API rn_status rn_vector_reserve(rn_queue *queue, rn_vector *vector, uint64_t capacity);

/* Gives back the room past the size. */
RN_API rn_status rn_vector_shrink(rn_queue *queue, rn_vector *vector);

/* Adds `count` elements from host memory. Blocks until they are in the vector. */
RN_API rn_status rn_vector_append(rn_queue *queue, rn_vector *vector, const void *elements,
                                  uint64_t count);

/* Blocks until `count` elements from `first` are in `to`. */
RN_API rn_status rn_vector_read(rn_queue *queue, rn_vector *vector, uint64_t first, uint64_t count,
                                void *to);

/* The elements as a buffer, for kernels. It shares the vector's memory until the vector's room
 * changes. The caller releases it. */
RN_API rn_status rn_vector_view(rn_queue *queue, rn_vector *vector, rn_buffer **view);

/* Zero for null. Does not block. */
RN_API uint64_t rn_vector_capacity(const rn_vector *vector);

#ifdef __cplusplus
}
#endif
#endif
