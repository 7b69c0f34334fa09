/* Queues and events. */
#include "runtime/objects.h"

#include <stdlib.h>

struct rn_event {
    rn_device *device;
    backend_event *native;
};

rn_queue *rn_device_queue(rn_device *device) {
    return device ? &device->default_queue : NULL;
}

bool queue_is_deferred(const rn_queue *queue) {
    return queue && queue->sequence;
}

rn_status queue_resolve(rn_device *device, rn_queue **queue) {
    if (!*queue)
        *queue = &device->default_queue;
    REQUIRE((*queue)->device == device, "the queue belongs to another device");
    return RN_OK;
}

rn_status queue_adopt(rn_device *device, backend_queue *native, rn_queue **queue) {
    *queue = malloc(sizeof **queue);
    if (!*queue)
        return OUT_OF_HOST_MEMORY();
    **queue = (rn_queue){.device = device_retain(device),
                         .native = native,
                         .is_borrowed = true,
                         .scratch = SCRATCH_STORE_EMPTY};
    return RN_OK;
}

rn_status rn_queue_create(rn_device *device, rn_queue **queue) {
    REQUIRE_AND_CLEAR(queue);
    REQUIRE_GIVEN(device);
    backend_queue *native = NULL;
    TRY(device->api->create_queue(device->native, &native));
    const rn_status status = queue_adopt(device, native, queue);
    if (*queue)
        (*queue)->is_borrowed = false;
    else
        device->api->destroy_queue(device->native, native);
    return status;
}

void rn_queue_release(rn_queue *queue) {
    if (!queue || queue->sequence || queue == &queue->device->default_queue)
        return;
    if (!queue->is_borrowed)
        queue->device->api->destroy_queue(queue->device->native, queue->native);
    scratch_drop(&queue->scratch);
    rn_device_release(queue->device);
    free(queue);
}

rn_status rn_queue_finish(rn_queue *queue) {
    REQUIRE_GIVEN(queue);
    REQUIRE_RUNNING(queue, "a wait for its commands");
    return queue->device->api->finish(queue->device->native, queue->native);
}

rn_status rn_queue_record(rn_queue *queue, rn_event **event) {
    REQUIRE_AND_CLEAR(event);
    REQUIRE_GIVEN(queue);
    REQUIRE_RUNNING(queue, "an event");
    rn_device *device = queue->device;
    backend_event *native = NULL;
    TRY(device->api->record_event(device->native, queue->native, &native));
    *event = malloc(sizeof **event);
    if (!*event) {
        device->api->destroy_event(device->native, native);
        return OUT_OF_HOST_MEMORY();
    }
    **event = (rn_event){device_retain(device), native};
    return RN_OK;
}

rn_status rn_queue_wait(rn_queue *queue, rn_event *event) {
    REQUIRE_GIVEN(queue);
    REQUIRE_GIVEN(event);
    REQUIRE_RUNNING(queue, "a wait for an event");
    if (event->device != queue->device)
        return rn_event_wait(event);
    return queue->device->api->queue_wait(queue->device->native, queue->native, event->native);
}

rn_status rn_event_wait(rn_event *event) {
    REQUIRE_GIVEN(event);
    bool is_done = false;
    return event->device->api->check_event(event->device->native, event->native, true, &is_done);
}

rn_status rn_event_poll(rn_event *event, bool *is_done) {
    REQUIRE_GIVEN(event);
    REQUIRE_GIVEN(is_done);
    return event->device->api->check_event(event->device->native, event->native, false, is_done);
}

rn_status rn_event_elapsed(rn_event *start, rn_event *end, int64_t *nanoseconds) {
    REQUIRE_GIVEN(start);
    REQUIRE_GIVEN(end);
    REQUIRE_GIVEN(nanoseconds);
    REQUIRE(start->device == end->device, "the two events belong to different devices");
    TRY(rn_event_wait(start));
    TRY(rn_event_wait(end));
    return end->device->api->time_events(end->device->native, start->native, end->native,
                                         nanoseconds);
}

void rn_event_release(rn_event *event) {
    if (!event)
        return;
    event->device->api->destroy_event(event->device->native, event->native);
    rn_device_release(event->device);
    free(event);
}
