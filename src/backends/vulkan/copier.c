/* Large copies within the device, by a shader. NVIDIA's vkCmdCopyBuffer reaches only a fifth of an
 * H200's bandwidth. */
#include "backends/vulkan/vulkan.h"

#include "vulkan_copy_spirv.h" /* made from copy.comp */

enum {
    PIECE_BYTES = 16,
    BLOCK_PIECES = 256,
    LEAST_BYTES = 1 << 20,
    MOST_BYTES = 1 << 30, /* of one dispatch, so that its offsets have 32 bits */
};

typedef struct copy_arguments {
    uint64_t to, from;
    uint32_t count, unused;
} copy_arguments;

size_t vulkan_copy_by_shader(vulkan_device *self, uint64_t to, uint64_t from, size_t size_bytes) {
    if (size_bytes < LEAST_BYTES || (to | from) % PIECE_BYTES ||
        (!self->copier && vulkan_create_own_pipeline(self, copy_spirv, sizeof copy_spirv,
                                                     &self->copier) != VK_SUCCESS))
        return 0;
    const uint64_t most_bytes =
        least(MOST_BYTES, (uint64_t)self->adapter.max_blocks[0] * BLOCK_PIECES * PIECE_BYTES);
    size_t done = 0;
    while (size_bytes - done >= PIECE_BYTES) {
        const copy_arguments part = {to + done, from + done,
                                     (uint32_t)(least(size_bytes - done, most_bytes) / PIECE_BYTES),
                                     0};
        const uint64_t part_bytes = (uint64_t)part.count * PIECE_BYTES;
        const hazard_set uses = {2,
                                 {{{part.from, part_bytes}, false}, {{part.to, part_bytes}, true}}};
        stream_command command;
        if (!stream_begin(&self->stream, &uses, 0, &command))
            break;
        vk.CmdBindPipeline(command.commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->copier);
        vk.CmdPushConstants(command.commands, self->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                            sizeof part, &part);
        vk.CmdDispatch(command.commands, (uint32_t)divide_up(part.count, BLOCK_PIECES), 1, 1);
        done += part_bytes;
    }
    return done;
}
