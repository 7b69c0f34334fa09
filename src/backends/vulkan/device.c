/* Vulkan devices, and the table of functions. */
#include "backends/vulkan/spirv.h"
#include "backends/vulkan/vulkan.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BEST_GROUP_ITEMS = 256
};

static void describe(vulkan_device *self) {
    const vulkan_adapter *adapter = &self->adapter;
    const VkPhysicalDeviceProperties *properties = &adapter->properties;
    snprintf(self->target, sizeof self->target, "spirv-%x-%x-%x", properties->vendorID,
             properties->deviceID, properties->driverVersion);
    rn_device_info info = adapter_info(adapter);
    info.target = self->target;
    info.buffer_align_bytes = HEAP_ALIGN_BYTES;
    info.max_buffer_bytes =
        (least(adapter->properties_11.maxMemoryAllocationSize, info.memory_bytes) /
             HEAP_ALIGN_BYTES -
         1) *
        HEAP_ALIGN_BYTES;
    self->base.info = info;
    self->base.target = COMPILER_GLSL;
    self->base.abilities = adapter_abilities(adapter);
    self->base.best_group_items =
        1U << (63 - __builtin_clzll(least(BEST_GROUP_ITEMS, info.max_group_items)));
}

static rn_status set_up(vulkan_device *self, uint32_t index, const rn_vulkan_desc *borrowed) {
    TRY(borrowed ? adapter_borrow(borrowed, &self->adapter) : adapter_find(index, &self->adapter));
    TRY(spirv_identify(&self->base.compiler));
    describe(self);
    if (borrowed)
        self->handle = borrowed->device;
    else
        TRY(adapter_create_device(&self->adapter, &self->handle));
    self->heap.adapter = self->pinned_heap.adapter = &self->adapter;
    self->heap.device = self->pinned_heap.device = self->handle;
    TRY(stream_create(&self->stream, &self->heap));
    self->stream.is_shared = borrowed;
    if (self->base.abilities.extras & DEVICE_FILTERS_TEXTURES)
        TRY(texture_table_create(self->handle, &self->textures));
    TRY(vulkan_create_layout(self));
    return self->base.abilities.extras & DEVICE_MULTIPLIES_MATRICES ? vulkan_probe_matrices(self)
                                                                    : RN_OK;
}

static void close_device(backend_device *device) {
    vulkan_device *self = vulkan_device_of(device);
    if (self->heap.device) {
        stream_wait_all(&self->stream); /* the streams wait for each other's semaphores */
        vulkan_wait_for_carriers(self, NULL);
        for (uint32_t i = 0; i < self->carrier_count; i++)
            stream_destroy(&self->carriers[i], &self->heap);
        stream_destroy(&self->stream, &self->heap);
        vulkan_drop_spare_events(self);
        vk.DestroyPipeline(self->handle, self->copier, NULL);
        vulkan_destroy_layout(self);
        texture_table_destroy(self->handle, &self->textures);
        heap_destroy_block(&self->heap, &self->staging);
        heap_destroy(&self->heap);
        heap_destroy(&self->pinned_heap);
        if (!self->adapter.is_borrowed)
            vk.DestroyDevice(self->handle, NULL);
    }
    free(self);
}

static rn_status open_or_borrow(uint32_t index, const rn_vulkan_desc *borrowed,
                                backend_device **device) {
    vulkan_device *self = malloc(sizeof *self);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    *self = (vulkan_device){.heap.lock = PTHREAD_MUTEX_INITIALIZER,
                            .pinned_heap.lock = PTHREAD_MUTEX_INITIALIZER,
                            .pinned_heap.usage = USAGE_READBACK,
                            .stream.lock = PTHREAD_MUTEX_INITIALIZER,
                            .stream.has_batch = PTHREAD_COND_INITIALIZER,
                            .textures.lock = PTHREAD_MUTEX_INITIALIZER,
                            .staging_lock = PTHREAD_MUTEX_INITIALIZER,
                            .event_lock = PTHREAD_MUTEX_INITIALIZER};
    const rn_status status = set_up(self, index, borrowed);
    if (status == RN_OK)
        *device = &self->base;
    else
        close_device(&self->base);
    return status;
}

static rn_status open_device(uint32_t index, backend_device **device) {
    return open_or_borrow(index, NULL, device);
}

rn_status vulkan_adopt_device(const rn_vulkan_desc *desc, backend_device **device) {
    return open_or_borrow(0, desc, device);
}

const backend vulkan_backend = {
    .name = "vulkan",
    .count_devices = adapter_count,
    .open = open_device,
    .close = close_device,
    .create_queue = vulkan_create_queue,
    .destroy_queue = vulkan_destroy_queue,
    .finish = vulkan_finish,
    .record_event = vulkan_record_event,
    .queue_wait = vulkan_queue_wait,
    .check_event = vulkan_check_event,
    .time_events = vulkan_time_events,
    .destroy_event = vulkan_destroy_event,
    .allocate = vulkan_allocate,
    .pin = vulkan_pin,
    .free = vulkan_free,
    .copy = vulkan_copy,
    .fill = vulkan_fill,
    .texture_row_bytes = vulkan_texture_row_bytes,
    .bind_texture = vulkan_bind_texture,
    .unbind_texture = vulkan_unbind_texture,
    .adjust_variant = vulkan_adjust_variant,
    .build = vulkan_build,
    .load = vulkan_load,
    .unload = vulkan_unload,
    .specialise = vulkan_specialise,
    .launch = vulkan_launch,
    .sharing = &vulkan_sharing,
    .bundle = vulkan_bundle,
    .run_bundle = vulkan_run_bundle,
    .drop_bundle = vulkan_drop_bundle,
};
