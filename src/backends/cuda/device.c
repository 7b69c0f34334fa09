/* CUDA devices, their queues and events, and the table of functions. */
#include "backends/cuda/cuda.h"
#include "backends/cuda/nvrtc.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BEST_GROUP_ITEMS = 256
};

bool cuda_enter(backend_device *device) {
    const int result = cuda.cuCtxPushCurrent(cuda_device_of(device)->context);
    return cuda_status(result, "enter its context") == RN_OK;
}

rn_status cuda_leave(int result, const char *action) {
    cuda_context *left = NULL;
    cuda.cuCtxPopCurrent(&left);
    return cuda_status(result, action);
}

/* A GPU without a compiler for it counts as absent. */
static rn_status find_devices(uint32_t *count, file_identity *compiler) {
    TRY(cuda_load_driver());
    int version = 0, found = 0;
    TRY(cuda_status(cuda.cuDriverGetVersion(&version), "tell its version"));
    TRY(cuda_status(cuda.cuDeviceGetCount(&found), "count devices"));
    TRY(nvrtc_load(version / 1000, compiler));
    *count = (uint32_t)found;
    return RN_OK;
}

static uint32_t count_devices(void) {
    uint32_t count = 0;
    find_devices(&count, &(file_identity){0});
    return count;
}

uint32_t cuda_attribute(const cuda_device *self, cuda_device_attribute which) {
    int value = 0;
    cuda.cuDeviceGetAttribute(&value, which, self->handle);
    return (uint32_t)value;
}

static rn_status set_up(backend_device *device, uint32_t index) {
    cuda_device *self = cuda_device_of(device);
    uint32_t count = 0;
    TRY(find_devices(&count, &self->base.compiler));
    if (index >= count)
        return ERROR_SET(RN_ERROR_NO_DEVICE, "there is no device cuda:%u; CUDA has %u", index,
                         count);
    size_t memory_bytes = 0;
    TRY(cuda_status(cuda.cuDeviceGet(&self->handle, (int)index), "open the device"));
    TRY(cuda_status(cuda.cuDeviceGetName(self->model, sizeof self->model, self->handle),
                    "name the device"));
    TRY(cuda_status(cuda.cuDeviceTotalMem(&memory_bytes, self->handle), "measure its memory"));
    snprintf(self->architecture, sizeof self->architecture, "sm_%u%u",
             cuda_attribute(self, CUDA_CAPABILITY_MAJOR),
             cuda_attribute(self, CUDA_CAPABILITY_MINOR));
    self->max_pitch_bytes = cuda_attribute(self, CUDA_MAX_PITCH);
    self->base.target = COMPILER_CUDA;
    self->base.abilities.lacks =
        cuda_attribute(self, CUDA_CAPABILITY_MAJOR) >= 7 ? 0U : COMPILER_LACKS_DOTS;
    self->base.abilities.extras =
        DEVICE_FILTERS_TEXTURES |
        (cuda_attribute(self, CUDA_CAPABILITY_MAJOR) >= 8 ? DEVICE_MULTIPLIES_MATRICES : 0U);
    self->base.best_group_items = BEST_GROUP_ITEMS;
    self->base.info = (rn_device_info){
        .model = self->model,
        .vendor = "NVIDIA",
        .target = self->architecture,
        .kind = RN_DEVICE_GPU,
        .features = RN_FEATURE_ADDRESSES |
                    (cuda_attribute(self, CUDA_CAN_MAP_HOST_MEMORY) ? RN_FEATURE_WRAP_HOST : 0),
        .compute_units = cuda_attribute(self, CUDA_MULTIPROCESSOR_COUNT),
        .clock_mhz = cuda_attribute(self, CUDA_CLOCK_KHZ) / 1000,
        .vector_bytes = 16,
        .max_local_size = {[2] = 64},
        .buffer_align_bytes = 256,
        .cache_line_bytes = 128,
        .max_local_bytes = cuda_attribute(self, CUDA_MAX_SHARED_BYTES),
        .max_buffer_bytes = memory_bytes,
        .memory_bytes = memory_bytes,
        .cache_bytes = cuda_attribute(self, CUDA_L2_BYTES),
    };
    return cuda_status(cuda.cuDevicePrimaryCtxRetain(&self->context, self->handle),
                       "create a context");
}

static rn_status open_device(uint32_t index, backend_device **device) {
    return backend_open_zeroed(sizeof(cuda_device), set_up, index, device);
}

static void close_device(backend_device *device) {
    cuda.cuDevicePrimaryCtxRelease(cuda_device_of(device)->handle);
    free(device);
}

static rn_status create_queue(backend_device *device, backend_queue **queue) {
    return CUDA_CALL(device, "create a stream",
                     cuda.cuStreamCreate(queue, CUDA_STREAM_NON_BLOCKING));
}

static void destroy_queue(backend_device *device, backend_queue *queue) {
    if (cuda_enter(device)) {
        cuda.cuStreamDestroy(queue);
        cuda_leave(0, NULL);
    }
}

static rn_status finish(backend_device *device, backend_queue *queue) {
    return CUDA_CALL(device, "finish the queue's work", cuda.cuStreamSynchronize(queue));
}

static int create_and_record(backend_queue *queue, backend_event **event) {
    int result = cuda.cuEventCreate(event, 0);
    if (result)
        return result;
    result = cuda.cuEventRecord(*event, queue);
    if (result)
        cuda.cuEventDestroy(*event);
    return result;
}

static rn_status record_event(backend_device *device, backend_queue *queue, backend_event **event) {
    return CUDA_CALL(device, "record an event", create_and_record(queue, event));
}

static rn_status queue_wait(backend_device *device, backend_queue *queue, backend_event *event) {
    return CUDA_CALL(device, "make a stream wait", cuda.cuStreamWaitEvent(queue, event, 0));
}

static int query(backend_event *event, bool blocks, bool *is_done) {
    const int result = blocks ? cuda.cuEventSynchronize(event) : cuda.cuEventQuery(event);
    *is_done = result == 0;
    return result == CUDA_NOT_READY ? 0 : result;
}

static rn_status check_event(backend_device *device, backend_event *event, bool blocks,
                             bool *is_done) {
    return CUDA_CALL(device, "reach an event", query(event, blocks, is_done));
}

static rn_status time_events(backend_device *device, backend_event *start, backend_event *end,
                             int64_t *nanoseconds) {
    float milliseconds = 0;
    TRY(CUDA_CALL(device, "time events", cuda.cuEventElapsedTime(&milliseconds, start, end)));
    *nanoseconds = (int64_t)((double)milliseconds * 1e6);
    return RN_OK;
}

static void destroy_event(backend_device *device, backend_event *event) {
    if (cuda_enter(device)) {
        cuda.cuEventDestroy(event);
        cuda_leave(0, NULL);
    }
}

const backend cuda_backend = {
    .name = "cuda",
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
    .allocate = cuda_allocate,
    .wrap = cuda_wrap,
    .pin = cuda_pin,
    .free = cuda_free,
    .copy = cuda_copy,
    .fill = cuda_fill,
    .bind_texture = cuda_bind_texture,
    .unbind_texture = cuda_unbind_texture,
    .adjust_variant = cuda_adjust_variant,
    .build = cuda_build,
    .load = cuda_load,
    .unload = cuda_unload,
    .launch = cuda_launch,
    .sharing = &cuda_sharing,
    .bundle = cuda_bundle,
    .run_bundle = cuda_run_bundle,
    .drop_bundle = cuda_drop_bundle,
};
