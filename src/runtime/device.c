/* Finds devices by name, and owns their lifetime. */
#include "front/printf.h"
#include "runtime/objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Best first. */
static const backend *const backends[] = {&cuda_backend, &cpu_backend};

const char *rn_version(void) {
    return RUNNEL_VERSION;
}

static rn_device_name name_device(const backend *api, uint32_t index) {
    rn_device_name name;
    snprintf(name.text, sizeof name.text, "%s:%u", api->name, index);
    if (api == &cpu_backend)
        name.text[strlen(api->name)] = '\0';
    return name;
}

size_t rn_device_list(rn_device_name *names, size_t capacity) {
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        const uint32_t count = backends[i]->count_devices();
        for (uint32_t index = 0; index < count; index++, total++)
            if (names && total < capacity)
                names[total] = name_device(backends[i], index);
    }
    return total;
}

/* The limits that are the compiler's or the runtime's, where the back end has no lower one. */
static void complete_info(rn_device *self) {
    rn_device_info *info = &self->native->info;
    info->name = self->name.text;
    info->backend = self->api->name;
    info->features |= RN_FEATURE_DOUBLE | RN_FEATURE_HALF | RN_FEATURE_ATOMICS_64 |
                      RN_FEATURE_SUBGROUPS | RN_FEATURE_TEXTURES | RN_FEATURE_PRINTF |
                      RN_FEATURE_ADDRESSES;
    info->subgroup_items = COMPILER_SUBGROUP_ITEMS;
    info->max_group_items = COMPILER_MAX_GROUP_ITEMS;
    for (int axis = 0; axis < 3; axis++)
        if (!info->max_local_size[axis])
            info->max_local_size[axis] = COMPILER_MAX_GROUP_ITEMS;
    info->max_argument_bytes = KERNEL_MAX_ARGUMENT_BYTES;
    info->max_texture_extent = 32768;
    info->max_texture_extent_3d = 2048;
    info->max_texture_layers = 2048;
    info->max_texture_buffer_texels = 1 << 27;
    info->printf_bytes = PRINTF_BUFFER_BYTES;
}

static rn_status create_own_queue(rn_device *self, rn_queue *queue) {
    TRY(self->api->create_queue(self->native, &queue->native));
    queue->device = self;
    return RN_OK;
}

static rn_status set_up(rn_device *self, uint32_t index) {
    TRY(cache_locate(&self->cache));
    TRY(self->api->open(index, &self->native));
    self->name = name_device(self->api, index);
    complete_info(self);
    TRY(create_own_queue(self, &self->default_queue));
    return create_own_queue(self, &self->setup_queue);
}

static rn_status open_on(const backend *api, uint32_t index, rn_device **device) {
    rn_device *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    self->references = 1;
    self->api = api;
    pthread_mutex_init(&self->mapping_lock, NULL);
    const rn_status status = set_up(self, index);
    if (status == RN_OK)
        *device = self;
    else
        rn_device_release(self);
    return status;
}

static rn_status open_named(const char *name, rn_device **device) {
    const size_t length = strcspn(name, ":");
    uint64_t index = 0;
    REQUIRE(!name[length] || (number_parse(name + length + 1, &index) && index <= UINT32_MAX),
            "the device name \"%s\" needs a device's number after its colon", name);
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        if (strlen(backends[i]->name) == length && memcmp(backends[i]->name, name, length) == 0)
            return open_on(backends[i], (uint32_t)index, device);
    return ERROR_SET(RN_ERROR_NO_DEVICE,
                     "there is no device \"%s\"; names are cpu and cuda, with an optional :N",
                     name);
}

rn_status rn_device_open(const char *name, rn_device **device) {
    REQUIRE_AND_CLEAR(device);
    if (!name || !*name)
        name = setting_text("RUNNEL_DEVICE");
    if (name)
        return open_named(name, device);
    rn_status status = RN_ERROR_NO_DEVICE;
    for (size_t i = 0; i < COUNT_OF(backends) && status != RN_OK; i++)
        status = open_on(backends[i], 0, device);
    return status;
}

rn_device *device_retain(rn_device *device) {
    if (device)
        device->references++;
    return device;
}

void rn_device_release(rn_device *device) {
    if (!device || --device->references)
        return;
    if (device->default_queue.device)
        device->api->destroy_queue(device->native, device->default_queue.native);
    if (device->setup_queue.device)
        device->api->destroy_queue(device->native, device->setup_queue.native);
    if (device->native)
        device->api->close(device->native);
    pthread_mutex_destroy(&device->mapping_lock);
    free(device);
}

const rn_device_info *rn_device_describe(const rn_device *device) {
    return device ? &device->native->info : NULL;
}
