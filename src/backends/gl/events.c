/* Events and waits. An event is a fence, with a timestamp where the GPU has a timer. */
#include "backends/gl/gl.h"

#include <stdlib.h>

enum {
    WAIT_NANOSECONDS = 1000000000
};

typedef struct gl_event {
    GLsync fence;
    GLuint timestamp; /* a query, until `nanoseconds` has its result */
    uint64_t nanoseconds;
} gl_event;

typedef struct event_job {
    gl_job job;
    gl_event *event;
    bool blocks, is_done;
} event_job;

static rn_status finish(gl_device *self, gl_job *job) {
    (void)job;
    gl.glFinish();
    self->has_finished = true;
    return RN_OK;
}

rn_status gl_finish(backend_device *device, backend_queue *queue) {
    (void)queue;
    return gl_is_idle(device)
               ? RN_OK
               : gl_run(device, &(gl_job){finish, .action = "finish the queue's work",
                                          .minds_bindings = true});
}

static rn_status record(gl_device *self, gl_job *job) {
    gl_event *event = ((event_job *)job)->event;
    if (self->has_timer) {
        gl.glGenQueries(1, &event->timestamp);
        gl.glQueryCounterEXT(event->timestamp, GL_TIMESTAMP_EXT);
    } else {
        gl.glFinish();
        event->nanoseconds = (uint64_t)clock_now_ns();
    }
    event->fence = gl.glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.glFlush();
    return RN_OK;
}

rn_status gl_record_event(backend_device *device, backend_queue *queue, backend_event **event) {
    (void)queue;
    event_job job = {{record, .action = "record an event"}, .event = calloc(1, sizeof(gl_event))};
    if (!job.event)
        return OUT_OF_HOST_MEMORY();
    const rn_status status = gl_run(device, &job.job);
    if (status == RN_OK)
        *event = (backend_event *)job.event;
    else
        gl_destroy_event(device, (backend_event *)job.event);
    return status;
}

static rn_status check(gl_device *self, gl_job *job) {
    (void)self;
    event_job *own = (event_job *)job;
    gl_event *event = own->event;
    GLenum state = GL_TIMEOUT_EXPIRED;
    do
        state = gl.glClientWaitSync(event->fence, 0, own->blocks ? WAIT_NANOSECONDS : 0);
    while (own->blocks && state == GL_TIMEOUT_EXPIRED);
    own->is_done = state == GL_ALREADY_SIGNALED || state == GL_CONDITION_SATISFIED;
    if (own->is_done && event->timestamp) {
        gl.glGetQueryObjectui64vEXT(event->timestamp, GL_QUERY_RESULT, &event->nanoseconds);
        gl.glDeleteQueries(1, &event->timestamp);
        event->timestamp = 0;
    }
    return RN_OK;
}

rn_status gl_check_event(backend_device *device, backend_event *event, bool blocks, bool *is_done) {
    event_job job = {{check, .action = "reach an event"}, (gl_event *)event, blocks, false};
    const rn_status status = gl_run(device, &job.job);
    *is_done = job.is_done;
    return status;
}

rn_status gl_time_events(backend_device *device, backend_event *start, backend_event *end,
                         int64_t *nanoseconds) {
    (void)device;
    *nanoseconds = (int64_t)(((gl_event *)end)->nanoseconds - ((gl_event *)start)->nanoseconds);
    return RN_OK;
}

static rn_status destroy(gl_device *self, gl_job *job) {
    (void)self;
    const gl_event *event = ((event_job *)job)->event;
    gl.glDeleteSync(event->fence);
    gl.glDeleteQueries(1, &event->timestamp);
    return RN_OK;
}

void gl_destroy_event(backend_device *device, backend_event *event) {
    gl_run(device,
           &(event_job){{destroy, .action = "delete an event"}, .event = (gl_event *)event}.job);
    free(event);
}
