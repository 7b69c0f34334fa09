/* A sequence of commands on one Vulkan queue, which all of Runnel's queues share. A submission
 * costs the device several microseconds, so while it is busy, commands gather in a batch: until
 * someone waits for it, it is full, or a timer runs out. Batches have rising serial numbers, which
 * a timeline semaphore takes as they finish.
 *
 *     stream_enter(); stream_begin(); vk.Cmd...; status = stream_leave(); */
#ifndef RUNNEL_BACKENDS_VULKAN_STREAM_H
#define RUNNEL_BACKENDS_VULKAN_STREAM_H

#include "backends/vulkan/hazards.h"
#include "backends/vulkan/heap.h"

enum {
    STREAM_BATCHES = 8,
    STREAM_COUNT = 1 + ADAPTER_MAX_COPY_QUEUES,
    /* A command's note is bytes for the device to read: an argument block or a pattern. */
    STREAM_MAX_NOTE_BYTES = KERNEL_MAX_ARGUMENT_BYTES + 256,
};

typedef struct vulkan_stream {
    uint32_t number; /* 0 runs everything; the others only copy */
    VkDevice device;
    VkQueue queue;
    VkSemaphore timeline;
    VkCommandPool pool;
    VkCommandBuffer batches[STREAM_BATCHES];
    vulkan_block notes;
    _Atomic bool is_shared;         /* the caller submits to the queue too, between calls */
    _Atomic uint64_t finished;      /* at least these are */
    _Atomic bool has_pinned_memory; /* so the host may read what any batch writes */

    pthread_mutex_t lock;     /* guards the rest, the queue and the pool */
    pthread_cond_t has_batch; /* wakes the timer's thread */
    pthread_t timer;
    bool has_timer, is_timing, is_closing;
    uint64_t submitted;
    VkResult failure; /* work was lost, so nothing after it can be trusted */
    hazard_set pending;
    /* The open batch, whose serial is submitted + 1. */
    uint32_t command_count, note_bytes;
    bool is_read_by_host;
    /* By number: the streams that it waits for, and the latest serial that it has waited for. */
    VkSemaphore awaited[STREAM_COUNT];
    _Atomic uint64_t followed[STREAM_COUNT];
} vulkan_stream;

typedef struct stream_command {
    VkCommandBuffer commands;
    unsigned char *note;
    uint32_t note_offset; /* in `notes` */
} stream_command;

/* `number`, `lock` and `has_batch` are ready. A stream that fails halfway can be destroyed. */
rn_status stream_create(vulkan_stream *stream, const vulkan_heap *heap);
void stream_destroy(vulkan_stream *stream, const vulkan_heap *heap);

void stream_enter(vulkan_stream *stream);
/* Makes room for one command, behind a barrier if its uses need one. False after a failure, which
 * stream_leave() then reports. */
bool stream_begin(vulkan_stream *stream, const hazard_set *uses, uint32_t note_bytes,
                  stream_command *command);
/* Sets `serial` to the batch that has the commands. */
rn_status stream_leave(vulkan_stream *stream, _Atomic uint64_t *serial);

/* Adds the barrier that this stream puts between commands. */
void stream_separate(const vulkan_stream *stream, VkCommandBuffer commands);

/* These are called without the lock. The first makes later commands wait for another stream. */
void stream_follow(vulkan_stream *stream, vulkan_stream *other, uint64_t serial);
rn_status stream_share(vulkan_stream *stream);
rn_status stream_wait(vulkan_stream *stream, uint64_t serial);
rn_status stream_wait_all(vulkan_stream *stream);

rn_status stream_poll(vulkan_stream *stream, uint64_t serial, bool *is_done);

#endif
