/* The pool of scratch memory. A block comes back while commands that use it may still be queued.
 * Its next user is behind them on the same queue, or waits for an event. */
#include "algo/store.h"
#include "backends/helpers.h"

#include <string.h>

enum {
    SMALLEST_BYTES = 4096,
    MOST_WASTE = 4, /* a block may be this many times too large */
    IDLE_SHARE = 4, /* older idle blocks go when all take more than this part of the memory */
    SIZE_STEPS = 8, /* from one power of two to the next */
};

static uint64_t size_of(const idle_block *block) {
    return rn_buffer_describe(block->buffer)->size_bytes;
}

/* The lock is held. The block's objects count as references again. */
static idle_block remove_idle(algo_store *store, uint32_t index) {
    const idle_block block = store->idle[index];
    memmove(&store->idle[index], &store->idle[index + 1],
            (--store->idle_count - index) * sizeof block);
    device_remember_reference(store->device);
    if (block.last_use)
        device_remember_reference(store->device);
    return block;
}

static void free_oldest(algo_store *store) {
    const idle_block block = remove_idle(store, 0);
    rn_event_release(block.last_use);
    rn_buffer_release(block.buffer);
}

void algo_store_free_idle(algo_store *store) {
    pthread_mutex_lock(&store->lock);
    while (store->idle_count)
        free_oldest(store);
    pthread_mutex_unlock(&store->lock);
}

void rn_algo_trim(rn_device *device) {
    algo_store *store = device ? algo_store_of(device) : NULL;
    if (store)
        algo_store_free_idle(store);
}

/* A block that another queue is still using would make the two run one after the other. */
static bool is_at_hand(const idle_block *block, const rn_queue *queue) {
    bool is_done = false;
    return block->queue == queue ||
           (block->last_use && rn_event_poll(block->last_use, &is_done) == RN_OK && is_done);
}

/* Without a buffer if none fits. */
static idle_block take_idle(algo_store *store, const rn_queue *queue, uint64_t size_bytes) {
    pthread_mutex_lock(&store->lock);
    uint32_t best = STORE_IDLE_BLOCKS;
    uint64_t best_bytes = UINT64_MAX;
    for (uint32_t i = store->idle_count; i-- && best_bytes != size_bytes;) {
        const uint64_t own_bytes = size_of(&store->idle[i]);
        if (own_bytes >= size_bytes && own_bytes / MOST_WASTE <= size_bytes &&
            own_bytes < best_bytes && is_at_hand(&store->idle[i], queue)) {
            best = i;
            best_bytes = own_bytes;
        }
    }
    const idle_block block = best < STORE_IDLE_BLOCKS ? remove_idle(store, best) : (idle_block){0};
    pthread_mutex_unlock(&store->lock);
    return block;
}

static rn_status allocate(algo_store *store, uint64_t size_bytes, rn_buffer **scratch) {
    const uint64_t step_bytes = (UINT64_C(1) << (63 - __builtin_clzll(size_bytes))) / SIZE_STEPS;
    rn_buffer_desc desc = {.extent = {greatest(round_up(size_bytes, step_bytes), size_bytes)}};
    const rn_status status = rn_buffer_create(store->device, &desc, scratch);
    if (status != RN_ERROR_MEMORY)
        return status;
    algo_store_free_idle(store);
    desc.extent[0] = size_bytes;
    return rn_buffer_create(store->device, &desc, scratch);
}

rn_status algo_scratch_take(rn_device *device, rn_queue *queue, uint64_t size_bytes,
                            rn_buffer **scratch) {
    *scratch = NULL;
    algo_store *store = algo_store_of(device);
    if (!store)
        return OUT_OF_HOST_MEMORY();
    queue = queue ? queue : rn_device_queue(device);
    size_bytes = greatest(size_bytes, SMALLEST_BYTES);
    const idle_block block = take_idle(store, queue, size_bytes);
    if (!block.buffer)
        return allocate(store, size_bytes, scratch);
    /* A new queue may have the address of one that has ended. */
    const rn_status status =
        block.last_use && block.queue == queue ? rn_queue_wait(queue, block.last_use) : RN_OK;
    rn_event_release(block.last_use);
    if (status == RN_OK)
        *scratch = block.buffer;
    else
        rn_buffer_release(block.buffer);
    return status;
}

static bool is_crowded(const algo_store *store) {
    uint64_t total_bytes = 0;
    for (uint32_t i = 0; i < store->idle_count; i++)
        total_bytes += size_of(&store->idle[i]);
    return store->idle_count == STORE_IDLE_BLOCKS ||
           total_bytes > rn_device_describe(store->device)->memory_bytes / IDLE_SHARE;
}

void algo_scratch_give(rn_queue *queue, rn_buffer *scratch) {
    if (!scratch)
        return;
    rn_device *device = rn_buffer_describe(scratch)->device;
    algo_store *store = algo_store_of(device);
    idle_block block = {scratch, queue ? queue : rn_device_queue(device), NULL};
    if (block.queue != rn_device_queue(device) &&
        rn_queue_record(queue, &block.last_use) != RN_OK) {
        rn_buffer_release(scratch);
        return;
    }
    pthread_mutex_lock(&store->lock);
    while (is_crowded(store))
        free_oldest(store);
    store->idle[store->idle_count++] = block;
    device_forget_reference(device);
    if (block.last_use)
        device_forget_reference(device);
    pthread_mutex_unlock(&store->lock);
}
