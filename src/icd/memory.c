/* What buffers and images share, and the creation of buffers. */
#include "memory.h"

#define ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)
#define HOST_ACCESS_FLAGS (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)
#define POINTER_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

typedef void CL_CALLBACK memory_callback(cl_mem, void *);

struct memory_destructor {
    memory_destructor *next;
    memory_callback *function;
    void *data;
};

static bool has_several(cl_mem_flags flags) {
    return (flags & (flags - 1)) != 0;
}

/* A child may have less access than its parent, never more. */
static cl_int inherit_flags(cl_mem_flags *flags, cl_mem_flags parent) {
    cl_mem_flags access = *flags & ACCESS_FLAGS, host = *flags & HOST_ACCESS_FLAGS;
    cl_mem_flags parent_host = parent & HOST_ACCESS_FLAGS;
    if ((*flags & POINTER_FLAGS) || (access && !(parent & (access | CL_MEM_READ_WRITE))) ||
        (host && parent_host && host != parent_host && host != CL_MEM_HOST_NO_ACCESS))
        return CL_INVALID_VALUE;
    *flags = (access ? access : parent & ACCESS_FLAGS) | (host ? host : parent_host) |
             (parent & POINTER_FLAGS);
    return CL_SUCCESS;
}

cl_int memory_check_flags(cl_mem_flags *flags, cl_mem parent, const void *host_ptr) {
    if ((*flags & ~(cl_mem_flags)(ACCESS_FLAGS | HOST_ACCESS_FLAGS | POINTER_FLAGS)) ||
        has_several(*flags & ACCESS_FLAGS) || has_several(*flags & HOST_ACCESS_FLAGS) ||
        ((*flags & CL_MEM_USE_HOST_PTR) && has_several(*flags & POINTER_FLAGS)))
        return CL_INVALID_VALUE;
    bool needs_pointer = !parent && (*flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR));
    if (parent)
        TRY(inherit_flags(flags, parent->flags));
    if (!(*flags & ACCESS_FLAGS))
        *flags |= CL_MEM_READ_WRITE;
    return needs_pointer == (host_ptr != NULL) ? CL_SUCCESS : CL_INVALID_HOST_PTR;
}

cl_mem memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, cl_mem parent,
                     size_t offset_bytes, size_t size_bytes) {
    cl_mem memory = object_create(OBJECT_MEMORY,
                                  sizeof *memory + context->device_count * sizeof(memory_storage));
    if (!memory)
        return NULL;
    clRetainContext(context);
    clRetainMemObject(parent);
    memory->context = context;
    memory->type = type;
    memory->flags = flags;
    memory->size_bytes = size_bytes;
    memory->parent = parent;
    memory->root = parent ? parent->root : memory;
    memory->offset_bytes = parent ? parent->offset_bytes + offset_bytes : 0;
    memory->current = 1;
    pthread_mutex_init(&memory->lock, NULL);
    return memory;
}

cl_mem memory_publish(cl_mem memory, void *host_ptr, cl_int *errcode) {
    if (!memory)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    if (memory->flags & CL_MEM_USE_HOST_PTR)
        memory->host = host_ptr;
    cl_int error = context_report(memory->context, memory_add_storage(memory, 0, host_ptr));
    if (error)
        clReleaseMemObject(memory);
    return object_result(error ? NULL : memory, error, errcode);
}

bool memory_fits(cl_context context, size_t size_bytes) {
    for (uint32_t slot = 0; slot < context->device_count; slot++)
        if (size_bytes <= context->devices[slot]->info->max_buffer_bytes)
            return true;
    return false;
}

