/* A memory object's bytes on each device, and their way from one device to another. */
#include "memory.h"

static rn_status add_texture(cl_mem image, uint32_t slot, const void *host_ptr) {
    rn_texture_desc desc = image->texture;
    desc.data = host_ptr;
    desc.buffer = image->parent ? image->parent->storage[slot].buffer : NULL;
    if (!host_ptr)
        desc.row_bytes = desc.slice_bytes = 0;
    return rn_texture_create(image->context->devices[slot]->device, &desc,
                             &image->storage[slot].texture);
}

static rn_status add_buffer(cl_mem buffer, uint32_t slot, void *host_ptr) {
    cl_device_id device = buffer->context->devices[slot];
    rn_buffer **storage = &buffer->storage[slot].buffer;
    rn_buffer_desc desc = {.extent = {buffer->size_bytes}};
    if (buffer->parent)
        return rn_buffer_view(buffer->parent->storage[slot].buffer, buffer->offset_bytes, &desc,
                              storage);
    buffer->is_host_storage =
        buffer->context->device_count == 1 && (device->info->features & RN_FEATURE_HOST_MEMORY);
    if (buffer->is_host_storage && (buffer->flags & CL_MEM_USE_HOST_PTR))
        desc.host_memory = host_ptr;
    else
        desc.data = host_ptr;
    rn_status status = rn_buffer_create(device->device, &desc, storage);
    if (status == RN_OK && buffer->is_host_storage)
        buffer->host = rn_buffer_describe(*storage)->host_memory;
    return status;
}

rn_status memory_add_storage(cl_mem memory, uint32_t slot, void *host_ptr) {
    if (memory->storage[slot].buffer || memory->storage[slot].texture)
        return RN_OK;
    rn_status status = memory->parent ? memory_add_storage(memory->parent, slot, NULL) : RN_OK;
    if (status != RN_OK)
        return status;
    return memory_is_image(memory) ? add_texture(memory, slot, host_ptr)
                                   : add_buffer(memory, slot, host_ptr);
}

static rn_status copy_between_devices(cl_mem root, memory_storage to, memory_storage from) {
    void *bytes = malloc(root->size_bytes);
    if (!bytes)
        return RN_ERROR_MEMORY;
    rn_status status = from.texture ? rn_texture_read(NULL, from.texture, NULL, bytes, NULL)
                                    : rn_buffer_read(NULL, from.buffer, 0, root->size_bytes, bytes);
    if (status == RN_OK)
        status = to.texture ? rn_texture_write(NULL, to.texture, NULL, bytes, NULL)
                            : rn_buffer_write(NULL, to.buffer, 0, root->size_bytes, bytes);
    free(bytes);
    return status;
}

rn_status memory_use(cl_mem memory, cl_command_queue queue, bool is_written) {
    if (!memory || queue->context->device_count == 1)
        return RN_OK;
    cl_mem root = memory->root;
    rn_status status = memory_add_storage(memory, queue->slot, NULL);
    if (status == RN_OK && !slot_set_has(root->current, queue->slot))
        status = copy_between_devices(root, root->storage[queue->slot],
                                      root->storage[__builtin_ctz(root->current)]);
    if (status == RN_OK)
        root->current = (is_written ? 0 : root->current) | (slot_set)1 << queue->slot;
    return status;
}

/* Objects move when a command needs them, so there is nothing to do ahead of that. */
cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    const cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (num_mem_objects == 0 || !mem_objects || (flags & ~known))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < num_mem_objects; i++)
        TRY(memory_check_any(queue, mem_objects[i]));
    return queue_submit(queue, &(icd_command){.type = CL_COMMAND_MIGRATE_MEM_OBJECTS},
                        (command_events){num_events, wait_list, event});
}
