/* The thread on which a device's context is current. Callers take turns to hand it a job. */
#include "backends/float_mode.h"
#include "backends/gl/gl.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    STACK_BYTES = 64 << 20, /* shader compilers recurse along expressions */
    LINE_BYTES = 128,       /* a pair, which processors fetch together */
    MESSAGE_BYTES = 2048,
    POLL_NS = 100000, /* covers a short launch on a GPU */
    POLLS_PER_CLOCK = 256,
};

/* A cache line that is being polled holds only what goes along with its signal. */
struct gl_thread {
    pthread_t handle;
    unsigned fork_count;
    alignas(LINE_BYTES) pthread_mutex_t turn;
    _Atomic bool is_idle;
    alignas(LINE_BYTES) sem_t has_job;
    gl_job *job; /* null ends the thread */
    alignas(LINE_BYTES) sem_t is_done;
    rn_status status;
    bool has_finished;
    alignas(LINE_BYTES) GLenum first_error; /* that gl_succeeded() has taken */
    char message[MESSAGE_BYTES];
};

/* A child of fork() lacks the thread. Asking for the process's id would cost each job a system
 * call. */
static unsigned fork_count;
static pthread_once_t fork_watch_once = PTHREAD_ONCE_INIT;

static void count_fork(void) {
    fork_count++;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, count_fork);
}

/* A software renderer needs the processors for itself. */
static bool should_poll(const backend_device *device) {
    return device->info.kind == RN_DEVICE_GPU;
}

/* Waking a thread takes longer than a launch, so each side polls for a moment first. */
static void await(sem_t *signal, bool polls) {
    const double end_ns = polls ? clock_now_ns() + POLL_NS : 0;
    while (polls && clock_now_ns() < end_ns)
        for (int i = 0; i < POLLS_PER_CLOCK; i++)
            if (sem_trywait(signal) == 0)
                return;
    while (sem_wait(signal) && errno == EINTR)
        continue;
}

bool gl_succeeded(gl_device *self) {
    if (self->thread->first_error == GL_NO_ERROR && self->context.handle)
        self->thread->first_error = gl.glGetError();
    return self->thread->first_error == GL_NO_ERROR;
}

static rn_status check_errors(gl_device *self, const char *action) {
    const GLenum error = gl_succeeded(self) ? GL_NO_ERROR : self->thread->first_error;
    self->thread->first_error = GL_NO_ERROR;
    self->is_lost = self->is_lost || error == GL_CONTEXT_LOST;
    if (self->is_lost)
        return ERROR_SET(RN_ERROR_DEVICE,
                         "OpenGL cannot %s: the GPU was reset, and the device lost", action);
    if (error == GL_NO_ERROR)
        return RN_OK;
    bool lacks_memory = false;
    for (GLenum next = error; next != GL_NO_ERROR && !self->is_lost; next = gl.glGetError()) {
        lacks_memory = lacks_memory || next == GL_OUT_OF_MEMORY;
        self->is_lost = next == GL_CONTEXT_LOST;
    }
    if (lacks_memory)
        return ERROR_SET(RN_ERROR_MEMORY, "OpenGL cannot %s: out of memory", action);
    return ERROR_SET(RN_ERROR_DEVICE, "OpenGL cannot %s: error 0x%x", action, error);
}

static void *serve(void *device) {
    gl_device *self = device;
    gl_thread *thread = self->thread;
    uint32_t backlog = 0;
    float_mode_reset();
    for (await(&thread->has_job, false); thread->job;
         await(&thread->has_job, should_poll(&self->base))) {
        gl_job *job = thread->job;
        if (!job->minds_bindings)
            self->bound.code = NULL;
        self->has_finished = false;
        const rn_status own = job->run(self, job);
        gl_settle_shared(self);
        backlog = self->has_finished ? 0 : (backlog + 1) % (BACKEND_MAX_BACKLOG + 1);
        if (backlog == BACKEND_MAX_BACKLOG)
            gl.glFinish();
        const rn_status raised = check_errors(self, job->action);
        const rn_status status = raised != RN_OK ? raised : own;
        if (status != RN_OK)
            snprintf(thread->message, sizeof thread->message, "%s", rn_error_message());
        thread->status = status;
        thread->has_finished = self->has_finished;
        sem_post(&thread->is_done);
    }
    gl_context_close(&self->context);
    return NULL;
}

/* The caller's signals must not be delivered to the new thread. */
static int create_thread(gl_device *self) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    const int result = pthread_create(&self->thread->handle, &attributes, serve, self);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return result;
}

rn_status gl_thread_start(gl_device *self) {
    gl_thread *thread = self->thread = aligned_alloc(alignof(gl_thread), sizeof *thread);
    if (!thread)
        return OUT_OF_HOST_MEMORY();
    memset(thread, 0, sizeof *thread);
    pthread_once(&fork_watch_once, watch_forks);
    thread->fork_count = fork_count;
    pthread_mutex_init(&thread->turn, NULL);
    sem_init(&thread->has_job, 0, 0);
    sem_init(&thread->is_done, 0, 0);
    const int result = create_thread(self);
    if (!result)
        return RN_OK;
    free(thread);
    return ERROR_SET(RN_ERROR_MEMORY, "cannot start a thread for OpenGL: %s", strerror(result));
}

void gl_thread_stop(gl_device *self) {
    gl_thread *thread = self->thread;
    if (thread->fork_count == fork_count) {
        thread->job = NULL;
        sem_post(&thread->has_job);
        pthread_join(thread->handle, NULL);
    }
    free(thread);
}

bool gl_is_idle(backend_device *device) {
    const gl_thread *thread = gl_device_of(device)->thread;
    return thread->is_idle && thread->fork_count == fork_count;
}

rn_status gl_run(backend_device *device, gl_job *job) {
    gl_thread *thread = gl_device_of(device)->thread;
    if (thread->fork_count != fork_count)
        return ERROR_SET(RN_ERROR_DEVICE, "OpenGL cannot %s: the device was opened before a fork",
                         job->action);
    pthread_mutex_lock(&thread->turn);
    const bool polls = should_poll(device);
    thread->is_idle = false;
    thread->job = job;
    sem_post(&thread->has_job);
    await(&thread->is_done, polls);
    const rn_status status = thread->status;
    thread->is_idle = thread->has_finished && status == RN_OK;
    if (status != RN_OK)
        error_format("%s", thread->message);
    pthread_mutex_unlock(&thread->turn);
    return status;
}