cl_int memory_check_any(cl_command_queue queue, cl_mem memory) {
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!object_is(memory, OBJECT_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    return memory->context == queue->context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_int memory_check_buffer(cl_command_queue queue, cl_mem buffer) {
    TRY(memory_check_any(queue, buffer));
    return memory_is_image(buffer) ? CL_INVALID_MEM_OBJECT : CL_SUCCESS;
}

cl_int memory_check_image(cl_command_queue queue, cl_mem image) {
    TRY(memory_check_any(queue, image));
    return memory_is_image(image) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int memory_check_host_access(cl_mem memory, bool is_read, bool is_written) {
    cl_mem_flags forbidden = CL_MEM_HOST_NO_ACCESS;
    if (is_read)
        forbidden |= CL_MEM_HOST_WRITE_ONLY;
    if (is_written)
        forbidden |= CL_MEM_HOST_READ_ONLY;
    return memory->flags & forbidden ? CL_INVALID_OPERATION : CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode) {
    if (!object_is(context, OBJECT_CONTEXT))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode);
    cl_int error = memory_check_flags(&flags, NULL, host_ptr);
    if (!error && (size == 0 || !memory_fits(context, size)))
        error = CL_INVALID_BUFFER_SIZE;
    if (error)
        return object_result(NULL, error, errcode);
    return memory_publish(memory_create(context, CL_MEM_OBJECT_BUFFER, flags, NULL, 0, size),
                          host_ptr, errcode);
}

static cl_int check_sub_buffer(cl_mem buffer, cl_mem_flags *flags, const cl_buffer_region *region) {
    if (!object_is(buffer, OBJECT_MEMORY) || memory_is_image(buffer) || buffer->parent)
        return CL_INVALID_MEM_OBJECT;
    TRY(memory_check_flags(flags, buffer, NULL));
    if (!region || size_add(region->origin, region->size) > buffer->size_bytes)
        return CL_INVALID_VALUE;
    if (region->size == 0)
        return CL_INVALID_BUFFER_SIZE;
    return region->origin % sizeof(cl_long16) ? CL_MISALIGNED_SUB_BUFFER_OFFSET : CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *info, cl_int *errcode) {
    const cl_buffer_region *region = type == CL_BUFFER_CREATE_TYPE_REGION ? info : NULL;
    cl_int error = check_sub_buffer(buffer, &flags, region);
    if (error)
        return object_result(NULL, error, errcode);
    return memory_publish(memory_create(buffer->context, CL_MEM_OBJECT_BUFFER, flags, buffer,
                                        region->origin, region->size),
                          NULL, errcode);
}

cl_int clRetainMemObject(cl_mem memobj) {
    return object_retain(memobj, OBJECT_MEMORY) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

static void destroy(cl_mem memory) {
    /* These wait for the commands that use the storage, so the callbacks may free host memory. */
    for (uint32_t slot = 0; slot < memory->context->device_count; slot++) {
        rn_texture_release(memory->storage[slot].texture);
        rn_buffer_release(memory->storage[slot].buffer);
    }
    while (memory->destructors) {
        memory_destructor *destructor = memory->destructors;
        memory->destructors = destructor->next;
        destructor->function(memory, destructor->data);
        free(destructor);
    }
    while (memory->mappings) {
        memory_mapping *mapping = memory->mappings;
        memory->mappings = mapping->next;
        free(mapping);
    }
    if (memory->owns_host)
        free(memory->host);
    clReleaseMemObject(memory->parent);
    clReleaseContext(memory->context);
    pthread_mutex_destroy(&memory->lock);
    free(memory);
}

cl_int clReleaseMemObject(cl_mem memobj) {
    if (!object_is(memobj, OBJECT_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    if (object_drop(&memobj->object))
        destroy(memobj);
    return CL_SUCCESS;
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj, memory_callback *notify, void *user_data) {
    if (!object_is(memobj, OBJECT_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    if (!notify)
        return CL_INVALID_VALUE;
    memory_destructor *destructor = malloc(sizeof *destructor);
    if (!destructor)
        return CL_OUT_OF_HOST_MEMORY;
    pthread_mutex_lock(&memobj->lock);
    *destructor = (memory_destructor){memobj->destructors, notify, user_data};
    memobj->destructors = destructor;
    pthread_mutex_unlock(&memobj->lock);
    return CL_SUCCESS;
}

static cl_uint count_mappings(cl_mem memory) {
    cl_uint count = 0;
    pthread_mutex_lock(&memory->lock);
    for (const memory_mapping *mapping = memory->mappings; mapping; mapping = mapping->next)
        count++;
    pthread_mutex_unlock(&memory->lock);
    return count;
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info name, size_t size, void *value,
                          size_t *size_ret) {
    if (!object_is(memobj, OBJECT_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    icd_query query = query_make(size, value, size_ret);
    bool uses_pointer = memobj->flags & CL_MEM_USE_HOST_PTR;
    switch (name) {
    case CL_MEM_TYPE: return ANSWER(query, cl_mem_object_type, memobj->type);
    case CL_MEM_FLAGS: return ANSWER(query, cl_mem_flags, memobj->flags);
    case CL_MEM_SIZE: return ANSWER(query, size_t, memobj->size_bytes);
    case CL_MEM_HOST_PTR:
        return ANSWER(query, void *,
                      uses_pointer ? memobj->root->host + memobj->offset_bytes : NULL);
    case CL_MEM_MAP_COUNT: return ANSWER(query, cl_uint, count_mappings(memobj));
    case CL_MEM_REFERENCE_COUNT: return ANSWER(query, cl_uint, memobj->object.references);
    case CL_MEM_CONTEXT: return ANSWER(query, cl_context, memobj->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT: return ANSWER(query, cl_mem, memobj->parent);
    case CL_MEM_OFFSET:
        return ANSWER(query, size_t, memory_is_image(memobj) ? 0 : memobj->offset_bytes);
    default: return CL_INVALID_VALUE;
    }
}
