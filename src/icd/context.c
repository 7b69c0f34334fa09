/* Contexts, and the way from Runnel's failures to OpenCL's. */
#include "context.h"

#include <stdio.h>

bool context_find_slot(cl_context context, cl_device_id device, uint32_t *slot) {
    for (*slot = 0; *slot < context->device_count; ++*slot)
        if (context->devices[*slot] == device)
            return true;
    return false;
}

cl_int context_error(rn_status status) {
    switch (status) {
    case RN_OK: return CL_SUCCESS;
    case RN_ERROR_ARGUMENT: return CL_INVALID_VALUE;
    case RN_ERROR_SOURCE: return CL_INVALID_PROGRAM_EXECUTABLE;
    case RN_ERROR_MEMORY: return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    default: return CL_OUT_OF_RESOURCES;
    }
}

cl_int context_report(cl_context context, rn_status status) {
    if (status == RN_OK)
        return CL_SUCCESS;
    /* An error code alone would lose the cause, and few programs set a callback. */
    if (context->notify)
        context->notify(rn_error_message(), NULL, 0, context->notify_data);
    else
        fprintf(stderr, "Runnel: %s\n", rn_error_message());
    return context_error(status);
}

/* Each of the two known names may come once, so a valid list fits in a context. */
static cl_int check_properties(const cl_context_properties *properties, size_t *count) {
    bool has_platform = false, has_sync = false;
    for (*count = 0; properties && properties[*count]; *count += 2) {
        cl_context_properties name = properties[*count], value = properties[*count + 1];
        if (name == CL_CONTEXT_PLATFORM && !has_platform) {
            if (value != (cl_context_properties)&platform_runnel)
                return CL_INVALID_PLATFORM;
            has_platform = true;
        } else if (name == CL_CONTEXT_INTEROP_USER_SYNC && !has_sync &&
                   (value == CL_TRUE || value == CL_FALSE)) {
            has_sync = true;
        } else {
            return CL_INVALID_PROPERTY;
        }
    }
    *count += properties != NULL;
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, context_callback *notify, void *user_data,
                           cl_int *errcode) {
    size_t property_count;
    cl_int error = check_properties(properties, &property_count);
    if (error)
        return object_result(NULL, error, errcode);
    if (!devices || num_devices == 0 || (!notify && user_data))
        return object_result(NULL, CL_INVALID_VALUE, errcode);
    for (cl_uint i = 0; i < num_devices; i++)
        if (!object_is(devices[i], OBJECT_DEVICE))
            return object_result(NULL, CL_INVALID_DEVICE, errcode);

    cl_context context = object_create(OBJECT_CONTEXT, sizeof *context);
    if (!context)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    uint32_t slot;
    for (cl_uint i = 0; i < num_devices; i++)
        if (!context_find_slot(context, devices[i], &slot))
            context->devices[context->device_count++] = devices[i];
    if (properties)
        memcpy(context->properties, properties, property_count * sizeof *properties);
    context->property_count = property_count;
    context->notify = notify;
    context->notify_data = user_data;
    pthread_mutex_init(&context->residency_lock, NULL);
    return object_result(context, CL_SUCCESS, errcode);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   context_callback *notify, void *user_data, cl_int *errcode) {
    cl_device_id devices[PLATFORM_MAX_DEVICES];
    cl_uint count;
    cl_int error = clGetDeviceIDs(NULL, type, COUNT_OF(devices), devices, &count);
    if (error)
        return object_result(NULL, error, errcode);
    return clCreateContext(properties, count, devices, notify, user_data, errcode);
}

cl_int clRetainContext(cl_context context) {
    return object_retain(context, OBJECT_CONTEXT) ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_int clReleaseContext(cl_context context) {
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (object_drop(&context->object)) {
        pthread_mutex_destroy(&context->residency_lock);
        free(context);
    }
    return CL_SUCCESS;
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value,
                        size_t *size_ret) {
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    icd_query query = query_make(size, value, size_ret);
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return ANSWER(query, cl_uint, context->object.references);
    case CL_CONTEXT_NUM_DEVICES: return ANSWER(query, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return query_bytes(query, context->devices, context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return query_bytes(query, context->properties,
                           context->property_count * sizeof(cl_context_properties));
    default: return CL_INVALID_VALUE;
    }
}
