/* The way of a command from a clEnqueue call to Runnel: at once, or through the backlog. */
#include "kernel.h"
#include "queue.h"

/* Holds a reference to every object that it names. */
struct deferred_command {
    deferred_command *next;
    icd_command command;
    cl_event event;
    cl_uint wait_count;
    cl_event wait_list[];
};

static bool all_ready(const cl_event *events, cl_uint count, bool should_wait) {
    for (cl_uint i = 0; i < count; i++)
        if (!event_is_ready(events[i], should_wait))
            return false;
    return true;
}

static rn_status issue_timed(cl_command_queue queue, const icd_command *command, cl_event event) {
    rn_status status = RN_OK;
    if (event && event->is_profiled) {
        if (command->prepare)
            status = command->prepare(queue, command);
        event->submitted_ns = event_clock_ns();
        if (status == RN_OK)
            status = rn_queue_record(queue->target, &event->start);
    }
    if (status == RN_OK && command->issue)
        status = command->issue(queue, command);
    if (status == RN_OK && event)
        status = rn_queue_record(queue->target, &event->end);
    return status;
}

/* The events in the list are ready. `event` may be null. */
static rn_status issue(cl_command_queue queue, const icd_command *command,
                       const cl_event *wait_list, cl_uint wait_count, cl_event event) {
    rn_status status = RN_OK;
    for (cl_uint i = 0; i < wait_count && status == RN_OK; i++)
        if (wait_list[i]->end && wait_list[i]->queue != queue)
            status = rn_queue_wait(queue->target, wait_list[i]->end);
    if (status != RN_OK)
        return status;
    if (queue->context->device_count == 1)
        return issue_timed(queue, command, event);
    pthread_mutex_lock(&queue->context->residency_lock);
    status = issue_timed(queue, command, event);
    pthread_mutex_unlock(&queue->context->residency_lock);
    return status;
}

static deferred_command *deferred_create(const icd_command *command, command_events events,
                                         cl_event event) {
    deferred_command *deferred = malloc(sizeof *deferred + events.wait_count * sizeof(cl_event));
    cl_kernel snapshot = command->kernel ? kernel_snapshot(command->kernel) : NULL;
    if (!deferred || (command->kernel && !snapshot)) {
        clReleaseKernel(snapshot);
        free(deferred);
        return NULL;
    }
    deferred->next = NULL;
    deferred->command = *command;
    deferred->command.kernel = snapshot;
    deferred->event = event;
    deferred->wait_count = events.wait_count;
    for (cl_uint i = 0; i < events.wait_count; i++) {
        deferred->wait_list[i] = events.wait_list[i];
        clRetainEvent(events.wait_list[i]);
    }
    clRetainEvent(event);
    clRetainMemObject(command->from.memory);
    clRetainMemObject(command->to.memory);
    return deferred;
}

/* Releases all but the command's own event. Retaining and releasing null do nothing. */
static void deferred_release_inputs(deferred_command *deferred) {
    for (cl_uint i = 0; i < deferred->wait_count; i++)
        clReleaseEvent(deferred->wait_list[i]);
    clReleaseKernel(deferred->command.kernel);
    clReleaseMemObject(deferred->command.from.memory);
    clReleaseMemObject(deferred->command.to.memory);
}

static void deferred_run(cl_command_queue queue, deferred_command *deferred) {
    cl_int error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (all_ready(deferred->wait_list, deferred->wait_count, true))
        error = context_report(queue->context, issue(queue, &deferred->command, deferred->wait_list,
                                                     deferred->wait_count, deferred->event));
    deferred_release_inputs(deferred);
    event_issue(deferred->event, error ? error : CL_SUBMITTED);
    clReleaseEvent(deferred->event);
}

/* Owns a reference to the queue. */
static void *backlog_thread(void *argument) {
    cl_command_queue queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (queue->first) {
        deferred_command *deferred = queue->first;
        pthread_mutex_unlock(&queue->lock);
        deferred_run(queue, deferred);
        pthread_mutex_lock(&queue->lock);
        queue->first = deferred->next;
        queue->finished_count++;
        pthread_cond_broadcast(&queue->progress);
        free(deferred);
    }
    pthread_mutex_unlock(&queue->lock);
    clReleaseCommandQueue(queue);
    return NULL;
}

/* False if the backlog needs a thread and cannot have one. */
static bool backlog_add(cl_command_queue queue, deferred_command *deferred) {
    pthread_t thread;
    pthread_mutex_lock(&queue->lock);
    if (queue->first) {
        queue->last->next = deferred;
    } else if (pthread_create(&thread, NULL, backlog_thread, queue) == 0) {
        pthread_detach(thread);
        clRetainCommandQueue(queue);
        queue->first = deferred;
    } else {
        pthread_mutex_unlock(&queue->lock);
        return false;
    }
    queue->last = deferred;
    queue->deferred_count++;
    pthread_mutex_unlock(&queue->lock);
    return true;
}

static cl_int submit_later(cl_command_queue queue, const icd_command *command,
                           command_events events, cl_event event) {
    deferred_command *deferred = event ? deferred_create(command, events, event) : NULL;
    if (!deferred)
        return CL_OUT_OF_HOST_MEMORY;
    if (!backlog_add(queue, deferred)) {
        deferred_release_inputs(deferred);
        clReleaseEvent(event);
        free(deferred);
        return CL_OUT_OF_HOST_MEMORY;
    }
    return command->is_blocking ? event_wait(event) : CL_SUCCESS;
}

cl_int queue_submit(cl_command_queue queue, const icd_command *command, command_events events) {
    if ((events.wait_count == 0) != (events.wait_list == NULL))
        return CL_INVALID_EVENT_WAIT_LIST;
    TRY(event_check_list(queue->context, events.wait_list, events.wait_count,
                         CL_INVALID_EVENT_WAIT_LIST));
    cl_event event = events.result ? event_create(queue->context, queue, command->type) : NULL;
    if (events.result && !event)
        return CL_OUT_OF_HOST_MEMORY;

    cl_int error;
    pthread_mutex_lock(&queue->lock);
    if (!queue->first && all_ready(events.wait_list, events.wait_count, false)) {
        rn_status status = issue(queue, command, events.wait_list, events.wait_count, event);
        pthread_mutex_unlock(&queue->lock);
        error = context_report(queue->context, status);
        if (event && !error)
            event_issue(event, CL_SUBMITTED);
        if (event && !error && command->is_blocking)
            error = event_wait(event);
    } else {
        pthread_mutex_unlock(&queue->lock);
        if (!event)
            event = event_create(queue->context, queue, command->type);
        error = submit_later(queue, command, events, event);
    }
    if (events.result && !error)
        *events.result = event;
    else if (event)
        clReleaseEvent(event);
    return error;
}
