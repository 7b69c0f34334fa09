/* Mapping. Where the storage is host memory a map only waits; elsewhere it is a read into the
 * object's host copy, and the unmap a write from it. */
#include "memory.h"

enum {
    HOST_COPY_ALIGN_BYTES = 4096
};

static rn_status issue_wait(cl_command_queue queue, const icd_command *command) {
    (void)command;
    return rn_queue_finish(queue->target);
}

static bool has_host_memory(cl_mem root) {
    pthread_mutex_lock(&root->lock);
    void *copy;
    if (!root->host && posix_memalign(&copy, HOST_COPY_ALIGN_BYTES, root->size_bytes) == 0) {
        root->host = copy;
        root->owns_host = true;
    }
    bool has_memory = root->host != NULL;
    pthread_mutex_unlock(&root->lock);
    return has_memory;
}

static cl_int check_map_flags(cl_mem memory, cl_map_flags flags) {
    const cl_map_flags plain = CL_MAP_READ | CL_MAP_WRITE;
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION && (flags & ~plain))
        return CL_INVALID_VALUE;
    return memory_check_host_access(memory, flags & CL_MAP_READ, flags > CL_MAP_READ);
}

static void add_mapping(cl_mem memory, memory_mapping *mapping) {
    pthread_mutex_lock(&memory->lock);
    mapping->next = memory->mappings;
    memory->mappings = mapping;
    pthread_mutex_unlock(&memory->lock);
}

static memory_mapping *take_mapping(cl_mem memory, const void *pointer) {
    pthread_mutex_lock(&memory->lock);
    memory_mapping **link = &memory->mappings;
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;
    memory_mapping *mapping = *link;
    if (mapping)
        *link = mapping->next;
    pthread_mutex_unlock(&memory->lock);
    return mapping;
}

/* `command` is a read that lacks its host pointer, which lies `offset_bytes` into the object. */
static void *map(cl_command_queue queue, icd_command *command, cl_map_flags flags,
                 size_t offset_bytes, command_events events, cl_int *errcode) {
    cl_mem memory = command->from.memory, root = memory->root;
    cl_int error = check_map_flags(memory, flags);
    if (error)
        return object_result(NULL, error, errcode);
    memory_mapping *mapping = has_host_memory(root) ? malloc(sizeof *mapping) : NULL;
    if (!mapping)
        return object_result(NULL, CL_MAP_FAILURE, errcode);

    void *pointer = root->host + memory->offset_bytes + offset_bytes;
    bool is_read = !root->is_host_storage && flags != CL_MAP_WRITE_INVALIDATE_REGION;
    bool is_written = !root->is_host_storage && flags != CL_MAP_READ;
    command->issue = is_read ? transfer_issue : issue_wait;
    command->to.host_to = pointer;
    *mapping = (memory_mapping){
        .pointer = pointer,
        .write_back = {.type = CL_COMMAND_UNMAP_MEM_OBJECT,
                       .issue = is_written ? transfer_issue : NULL,
                       .from = {.host_from = pointer, .layout = command->to.layout},
                       .to = command->from,
                       .size = {command->size[0], command->size[1], command->size[2]}}};
    error = queue_submit(queue, command, events);
    if (error)
        free(mapping);
    else
        add_mapping(memory, mapping);
    return object_result(error ? NULL : pointer, error, errcode);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint num_events,
                         const cl_event *wait_list, cl_event *event, cl_int *errcode) {
    cl_int error = memory_check_buffer(queue, buffer);
    if (!error && (size == 0 || size_add(offset, size) > buffer->size_bytes))
        error = CL_INVALID_VALUE;
    if (error)
        return object_result(NULL, error, errcode);
    icd_command command = {.type = CL_COMMAND_MAP_BUFFER,
                           .is_blocking = blocking,
                           .from = {.memory = buffer, .layout.offset_bytes = offset},
                           .size = {size, 1, 1}};
    return map(queue, &command, flags, offset, (command_events){num_events, wait_list, event},
               errcode);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row_pitch,
                        size_t *slice_pitch, cl_uint num_events, const cl_event *wait_list,
                        cl_event *event, cl_int *errcode) {
    icd_command command = {.type = CL_COMMAND_MAP_IMAGE, .is_blocking = blocking};
    cl_int error = memory_check_image(queue, image);
    if (!error)
        error = image_side(image, origin, region, &command.from);
    if (!error && (!row_pitch || (!slice_pitch && image_slice_pitch(image))))
        error = CL_INVALID_VALUE;
    if (error)
        return object_result(NULL, error, errcode);
    rn_layout layout = {0, image->texture.row_bytes, image->texture.slice_bytes};
    *row_pitch = layout.row_bytes;
    if (slice_pitch)
        *slice_pitch = image_slice_pitch(image);
    command.to.layout = layout;
    memcpy(command.size, region, sizeof command.size);
    size_t offset_bytes = origin[0] * image->texel_bytes + origin[1] * layout.row_bytes +
                          origin[2] * layout.slice_bytes;
    return map(queue, &command, flags, offset_bytes, (command_events){num_events, wait_list, event},
               errcode);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    TRY(memory_check_any(queue, memobj));
    memory_mapping *mapping = take_mapping(memobj, mapped_ptr);
    if (!mapping)
        return CL_INVALID_VALUE;
    cl_int error =
        queue_submit(queue, &mapping->write_back, (command_events){num_events, wait_list, event});
    if (error)
        add_mapping(memobj, mapping);
    else
        free(mapping);
    return error;
}
