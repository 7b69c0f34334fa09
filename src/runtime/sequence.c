/* Sequences. A command is kept as the back end gets it, so a run checks and looks up nothing. Where
 * the back end can, launches that follow each other become one bundle, which it runs as a whole. */
#include "runtime/sequence.h"

#include "backends/float_mode.h"
#include "runtime/kernel.h"
#include "runtime/pinned.h"

#include <stdlib.h>
#include <string.h>

typedef enum command_kind {
    COMMAND_LAUNCH,
    COMMAND_COPY,
    COMMAND_FILL,
} command_kind;

/* One allocation, which ends with what `arguments`, `memories` and `textures` point at. */
typedef struct command {
    struct command *next;
    command_kind kind;
    /* What it keeps alive; either list may have nulls. */
    rn_program *program;
    const backend_memory **memories;
    rn_texture **textures;
    size_t kept_count;

    backend_step step;
    stream_geometry *streams;    /* its own copy, if the launch has them */
    backend_bundle *bundle;      /* of the launches from this one on */
    struct command *bundle_last; /* the last of those */

    backend_place to, from;
    size_t size[3];                     /* for a fill: its bytes, and the pattern's */
    alignas(128) unsigned char bytes[]; /* the arguments, or the pattern */
} command;

struct rn_sequence {
    rn_queue queue;
    pthread_mutex_t lock; /* guards the rest, and the bundles while they are queued */
    command *first, **end;
    command **unbundled; /* the commands from here on are new since the last run */
};

/* Recording. */

static command *new_command(command_kind kind, const void *bytes, size_t size_bytes,
                            size_t kept_count) {
    const size_t lists_at = round_up(size_bytes, sizeof(void *));
    const size_t total_bytes =
        round_up(sizeof(command) + lists_at + 2 * kept_count * sizeof(void *), alignof(command));
    command *self = aligned_alloc(alignof(command), total_bytes);
    if (!self)
        return NULL;
    memset(self, 0, total_bytes);
    memcpy(self->bytes, bytes, size_bytes);
    self->kind = kind;
    self->kept_count = kept_count;
    self->memories = (const backend_memory **)(self->bytes + lists_at);
    self->textures = (rn_texture **)(self->bytes + lists_at) + kept_count;
    return self;
}

static rn_status append(rn_sequence *sequence, command *added) {
    for (size_t i = 0; i < added->kept_count; i++)
        if (added->memories[i])
            buffer_retain(added->memories[i]->owner);
    pthread_mutex_lock(&sequence->lock);
    *sequence->end = added;
    sequence->end = &added->next;
    pthread_mutex_unlock(&sequence->lock);
    return RN_OK;
}

rn_status queue_launch(rn_queue *queue, rn_program *program, const rn_arg *args, size_t arg_count,
                       backend_code *code, const backend_launch *launch) {
    const rn_device *device = queue->device;
    if (!queue->sequence)
        return device->api->launch(device->native, queue->native, code, launch);
    const kernel_signature *signature = launch->signature;
    command *self = new_command(COMMAND_LAUNCH, launch->arguments, signature->argument_bytes,
                                greatest(signature->param_count, arg_count));
    if (!self || (launch->streams && !(self->streams = malloc(sizeof *self->streams)))) {
        free(self);
        return OUT_OF_HOST_MEMORY();
    }
    if (launch->streams)
        *self->streams = *launch->streams;
    self->program = program_retain(program);
    self->step = (backend_step){code, *launch};
    self->step.launch.streams = self->streams;
    self->step.launch.arguments = self->bytes;
    self->step.launch.memories = self->memories;
    self->step.launch.reaches = NULL;
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (kernel_has_memory(&signature->params[i]))
            self->memories[i] = launch->memories[i];
    for (size_t i = 0; i < arg_count; i++)
        if (args[i].kind == RN_ARG_TEXTURE)
            self->textures[i] = texture_retain(args[i].as.texture);
    return append(queue->sequence, self);
}

rn_status queue_copy(rn_queue *queue, const backend_place *to, const backend_place *from,
                     const size_t size[3]) {
    if (!queue->sequence)
        return pinned_or_plain_copy(queue, to, from, size);
    command *self = new_command(COMMAND_COPY, "", 0, 2);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    self->to = *to;
    self->from = *from;
    self->memories[0] = to->memory;
    self->memories[1] = from->memory;
    memcpy(self->size, size, sizeof self->size);
    return append(queue->sequence, self);
}

