/* Finds devices by name, and owns their lifetime. */
#include "check/check.h"
#include "front/printf.h"
#include "runtime/modes.h"
#include "runtime/shelf.h"
#include "runtime/texture_format.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In order of preference for a GPU that several reach. */
static const backend *const backends[] = {&cuda_backend, &vulkan_backend, &gl_backend,
                                          &opencl_backend, &cpu_backend};

const char *rn_version(void) {
    return RUNNEL_VERSION;
}

static const backend *find_backend(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        if (strlen(backends[i]->name) == length && memcmp(backends[i]->name, name, length) == 0)
            return backends[i];
    return NULL;
}

static rn_device_name name_device(const backend *api, uint32_t index) {
    rn_device_name name;
    snprintf(name.text, sizeof name.text, "%s:%u", api->name, index);
    if (strcmp(api->name, cpu_backend.name) == 0)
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

size_t rn_device_count(const char *backend_name) {
    const backend *api = backend_name ? find_backend(backend_name, strlen(backend_name)) : NULL;
    return api ? api->count_devices() : 0;
}

static uint32_t features_of(compiler_abilities abilities) {
    const uint32_t lacks = abilities.lacks;
    return RN_FEATURE_HALF | RN_FEATURE_TEXTURES |
           (lacks & COMPILER_LACKS_COMPUTE ? 0U : RN_FEATURE_COMPUTE | RN_FEATURE_PRINTF) |
           (lacks & (COMPILER_LACKS_IEEE_FLOATS | COMPILER_LACKS_SUBNORMALS)
                ? 0U
                : RN_FEATURE_IEEE_FLOATS) |
           (abilities.extras & DEVICE_FILTERS_TEXTURES ? RN_FEATURE_FILTER_HARDWARE : 0U) |
           (lacks & COMPILER_LACKS_DOUBLE ? 0U : RN_FEATURE_DOUBLE) |
           (lacks & COMPILER_LACKS_ATOMICS_64 ? 0U : RN_FEATURE_ATOMICS_64) |
           (lacks & COMPILER_LACKS_SUBGROUPS ? 0U : RN_FEATURE_SUBGROUPS);
}

/* The back end's own limit if it has a lower one. */
static uint32_t at_most(uint64_t own, uint32_t most) {
    return own && own < most ? (uint32_t)own : most;
}

static void complete_info(rn_device *self) {
    rn_device_info *info = &self->native->info;
    const compiler_abilities abilities = self->native->abilities;
    info->name = self->name.text;
    info->backend = self->api->name;
    info->features |= features_of(abilities);
    if (info->features & RN_FEATURE_SUBGROUPS)
        info->subgroup_items =
            abilities.subgroup_items ? abilities.subgroup_items : COMPILER_SUBGROUP_ITEMS;
    info->max_group_items = at_most(info->max_group_items, COMPILER_MAX_GROUP_ITEMS);
    for (int axis = 0; axis < 3; axis++)
        info->max_local_size[axis] = at_most(info->max_local_size[axis], info->max_group_items);
    info->max_argument_bytes = KERNEL_MAX_ARGUMENT_BYTES;
    info->max_texture_extent = 32768;
    info->max_texture_extent_3d = 2048;
    info->max_texture_layers = 2048;
    info->max_texture_buffer_texels =
        at_most(info->max_buffer_bytes / TEXTURE_MAX_TEXEL_BYTES, 1 << 27);
    info->printf_bytes = PRINTF_BUFFER_BYTES;
}

static rn_status create_own_queue(rn_device *self, rn_queue *queue) {
    TRY(self->api->create_queue(self->native, &queue->native));
    queue->device = self;
    return RN_OK;
}

static bool is_switched_on(const char *setting) {
    const char *value = setting_text(setting);
    return value && strcmp(value, "0") != 0;
}

static rn_status set_up(rn_device *self, uint32_t index) {
    TRY(cache_locate(&self->cache));
    TRY(modes_read_setting(&self->default_mode));
    const char *lanes = setting_text("RUNNEL_LANES");
    const unsigned long count = lanes ? strtoul(lanes, NULL, 10) : 0;
    REQUIRE(!lanes || (count <= 64 && __builtin_popcountl(count) == 1),
            "RUNNEL_LANES must be a power of two up to 64, not \"%s\"", lanes);
    self->forced_lanes = (uint8_t)count;
    self->tunes = is_switched_on("RUNNEL_TUNE");
    if (!self->native)
        TRY(self->api->open(index, &self->native));
    self->is_general = self->api == &cpu_backend && !self->native->compiler.size_bytes;
    self->name = name_device(self->api, index);
    complete_info(self);
    TRY(create_own_queue(self, &self->default_queue));
    return create_own_queue(self, &self->setup_queue);
}

/* Opens the back end's device, unless `native` is one already. */
static rn_status open_or_adopt(const backend *api, uint32_t index, backend_device *native,
                               rn_device **device) {
    rn_device *self = calloc(1, sizeof *self);
    if (!self && native)
        api->close(native);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    self->native = native;
    self->references = 1;
    self->api = api;
    self->shelves = shelf_prebuilt();
    self->checks = api == check_backend();
    pthread_mutex_init(&self->mapping_lock, NULL);
    const rn_status status = set_up(self, index);
    if (status == RN_OK)
        *device = self;
    else
        rn_device_release(self);
    return status;
}

static rn_status open_on(const backend *api, uint32_t index, rn_device **device) {
    return open_or_adopt(api, index, NULL, device);
}

rn_status device_adopt(const backend *api, backend_device *native, rn_device **device) {
    return open_or_adopt(api, 0, native, device);
}

rn_status device_open_cpu(rn_device **device) {
    return open_on(&cpu_backend, 0, device);
}

static rn_status open_named(const char *name, rn_device **device) {
    const size_t length = strcspn(name, ":");
    uint64_t index = 0;
    REQUIRE(!name[length] || (number_parse(name + length + 1, &index) && index <= UINT32_MAX),
            "the device name \"%s\" needs a device's number after its colon", name);
    const backend *api = find_backend(name, length);
    if (api)
        return open_on(api, (uint32_t)index, device);
    error_format("there is no device \"%.200s\"; each of these may have a :N after it:", name);
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        error_format("%s %s", rn_error_message(), backends[i]->name);
    return RN_ERROR_NO_DEVICE;
}

/* Software drivers take 50 ms and more to load, which a machine without a GPU is spared. */
static bool may_have_gpu(void) {
    static const char *const files[] = {"/dev/nvidiactl", "/dev/dri",   "/dev/kfd",     "/dev/dxg",
                                        "/dev/nvmap",     "/dev/mali0", "/dev/kgsl-3d0"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (access(files[i], F_OK) == 0)
            return true;
    return false;
}

/* A back end lists its best device first. */
static bool open_gpu(rn_device **device) {
    const bool tries_all = may_have_gpu();
    for (size_t i = 0; backends[i] != &cpu_backend; i++) {
        if ((!tries_all && backends[i] != &cuda_backend) ||
            open_on(backends[i], 0, device) != RN_OK)
            continue;
        const rn_device_info *info = rn_device_describe(*device);
        if (info->kind == RN_DEVICE_GPU && info->features & RN_FEATURE_COMPUTE)
            return true;
        rn_device_release(*device);
        *device = NULL;
    }
    return false;
}

rn_status rn_device_open(const char *name, rn_device **device) {
    return rn_device_create(&(rn_device_desc){.name = name}, device);
}

rn_status rn_device_create(const rn_device_desc *desc, rn_device **device) {
    REQUIRE_AND_CLEAR(device);
    REQUIRE_GIVEN(desc);
    REQUIRE_UNRESERVED(desc);
    if (desc->checks || is_switched_on("RUNNEL_CHECK"))
        return open_on(check_backend(), 0, device);
    if (desc->debugs || is_switched_on("RUNNEL_DEBUG")) {
        TRY(device_open_cpu(device));
        (*device)->debugs = true;
        (*device)->native->info.compute_units = 1; /* items come in order, on the calling thread */
        return RN_OK;
    }
    const char *name = desc->name;
    if (!name || !*name)
        name = setting_text("RUNNEL_DEVICE");
    if (name)
        return open_named(name, device);
    return open_gpu(device) ? RN_OK : device_open_cpu(device);
}

rn_device *device_retain(rn_device *device) {
    if (device)
        device->references++;
    return device;
}

bool device_is_general(const rn_device *device) {
    return device->is_general;
}

device_attachment *device_attached(rn_device *device) {
    return device->attachment;
}

bool device_attach(rn_device *device, device_attachment *attachment) {
    device_attachment *none = NULL;
    return atomic_compare_exchange_strong(&device->attachment, &none, attachment);
}

void device_forget_reference(rn_device *device) {
    device->references--;
}

void device_remember_reference(rn_device *device) {
    device->references++;
}

void rn_device_release(rn_device *device) {
    if (!device || --device->references)
        return;
    device->references = 1; /* so that the attachment's objects do not end it again */
    if (device->attachment)
        device->attachment->destroy(device->attachment);
    if (device->default_queue.device)
        device->api->destroy_queue(device->native, device->default_queue.native);
    if (device->setup_queue.device)
        device->api->destroy_queue(device->native, device->setup_queue.native);
    if (device->native)
        device->api->close(device->native);
    shelf_drop_all(device);
    pthread_mutex_destroy(&device->mapping_lock);
    free(device);
}

const rn_device_info *rn_device_describe(const rn_device *device) {
    return device ? &device->native->info : NULL;
}

uint32_t rn_device_preferred_width(const rn_device *device, rn_scalar scalar) {
    const rn_device_info *info = rn_device_describe(device);
    const size_t bytes = scalar == RN_UNTYPED ? 0 : rn_scalar_bytes(scalar);
    if (!info || !bytes || (scalar == RN_F64 && !(info->features & RN_FEATURE_DOUBLE)) ||
        (scalar == RN_F16 && !(info->features & RN_FEATURE_HALF)))
        return 0;
    return device->native->target >= COMPILER_CUDA && bytes < 4 ? (uint32_t)(4 / bytes) : 1;
}
