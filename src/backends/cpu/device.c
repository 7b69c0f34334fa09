/* The CPU device, its queues and events, and its table of functions. */
#include "backends/cpu/cpu.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_LOCAL_BYTES = 1 << 20,
    BEST_GROUP_ITEMS = 256,
    /* Well above what caches hold, since bypassing them halves the speed of data that would fit.
     * The size that the system reports may be one die's, or shared with other virtual machines. */
    CACHED_BYTES_PER_THREAD = 16 << 20,
    MIN_CACHED_BYTES = 128 << 20,
};

struct backend_event {
    uint64_t time_ns;
};

static uint32_t count_devices(void) {
    return 1;
}

static rn_status set_up(backend_device *device, uint32_t index) {
    cpu_device *self = cpu_device_of(device);
    if (index != 0)
        return ERROR_SET(RN_ERROR_NO_DEVICE, "there is no device cpu:%u, only cpu:0", index);
    uint64_t thread_count = pool_count_cpus();
    TRY(setting_number("RUNNEL_CPU_THREADS", 1, POOL_MAX_THREADS, &thread_count));
    device->cached_bytes = greatest(thread_count * CACHED_BYTES_PER_THREAD, MIN_CACHED_BYTES);
    const uint64_t memory_bytes =
        (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    self->base.info = (rn_device_info){
        .kind = RN_DEVICE_CPU,
        .features = RN_FEATURE_ADDRESSES | RN_FEATURE_WRAP_HOST | RN_FEATURE_HOST_MEMORY,
        .compute_units = (uint32_t)thread_count,
        .buffer_align_bytes = 128,
        .cache_line_bytes = 64,
        .max_local_bytes = MAX_LOCAL_BYTES,
        .max_buffer_bytes = memory_bytes,
        .memory_bytes = memory_bytes,
    };
    self->base.best_group_items = BEST_GROUP_ITEMS;
    TRY(cpu_identify(self));
    cpu_find_compiler(self);
    self->threads = pool_create((uint32_t)thread_count);
    return self->threads ? RN_OK : OUT_OF_HOST_MEMORY();
}

static rn_status open_device(uint32_t index, backend_device **device) {
    return backend_open_zeroed(sizeof(cpu_device), set_up, index, device);
}

static void close_device(backend_device *device) {
    cpu_free_spares(cpu_device_of(device));
    pool_destroy(cpu_device_of(device)->threads);
    free(device);
}

static rn_status create_queue(backend_device *device, backend_queue **queue) {
    (void)device;
    *queue = NULL;
    return RN_OK;
}

static void destroy_queue(backend_device *device, backend_queue *queue) {
    (void)device, (void)queue;
}

static rn_status finish(backend_device *device, backend_queue *queue) {
    (void)device, (void)queue;
    return RN_OK;
}

static rn_status record_event(backend_device *device, backend_queue *queue, backend_event **event) {
    (void)device, (void)queue;
    *event = malloc(sizeof **event);
    if (!*event)
        return OUT_OF_HOST_MEMORY();
    (*event)->time_ns = pool_now_ns();
    return RN_OK;
}

static rn_status queue_wait(backend_device *device, backend_queue *queue, backend_event *event) {
    (void)device, (void)queue, (void)event;
    return RN_OK;
}

static rn_status check_event(backend_device *device, backend_event *event, bool blocks,
                             bool *is_done) {
    (void)device, (void)event, (void)blocks;
    *is_done = true;
    return RN_OK;
}

static rn_status time_events(backend_device *device, backend_event *start, backend_event *end,
                             int64_t *nanoseconds) {
    (void)device;
    *nanoseconds = (int64_t)(end->time_ns - start->time_ns);
    return RN_OK;
}

static void destroy_event(backend_device *device, backend_event *event) {
    (void)device;
    free(event);
}

static rn_status pin(backend_device *device, size_t size_bytes, backend_memory *memory) {
    return cpu_allocate(device, NULL, size_bytes, memory);
}

const backend cpu_backend = {
    .name = "cpu",
    .count_devices = count_devices,
    .open = open_device,
    .close = close_device,
    .create_queue = create_queue,
    .destroy_queue = destroy_queue,
    .finish = finish,
    .record_event = record_event,
    .queue_wait = queue_wait,
    .check_event = check_event,
    .time_events = time_events,
    .destroy_event = destroy_event,
    .allocate = cpu_allocate,
    .wrap = cpu_wrap,
    .pin = pin,
    .free = cpu_free,
    .copy = cpu_copy,
    .fill = cpu_fill,
    .adjust_variant = cpu_adjust_variant,
    .build = cpu_build,
    .load = cpu_load,
    .unload = cpu_unload,
    .launch = cpu_launch,
};