rn_status queue_fill(rn_queue *queue, const backend_place *to, size_t size_bytes,
                     const unsigned char *pattern, size_t pattern_bytes) {
    if (!queue->sequence)
        return pinned_or_plain_fill(queue, to, size_bytes, pattern, pattern_bytes);
    command *self = new_command(COMMAND_FILL, pattern, pattern_bytes, 1);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    self->to = *to;
    self->memories[0] = to->memory;
    self->size[0] = size_bytes;
    self->size[1] = pattern_bytes;
    return append(queue->sequence, self);
}

/* Running. */

/* Gives the last of the launches that follow each other from `first`, or else `first` itself. */
static command *last_launch(command *first, size_t *count) {
    command *last = first;
    for (*count = 1; last->kind == COMMAND_LAUNCH && last->next && last->next->kind == last->kind;
         ++*count)
        last = last->next;
    return last;
}

static rn_status make_bundle(const rn_device *device, command *first, size_t count) {
    backend_step *steps = malloc(count * sizeof *steps);
    if (!steps)
        return OUT_OF_HOST_MEMORY();
    const command *each = first;
    for (size_t i = 0; i < count; i++, each = each->next)
        steps[i] = each->step;
    const rn_status status = device->api->bundle(device->native, steps, count, &first->bundle);
    free(steps);
    return status;
}

static rn_status bundle_new_commands(rn_sequence *self) {
    const rn_device *device = self->queue.device;
    while (device->api->bundle && *self->unbundled) {
        command *first = *self->unbundled;
        size_t count = 0;
        first->bundle_last = last_launch(first, &count);
        if (count > 1)
            TRY(make_bundle(device, first, count));
        self->unbundled = &first->bundle_last->next;
    }
    return RN_OK;
}

static rn_status run_command(rn_queue *queue, const command *self) {
    const rn_device *device = queue->device;
    if (self->bundle)
        return device->api->run_bundle(device->native, queue->native, self->bundle);
    switch (self->kind) {
    case COMMAND_LAUNCH:
        return queue_launch(queue, self->program, NULL, 0, self->step.code, &self->step.launch);
    case COMMAND_COPY: return queue_copy(queue, &self->to, &self->from, self->size);
    default: return queue_fill(queue, &self->to, self->size[0], self->bytes, self->size[1]);
    }
}

static rn_status run_commands(rn_queue *queue, rn_sequence *self) {
    TRY(bundle_new_commands(self));
    for (const command *each = self->first; each;
         each = (each->bundle ? each->bundle_last : each)->next)
        TRY(run_command(queue, each));
    return RN_OK;
}

rn_status rn_sequence_run(rn_queue *queue, rn_sequence *sequence) {
    REQUIRE_GIVEN(sequence);
    TRY(queue_resolve(sequence->queue.device, &queue));
    REQUIRE_RUNNING(queue, "another sequence");
    const float_mode mode = float_mode_reset();
    pthread_mutex_lock(&sequence->lock);
    const rn_status status = run_commands(queue, sequence);
    pthread_mutex_unlock(&sequence->lock);
    float_mode_restore(mode);
    return status;
}

/* Lifetime. */

rn_status rn_sequence_create(rn_device *device, rn_sequence **sequence) {
    REQUIRE_AND_CLEAR(sequence);
    REQUIRE_GIVEN(device);
    rn_sequence *self = malloc(sizeof *self);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    *self = (rn_sequence){.queue = {.device = device_retain(device),
                                    .sequence = self,
                                    .scratch = SCRATCH_STORE_EMPTY},
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .end = &self->first,
                          .unbundled = &self->first};
    *sequence = self;
    return RN_OK;
}

rn_queue *rn_sequence_queue(rn_sequence *sequence) {
    return sequence ? &sequence->queue : NULL;
}

static void release_command(const rn_device *device, command *self) {
    if (self->bundle)
        device->api->drop_bundle(device->native, self->bundle);
    for (size_t i = 0; i < self->kept_count; i++) {
        rn_texture_release(self->textures[i]);
        if (self->memories[i])
            rn_buffer_release(self->memories[i]->owner);
    }
    rn_program_release(self->program);
    free(self->streams);
    free(self);
}

void rn_sequence_release(rn_sequence *sequence) {
    if (!sequence)
        return;
    for (command *each = sequence->first, *next = NULL; each; each = next) {
        next = each->next;
        release_command(sequence->queue.device, each);
    }
    scratch_drop(&sequence->queue.scratch);
    pthread_mutex_destroy(&sequence->lock);
    rn_device_release(sequence->queue.device);
    free(sequence);
}
