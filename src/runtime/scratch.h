/* Memory that one launch hands to the next, as between the passes of a reduction. One store serves
 * one queue, whose order keeps its uses apart. */
#ifndef RUNNEL_RUNTIME_SCRATCH_H
#define RUNNEL_RUNTIME_SCRATCH_H

#include <runnel/runnel.h>

#include <pthread.h>

enum {
    SCRATCH_BUFFER_COUNT = 2
};

typedef struct scratch_store {
    pthread_mutex_t lock; /* held while the launches that share the buffers are queued */
    rn_buffer *buffers[SCRATCH_BUFFER_COUNT];
} scratch_store;

#define SCRATCH_STORE_EMPTY                                                                        \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

/* Makes `*buffer`, one of a store's, at least this large. Its contents are lost if it grows. */
rn_status scratch_reserve(rn_device *device, rn_buffer **buffer, size_t size_bytes);
void scratch_drop(scratch_store *store);

#endif
