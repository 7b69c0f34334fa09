/* Exhausted memory and a lost device, on `vulkan` and `opencl`. Each test puts a failing function
 * in the place of one of the driver's. */
#include "backends/opencl/loader.h"
#include "backends/vulkan/driver.h"
#include "support/test.h"

#include <string.h>

static rn_device *open_or_skip(const char *name) {
    rn_device *device = NULL;
    if (rn_device_open(name, &device) != RN_OK)
        test_skip("%s", rn_error_message());
    return device;
}

static void expect(rn_status got, rn_status status, const char *cause) {
    if (got != status || !strstr(rn_error_message(), cause))
        test_fail("expected \"%s\", got status %d: %s", cause, got, rn_error_message());
}

static rn_status try_buffer(rn_device *device) {
    rn_buffer *buffer = NULL;
    const rn_status status =
        rn_buffer_create(device, &(rn_buffer_desc){.extent = {16 << 20}}, &buffer);
    rn_buffer_release(buffer);
    return status;
}

static VkResult allocate_nothing(VkDevice device, const VkMemoryAllocateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    (void)device, (void)info, (void)allocator, (void)memory;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static void vulkan_survives_exhausted_memory(void **state) {
    (void)state;
    rn_device *device = open_or_skip("vulkan");
    PFN_vkAllocateMemory real = vk.AllocateMemory;
    vk.AllocateMemory = allocate_nothing;
    const rn_status status = try_buffer(device);
    vk.AllocateMemory = real;
    expect(status, RN_ERROR_MEMORY, "out of device memory");
    ASSERT_OK(try_buffer(device));
    rn_device_release(device);
}

static VkResult lose_device(VkQueue queue, uint32_t count, const VkSubmitInfo *batches,
                            VkFence fence) {
    (void)queue, (void)count, (void)batches, (void)fence;
    return VK_ERROR_DEVICE_LOST;
}

/* The lost fill must not pass for done, however well the driver answers later. */
static void vulkan_remembers_a_lost_device(void **state) {
    (void)state;
    rn_device *device = open_or_skip("vulkan");
    rn_buffer *buffer = NULL;
    char byte = 1;
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){.extent = {4}}, &buffer));
    PFN_vkQueueSubmit real = vk.QueueSubmit;
    vk.QueueSubmit = lose_device;
    rn_buffer_fill(NULL, buffer, 0, 4, &byte, 1);
    const rn_status status = rn_queue_finish(rn_device_queue(device));
    vk.QueueSubmit = real;
    expect(status, RN_ERROR_DEVICE, "the device was lost");
    expect(rn_buffer_read(NULL, buffer, 0, 1, &byte), RN_ERROR_DEVICE, "the device was lost");
    rn_buffer_release(buffer);
    rn_device_release(device);
}

static cl_mem create_nothing(cl_context context, cl_mem_flags flags, size_t size_bytes, void *host,
                             cl_int *error) {
    (void)context, (void)flags, (void)size_bytes, (void)host;
    *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

static cl_int fill_nothing(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_bytes, size_t offset_bytes, size_t size_bytes,
                           cl_uint wait_count, const cl_event *waits, cl_event *event) {
    (void)queue, (void)buffer, (void)pattern, (void)pattern_bytes, (void)offset_bytes;
    (void)size_bytes, (void)wait_count, (void)waits, (void)event;
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

static cl_int fail_to_finish(cl_command_queue queue) {
    (void)queue;
    return CL_OUT_OF_RESOURCES;
}

static void opencl_reports_both(void **state) {
    (void)state;
    rn_device *device = open_or_skip("opencl");
    const opencl_loader real = opencl;
    opencl.clCreateBuffer = create_nothing;
    const rn_status creation = try_buffer(device);
    opencl = real;
    expect(creation, RN_ERROR_MEMORY, "allocate a buffer");
    opencl.clEnqueueFillBuffer = fill_nothing; /* as a driver that allocates late does */
    const rn_status first_use = try_buffer(device);
    opencl = real;
    expect(first_use, RN_ERROR_MEMORY, "allocate a buffer");
    ASSERT_OK(try_buffer(device));
    opencl.clFinish = fail_to_finish;
    const rn_status wait = rn_queue_finish(rn_device_queue(device));
    opencl = real;
    expect(wait, RN_ERROR_DEVICE, "resources");
    rn_device_release(device);
}

int main(void) {
    const struct CMUnitTest failures[] = {
        cmocka_unit_test(vulkan_survives_exhausted_memory),
        cmocka_unit_test(vulkan_remembers_a_lost_device),
        cmocka_unit_test(opencl_reports_both),
    };
    return cmocka_run_group_tests(failures, NULL, NULL);
}
