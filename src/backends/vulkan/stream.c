#include "backends/vulkan/stream.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

enum {
    MAX_BATCH_COMMANDS = 64,
    BATCH_NOTE_BYTES = 64 << 10,
    NOTE_ALIGN_BYTES = 256, /* the most that a uniform buffer's offset may need */
    HOLD_NANOSECONDS = 200000,
};

typedef struct queue_work {
    VkPipelineStageFlags stages;
    VkAccessFlags writes, reads;
} queue_work;

static queue_work work_of(const vulkan_stream *stream) {
    queue_work work = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                       VK_ACCESS_TRANSFER_READ_BIT};
    if (stream->number == 0) {
        work.stages |= VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
        work.writes |= VK_ACCESS_SHADER_WRITE_BIT;
        work.reads |= VK_ACCESS_SHADER_READ_BIT;
    }
    return work;
}

rn_status stream_create(vulkan_stream *stream, const vulkan_heap *heap) {
    VkDevice device = stream->device = heap->device;
    const uint32_t family = stream->number ? heap->adapter->copy_family : heap->adapter->family;
    vk.GetDeviceQueue(device, family,
                      stream->number ? stream->number - 1 : heap->adapter->queue_index,
                      &stream->queue);
    const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                             .pNext = &type};
    TRY(vulkan_status(vk.CreateSemaphore(device, &semaphore, NULL, &stream->timeline),
                      "create a semaphore"));
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT |
                                                   VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = family};
    TRY(vulkan_status(vk.CreateCommandPool(device, &pool, NULL, &stream->pool),
                      "create a command pool"));
    const VkCommandBufferAllocateInfo batches = {.sType =
                                                     VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 .commandPool = stream->pool,
                                                 .commandBufferCount = STREAM_BATCHES};
    TRY(vulkan_status(vk.AllocateCommandBuffers(device, &batches, stream->batches),
                      "allocate command buffers"));
    return heap_create_block(heap, STREAM_BATCHES * BATCH_NOTE_BYTES + STREAM_MAX_NOTE_BYTES,
                             USAGE_UPLOAD, &stream->notes);
}

void stream_destroy(vulkan_stream *stream, const vulkan_heap *heap) {
    stream_enter(stream);
    stream->is_closing = true;
    pthread_cond_signal(&stream->has_batch);
    pthread_mutex_unlock(&stream->lock);
    if (stream->has_timer)
        pthread_join(stream->timer, NULL);
    vk.QueueWaitIdle(stream->queue);
    heap_destroy_block(heap, &stream->notes);
    vk.DestroyCommandPool(heap->device, stream->pool, NULL);
    vk.DestroySemaphore(heap->device, stream->timeline, NULL);
}

/* Progress. */

static void note_finished(vulkan_stream *stream, uint64_t serial) {
    uint64_t known = stream->finished;
    while (known < serial && !atomic_compare_exchange_weak(&stream->finished, &known, serial)) {
    }
}

static VkResult await(vulkan_stream *stream, uint64_t serial) {
    if (serial <= stream->finished)
        return VK_SUCCESS;
    const VkSemaphoreWaitInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                      .semaphoreCount = 1,
                                      .pSemaphores = &stream->timeline,
                                      .pValues = &serial};
    const VkResult result = vk.WaitSemaphores(stream->device, &info, UINT64_MAX);
    if (result == VK_SUCCESS)
        note_finished(stream, serial);
    return result;
}

static VkResult check_progress(vulkan_stream *stream) {
    uint64_t serial = 0;
    const VkResult result = vk.GetSemaphoreCounterValue(stream->device, stream->timeline, &serial);
    if (result == VK_SUCCESS)
        note_finished(stream, serial);
    return result;
}

/* The open batch. */

static uint32_t open_index(const vulkan_stream *stream) {
    return (uint32_t)(stream->submitted % STREAM_BATCHES);
}

