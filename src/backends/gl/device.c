/* OpenGL ES devices, and the table of functions. */
#include "backends/gl/gl.h"

#include <stdlib.h>

typedef struct open_job {
    gl_job job;
    uint32_t index, count;
    const gl_context *callers; /* or null */
} open_job;

static rn_status set_up(gl_device *self, gl_job *job) {
    open_job *own = (open_job *)job;
    TRY(own->callers ? gl_context_join(own->callers, &self->context)
                     : gl_context_open(own->index, &self->context, &own->count));
    self->is_joined = own->callers;
    self->arguments = gl_new_buffer(GL_BLOCK_BYTES, self->argument_bytes, GL_DYNAMIC_DRAW);
    self->staging = gl_new_buffer(0, NULL, GL_STREAM_READ);
    const unsigned char zeros[KERNEL_STATUS_BYTES] = {0};
    self->status_word = gl_new_buffer(sizeof zeros, zeros, GL_DYNAMIC_READ);
    self->nothing = gl_new_buffer(sizeof zeros, zeros, GL_STATIC_COPY);
    TRY(gl_describe(self));
    gl.glBindBufferBase(GL_UNIFORM_BUFFER, 0, self->arguments);
    GLuint framebuffers[2] = {0};
    gl.glGenFramebuffers(COUNT_OF(framebuffers), framebuffers);
    gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[0]);
    gl.glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
    gl.glDisable(GL_DITHER);
    return RN_OK;
}

/* The caller's context would keep these alive. */
static rn_status delete_objects(gl_device *self, gl_job *job) {
    (void)job;
    if (!self->context.handle)
        return RN_OK;
    const GLuint buffers[] = {self->arguments, self->staging, self->status_word, self->nothing};
    gl.glDeleteBuffers(COUNT_OF(buffers), buffers);
    gl.glDeleteTextures(2, (GLuint[]){self->planes.texture, self->statuses.texture});
    gl.glDeleteProgram(self->copier);
    gl.glDeleteProgram(self->image_filler);
    gl.glDeleteProgram(self->stager);
    gl.glDeleteSamplers(HANDLE_COUNT, self->filter_samplers);
    gl.glDeleteSamplers(1, &self->slot_sampler);
    for (uint32_t i = 0; i < GL_MAX_PLACERS; i++)
        gl.glDeleteProgram(self->placers[i].program);
    return RN_OK;
}

static void close_device(backend_device *device) {
    if (device->info.model) /* it was opened, so no error's message is at stake */
        gl_run(device, &(gl_job){delete_objects, .action = "close the device"});
    gl_thread_stop(gl_device_of(device));
    free(device);
}

static rn_status open_counting(uint32_t index, const gl_context *callers, backend_device **device,
                               uint32_t *count) {
    gl_device *self = calloc(1, sizeof *self);
    rn_status status = self ? gl_thread_start(self) : OUT_OF_HOST_MEMORY();
    if (status != RN_OK) {
        free(self);
        return status;
    }
    open_job job = {{set_up, .action = "open the device"}, index, 0, callers};
    status = gl_run(&self->base, &job.job);
    *count = job.count;
    if (status == RN_OK)
        *device = &self->base;
    else
        close_device(&self->base);
    return status;
}

static uint32_t count_devices(void) {
    uint32_t count = 0;
    open_counting(UINT32_MAX, NULL, &(backend_device *){0}, &count);
    return count;
}

static rn_status open_device(uint32_t index, backend_device **device) {
    return open_counting(index, NULL, device, &(uint32_t){0});
}

rn_status gl_adopt_device(void *display, void *context, backend_device **device) {
    return open_counting(0, &(gl_context){display, context, false}, device, &(uint32_t){0});
}

static rn_status create_queue(backend_device *device, backend_queue **queue) {
    (void)device;
    *queue = NULL;
    return RN_OK;
}

static void destroy_queue(backend_device *device, backend_queue *queue) {
    (void)device;
    (void)queue;
}

/* The event is earlier in the one stream of commands. */
static rn_status queue_wait(backend_device *device, backend_queue *queue, backend_event *event) {
    (void)device;
    (void)queue;
    (void)event;
    return RN_OK;
}

const backend gl_backend = {
    .name = "gl",
    .count_devices = count_devices,
    .open = open_device,
    .close = close_device,
    .create_queue = create_queue,
    .destroy_queue = destroy_queue,
    .finish = gl_finish,
    .record_event = gl_record_event,
    .queue_wait = queue_wait,
    .check_event = gl_check_event,
    .time_events = gl_time_events,
    .destroy_event = gl_destroy_event,
    .allocate = gl_allocate,
    .free = gl_free,
    .copy = gl_copy,
    .fill = gl_fill,
    .bind_texture = gl_bind_texture,
    .unbind_texture = gl_unbind_texture,
    .adjust_variant = gl_adjust_variant,
    .build = gl_build,
    .load = gl_load,
    .unload = gl_unload,
    .launch = gl_launch,
    .modes = &gl_modes,
    .sharing = &gl_sharing,
};
