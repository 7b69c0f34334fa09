/* Issues a copy between any two of host memory, a buffer and an image. */
#include "memory.h"

static memory_storage storage_of(const transfer_side *side, cl_command_queue queue) {
    return side->memory ? side->memory->storage[queue->slot] : (memory_storage){0};
}

static rn_status transfer_texels(cl_command_queue queue, const icd_command *command,
                                 memory_storage to, memory_storage from) {
    rn_queue *target = queue->target;
    rn_region region;
    memcpy(region.origin, from.texture ? command->from.origin : command->to.origin,
           sizeof region.origin);
    memcpy(region.size, command->size, sizeof region.size);
    if (from.texture && to.texture)
        return rn_texture_copy(target, to.texture, command->to.origin, from.texture, &region);
    if (to.buffer)
        return rn_texture_copy_to_buffer(target, from.texture, &region, to.buffer,
                                         &command->to.layout);
    if (from.buffer)
        return rn_texture_copy_from_buffer(target, to.texture, &region, from.buffer,
                                           &command->from.layout);
    if (from.texture)
        return rn_texture_read(target, from.texture, &region, command->to.host_to,
                               &command->to.layout);
    return rn_texture_write(target, to.texture, &region, command->from.host_from,
                            &command->from.layout);
}

rn_status transfer_issue(cl_command_queue queue, const icd_command *command) {
    rn_status status = memory_use(command->from.memory, queue, false);
    if (status == RN_OK)
        status = memory_use(command->to.memory, queue, true);
    if (status != RN_OK)
        return status;
    memory_storage to = storage_of(&command->to, queue), from = storage_of(&command->from, queue);
    if (from.texture || to.texture)
        return transfer_texels(queue, command, to, from);
    rn_box_copy box = {.from = command->from.layout, .to = command->to.layout};
    memcpy(box.size, command->size, sizeof box.size);
    if (!to.buffer)
        return rn_buffer_read_box(queue->target, from.buffer, &box, command->to.host_to);
    if (!from.buffer)
        return rn_buffer_write_box(queue->target, to.buffer, &box, command->from.host_from);
    return rn_buffer_copy_box(queue->target, to.buffer, from.buffer, &box);
}
