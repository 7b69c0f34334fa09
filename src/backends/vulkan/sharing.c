/* Other code's buffers and queue. The loader's core functions serve the handles of any instance. */
#include "backends/vulkan/vulkan.h"

#include <inttypes.h>
#include <string.h>

static rn_status adopt_buffer(backend_device *device, rn_native_buffer native, size_t size_bytes,
                              backend_memory *memory) {
    VkDevice handle = vulkan_device_of(device)->handle;
    VkBufferDeviceAddressInfo which = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO};
    memcpy(&which.buffer, &native.handle, sizeof native.handle);
    VkMemoryRequirements needs;
    vk.GetBufferMemoryRequirements(handle, which.buffer, &needs);
    if (native.offset_bytes > needs.size || size_bytes > needs.size - native.offset_bytes)
        return ERROR_SET(RN_ERROR_ARGUMENT,
                         "%zu bytes at offset %" PRIu64 " do not fit in a VkBuffer of %" PRIu64
                         " bytes",
                         size_bytes, native.offset_bytes, needs.size);
    const vulkan_block block = {.buffer = which.buffer,
                                .address = vk.GetBufferDeviceAddress(handle, &which)};
    return heap_borrow(block, native.offset_bytes, size_bytes, memory);
}

static rn_status locate_buffer(backend_device *device, const backend_memory *memory,
                               rn_native_buffer *native) {
    (void)device;
    const vulkan_block *block = heap_block_of(memory);
    *native = (rn_native_buffer){.offset_bytes = memory->address - block->address};
    memcpy(&native->handle, &block->buffer, sizeof native->handle);
    return RN_OK;
}

static rn_status share_vulkan(backend_device *device, rn_vulkan_desc *desc) {
    vulkan_device *self = vulkan_device_of(device);
    *desc = (rn_vulkan_desc){.physical_device = self->adapter.handle,
                             .device = self->handle,
                             .queue_family = self->adapter.family,
                             .queue_index = self->adapter.queue_index};
    TRY(stream_share(&self->stream));
    return vulkan_wait_for_carriers(self, NULL);
}

const backend_sharing vulkan_sharing = {.adopt_buffer = adopt_buffer,
                                        .locate_buffer = locate_buffer,
                                        .adopt_vulkan = vulkan_adopt_device,
                                        .share_vulkan = share_vulkan};
