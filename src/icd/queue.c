/* Creating and describing queues, and the commands that only order others. */
#include "queue.h"

static cl_int check_properties(cl_command_queue_properties properties) {
    if (properties & ~(cl_command_queue_properties)(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                                                    CL_QUEUE_PROFILING_ENABLE))
        return CL_INVALID_VALUE;
    return properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE ? CL_INVALID_QUEUE_PROPERTIES
                                                               : CL_SUCCESS;
}

static rn_status open_target(cl_command_queue queue, rn_device *device) {
    /* With several devices, a device's commands share one order: see memory_use(). */
    rn_status status = RN_OK;
    if (queue->context->device_count > 1)
        queue->target = rn_device_queue(device);
    else
        status = rn_queue_create(device, &queue->target);
    if (status == RN_OK)
        status = rn_queue_record(queue->target, &queue->epoch);
    if (status == RN_OK)
        status = rn_event_wait(queue->epoch);
    queue->epoch_ns = event_clock_ns();
    return status;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode) {
    uint32_t slot;
    if (!object_is(context, OBJECT_CONTEXT))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode);
    if (!context_find_slot(context, device, &slot))
        return object_result(NULL, CL_INVALID_DEVICE, errcode);
    cl_int error = check_properties(properties);
    if (error)
        return object_result(NULL, error, errcode);
    cl_command_queue queue = object_create(OBJECT_QUEUE, sizeof *queue);
    if (!queue)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    clRetainContext(context);
    queue->context = context;
    queue->slot = slot;
    queue->properties = properties;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->progress, NULL);
    error = context_report(context, open_target(queue, device->device));
    if (error)
        clReleaseCommandQueue(queue);
    return object_result(error ? NULL : queue, error, errcode);
}

/* From OpenCL 2.0, but many programs call it whatever the platform's version. */
cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode) {
    bool has_bits = properties && properties[0] == CL_QUEUE_PROPERTIES;
    if (properties && properties[has_bits ? 2 : 0])
        return object_result(NULL, CL_INVALID_VALUE, errcode);
    return clCreateCommandQueue(context, device, has_bits ? properties[1] : 0, errcode);
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
    return object_retain(queue, OBJECT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!object_drop(&queue->object))
        return CL_SUCCESS;
    rn_event_release(queue->epoch);
    rn_queue_release(queue->target);
    clReleaseContext(queue->context);
    pthread_cond_destroy(&queue->progress);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
    return CL_SUCCESS;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size,
                             void *value, size_t *size_ret) {
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    icd_query query = query_make(size, value, size_ret);
    switch (name) {
    case CL_QUEUE_CONTEXT: return ANSWER(query, cl_context, queue->context);
    case CL_QUEUE_DEVICE: return ANSWER(query, cl_device_id, queue->context->devices[queue->slot]);
    case CL_QUEUE_REFERENCE_COUNT: return ANSWER(query, cl_uint, queue->object.references);
    case CL_QUEUE_PROPERTIES: return ANSWER(query, cl_command_queue_properties, queue->properties);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties *old_properties) {
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    TRY(check_properties(properties));
    cl_command_queue_properties old = enable ? atomic_fetch_or(&queue->properties, properties)
                                             : atomic_fetch_and(&queue->properties, ~properties);
    if (old_properties)
        *old_properties = old;
    return CL_SUCCESS;
}

/* Commands are issued as soon as they can be. */
cl_int clFlush(cl_command_queue queue) {
    return object_is(queue, OBJECT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clFinish(cl_command_queue queue) {
    TRY(clFlush(queue));
    pthread_mutex_lock(&queue->lock);
    uint64_t awaited = queue->deferred_count;
    while (queue->finished_count < awaited)
        pthread_cond_wait(&queue->progress, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    return context_report(queue->context, rn_queue_finish(queue->target));
}

/* In a queue that keeps its order, a barrier is a marker. */
static cl_int submit_marker(cl_command_queue queue, cl_command_type type, command_events events) {
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    return queue_submit(queue, &(icd_command){.type = type}, events);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint num_events,
                                   const cl_event *wait_list, cl_event *event) {
    return submit_marker(queue, CL_COMMAND_MARKER, (command_events){num_events, wait_list, event});
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint num_events,
                                    const cl_event *wait_list, cl_event *event) {
    return submit_marker(queue, CL_COMMAND_BARRIER, (command_events){num_events, wait_list, event});
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    TRY(clFlush(queue));
    return event ? clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_INVALID_VALUE;
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint num_events,
                              const cl_event *event_list) {
    TRY(clFlush(queue));
    if (num_events == 0 || !event_list)
        return CL_INVALID_VALUE;
    TRY(event_check_list(queue->context, event_list, num_events, CL_INVALID_EVENT));
    return clEnqueueBarrierWithWaitList(queue, num_events, event_list, NULL);
}
