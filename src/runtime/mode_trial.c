/* Times a launch in both modes. A kernel that can be a fragment shader has no effect but its
 * outputs, which the real launch then overwrites; one that is also an input gets a stand-in
 * meanwhile.
 *
 * One mode may be a hundred times slower than the other, so the trial starts with a small part of
 * the launch, and takes more only while both are quick. */
#include "runtime/modes.h"

#include <math.h>

enum {
    FIRST_ELEMENTS = 1 << 17, /* at most */
    GROWTH = 8,
    ROUND_ITEMS = 4096, /* a shortened row still ends with a texel, and a widened thread */
    ENOUGH_NS = 16000000,
    MIN_ROUNDS = 3,
    MAX_ROUNDS = 15,
    ROUNDS_NS = 30000000,
    CLOSE_ROUNDS_NS = 250000000,
    MAX_MOVED_BYTES = 16 << 20
};

typedef struct trial {
    stream_launch *launch;
    const stream_view *domain;
    rn_device *device;
    rn_mode_timing *timing;
    bool lasts;
    double sorted_ns[RN_MODE_FRAGMENT + 1][MAX_ROUNDS]; /* by mode */
    struct {
        const rn_buffer *own;
        rn_buffer *stand_in;
    } buffers[STREAM_MAX_STREAMS];
} trial;

void mode_trial_shorten(backend_launch *launch, uint64_t share) {
    uint64_t *end = launch->grid.end;
    for (uint32_t axis = 3; axis-- && share > 1;) {
        const uint64_t whole = end[axis], unit = axis || launch->uses_groups ? 1 : ROUND_ITEMS;
        end[axis] = least(whole, round_up(divide_up(whole, share), unit));
        launch->item_count = launch->item_count / whole * end[axis];
        share /= whole;
    }
}

/* Infinite after a failure. */
static double time_since(trial *t, double start_ns, rn_status status) {
    if (status == RN_OK)
        status = rn_queue_finish(t->launch->call->queue);
    t->lasts &= status == RN_OK || status == RN_ERROR_UNSUPPORTED;
    return status == RN_OK ? clock_now_ns() - start_ns : INFINITY;
}

/* Gives the lower quartile so far. On a busy device, the least time would be one mode's luck. */
static double time_mode(trial *t, rn_mode mode, uint64_t share, uint32_t round) {
    double *sorted_ns = t->sorted_ns[mode];
    if (isinf(sorted_ns[0]))
        return INFINITY;
    const double start_ns = clock_now_ns();
    const double ns = time_since(t, start_ns, modes_run_as(t->launch, t->domain, mode, share));
    if (isinf(ns))
        return sorted_ns[0] = ns;
    uint32_t at = round;
    for (; at && sorted_ns[at - 1] > ns; at--)
        sorted_ns[at] = sorted_ns[at - 1];
    sorted_ns[at] = ns;
    return sorted_ns[round / 4];
}

/* Round 0 forgets the earlier ones. */
static void time_round(trial *t, uint64_t share, uint32_t round) {
    t->timing->fragment_ns = time_mode(t, RN_MODE_FRAGMENT, share, round);
    t->timing->compute_ns = time_mode(t, RN_MODE_COMPUTE, share, round);
}

/* Other programs can halve a machine's speed for a while, so a close race goes on for longer. */
static bool wants_round(const rn_mode_timing *timing, uint32_t round, double spent_ns) {
    const bool is_close = timing->compute_ns < 2 * timing->fragment_ns &&
                          timing->fragment_ns < 2 * timing->compute_ns;
    return round < MIN_ROUNDS ||
           (round < MAX_ROUNDS && spent_ns < (is_close ? CLOSE_ROUNDS_NS : ROUNDS_NS));
}

