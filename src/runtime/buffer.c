/* Buffers and views of them: their types, shapes and lifetime. */
#include "runtime/pinned.h"
#include "runtime/scalar.h"

#include <inttypes.h>
#include <stdlib.h>

static rn_status describe_element(const rn_buffer_desc *desc, rn_buffer_info *info) {
    REQUIRE(rn_scalar_name(desc->scalar), "the buffer's scalar type, %d, is no rn_scalar",
            (int)desc->scalar);
    info->scalar = desc->scalar;
    info->components = desc->components ? desc->components : 1;
    if (desc->scalar == RN_UNTYPED) {
        REQUIRE(info->components == 1, "an untyped buffer has `element_bytes`, not `components`");
        info->element_bytes = desc->element_bytes ? desc->element_bytes : 1;
        return RN_OK;
    }
    info->element_bytes = scalar_vector_bytes(info->scalar, info->components);
    REQUIRE(info->element_bytes, "an element has 1, 2, 3, 4, 8 or 16 components, not %u",
            info->components);
    REQUIRE(!desc->element_bytes || desc->element_bytes == info->element_bytes,
            "`element_bytes` is %u, but a %s has %u", desc->element_bytes,
            scalar_type_name(info->scalar, info->components).text, info->element_bytes);
    return RN_OK;
}

static rn_status describe(rn_device *device, const rn_buffer_desc *desc, rn_buffer_info *info) {
    REQUIRE_UNRESERVED(desc);
    *info = (rn_buffer_info){.device = device, .element_count = 1};
    TRY(describe_element(desc, info));
    REQUIRE(desc->rank <= RN_MAX_RANK, "a buffer's rank is at most %d, not %u", RN_MAX_RANK,
            desc->rank);
    info->rank = desc->rank ? desc->rank : default_rank(desc->extent, RN_MAX_RANK);
    bool overflows = false;
    for (uint32_t axis = 0; axis < RN_MAX_RANK; axis++) {
        REQUIRE(axis < info->rank || desc->extent[axis] <= 1,
                "the buffer has rank %u, but an extent of %zu on axis %u", info->rank,
                desc->extent[axis], axis);
        info->extent[axis] = axis < info->rank ? desc->extent[axis] : 1;
        overflows |=
            __builtin_mul_overflow(info->element_count, info->extent[axis], &info->element_count);
    }
    overflows |=
        __builtin_mul_overflow(info->element_count, info->element_bytes, &info->size_bytes);
    REQUIRE(!overflows, "the buffer's size in bytes is too large for a size_t");
    return RN_OK;
}

static void place_in(rn_buffer *self, rn_buffer *owner, size_t offset_bytes) {
    self->references = 1;
    self->owner = owner;
    self->offset_bytes = offset_bytes;
    self->address = owner->memory.address + offset_bytes;
    self->info.place = self->address;
    self->info.host_memory = owner->memory.host ? owner->memory.host + offset_bytes : NULL;
}

/* An empty buffer gets one byte, so that it has an address. */
static rn_status get_memory(rn_device *device, const rn_buffer_desc *desc, size_t size_bytes,
                            backend_memory *memory) {
    const rn_device_info *limits = &device->native->info;
    if (desc->host_memory && size_bytes) {
        if (!(limits->features & RN_FEATURE_WRAP_HOST))
            return ERROR_SET(RN_ERROR_UNSUPPORTED, "%s cannot use host memory in place",
                             limits->name);
        return device->api->wrap(device->native, desc->host_memory, size_bytes, memory);
    }
    if (size_bytes > limits->max_buffer_bytes)
        return ERROR_SET(RN_ERROR_MEMORY,
                         "a buffer of %zu bytes is too large for %s, which allows %" PRIu64,
                         size_bytes, limits->name, limits->max_buffer_bytes);
    if (desc->is_pinned)
        return pinned_allocate(device, greatest(size_bytes, 1), memory);
    return device->api->allocate(device->native, device->setup_queue.native,
                                 greatest(size_bytes, 1), memory);
}

rn_status buffer_create(rn_device *device, const rn_buffer_desc *desc,
                        const rn_native_buffer *native, rn_buffer **buffer) {
    rn_buffer_info info;
    TRY(describe(device, desc, &info));
    rn_buffer *self = calloc(1, sizeof *self);
    rn_status status =
        !self    ? OUT_OF_HOST_MEMORY()
        : native ? device->api->sharing->adopt_buffer(device->native, *native,
                                                      greatest(info.size_bytes, 1), &self->memory)
                 : get_memory(device, desc, info.size_bytes, &self->memory);
    if (status != RN_OK) {
        free(self);
        return status;
    }
    self->info = info;
    self->memory.owner = self;
    self->memory.size_bytes = info.size_bytes;
    place_in(self, self, 0);
    device_retain(device);
    status = desc->data
                 ? rn_buffer_write(&device->setup_queue, self, 0, info.size_bytes, desc->data)
                 : RN_OK;
    status = status == RN_OK && !native ? rn_queue_finish(&device->setup_queue) : status;
    if (status == RN_OK)
        *buffer = self;
    else
        rn_buffer_release(self);
    return status;
}

