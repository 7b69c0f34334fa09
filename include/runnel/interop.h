/* Sharing memory and queues with a program's own CUDA, Vulkan or OpenGL ES code, without copies.
 * This header needs none of those APIs' own. runnel.h has the rules for every call. On a device of
 * another kind, each call fails with RN_ERROR_UNSUPPORTED. */
#ifndef RUNNEL_INTEROP_H
#define RUNNEL_INTEROP_H

#include <runnel/texture.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where a buffer's first byte is. */
typedef struct rn_native_buffer {
    uint64_t handle; /* `cuda`: a device pointer. `vulkan`: a VkBuffer. `gl`: a buffer's name */
    uint64_t offset_bytes;
} rn_native_buffer;

/* A buffer over the caller's memory, contents included, with the type and shape in `desc`, which
 * has no `data`, `host_memory` or `is_pinned`. The memory stays the caller's, and must outlive the
 * buffer and its views. A VkBuffer needs the usages TRANSFER_SRC, TRANSFER_DST and
 * SHADER_DEVICE_ADDRESS. On `gl` the offset is zero, and the size is rounded up to 16. The caller
 * releases the buffer. Blocks only on `gl`. */
RN_API rn_status rn_buffer_wrap(rn_device *device, rn_native_buffer native,
                                const rn_buffer_desc *desc, rn_buffer **buffer);

/* Borrowed, and valid while the buffer lives. Other buffers may share a VkBuffer. Blocks only on
 * `gl`. */
RN_API rn_status rn_buffer_native(const rn_buffer *buffer, rn_native_buffer *native);

/* A queue whose commands go to the caller's cudaStream_t, of the device's primary context; null is
 * CUDA's legacy stream. The stream must outlive the queue, which the caller releases. Does not
 * block. */
RN_API rn_status rn_queue_wrap_cuda(rn_device *device, void *stream, rn_queue **queue);

/* The queue's cudaStream_t: borrowed, and valid while the queue lives. Does not block. */
RN_API rn_status rn_queue_cuda_stream(rn_queue *queue, void **stream);

typedef struct rn_vulkan_desc {
    void *physical_device; /* a VkPhysicalDevice, of an instance for Vulkan 1.2 or later */
    void *device;          /* a VkDevice */
    uint32_t queue_family, queue_index; /* of a queue that can compute */
    /* For rn_device_wrap_vulkan(): the VkDeviceCreateInfo that made the device. Its features are
     * read from VkPhysicalDeviceVulkan11Features, VkPhysicalDeviceVulkan12Features and the core
     * ones. */
    const void *create_info;
    uint64_t reserved[4];
} rn_vulkan_desc;

/* After either of these two, Runnel submits each command before its call returns, and orders it
 * after and before all other work on that VkQueue. The caller must not use the VkQueue during a
 * call on the device or its objects. */

/* Opens `vulkan` on the caller's device, which must outlive it. The error names any feature that is
 * not enabled. The caller releases the device, which waits for the queue. */
RN_API rn_status rn_device_wrap_vulkan(const rn_vulkan_desc *desc, rn_device **device);

/* The handles are borrowed, and valid while the device lives. Waits for copies to and from pinned
 * buffers. */
RN_API rn_status rn_device_share_vulkan(rn_device *device, rn_vulkan_desc *desc);

/* Opens `gl` with a context of its own, in the share group of the caller's EGLContext for OpenGL
 * ES, on its EGLDisplay. The display must outlive the device, which the caller releases. Each side
 * finishes its work on a shared buffer or texture before the other uses it. Blocks. */
RN_API rn_status rn_device_wrap_gl(void *display, void *context, rn_device **device);

/* The next two need a device from rn_device_wrap_gl() with OpenGL ES 3.1, and a 2D texture whose
 * order is R, RG or RGBA. docs/interop.md says which uses of it take a copy on the GPU. */

/* A texture over level 0 of the caller's GL_TEXTURE_2D, contents included. `desc` has its format
 * and extent, and no `data` or `buffer`. The GL texture stays the caller's, and must outlive this
 * one, which the caller releases. Blocks. */
RN_API rn_status rn_texture_wrap_gl(rn_device *device, uint32_t name, const rn_texture_desc *desc,
                                    rn_texture **texture);

/* The GL_TEXTURE_2D that holds the texels: borrowed, and valid while the texture lives. The first
 * call moves them there, so the texture must not have a `buffer`. Blocks. */
RN_API rn_status rn_texture_gl_name(rn_texture *texture, uint32_t *name);

#ifdef __cplusplus
}
#endif

#endif
