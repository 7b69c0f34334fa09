/* Pinned buffers. On a device without addresses their memory `is_host_only`: kernels cannot reach
 * it, and to the back end's copies it is host memory like any other. */
#ifndef RUNNEL_RUNTIME_PINNED_H
#define RUNNEL_RUNTIME_PINNED_H

#include "runtime/objects.h"

/* The memory is zero. */
rn_status pinned_allocate(rn_device *device, size_t size_bytes, backend_memory *memory);

/* The back end's `free`, `copy` and `fill`, for memory of any kind. */
void pinned_or_plain_free(rn_device *device, backend_memory *memory);
rn_status pinned_or_plain_copy(rn_queue *queue, const backend_place *to, const backend_place *from,
                               const size_t size[3]);
rn_status pinned_or_plain_fill(rn_queue *queue, const backend_place *to, size_t size_bytes,
                               const unsigned char *pattern, size_t pattern_bytes);

#endif
