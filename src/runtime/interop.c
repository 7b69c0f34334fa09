/* Other code's memory, streams and devices as Runnel's handles, and the reverse. */
#include "runtime/objects.h"
#include "runtime/texture_format.h"

static rn_status refuse(const rn_device *device, const char *what) {
    return ERROR_SET(RN_ERROR_UNSUPPORTED, "%s has no %s", device->name.text, what);
}

#define REQUIRE_SHARING(device, function, what)                                                    \
    do {                                                                                           \
        if (!(device)->api->sharing || !(device)->api->sharing->function)                          \
            return refuse(device, what);                                                           \
    } while (0)

rn_status rn_buffer_wrap(rn_device *device, rn_native_buffer native, const rn_buffer_desc *desc,
                         rn_buffer **buffer) {
    REQUIRE_AND_CLEAR(buffer);
    REQUIRE_GIVEN(device);
    REQUIRE_GIVEN(desc);
    REQUIRE_SHARING(device, adopt_buffer, "buffers to share");
    REQUIRE(native.handle, "the handle of the buffer to wrap is null");
    REQUIRE(!desc->data && !desc->host_memory && !desc->is_pinned,
            "a wrapped buffer has neither `data` nor `host_memory` nor `is_pinned`");
    return buffer_create(device, desc, &native, buffer);
}

rn_status rn_buffer_native(const rn_buffer *buffer, rn_native_buffer *native) {
    REQUIRE_GIVEN(buffer);
    REQUIRE_GIVEN(native);
    const rn_device *device = buffer->info.device;
    REQUIRE_SHARING(device, locate_buffer, "buffers to share");
    TRY(device->api->sharing->locate_buffer(device->native, &buffer->owner->memory, native));
    native->offset_bytes += buffer->offset_bytes;
    return RN_OK;
}

rn_status rn_queue_wrap_cuda(rn_device *device, void *stream, rn_queue **queue) {
    REQUIRE_AND_CLEAR(queue);
    REQUIRE_GIVEN(device);
    REQUIRE_SHARING(device, adopt_stream, "CUDA streams");
    return queue_adopt(device, device->api->sharing->adopt_stream(stream), queue);
}

rn_status rn_queue_cuda_stream(rn_queue *queue, void **stream) {
    REQUIRE_AND_CLEAR(stream);
    REQUIRE_GIVEN(queue);
    REQUIRE_SHARING(queue->device, adopt_stream, "CUDA streams");
    REQUIRE_RUNNING(queue, "commands for a stream");
    *stream = queue->native;
    return RN_OK;
}

rn_status rn_device_wrap_vulkan(const rn_vulkan_desc *desc, rn_device **device) {
    REQUIRE_AND_CLEAR(device);
    REQUIRE_GIVEN(desc);
    REQUIRE_UNRESERVED(desc);
    REQUIRE(desc->physical_device && desc->device && desc->create_info,
            "wrapping needs `physical_device`, `device` and `create_info`");
    backend_device *native = NULL;
    /* A back end that was left out says so when it is opened. */
    TRY(vulkan_backend.sharing ? vulkan_backend.sharing->adopt_vulkan(desc, &native)
                               : vulkan_backend.open(0, &native));
    return device_adopt(&vulkan_backend, native, device);
}

rn_status rn_device_share_vulkan(rn_device *device, rn_vulkan_desc *desc) {
    REQUIRE_GIVEN(device);
    REQUIRE_GIVEN(desc);
    REQUIRE_SHARING(device, share_vulkan, "Vulkan device");
    return device->api->sharing->share_vulkan(device->native, desc);
}

rn_status rn_device_wrap_gl(void *display, void *context, rn_device **device) {
    REQUIRE_AND_CLEAR(device);
    REQUIRE_GIVEN(display);
    REQUIRE_GIVEN(context);
    backend_device *native = NULL;
    TRY(gl_backend.sharing ? gl_backend.sharing->adopt_gl(display, context, &native)
                           : gl_backend.open(0, &native));
    return device_adopt(&gl_backend, native, device);
}

static rn_status share_gl_texture(const rn_texture *texture, uint32_t *name) {
    const rn_device *device = texture->info.device;
    if (texture->info.shape != RN_TEXTURE_2D)
        return ERROR_SET(RN_ERROR_UNSUPPORTED, "only a 2D texture can be shared, not a %s one",
                         texture_shape_name(texture->info.shape));
    return device->api->sharing->share_gl_texture(
        device->native, &texture->info, &texture->storage->memory, &texture->argument, name);
}

rn_status rn_texture_wrap_gl(rn_device *device, uint32_t name, const rn_texture_desc *desc,
                             rn_texture **texture) {
    REQUIRE_AND_CLEAR(texture);
    REQUIRE_GIVEN(device);
    REQUIRE_GIVEN(desc);
    REQUIRE_SHARING(device, share_gl_texture, "OpenGL textures");
    REQUIRE(name, "the name of the texture to wrap is zero");
    REQUIRE(!desc->data && !desc->buffer, "a wrapped texture has neither `data` nor `buffer`");
    TRY(rn_texture_create(device, desc, texture));
    const rn_status status = share_gl_texture(*texture, &name);
    if (status != RN_OK) {
        rn_texture_release(*texture);
        *texture = NULL;
    }
    return status;
}

rn_status rn_texture_gl_name(rn_texture *texture, uint32_t *name) {
    REQUIRE_GIVEN(name);
    *name = 0;
    REQUIRE_GIVEN(texture);
    REQUIRE_SHARING(texture->info.device, share_gl_texture, "OpenGL textures");
    REQUIRE(texture->has_own_storage,
            "a texture that lies in the caller's `buffer` cannot move to a texture of OpenGL");
    return share_gl_texture(texture, name);
}
