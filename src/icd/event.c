/* Events: status, callbacks and profiling. */
#include "queue.h"

#include <time.h>

typedef void CL_CALLBACK event_function(cl_event, cl_int, void *);

struct event_callback {
    event_callback *next;
    cl_int status; /* due at this status or past it */
    event_function *function;
    void *data;
};

cl_ulong event_clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (cl_ulong)now.tv_sec * 1000000000 + (cl_ulong)now.tv_nsec;
}

cl_event event_create(cl_context context, cl_command_queue queue, cl_command_type type) {
    cl_event event = object_create(OBJECT_EVENT, sizeof *event);
    if (!event)
        return NULL;
    clRetainContext(context);
    event->context = context;
    event->queue = queue;
    event->type = type;
    event->status = queue ? CL_QUEUED : CL_SUBMITTED;
    pthread_mutex_init(&event->lock, NULL);
    pthread_cond_init(&event->issued, NULL);
    if (queue) {
        clRetainCommandQueue(queue);
        event->is_profiled = queue->properties & CL_QUEUE_PROFILING_ENABLE;
        event->queued_ns = event->is_profiled ? event_clock_ns() : 0;
    }
    return event;
}

/* Unlocks the event, and calls the callbacks that are due. True if others remain. */
static bool unlock_and_notify(cl_event event) {
    cl_int status = event->status;
    event_callback *due = NULL;
    for (event_callback **link = &event->callbacks; *link;) {
        event_callback *callback = *link;
        if (status > callback->status) {
            link = &callback->next;
            continue;
        }
        *link = callback->next;
        callback->next = due;
        due = callback;
    }
    bool has_more = event->callbacks != NULL;
    pthread_mutex_unlock(&event->lock);
    while (due) {
        event_callback *callback = due;
        due = callback->next;
        callback->function(event, status < 0 ? status : callback->status, callback->data);
        free(callback);
    }
    return has_more;
}

/* The status, after asking Runnel whether an issued command is done, or waiting until it is. */
static cl_int refresh(cl_event event, bool should_wait) {
    pthread_mutex_lock(&event->lock);
    while (should_wait && !event->is_issued)
        pthread_cond_wait(&event->issued, &event->lock);
    cl_int status = event->status;
    bool is_running = event->is_issued && status > CL_COMPLETE;
    pthread_mutex_unlock(&event->lock);
    if (!is_running)
        return status;

    bool is_done = true;
    rn_status result =
        should_wait ? rn_event_wait(event->end) : rn_event_poll(event->end, &is_done);
    if (result == RN_OK && !is_done)
        return status;
    status = context_report(event->context, result);
    pthread_mutex_lock(&event->lock);
    event->status = status;
    unlock_and_notify(event);
    return status;
}

cl_int event_wait(cl_event event) {
    return refresh(event, true);
}

static void *watch_thread(void *event) {
    event_wait(event);
    clReleaseEvent(event);
    return NULL;
}

/* Sees to it that an issued event's remaining callbacks are called, even if no one asks again.
 * Takes over a reference. */
static void watch(cl_event event) {
    pthread_t thread;
    if (refresh(event, false) > CL_COMPLETE &&
        pthread_create(&thread, NULL, watch_thread, event) == 0)
        pthread_detach(thread);
    else
        watch_thread(event);
}

bool event_issue(cl_event event, cl_int status) {
    clRetainEvent(event);
    pthread_mutex_lock(&event->lock);
    bool is_first = !event->is_issued;
    if (is_first) {
        event->is_issued = true;
        event->status = status;
        pthread_cond_broadcast(&event->issued);
    }
    if (unlock_and_notify(event))
        watch(event);
    else
        clReleaseEvent(event);
    return is_first;
}

bool event_is_ready(cl_event event, bool should_wait) {
    pthread_mutex_lock(&event->lock);
    while (should_wait && !event->is_issued)
        pthread_cond_wait(&event->issued, &event->lock);
    bool is_ready = event->is_issued && event->status >= CL_COMPLETE;
    pthread_mutex_unlock(&event->lock);
    return is_ready;
}