/* The first round of a size may compile, and moves the inputs. */
static void time_kernel(trial *t) {
    rn_mode_timing *timing = t->timing;
    uint64_t share = 1;
    while (timing->elements / share > FIRST_ELEMENTS)
        share *= GROWTH;
    for (;; share /= GROWTH) {
        time_round(t, share, 0);
        time_round(t, share, 1);
        if (share == 1 || fmax(timing->compute_ns, timing->fragment_ns) >= ENOUGH_NS)
            break;
    }
    const double start_ns = clock_now_ns();
    for (uint32_t round = 2; wants_round(timing, round, clock_now_ns() - start_ns); round++)
        time_round(t, share, round);
    timing->elements /= share;
}

static rn_status time_moves(trial *t) {
    uint64_t size_bytes = 0;
    for (uint32_t i = 0; i < t->launch->view_count; i++)
        size_bytes = greatest(size_bytes, t->launch->views[i].buffer->info.size_bytes);
    size_bytes = least(size_bytes, MAX_MOVED_BYTES);
    rn_buffer *moved = NULL;
    TRY(rn_buffer_create(t->device, &(rn_buffer_desc){.extent = {size_bytes}}, &moved));
    double best_ns = INFINITY;
    for (uint32_t round = 0; round < MIN_ROUNDS; round++) {
        const double start_ns = clock_now_ns();
        const rn_status status =
            t->device->api->modes->move_both_ways(t->device->native, &moved->memory);
        best_ns = fmin(best_ns, time_since(t, start_ns, status));
    }
    rn_buffer_release(moved);
    t->timing->move_ns_per_byte = isinf(best_ns) ? 0 : best_ns / 2 / (double)size_bytes;
    return RN_OK;
}

bool mode_trial_is_in_place(const stream_launch *self, const stream_view *output) {
    for (uint32_t i = 0; output->param->role == KERNEL_STREAM_OUT && i < self->view_count; i++)
        if (self->views[i].param->role == KERNEL_STREAM_IN &&
            self->views[i].address == output->address)
            return true;
    return false;
}

/* The view keeps its place within the allocation. */
static void move_view(stream_view *view, const rn_buffer *buffer) {
    view->address += buffer->owner->address - view->buffer->owner->address;
    view->buffer = buffer;
}

static rn_status bring_stand_ins(trial *t) {
    for (uint32_t i = 0; i < t->launch->view_count; i++) {
        stream_view *view = &t->launch->views[i];
        if (!mode_trial_is_in_place(t->launch, view))
            continue;
        const rn_buffer_desc desc = {.extent = {view->buffer->owner->info.size_bytes}};
        TRY(rn_buffer_create(t->device, &desc, &t->buffers[i].stand_in));
        t->buffers[i].own = view->buffer;
        move_view(view, t->buffers[i].stand_in);
    }
    return RN_OK;
}

static void release_stand_ins(trial *t) {
    for (uint32_t i = 0; i < t->launch->view_count; i++) {
        if (t->buffers[i].own)
            move_view(&t->launch->views[i], t->buffers[i].own);
        rn_buffer_release(t->buffers[i].stand_in);
    }
}

/* So that losing leaves no second copy of each stream behind. */
static void drop_textures(const trial *t) {
    const kernel_signature *signature = t->launch->kernel->signature;
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (kernel_has_memory(&signature->params[i]))
            t->device->api->modes->drop_texture(t->device->native, t->launch->state->memories[i]);
}

bool mode_trial_run(stream_launch *self, const stream_view *domain, rn_mode_timing *timing) {
    trial t = {self, domain, self->kernel->program->device, timing, .lasts = true};
    if (bring_stand_ins(&t) == RN_OK && time_moves(&t) == RN_OK) {
        time_kernel(&t);
    } else {
        timing->fragment_ns = INFINITY;
        t.lasts = false;
    }
    release_stand_ins(&t);
    streams_place_views(self);
    timing->faster = modes_pick(timing->compute_ns, timing->fragment_ns);
    if (timing->faster == RN_MODE_COMPUTE)
        drop_textures(&t);
    return t.lasts;
}