rn_status rn_buffer_create(rn_device *device, const rn_buffer_desc *desc, rn_buffer **buffer) {
    REQUIRE_AND_CLEAR(buffer);
    REQUIRE_GIVEN(device);
    REQUIRE_GIVEN(desc);
    REQUIRE(!desc->data || !desc->host_memory, "a buffer has `data` or `host_memory`, not both");
    REQUIRE(!desc->is_pinned || !desc->host_memory,
            "a buffer has `is_pinned` or `host_memory`, not both");
    return buffer_create(device, desc, NULL, buffer);
}

rn_status buffer_check_reachable(const rn_buffer *buffer) {
    if (buffer->owner->memory.is_host_only)
        return ERROR_SET(RN_ERROR_UNSUPPORTED,
                         "kernels on %s cannot reach a pinned buffer; copy it to another",
                         buffer->info.device->name.text);
    return RN_OK;
}

rn_status buffer_check_range(const rn_buffer *buffer, size_t offset_bytes, size_t size_bytes) {
    const size_t room_bytes = buffer->info.size_bytes;
    REQUIRE(offset_bytes <= room_bytes && size_bytes <= room_bytes - offset_bytes,
            "%zu bytes at offset %zu do not fit in a buffer of %zu bytes", size_bytes, offset_bytes,
            room_bytes);
    return RN_OK;
}

rn_status rn_buffer_view(rn_buffer *buffer, size_t offset_bytes, const rn_buffer_desc *desc,
                         rn_buffer **view) {
    REQUIRE_AND_CLEAR(view);
    REQUIRE_GIVEN(buffer);
    REQUIRE_GIVEN(desc);
    REQUIRE(!desc->data && !desc->host_memory && !desc->is_pinned,
            "a view has neither `data` nor `host_memory` nor `is_pinned`");
    rn_buffer_info info;
    TRY(describe(buffer->info.device, desc, &info));
    TRY(buffer_check_range(buffer, offset_bytes, info.size_bytes));
    *view = calloc(1, sizeof **view);
    if (!*view)
        return OUT_OF_HOST_MEMORY();
    (*view)->info = info;
    place_in(*view, buffer_retain(buffer->owner), buffer->offset_bytes + offset_bytes);
    return RN_OK;
}

rn_status rn_buffer_slice(rn_buffer *buffer, size_t first, size_t count, rn_buffer **view) {
    REQUIRE_AND_CLEAR(view);
    REQUIRE_GIVEN(buffer);
    const rn_buffer_info *info = &buffer->info;
    REQUIRE(first <= info->element_count && count <= info->element_count - first,
            "%zu elements from %zu do not fit in a buffer of %zu", count, first,
            info->element_count);
    const rn_buffer_desc desc = {.scalar = info->scalar,
                                 .components = info->components,
                                 .element_bytes = info->element_bytes,
                                 .extent = {count}};
    return rn_buffer_view(buffer, first * info->element_bytes, &desc, view);
}

rn_buffer *buffer_retain(rn_buffer *buffer) {
    buffer->references++;
    return buffer;
}

void rn_buffer_release(rn_buffer *buffer) {
    if (!buffer || --buffer->references)
        return;
    rn_device *device = buffer->info.device;
    buffer_drop_mappings(buffer);
    if (buffer->owner == buffer) {
        pinned_or_plain_free(device, &buffer->memory);
        rn_device_release(device);
    } else {
        rn_buffer_release(buffer->owner);
    }
    free(buffer);
}

const rn_buffer_info *rn_buffer_describe(const rn_buffer *buffer) {
    return buffer ? &buffer->info : NULL;
}

rn_status rn_buffer_address(const rn_buffer *buffer, uint64_t *address) {
    REQUIRE_GIVEN(buffer);
    REQUIRE_GIVEN(address);
    const rn_device_info *limits = rn_device_describe(buffer->info.device);
    if (!(limits->features & RN_FEATURE_ADDRESSES))
        return ERROR_SET(RN_ERROR_UNSUPPORTED, "buffers on %s have no addresses", limits->name);
    *address = buffer->address;
    return RN_OK;
}
