/* Queues, which are places in the device's stream, and events, which are timestamps there. */
#include "backends/vulkan/vulkan.h"

#include <stdatomic.h>
#include <stdlib.h>

struct backend_event {
    backend_event *next; /* among the spare ones */
    VkQueryPool timestamp;
    uint64_t serial;
    backend_queue *queue; /* retained */
};

static void release_queue(vulkan_device *self, backend_queue *queue) {
    if (--queue->references)
        return;
    heap_destroy_block(&self->heap, &queue->status);
    free(queue);
}

rn_status vulkan_create_queue(backend_device *device, backend_queue **queue) {
    vulkan_device *self = vulkan_device_of(device);
    backend_queue *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_HOST_MEMORY();
    made->references = 1;
    const rn_status status =
        device->abilities.lacks & COMPILER_LACKS_LONG_LOOPS
            ? heap_create_block(&self->heap, KERNEL_STATUS_BYTES, USAGE_READBACK, &made->status)
            : RN_OK;
    if (status != RN_OK) {
        free(made);
        return status;
    }
    if (made->status.host)
        *(uint32_t *)made->status.host = 0;
    *queue = made;
    return RN_OK;
}

void vulkan_destroy_queue(backend_device *device, backend_queue *queue) {
    stream_wait(&vulkan_device_of(device)->stream, queue->serial);
    release_queue(vulkan_device_of(device), queue);
}

/* Whoever first waits for the queue, or for one of its events, is told. */
static rn_status check_status_word(const backend_queue *queue) {
    if (!queue->status.host || !atomic_exchange((_Atomic uint32_t *)queue->status.host, 0))
        return RN_OK;
    return ERROR_SET(RN_ERROR_UNSUPPORTED,
                     "a kernel's results are incomplete: this version of Mesa's lavapipe ends a "
                     "work-item's loops after 65535 trips in all; use the device cpu");
}

rn_status vulkan_finish(backend_device *device, backend_queue *queue) {
    TRY(stream_wait(&vulkan_device_of(device)->stream, queue->serial));
    TRY(vulkan_wait_for_carriers(vulkan_device_of(device), queue));
    return check_status_word(queue);
}

static rn_status obtain_event(vulkan_device *self, backend_event **event) {
    pthread_mutex_lock(&self->event_lock);
    *event = self->spare_events;
    if (*event)
        self->spare_events = (*event)->next;
    pthread_mutex_unlock(&self->event_lock);
    if (*event)
        return RN_OK;
    const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                        .queryCount = 1};
    backend_event *made = calloc(1, sizeof *made);
    const rn_status status =
        made ? vulkan_status(vk.CreateQueryPool(self->handle, &info, NULL, &made->timestamp),
                             "create an event")
             : OUT_OF_HOST_MEMORY();
    if (status == RN_OK)
        *event = made;
    else
        free(made);
    return status;
}

/* A barrier before it keeps later work from starting early. */
rn_status vulkan_record_event(backend_device *device, backend_queue *queue, backend_event **event) {
    vulkan_device *self = vulkan_device_of(device);
    backend_event *made = NULL;
    TRY(obtain_event(self, &made));
    made->queue = queue;
    queue->references++;
    hazard_set uses;
    hazards_add_everything(&uses);
    stream_command command;
    vulkan_enter(self, queue);
    if (stream_begin(&self->stream, &uses, 0, &command)) {
        vk.CmdResetQueryPool(command.commands, made->timestamp, 0, 1);
        vk.CmdWriteTimestamp(command.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                             made->timestamp, 0);
        self->stream.pending.count = 0;
    }
    made->serial = self->stream.submitted + 1;
    const rn_status status = stream_leave(&self->stream, &queue->serial);
    if (status == RN_OK)
        *event = made;
    else
        vulkan_destroy_event(device, made);
    return status;
}

/* Later commands already follow the event in the stream. */
rn_status vulkan_queue_wait(backend_device *device, backend_queue *queue, backend_event *event) {
    vulkan_stream *stream = &vulkan_device_of(device)->stream;
    stream_enter(stream);
    queue->serial = greatest(queue->serial, event->serial);
    _Atomic uint64_t unused = 0;
    return stream_leave(stream, &unused);
}

rn_status vulkan_check_event(backend_device *device, backend_event *event, bool blocks,
                             bool *is_done) {
    vulkan_stream *stream = &vulkan_device_of(device)->stream;
    *is_done = blocks;
    TRY(blocks ? stream_wait(stream, event->serial) : stream_poll(stream, event->serial, is_done));
    return *is_done ? check_status_word(event->queue) : RN_OK;
}

static rn_status read_ticks(const vulkan_device *self, const backend_event *event,
                            uint64_t *ticks) {
    return vulkan_status(vk.GetQueryPoolResults(self->handle, event->timestamp, 0, 1, sizeof *ticks,
                                                ticks, sizeof *ticks,
                                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                         "time events");
}

rn_status vulkan_time_events(backend_device *device, backend_event *start, backend_event *end,
                             int64_t *nanoseconds) {
    const vulkan_device *self = vulkan_device_of(device);
    uint64_t first = 0, last = 0;
    TRY(read_ticks(self, start, &first));
    TRY(read_ticks(self, end, &last));
    const uint32_t unused_bits = 64 - self->adapter.timestamp_bits;
    const int64_t ticks = (int64_t)((last - first) << unused_bits) >> unused_bits;
    *nanoseconds = (int64_t)((double)ticks * self->adapter.properties.limits.timestampPeriod);
    return RN_OK;
}

/* Its timestamp may still be in flight, so it is kept for the next event. */
void vulkan_destroy_event(backend_device *device, backend_event *event) {
    vulkan_device *self = vulkan_device_of(device);
    release_queue(self, event->queue);
    pthread_mutex_lock(&self->event_lock);
    event->next = self->spare_events;
    self->spare_events = event;
    pthread_mutex_unlock(&self->event_lock);
}

void vulkan_drop_spare_events(vulkan_device *self) {
    while (self->spare_events) {
        backend_event *event = self->spare_events;
        self->spare_events = event->next;
        vk.DestroyQueryPool(self->handle, event->timestamp, NULL);
        free(event);
    }
}
