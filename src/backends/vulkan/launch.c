/* Records a launch's dispatches, with their arguments and what they may touch. */
#include "backends/vulkan/vulkan.h"

enum {
    PUSH_BYTES = 128,
};

rn_status vulkan_create_layout(vulkan_device *self) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    const char *action = "lay out kernels' arguments";
    const VkDescriptorSetLayoutCreateInfo set_layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings =
            &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    TRY(vulkan_status(
        vk.CreateDescriptorSetLayout(self->handle, &set_layout, NULL, &self->set_layout), action));
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = self->textures.set ? 2 : 1,
        .pSetLayouts = (VkDescriptorSetLayout[]){self->set_layout, self->textures.layout},
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES}};
    TRY(vulkan_status(vk.CreatePipelineLayout(self->handle, &layout, NULL, &self->layout), action));
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    TRY(vulkan_status(vk.CreateDescriptorPool(self->handle, &pool, NULL, &self->set_pool), action));
    const VkDescriptorSetAllocateInfo set = {.sType =
                                                 VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = self->set_pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &self->set_layout};
    TRY(vulkan_status(vk.AllocateDescriptorSets(self->handle, &set, &self->set), action));
    const VkWriteDescriptorSet window = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = self->set,
                                         .descriptorCount = 1,
                                         .descriptorType = type,
                                         .pBufferInfo = &(VkDescriptorBufferInfo){
                                             self->stream.notes.buffer, 0, STREAM_MAX_NOTE_BYTES}};
    vk.UpdateDescriptorSets(self->handle, 1, &window, 0, NULL);
    return RN_OK;
}

void vulkan_destroy_layout(vulkan_device *self) {
    vk.DestroyDescriptorPool(self->handle, self->set_pool, NULL);
    vk.DestroyPipelineLayout(self->handle, self->layout, NULL);
    vk.DestroyDescriptorSetLayout(self->handle, self->set_layout, NULL);
}

void vulkan_adjust_variant(const backend_launch *launch, compiler_variant *variant) {
    gpu_grid_add_facts(launch, variant);
    variant->is_whole =
        gpu_grid_is_whole(launch, ((const vulkan_device *)launch->device)->adapter.max_blocks);
}

static void add_memory(hazard_set *uses, const backend_memory *memory, bool writes) {
    if (memory)
        hazards_add(uses, (reach){memory->address, memory->block_bytes}, writes);
}

void vulkan_list_uses(const compiler_plan *plan, const backend_launch *launch, hazard_set *uses) {
    uses->count = 0;
    for (uint32_t i = 0; i < launch->signature->param_count; i++) {
        const kernel_role role = launch->signature->params[i].role;
        if (role != KERNEL_VALUE && role != KERNEL_LOCAL && role != KERNEL_SAMPLER)
            add_memory(uses, launch->memories[i],
                       plan->footprint.written_params & kernel_param_bit(i));
    }
    add_memory(uses, launch->printf_memory, true);
    if (plan->footprint.goes_elsewhere)
        hazards_add_everything(uses);
}

static bool has_textures(const kernel_signature *signature) {
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (signature->params[i].role == KERNEL_TEXTURE)
            return true;
    return false;
}

void vulkan_dispatch(const vulkan_device *self, const stream_command *command,
                     const kernel_block *block, const gpu_grid *grid) {
    if (self->textures.set && has_textures(grid->launch->signature))
        vk.CmdBindDescriptorSets(command->commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->layout, 1,
                                 1, &self->textures.set, 0, NULL);
    if (block->is_pushed) {
        unsigned char bytes[PUSH_BYTES];
        gpu_grid_pack(grid, block, bytes);
        if (block->size_bytes)
            vk.CmdPushConstants(command->commands, self->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                block->size_bytes, bytes);
    } else {
        gpu_grid_pack(grid, block, command->note);
        vk.CmdBindDescriptorSets(command->commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->layout, 0,
                                 1, &self->set, 1, &command->note_offset);
    }
    vk.CmdDispatch(command->commands, grid->blocks[0], grid->blocks[1], grid->blocks[2]);
}

rn_status vulkan_launch(backend_device *device, backend_queue *queue, backend_code *code,
                        const backend_launch *launch) {
    vulkan_device *self = vulkan_device_of(device);
    const kernel_block *block = &code->plan.block;
    gpu_grid grid = gpu_grid_begin(device, code, launch, self->adapter.max_blocks);
    grid.part.status_word = queue->status.address;
    VkPipeline pipeline = vulkan_find_pipeline(code, &grid);
    hazard_set uses;
    vulkan_list_uses(&code->plan, launch, &uses);

    stream_command command;
    vulkan_enter(self, queue);
    while (stream_begin(&self->stream, &uses, block->is_pushed ? 0 : block->size_bytes, &command)) {
        vk.CmdBindPipeline(command.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vulkan_dispatch(self, &command, block, &grid);
        self->stream.is_read_by_host |= queue->status.host != NULL;
        if (!gpu_grid_next(&grid))
            break;
    }
    return stream_leave(&self->stream, &queue->serial);
}
