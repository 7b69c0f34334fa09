#include "runtime/scratch.h"

#include "runtime/objects.h"

enum {
    LEAST_BYTES = 1 << 16
};

rn_status scratch_reserve(rn_device *device, rn_buffer **buffer, size_t size_bytes) {
    if (*buffer && size_bytes <= (*buffer)->info.size_bytes)
        return RN_OK;
    rn_buffer_release(*buffer);
    /* It grows by a good part, because releasing waits for the device. */
    const rn_buffer_desc desc = {.extent = {round_up(size_bytes + size_bytes / 4, LEAST_BYTES)}};
    return rn_buffer_create(device, &desc, buffer);
}

void scratch_drop(scratch_store *store) {
    for (uint32_t i = 0; i < SCRATCH_BUFFER_COUNT; i++)
        rn_buffer_release(store->buffers[i]);
    pthread_mutex_destroy(&store->lock);
}
