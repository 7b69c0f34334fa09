#include "runtime/tuning.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAMPLES = 3, /* launches with each choice; the first may compile */
    LANE_CHOICES = 6,
    MAX_RECORDS = 16, /* of one kernel; launches of other sizes are not tuned */
};

/* A choice must beat the best before it by this much, or noise would pick it. */
static const double MARGIN = 0.98;

static const backend_block blocks[] = {{64, 32},   {128, 32}, {128, 128},
                                       {256, 256}, {512, 32}, {1024, 32}};

_Static_assert((LANE_CHOICES + COUNT_OF(blocks)) * SAMPLES == RN_TUNING_LAUNCHES, "as promised");

/* Launches that are tuned as one. It has no padding. */
typedef struct launch_class {
    compiler_variant facts;
    uint32_t size_bits[3];
} launch_class;

struct tuning_record {
    tuning_record *next;
    launch_class class;
    _Atomic bool is_done, is_busy; /* the rest is the busy thread's, until it is done */
    uint32_t trial;
    tuning_choice best;
    double best_ns;
};

static launch_class class_of(const launch_state *state) {
    launch_class class = {state->facts, {0}};
    for (uint32_t axis = 0; axis < 3; axis++)
        class.size_bits[axis] = (uint32_t)__builtin_clzll(state->launch.grid.global_size[axis]) / 2;
    return class;
}

static cache_key key_of(const rn_kernel *kernel, const launch_class *class) {
    struct {
        cache_key code;
        char model[84];
        uint32_t size_bits[3];
    } facts = {.code = kernel_cache_key(kernel, &(variant_key){class->facts, false})};
    strncpy(facts.model, kernel->program->device->native->info.model, sizeof facts.model - 1);
    memcpy(facts.size_bits, class->size_bits, sizeof facts.size_bits);
    return cache_make_key(&facts, sizeof facts);
}

/* Also counts those that it passes. */
static tuning_record *find(const rn_kernel *kernel, const launch_class *class, uint32_t *count) {
    tuning_record *record = kernel->tuning_records;
    for (*count = 0; record && memcmp(&record->class, class, sizeof *class) != 0; ++*count)
        record = record->next;
    return record;
}

static tuning_record *add(rn_kernel *kernel, const launch_class *class) {
    tuning_record *record = malloc(sizeof *record);
    if (!record)
        return NULL;
    *record = (tuning_record){kernel->tuning_records, *class, .best_ns = INFINITY};
    backend_binary entry = {0};
    cache_load(&kernel->program->device->cache, key_of(kernel, class), &(compiler_plan){0}, &entry);
    record->is_done = entry.size_bytes == sizeof record->best;
    if (record->is_done)
        memcpy(&record->best, entry.bytes, sizeof record->best);
    free(entry.bytes);
    kernel->tuning_records = record;
    return record;
}

/* Null if there is no room for it. */
static tuning_record *find_or_add(rn_kernel *kernel, const launch_class *class) {
    uint32_t count = 0;
    tuning_record *record = find(kernel, class, &count);
    if (record || count == MAX_RECORDS)
        return record;
    pthread_mutex_lock(&kernel->lock);
    record = find(kernel, class, &count);
    record = record || count == MAX_RECORDS ? record : add(kernel, class);
    pthread_mutex_unlock(&kernel->lock);
    return record;
}

/* The heuristics, one lane, lanes up to a byte each, and then blocks for the best of those. */
static tuning_choice choice_to_try(const tuning_record *record, const rn_device_info *device) {
    const uint32_t index = record->trial / SAMPLES;
    if (index >= LANE_CHOICES)
        return (tuning_choice){record->best.lanes, blocks[index - LANE_CHOICES]};
    return (tuning_choice){.lanes = index < 2 ? index
                                              : device->vector_bytes >> (LANE_CHOICES - 1 - index)};
}

static void note_time(rn_kernel *kernel, tuning_record *record, tuning_choice choice, double ns,
                      bool has_blocks) {
    const bool is_best = memcmp(&choice, &record->best, sizeof choice) == 0;
    if (ns < record->best_ns * (is_best ? 1 : MARGIN)) {
        record->best = choice;
        record->best_ns = ns;
    }
    if (++record->trial < (has_blocks ? RN_TUNING_LAUNCHES : LANE_CHOICES * SAMPLES))
        return;
    cache_store(&kernel->program->device->cache, key_of(kernel, &record->class),
                &(compiler_plan){0},
                &(backend_binary){(unsigned char *)&record->best, sizeof record->best});
    record->is_done = true;
}

static rn_status try_next(rn_kernel *kernel, const launch_call *call, launch_state *state,
                          tuning_submit *submit, tuning_record *record) {
    const backend_device *device = kernel->program->device->native;
    const tuning_choice choice = choice_to_try(record, &device->info);
    TRY(rn_queue_finish(call->queue));
    const double start_ns = clock_now_ns();
    TRY(submit(kernel, call, state, choice));
    TRY(rn_queue_finish(call->queue));
    const bool has_blocks = !state->launch.uses_groups && device->target >= COMPILER_CUDA;
    note_time(kernel, record, choice, clock_now_ns() - start_ns, has_blocks);
    return RN_OK;
}

rn_status tuning_launch(rn_kernel *kernel, const launch_call *call, launch_state *state,
                        tuning_submit *submit) {
    const launch_class class = class_of(state);
    tuning_record *record = find_or_add(kernel, &class);
    if (record && record->is_done)
        return submit(kernel, call, state, record->best);
    const bool runs_now = call->printed && !call->queue->sequence;
    if (!record || !runs_now || atomic_exchange(&record->is_busy, true))
        return submit(kernel, call, state, (tuning_choice){0});
    const rn_status status = record->is_done ? submit(kernel, call, state, record->best)
                                             : try_next(kernel, call, state, submit, record);
    record->is_busy = false;
    return status;
}

void tuning_drop(rn_kernel *kernel) {
    for (tuning_record *record = kernel->tuning_records, *next = NULL; record; record = next) {
        next = record->next;
        free(record);
    }
}
