/* Runs a Runnel kernel on a program's own Vulkan device, queue and buffer, and then has the
 * program's own command read one of Runnel's buffers. Exits with 77 if there is no Vulkan device.
 */
#include <err.h>
#include <runnel/runnel.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

enum {
    COUNT = 1024,
    BYTES = COUNT * sizeof(int),
    EXIT_SKIPPED = 77
};

typedef struct own_vulkan {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkBuffer buffer;
    VkDeviceMemory memory;
    int *values;
} own_vulkan;

static void check(rn_status status) {
    if (status != RN_OK)
        errx(EXIT_FAILURE, "%s", rn_error_message());
}

static void check_vulkan(VkResult result) {
    if (result < VK_SUCCESS)
        errx(EXIT_FAILURE, "Vulkan failed with %d", result);
}

/* The features are those that Runnel cannot do without. */
static rn_device *open_device(own_vulkan *own) {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
    uint32_t count = 1;
    if (vkCreateInstance(&instance, NULL, &own->instance) != VK_SUCCESS ||
        vkEnumeratePhysicalDevices(own->instance, &count, &own->physical_device) < VK_SUCCESS ||
        !count)
        errx(EXIT_SKIPPED, "there is no Vulkan device");

    VkPhysicalDeviceVulkan12Features features_12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .storageBuffer8BitAccess = true,
        .shaderInt8 = true,
        .timelineSemaphore = true,
        .bufferDeviceAddress = true};
    const VkPhysicalDeviceVulkan11Features features_11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .pNext = &features_12,
        .storageBuffer16BitAccess = true};
    const VkPhysicalDeviceFeatures features = {.shaderInt64 = true, .shaderInt16 = true};
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &features_11,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .pEnabledFeatures = &features};
    check_vulkan(vkCreateDevice(own->physical_device, &info, NULL, &own->device));
    vkGetDeviceQueue(own->device, 0, 0, &own->queue);
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    check_vulkan(vkCreateCommandPool(own->device, &pool, NULL, &own->pool));

    rn_device *device = NULL;
    check(rn_device_wrap_vulkan(&(rn_vulkan_desc){.physical_device = own->physical_device,
                                                  .device = own->device,
                                                  .create_info = &info},
                                &device));
    return device;
}

static void create_mapped_buffer(own_vulkan *own) {
    const VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                       .size = BYTES,
                                       .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                                VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                                VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    check_vulkan(vkCreateBuffer(own->device, &buffer, NULL, &own->buffer));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties types;
    vkGetBufferMemoryRequirements(own->device, own->buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(own->physical_device, &types);
    uint32_t type = 0; /* Vulkan promises that there is one */
    while (!(needs.memoryTypeBits >> type & 1) ||
           !(types.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        type++;
    const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                         type};
    check_vulkan(vkAllocateMemory(own->device, &memory, NULL, &own->memory));
    check_vulkan(vkBindBufferMemory(own->device, own->buffer, own->memory, 0));
    void *mapped = NULL;
    check_vulkan(vkMapMemory(own->device, own->memory, 0, BYTES, 0, &mapped));
    own->values = mapped;
}

/* It needs no wait or barrier before it: Runnel's commands are ordered with the rest of the queue.
 */
static void copy_to_own_buffer(const own_vulkan *own, rn_native_buffer from) {
    const VkCommandBufferAllocateInfo wanted = {.sType =
                                                    VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = own->pool,
                                                .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check_vulkan(vkAllocateCommandBuffers(own->device, &wanted, &commands));
    check_vulkan(vkBeginCommandBuffer(commands, &begin));
    VkBuffer source = (VkBuffer)from.handle; // NOLINT(performance-no-int-to-ptr)
    vkCmdCopyBuffer(commands, source, own->buffer, 1, &(VkBufferCopy){from.offset_bytes, 0, BYTES});
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
    check_vulkan(vkEndCommandBuffer(commands));
    const VkSubmitInfo work = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
    check_vulkan(vkQueueSubmit(own->queue, 1, &work, VK_NULL_HANDLE));
    check_vulkan(vkQueueWaitIdle(own->queue));
}

int main(void) {
    own_vulkan own = {0};
    rn_device *device = open_device(&own);
    create_mapped_buffer(&own);
    for (int i = 0; i < COUNT; i++)
        own.values[i] = i;

    const rn_buffer_desc desc = {RN_I32, .extent = {COUNT}};
    rn_program *program = NULL;
    rn_kernel *kernel = NULL;
    rn_buffer *wrapped = NULL, *squares = NULL;
    rn_native_buffer native = {(uint64_t)own.buffer, 0};
    check(rn_program_from_text(device, "kernel void square(int x<>, out int y<>) { y = x * x; }",
                               &program));
    check(rn_program_find_kernel(program, "square", &kernel));
    check(rn_buffer_wrap(device, native, &desc, &wrapped));
    check(rn_buffer_create(device, &desc, &squares));
    check(RN_RUN(kernel, wrapped, squares));

    check(rn_buffer_native(squares, &native));
    copy_to_own_buffer(&own, native);
    for (int i = 0; i < COUNT; i++)
        if (own.values[i] != i * i)
            errx(EXIT_FAILURE, "element %d is %d", i, own.values[i]);
    printf("%s squared %d numbers in the program's own buffer\n", rn_device_describe(device)->model,
           COUNT);

    rn_buffer_release(wrapped);
    rn_buffer_release(squares);
    rn_program_release(program);
    rn_device_release(device);
    vkDestroyBuffer(own.device, own.buffer, NULL);
    vkFreeMemory(own.device, own.memory, NULL);
    vkDestroyCommandPool(own.device, own.pool, NULL);
    vkDestroyDevice(own.device, NULL);
    vkDestroyInstance(own.instance, NULL);
    return EXIT_SUCCESS;
}