static void add_barrier(const vulkan_stream *stream, VkCommandBuffer commands,
                        VkPipelineStageFlags stages, VkAccessFlags accesses) {
    const queue_work work = work_of(stream);
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, work.writes, accesses};
    vk.CmdPipelineBarrier(commands, work.stages, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void stream_separate(const vulkan_stream *stream, VkCommandBuffer commands) {
    const queue_work work = work_of(stream);
    add_barrier(stream, commands, work.stages, work.reads | work.writes);
}

/* On a shared queue, a batch starts and ends with this. */
static void separate_from_caller(const vulkan_stream *stream) {
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_MEMORY_WRITE_BIT,
                                     VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    if (stream->is_shared)
        vk.CmdPipelineBarrier(stream->batches[open_index(stream)],
                              VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                              VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static VkResult open_batch(vulkan_stream *stream) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    const VkResult result =
        await(stream, greatest(stream->submitted + 1, STREAM_BATCHES) - STREAM_BATCHES);
    if (result != VK_SUCCESS)
        return result;
    if (stream->finished == stream->submitted) /* the semaphore's signal did a barrier's work */
        stream->pending.count = 0;
    return vk.BeginCommandBuffer(stream->batches[open_index(stream)], &info);
}

typedef struct wait_list {
    uint32_t count;
    VkSemaphore semaphores[STREAM_COUNT];
    uint64_t serials[STREAM_COUNT];
    VkPipelineStageFlags stages[STREAM_COUNT];
} wait_list;

static wait_list take_waits(vulkan_stream *stream) {
    wait_list list = {0};
    for (uint32_t i = 0; i < STREAM_COUNT; i++)
        if (stream->awaited[i]) {
            list.semaphores[list.count] = stream->awaited[i];
            list.serials[list.count] = stream->followed[i];
            list.stages[list.count++] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
            stream->awaited[i] = VK_NULL_HANDLE;
        }
    return list;
}

static void submit(vulkan_stream *stream) {
    if (!stream->command_count || stream->failure)
        return;
    const VkCommandBuffer *batch = &stream->batches[open_index(stream)];
    separate_from_caller(stream);
    if (stream->is_read_by_host || stream->is_shared || stream->has_pinned_memory)
        add_barrier(stream, *batch, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    const wait_list waits = take_waits(stream);
    const uint64_t serial = stream->submitted + 1;
    const VkTimelineSemaphoreSubmitInfo value = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = waits.count,
        .pWaitSemaphoreValues = waits.serials,
        .signalSemaphoreValueCount = 1,
        .pSignalSemaphoreValues = &serial};
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .pNext = &value,
                               .waitSemaphoreCount = waits.count,
                               .pWaitSemaphores = waits.semaphores,
                               .pWaitDstStageMask = waits.stages,
                               .commandBufferCount = 1,
                               .pCommandBuffers = batch,
                               .signalSemaphoreCount = 1,
                               .pSignalSemaphores = &stream->timeline};
    stream->failure = vk.EndCommandBuffer(*batch);
    if (!stream->failure)
        stream->failure = vk.QueueSubmit(stream->queue, 1, &info, VK_NULL_HANDLE);
    stream->submitted += !stream->failure;
    stream->command_count = stream->note_bytes = 0;
    stream->is_read_by_host = false;
}

void stream_enter(vulkan_stream *stream) {
    pthread_mutex_lock(&stream->lock);
}

bool stream_begin(vulkan_stream *stream, const hazard_set *uses, uint32_t note_bytes,
                  stream_command *command) {
    if (stream->command_count == MAX_BATCH_COMMANDS ||
        stream->note_bytes + note_bytes > BATCH_NOTE_BYTES)
        submit(stream);
    if (!stream->command_count && !stream->failure)
        stream->failure = open_batch(stream);
    if (stream->failure)
        return false;
    if (!stream->command_count)
        separate_from_caller(stream);
    if (hazards_admit(&stream->pending, uses))
        stream_separate(stream, stream->batches[open_index(stream)]);
    const uint32_t offset = open_index(stream) * BATCH_NOTE_BYTES + stream->note_bytes;
    *command =
        (stream_command){stream->batches[open_index(stream)], stream->notes.host + offset, offset};
    stream->command_count++;
    stream->note_bytes += (uint32_t)round_up(note_bytes, NOTE_ALIGN_BYTES);
    return true;
}

static bool is_busy(vulkan_stream *stream) {
    if (stream->finished < stream->submitted)
        check_progress(stream);
    return stream->finished < stream->submitted;
}

static void *run_timer(void *argument) {
    vulkan_stream *stream = argument;
    stream_enter(stream);
    while (!stream->is_closing) {
        const uint64_t submitted = stream->submitted;
        stream->is_timing = stream->command_count && !stream->failure;
        if (!stream->is_timing) {
            pthread_cond_wait(&stream->has_batch, &stream->lock);
            continue;
        }
        pthread_mutex_unlock(&stream->lock);
        nanosleep(&(struct timespec){.tv_nsec = HOLD_NANOSECONDS}, NULL);
        stream_enter(stream);
        if (stream->submitted == submitted)
            submit(stream);
    }
    pthread_mutex_unlock(&stream->lock);
    return NULL;
}

/* False if there can be no thread. It takes none of the program's signals. */
static bool start_timer(vulkan_stream *stream) {
    if (!stream->has_timer) {
        sigset_t all, old;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &old);
        stream->has_timer = pthread_create(&stream->timer, NULL, run_timer, stream) == 0;
        pthread_sigmask(SIG_SETMASK, &old, NULL);
    }
    if (!stream->is_timing)
        pthread_cond_signal(&stream->has_batch);
    stream->is_timing = true;
    return stream->has_timer;
}

