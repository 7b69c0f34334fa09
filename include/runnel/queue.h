/* Queues and events. runnel.h has the rules for every call.
 *
 * A queue runs its commands in order; different queues are ordered only by events. Wherever a
 * command takes a queue, null means the default queue of the device that its objects are on.
 * A call that "queues" a command may return before the command has run (as on `cuda`) or after (as
 * on `cpu`, where the calling thread takes part in the work). */
#ifndef RUNNEL_QUEUE_H
#define RUNNEL_QUEUE_H

#include <runnel/device.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rn_queue rn_queue;
typedef struct rn_event rn_event;

/* The default queue, which the device owns. Null for null. Does not block. */
RN_API rn_queue *rn_device_queue(rn_device *device);

/* The caller releases the queue. Does not wait for other work. */
RN_API rn_status rn_queue_create(rn_device *device, rn_queue **queue);

/* Commands that are already queued still run. May block. Ignores a default queue and a
 * sequence's. */
RN_API void rn_queue_release(rn_queue *queue);

/* Blocks until every command queued so far has run. */
RN_API rn_status rn_queue_finish(rn_queue *queue);

/* Queues a marker, which is done once the commands before it are. The caller releases it. */
RN_API rn_status rn_queue_record(rn_queue *queue, rn_event **event);

/* Makes later commands on `queue` wait for `event`. Blocks if the event is another device's. */
RN_API rn_status rn_queue_wait(rn_queue *queue, rn_event *event);

/* Blocks until the event is done. */
RN_API rn_status rn_event_wait(rn_event *event);

/* Does not block. */
RN_API rn_status rn_event_poll(rn_event *event, bool *is_done);

/* The device's time from one event to another of the same device, negative if `end` came first.
 * Blocks until both are done. */
RN_API rn_status rn_event_elapsed(rn_event *start, rn_event *end, int64_t *nanoseconds);

/* Does not block. */
RN_API void rn_event_release(rn_event *event);

#ifdef __cplusplus
}
#endif
#endif
