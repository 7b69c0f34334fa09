/* The engine that runs the case `launch`, and no other, on bare Vulkan. A launch submits a command
 * buffer that was recorded beforehand, and waits for its fence: the least that the API allows. */
#include "../paths.h"
#include "engine.h"
#include "stopwatch.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum {
    MAX_CHOICES = 32
};

#ifndef RECORDED_LAUNCHES
#define RECORDED_LAUNCHES 1
#endif

#define CHECK(call) check(call, #call)

static struct {
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t family;
    VkQueue queue;
    VkCommandBuffer commands;
    VkFence fence;
    void *mapped;
    size_t size_bytes;
} engine;

static void check(VkResult result, const char *call) {
    if (result < VK_SUCCESS)
        errx(EXIT_FAILURE, "Vulkan error %d from %.*s", result, (int)strcspn(call, "("), call);
}

static VkPhysicalDevice find_device(const char *model) {
    VkInstance instance;
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    CHECK(vkCreateInstance(&info, NULL, &instance));
    VkPhysicalDevice devices[MAX_CHOICES];
    uint32_t count = MAX_CHOICES;
    CHECK(vkEnumeratePhysicalDevices(instance, &count, devices));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (!*model || strstr(model, properties.deviceName))
            return devices[i];
    }
    errx(EXIT_FAILURE, "Vulkan has no %s", model);
}

void engine_open(const char *name, const char *model) {
    (void)name;
    engine.physical = find_device(model);
    VkQueueFamilyProperties families[MAX_CHOICES];
    uint32_t count = MAX_CHOICES;
    vkGetPhysicalDeviceQueueFamilyProperties(engine.physical, &count, families);
    while (engine.family + 1 < count &&
           !(families[engine.family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        engine.family++;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = engine.family, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device_info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    CHECK(vkCreateDevice(engine.physical, &device_info, NULL, &engine.device));
    vkGetDeviceQueue(engine.device, engine.family, 0, &engine.queue);
    VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    CHECK(vkCreateFence(engine.device, &fence_info, NULL, &engine.fence));
}

/* One that the host can map, and if possible the device's own. */
static uint32_t find_memory_type(uint32_t allowed_types) {
    const VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(engine.physical, &memory);
    uint32_t found = 0;
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
        VkMemoryPropertyFlags flags = memory.memoryTypes[i].propertyFlags;
        if (!(allowed_types >> i & 1) || (flags & needed) != needed)
            continue;
        found = i;
        if (flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)
            break;
    }
    return found;
}

static VkBuffer make_buffer(const unsigned char *data) {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkMemoryRequirements needs;
    VkBufferCreateInfo buffer_info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                      .size = engine.size_bytes,
                                      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    CHECK(vkCreateBuffer(engine.device, &buffer_info, NULL, &buffer));
    vkGetBufferMemoryRequirements(engine.device, buffer, &needs);
    VkMemoryAllocateInfo memory_info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .allocationSize = needs.size,
                                        .memoryTypeIndex = find_memory_type(needs.memoryTypeBits)};
    CHECK(vkAllocateMemory(engine.device, &memory_info, NULL, &memory));
    CHECK(vkBindBufferMemory(engine.device, buffer, memory, 0));
    CHECK(vkMapMemory(engine.device, memory, 0, VK_WHOLE_SIZE, 0, &engine.mapped));
    memcpy(engine.mapped, data, engine.size_bytes);
    return buffer;
}

static VkDescriptorSet make_set(VkBuffer buffer, VkDescriptorSetLayout *layout) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    const VkDescriptorPoolSize size = {type, 1};
    const VkDescriptorBufferInfo whole = {buffer, 0, VK_WHOLE_SIZE};
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkDescriptorSetLayoutCreateInfo layout_info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
        .pBindings = &binding};
    CHECK(vkCreateDescriptorSetLayout(engine.device, &layout_info, NULL, layout));
    VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size};
    CHECK(vkCreateDescriptorPool(engine.device, &pool_info, NULL, &pool));
    VkDescriptorSetAllocateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = pool, .descriptorSetCount = 1,
                                            .pSetLayouts = layout};
    CHECK(vkAllocateDescriptorSets(engine.device, &set_info, &set));
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set,
                                  .descriptorCount = 1, .descriptorType = type,
                                  .pBufferInfo = &whole};
    vkUpdateDescriptorSets(engine.device, 1, &write, 0, NULL);
    return set;
}

static VkPipeline make_pipeline(VkPipelineLayout layout) {
    small_file code;
    read_kernel_file(&code, "launch", "spv");
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"};
    VkPipeline pipeline;
    VkShaderModuleCreateInfo module_info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = code.length, .pCode = code.words};
    CHECK(vkCreateShaderModule(engine.device, &module_info, NULL, &stage.module));
    VkComputePipelineCreateInfo pipeline_info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                                 .stage = stage, .layout = layout};
    CHECK(vkCreateComputePipelines(engine.device, VK_NULL_HANDLE, 1, &pipeline_info, NULL,
                                   &pipeline));
    return pipeline;
}

static void record_commands(VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set) {
    VkCommandPool pool;
    VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = engine.family};
    CHECK(vkCreateCommandPool(engine.device, &pool_info, NULL, &pool));
    VkCommandBufferAllocateInfo buffer_info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool, .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(engine.device, &buffer_info, &engine.commands));
    VkCommandBufferBeginInfo begin_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(engine.commands, &begin_info));
    vkCmdBindPipeline(engine.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(engine.commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0,
                            NULL);
    for (int left = RECORDED_LAUNCHES - 1; left >= 0; left--) {
        vkCmdDispatch(engine.commands, 1, 1, 1);
        VkMemoryBarrier barrier = {
            VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
            .dstAccessMask = left ? VK_ACCESS_SHADER_WRITE_BIT : VK_ACCESS_HOST_READ_BIT};
        vkCmdPipelineBarrier(engine.commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                             left ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
                                  : VK_PIPELINE_STAGE_HOST_BIT,
                             0, 1, &barrier, 0, NULL, 0, NULL);
    }
    CHECK(vkEndCommandBuffer(engine.commands));
}

void engine_load(const bench_plan *plan, unsigned char *initial) {
    engine.size_bytes = plan->args[0].size_bytes;
    VkDescriptorSetLayout set_layout;
    VkDescriptorSet set = make_set(make_buffer(initial), &set_layout);
    VkPipelineLayout layout;
    VkPipelineLayoutCreateInfo layout_info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                              .setLayoutCount = 1, .pSetLayouts = &set_layout};
    CHECK(vkCreatePipelineLayout(engine.device, &layout_info, NULL, &layout));
    record_commands(make_pipeline(layout), layout, set);
}

/* The one case's objects last as long as the process. */
void engine_unload(void) {
}

double engine_launch(const size_t local_size[2], bool is_timed) {
    (void)local_size, (void)is_timed;
    double start = now_seconds();
    CHECK(vkResetFences(engine.device, 1, &engine.fence));
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &engine.commands};
    CHECK(vkQueueSubmit(engine.queue, 1, &submit, engine.fence));
    CHECK(vkWaitForFences(engine.device, 1, &engine.fence, VK_TRUE, UINT64_MAX));
    return now_seconds() - start;
}

void engine_read(size_t arg_index, unsigned char *to) {
    (void)arg_index;
    memcpy(to, engine.mapped, engine.size_bytes);
}