static rn_status unlock(vulkan_stream *stream) {
    const VkResult result = stream->failure;
    pthread_mutex_unlock(&stream->lock);
    return vulkan_status(result, "run commands");
}

rn_status stream_leave(vulkan_stream *stream, _Atomic uint64_t *serial) {
    *serial = stream->submitted + (stream->command_count > 0);
    if (stream->command_count && (stream->is_shared || !(is_busy(stream) && start_timer(stream))))
        submit(stream);
    return unlock(stream);
}

void stream_follow(vulkan_stream *stream, vulkan_stream *other, uint64_t serial) {
    if (serial <= stream->followed[other->number])
        return;
    stream_enter(other);
    if (serial > other->submitted)
        submit(other);
    const VkResult failure = other->failure;
    pthread_mutex_unlock(&other->lock);

    stream_enter(stream);
    submit(stream); /* its earlier commands need not wait */
    if (failure)
        stream->failure = failure;
    stream->awaited[other->number] = other->timeline;
    stream->followed[other->number] = greatest(stream->followed[other->number], serial);
    pthread_mutex_unlock(&stream->lock);
}

rn_status stream_wait(vulkan_stream *stream, uint64_t serial) {
    stream_enter(stream);
    if (serial > stream->submitted)
        submit(stream);
    serial = least(serial, stream->submitted);
    const rn_status status = unlock(stream);
    TRY(vulkan_status(await(stream, serial), "finish the queue's work"));
    return status;
}

rn_status stream_share(vulkan_stream *stream) {
    stream_enter(stream);
    stream->is_shared = true;
    stream_command empty; /* so that a barrier follows all that went before */
    stream_begin(stream, &(hazard_set){0}, 0, &empty);
    submit(stream);
    return unlock(stream);
}

rn_status stream_wait_all(vulkan_stream *stream) {
    return stream_wait(stream, UINT64_MAX);
}

rn_status stream_poll(vulkan_stream *stream, uint64_t serial, bool *is_done) {
    stream_enter(stream);
    if (serial > stream->submitted)
        submit(stream);
    TRY(unlock(stream));
    TRY(vulkan_status(check_progress(stream), "reach an event"));
    *is_done = serial <= stream->finished;
    return RN_OK;
}
