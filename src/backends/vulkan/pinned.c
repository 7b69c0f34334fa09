/* Pinned memory, and the carriers: two more streams, on queues that only copy, which take large
 * uploads and downloads of it past the kernels. Semaphores keep each of Runnel's queues in order.
 */
#include "backends/vulkan/vulkan.h"

enum {
    LEAST_CARRIED_BYTES = 256 << 10 /* a smaller copy takes less time than changing queues */
};

static rn_status start_carriers(vulkan_device *self) {
    self->stream.has_pinned_memory = true;
    while (self->carrier_count < self->adapter.copy_queue_count) {
        vulkan_stream *carrier = &self->carriers[self->carrier_count];
        *carrier = (vulkan_stream){.lock = PTHREAD_MUTEX_INITIALIZER,
                                   .has_batch = PTHREAD_COND_INITIALIZER,
                                   .number = self->carrier_count + 1,
                                   .has_pinned_memory = true};
        const rn_status status = stream_create(carrier, &self->heap);
        if (status != RN_OK) {
            stream_destroy(carrier, &self->heap);
            return status;
        }
        self->carrier_count++;
    }
    return RN_OK;
}

rn_status vulkan_pin(backend_device *device, size_t size_bytes, backend_memory *memory) {
    vulkan_device *self = vulkan_device_of(device);
    pthread_mutex_lock(&self->staging_lock);
    const rn_status status = start_carriers(self);
    pthread_mutex_unlock(&self->staging_lock);
    TRY(status);
    TRY(heap_take(&self->pinned_heap, size_bytes, memory));
    const vulkan_block *block = heap_block_of(memory);
    memory->host = block->host + (memory->address - block->address);
    return RN_OK;
}

static void follow_carriers(vulkan_device *self, vulkan_stream *stream,
                            const backend_queue *queue) {
    for (uint32_t i = 0; i < self->carrier_count; i++)
        if (stream != &self->carriers[i])
            stream_follow(stream, &self->carriers[i], queue->carried[i]);
}

void vulkan_enter(vulkan_device *self, const backend_queue *queue) {
    follow_carriers(self, &self->stream, queue);
    stream_enter(&self->stream);
}

vulkan_stream *vulkan_enter_carrier(vulkan_device *self, const backend_queue *queue,
                                    const backend_memory *to, const backend_memory *from,
                                    size_t size_bytes) {
    if (!to->host == !from->host || size_bytes < LEAST_CARRIED_BYTES || !self->carrier_count ||
        self->stream.is_shared)
        return NULL;
    vulkan_stream *carrier = &self->carriers[to->host ? self->carrier_count - 1 : 0];
    stream_follow(carrier, &self->stream, queue->serial);
    follow_carriers(self, carrier, queue);
    stream_enter(carrier);
    return carrier;
}

rn_status vulkan_wait_for_carriers(vulkan_device *self, const backend_queue *queue) {
    for (uint32_t i = 0; i < self->carrier_count; i++)
        TRY(stream_wait(&self->carriers[i], queue ? queue->carried[i] : UINT64_MAX));
    return RN_OK;
}