cl_int event_check_list(cl_context context, const cl_event *events, cl_uint count, cl_int invalid) {
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(events[i], OBJECT_EVENT))
            return invalid;
        if (events[i]->context != context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode) {
    if (!object_is(context, OBJECT_CONTEXT))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode);
    cl_event event = event_create(context, NULL, CL_COMMAND_USER);
    return object_result(event, event ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, errcode);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    if (!object_is(event, OBJECT_EVENT) || event->queue)
        return CL_INVALID_EVENT;
    if (status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    return event_issue(event, status) ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_int clSetEventCallback(cl_event event, cl_int type, event_function *notify, void *user_data) {
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    if (!notify || (type != CL_SUBMITTED && type != CL_RUNNING && type != CL_COMPLETE))
        return CL_INVALID_VALUE;
    event_callback *callback = malloc(sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    clRetainEvent(event);
    pthread_mutex_lock(&event->lock);
    *callback = (event_callback){event->callbacks, type, notify, user_data};
    event->callbacks = callback;
    bool is_issued = event->is_issued;
    if (unlock_and_notify(event) && is_issued)
        watch(event);
    else
        clReleaseEvent(event);
    return CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list) {
    if (num_events == 0 || !event_list)
        return CL_INVALID_VALUE;
    if (!object_is(event_list[0], OBJECT_EVENT))
        return CL_INVALID_EVENT;
    TRY(event_check_list(event_list[0]->context, event_list, num_events, CL_INVALID_EVENT));
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < num_events; i++)
        if (event_wait(event_list[i]) != CL_COMPLETE)
            error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return error;
}

cl_int clRetainEvent(cl_event event) {
    return object_retain(event, OBJECT_EVENT) ? CL_SUCCESS : CL_INVALID_EVENT;
}

cl_int clReleaseEvent(cl_event event) {
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    if (!object_drop(&event->object))
        return CL_SUCCESS;
    while (event->callbacks) {
        event_callback *callback = event->callbacks;
        event->callbacks = callback->next;
        free(callback);
    }
    rn_event_release(event->start);
    rn_event_release(event->end);
    if (event->queue)
        clReleaseCommandQueue(event->queue);
    clReleaseContext(event->context);
    pthread_cond_destroy(&event->issued);
    pthread_mutex_destroy(&event->lock);
    free(event);
    return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
                      size_t *size_ret) {
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    icd_query query = query_make(size, value, size_ret);
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE: return ANSWER(query, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT: return ANSWER(query, cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE: return ANSWER(query, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return ANSWER(query, cl_int, refresh(event, false));
    case CL_EVENT_REFERENCE_COUNT: return ANSWER(query, cl_uint, event->object.references);
    default: return CL_INVALID_VALUE;
    }
}

/* The device's clock is tied to the host's at the queue's epoch. Where the two drift apart, the
 * start is held back to the submission and the duration stays exact. */
static rn_status device_time(cl_event event, bool is_end, cl_ulong *time_ns) {
    int64_t since_epoch_ns = 0, duration_ns = 0;
    rn_status status = rn_event_elapsed(event->queue->epoch, event->start, &since_epoch_ns);
    if (status == RN_OK && is_end)
        status = rn_event_elapsed(event->start, event->end, &duration_ns);
    cl_ulong start_ns = event->queue->epoch_ns + (cl_ulong)since_epoch_ns;
    if (start_ns < event->submitted_ns)
        start_ns = event->submitted_ns;
    *time_ns = start_ns + (cl_ulong)duration_ns;
    return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
                               size_t *size_ret) {
    if (!object_is(event, OBJECT_EVENT))
        return CL_INVALID_EVENT;
    if (!event->is_profiled || refresh(event, false) != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    cl_ulong time_ns;
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED: time_ns = event->queued_ns; break;
    case CL_PROFILING_COMMAND_SUBMIT: time_ns = event->submitted_ns; break;
    case CL_PROFILING_COMMAND_START:
    case CL_PROFILING_COMMAND_END:
        TRY(context_report(event->context,
                           device_time(event, name == CL_PROFILING_COMMAND_END, &time_ns)));
        break;
    default: return CL_INVALID_VALUE;
    }
    return ANSWER(query_make(size, value, size_ret), cl_ulong, time_ns);
}
