/* Vulkan does not say which item holds which element of a cooperative matrix. Runnel's shaders
 * count on one layout, so a device uses them only if a small shader finds that layout. */
#include "backends/vulkan/vulkan.h"

#include "vulkan_matrix_probe_spirv.h" /* made from matrix_probe.comp */

static rn_status run_probe(vulkan_device *self, VkPipeline pipeline, const vulkan_block *count) {
    const hazard_set uses = {1, {{{count->address, sizeof(uint32_t)}, true}}};
    stream_command command;
    _Atomic uint64_t serial = 0;
    stream_enter(&self->stream);
    if (stream_begin(&self->stream, &uses, 0, &command)) {
        vk.CmdBindPipeline(command.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vk.CmdPushConstants(command.commands, self->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                            sizeof count->address, &count->address);
        vk.CmdDispatch(command.commands, 1, 1, 1);
        self->stream.is_read_by_host = true;
    }
    TRY(stream_leave(&self->stream, &serial));
    return stream_wait(&self->stream, serial);
}

rn_status vulkan_probe_matrices(vulkan_device *self) {
    vulkan_block count = {0};
    VkPipeline pipeline = VK_NULL_HANDLE;
    TRY(heap_create_block(&self->heap, sizeof(uint32_t), USAGE_READBACK, &count));
    uint32_t *agreeing = (uint32_t *)count.host;
    *agreeing = 0;
    rn_status status = RN_OK;
    if (vulkan_create_own_pipeline(self, matrix_probe_spirv, sizeof matrix_probe_spirv,
                                   &pipeline) == VK_SUCCESS)
        status = run_probe(self, pipeline, &count);
    if (*agreeing != COMPILER_SUBGROUP_ITEMS)
        self->base.abilities.extras &=
            ~(uint32_t)(DEVICE_MULTIPLIES_MATRICES | DEVICE_HOLDS_MATRICES_BY_ROWS);
    vk.DestroyPipeline(self->handle, pipeline, NULL);
    heap_destroy_block(&self->heap, &count);
    return status;
}
