/* Sequences: commands that are checked and compiled once, and then run any number of times.
 * runnel.h has the rules for every call.
 *
 *     rn_sequence_create(device, &frame);
 *     rn_launch_desc later = {.queue = rn_sequence_queue(frame)};
 *     RN_LAUNCH(blur, &later, image, soft);
 *     RN_LAUNCH(sharpen, &later, soft, image);
 *     for (int i = 0; i < 1000; i++)
 *         rn_sequence_run(NULL, frame); */
#ifndef RUNNEL_SEQUENCE_H
#define RUNNEL_SEQUENCE_H

#include <runnel/queue.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rn_sequence rn_sequence;

/* An empty sequence, which the caller releases. Does not block. */
RN_API rn_status rn_sequence_create(rn_device *device, rn_sequence **sequence);

/* A queue that runs nothing, but adds each launch, copy and fill to the sequence. Values are
 * copied, and the buffers, textures and programs are kept alive. It refuses whatever waits or marks
 * a time: reads, writes, maps, events, rn_queue_finish(), kernels that print, and other sequences.
 * The sequence owns it. Null for null. Does not block. */
RN_API rn_queue *rn_sequence_queue(rn_sequence *sequence);

/* Queues the commands in their order; they see what the buffers hold by then. The first run after
 * commands were added blocks while the driver prepares them. */
RN_API rn_status rn_sequence_run(rn_queue *queue, rn_sequence *sequence);

/* Runs that are already queued still happen. May block until they are done. */
RN_API void rn_sequence_release(rn_sequence *sequence);

#ifdef __cplusplus
}
#endif
#endif
