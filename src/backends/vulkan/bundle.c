/* A bundle is a secondary command buffer with its dispatches and the barriers between them. */
#include "backends/vulkan/vulkan.h"

#include <stdlib.h>

struct backend_bundle {
    VkCommandPool pool;
    VkCommandBuffer commands;
};

/* Notes and status words belong to a batch or a queue, which a bundle does not know. */
static bool can_bundle(const backend_device *device, const backend_step *steps, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!steps[i].code->plan.block.is_pushed)
            return false;
    return !(device->abilities.lacks & COMPILER_LACKS_LONG_LOOPS);
}

static VkResult begin(const vulkan_device *device, backend_bundle *self) {
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = device->adapter.family};
    VkResult result = vk.CreateCommandPool(device->handle, &pool, NULL, &self->pool);
    if (result != VK_SUCCESS)
        return result;
    const VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                             self->pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
    result = vk.AllocateCommandBuffers(device->handle, &one, &self->commands);
    const VkCommandBufferBeginInfo reused = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
        .pInheritanceInfo = &(VkCommandBufferInheritanceInfo){
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO}};
    return result == VK_SUCCESS ? vk.BeginCommandBuffer(self->commands, &reused) : result;
}

static VkResult record(vulkan_device *device, const backend_step *steps, size_t count,
                       backend_bundle *self) {
    const VkResult result = begin(device, self);
    if (result != VK_SUCCESS)
        return result;
    hazard_set pending, uses;
    pending.count = 0;
    for (const backend_step *step = steps; step < steps + count; step++) {
        gpu_grid grid =
            gpu_grid_begin(&device->base, step->code, &step->launch, device->adapter.max_blocks);
        vulkan_list_uses(&step->code->plan, &step->launch, &uses);
        if (hazards_admit(&pending, &uses))
            stream_separate(&device->stream, self->commands);
        vk.CmdBindPipeline(self->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                           vulkan_find_pipeline(step->code, &grid));
        do
            vulkan_dispatch(device, &(stream_command){.commands = self->commands},
                            &step->code->plan.block, &grid);
        while (gpu_grid_next(&grid));
    }
    return vk.EndCommandBuffer(self->commands);
}

rn_status vulkan_bundle(backend_device *device, const backend_step *steps, size_t count,
                        backend_bundle **bundle) {
    if (!can_bundle(device, steps, count))
        return RN_OK;
    backend_bundle *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    const VkResult result = record(vulkan_device_of(device), steps, count, self);
    if (result == VK_SUCCESS)
        *bundle = self;
    else
        vulkan_drop_bundle(device, self);
    return vulkan_status(result, "record a sequence");
}

rn_status vulkan_run_bundle(backend_device *device, backend_queue *queue, backend_bundle *bundle) {
    vulkan_device *self = vulkan_device_of(device);
    hazard_set uses;
    hazards_add_everything(&uses);
    stream_command command;
    vulkan_enter(self, queue);
    if (stream_begin(&self->stream, &uses, 0, &command))
        vk.CmdExecuteCommands(command.commands, 1, &bundle->commands);
    return stream_leave(&self->stream, &queue->serial);
}

void vulkan_drop_bundle(backend_device *device, backend_bundle *bundle) {
    vulkan_device *self = vulkan_device_of(device);
    stream_wait_all(&self->stream);
    vk.DestroyCommandPool(self->handle, bundle->pool, NULL);
    free(bundle);
}
