/* What lies behind rn_vector. */
#ifndef RUNNEL_ALGO_VECTOR_STATE_H
#define RUNNEL_ALGO_VECTOR_STATE_H

#include <runnel/runnel.h>

struct rn_vector {
    rn_buffer *storage;     /* as long as the capacity */
    rn_buffer *device_size; /* one ulong */
    uint64_t size;          /* if `is_sized_on_device`, the most that it can be */
    bool is_sized_on_device;
};

/* New storage of the vector's type, with room for `count` elements and for growth. */
rn_status vector_allocate(const rn_vector *vector, uint64_t count, rn_buffer **storage);

#endif
