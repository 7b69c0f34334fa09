#include "load/errands.h"

#include "backends/helpers.h"
#include "support/files.h"

enum {
    SIDE = 64,
    ITEMS = SIDE * SIDE,
    RUN_ITEMS = 16,
    MAX_BUFFERS = 4,
};

/* What an errand has made so far. */
typedef struct desk {
    rn_device *device;
    rn_program *program, *own_program;
    rn_queue *queue;
    rn_buffer *buffers[MAX_BUFFERS];
    rn_texture *texture;
    rn_sequence *sequence;
    rn_event *event;
    rn_vector *vector;
    uint32_t values[ITEMS]; /* at first, each is its index */
} desk;

rn_status errand_load_program(rn_device *device, rn_program **program) {
    return rn_program_from_text(device, test_files[0].bytes, program);
}

static rn_status find(desk *d, const char *name, rn_kernel **kernel) {
    if (!d->program) {
        TRY(errand_load_program(d->device, &d->own_program));
        d->program = d->own_program;
    }
    return rn_program_find_kernel(d->program, name, kernel);
}

static rn_status make(desk *d, size_t place, size_t count) {
    const rn_buffer_desc desc = {RN_U32, .extent = {count}, .data = d->values};
    return rn_buffer_create(d->device, &desc, &d->buffers[place]);
}

/* Element i must be first + i / run_items * step. */
static rn_status expect(desk *d, rn_buffer *buffer, uint32_t first, uint32_t step,
                        uint32_t run_items) {
    const rn_buffer_info *info = rn_buffer_describe(buffer);
    TRY(rn_buffer_read(d->queue, buffer, 0, info->size_bytes, d->values));
    for (uint32_t i = 0; i < info->element_count; i++)
        if (d->values[i] != first + i / run_items * step)
            return RN_ERROR_CHECK;
    return RN_OK;
}

static rn_status count_up(desk *d, rn_queue *queue) {
    rn_kernel *kernel = NULL;
    TRY(find(d, "count_up", &kernel));
    const rn_launch_desc desc = {.global_size = {ITEMS}, .queue = queue};
    return RN_LAUNCH(kernel, &desc, d->buffers[0], 5U);
}

static rn_status launch(desk *d) {
    TRY(count_up(d, d->queue));
    TRY(rn_queue_record(d->queue, &d->event));
    TRY(rn_event_wait(d->event));
    return expect(d, d->buffers[0], 5, 1, 1);
}

static rn_status map_and_reduce(desk *d) {
    rn_kernel *twice = NULL, *sum = NULL;
    const rn_launch_desc desc = {.queue = d->queue};
    TRY(find(d, "twice", &twice));
    TRY(find(d, "sum", &sum));
    TRY(make(d, 1, ITEMS));
    TRY(make(d, 2, 1));
    TRY(RN_LAUNCH(twice, &desc, d->buffers[0], d->buffers[1]));
    TRY(RN_LAUNCH(sum, &desc, d->buffers[1], d->buffers[2]));
    return expect(d, d->buffers[2], ITEMS * (ITEMS - 1), 0, 1);
}

static rn_status read_texture(desk *d) {
    rn_kernel *kernel = NULL;
    const rn_texture_desc image = {
        .order = RN_ORDER_R, .type = RN_CHANNEL_U32, .extent = {SIDE, SIDE}};
    const rn_launch_desc desc = {.global_size = {SIDE, SIDE}, .queue = d->queue};
    TRY(find(d, "first_channels", &kernel));
    TRY(rn_texture_create(d->device, &image, &d->texture));
    TRY(rn_texture_fill(d->queue, d->texture, NULL, &(rn_color){.u = {9}}));
    TRY(RN_LAUNCH(kernel, &desc, d->texture, d->buffers[0]));
    return expect(d, d->buffers[0], 9, 0, 1);
}

static rn_status replay(desk *d) {
    TRY(rn_sequence_create(d->device, &d->sequence));
    TRY(count_up(d, rn_sequence_queue(d->sequence)));
    TRY(rn_sequence_run(d->queue, d->sequence));
    TRY(rn_sequence_run(d->queue, d->sequence));
    return expect(d, d->buffers[0], 10, 1, 1);
}

static rn_status copy(desk *d) {
    const size_t size_bytes = RUN_ITEMS * sizeof *d->values;
    const rn_buffer_desc pinned = {RN_U32, .extent = {RUN_ITEMS}, .is_pinned = true};
    void *mapped = NULL;
    TRY(rn_buffer_slice(d->buffers[0], 7, RUN_ITEMS, &d->buffers[1]));
    TRY(rn_buffer_create(d->device, &pinned, &d->buffers[2]));
    TRY(rn_buffer_copy(d->queue, d->buffers[2], 0, d->buffers[1], 0, size_bytes));
    TRY(rn_buffer_map(d->queue, d->buffers[1], 0, size_bytes, RN_MAP_READ, &mapped));
    TRY(rn_buffer_unmap(d->queue, d->buffers[1], mapped));
    return expect(d, d->buffers[2], 7, 1, 1);
}

static rn_status select_and_fold(desk *d) {
    uint32_t total = 0;
    TRY(rn_vector_create(d->device, &(rn_buffer_desc){.scalar = RN_U32}, &d->vector));
    TRY(RN_SELECT(d->buffers[0], "x % 2", d->vector, .queue = d->queue));
    TRY(RN_REDUCE(d->vector, &total, .queue = d->queue));
    return total == ITEMS * ITEMS / 4 ? RN_OK : RN_ERROR_CHECK;
}

static rn_status sort(desk *d) {
    TRY(RN_SORT(d->buffers[0], d->buffers[0], .is_descending = true, .queue = d->queue));
    return expect(d, d->buffers[0], ITEMS - 1, UINT32_MAX, 1);
}

static rn_status code_runs(desk *d) {
    size_t count = 0;
    TRY(make(d, 1, ITEMS / RUN_ITEMS));
    TRY(make(d, 2, ITEMS / RUN_ITEMS));
    TRY(rn_buffer_fill(d->queue, d->buffers[2], 0, ITEMS / RUN_ITEMS * sizeof(uint32_t),
                       &(uint32_t){RUN_ITEMS}, sizeof(uint32_t)));
    const rn_runs_desc desc = {.elements = d->buffers[0],
                               .values = d->buffers[1],
                               .counts = d->buffers[2],
                               .queue = d->queue};
    TRY(rn_runs_decode(&desc, &count));
    TRY(expect(d, d->buffers[0], 0, 1, RUN_ITEMS));
    TRY(rn_runs_encode(&desc, &count));
    return count == ITEMS / RUN_ITEMS ? expect(d, d->buffers[2], RUN_ITEMS, 0, 1) : RN_ERROR_CHECK;
}

static rn_status code_blocks(desk *d) {
    const uint32_t red = 0xff0000ff;
    const rn_bc_desc desc = {RN_BC1, RN_BC_FAST, .queue = d->queue};
    const rn_pixels pixels = {.buffer = d->buffers[0], .width = SIDE, .height = SIDE};
    TRY(make(d, 1, ITEMS / 8));
    TRY(rn_buffer_fill(d->queue, pixels.buffer, 0, sizeof d->values, &red, sizeof red));
    TRY(rn_bc_encode(&pixels, d->buffers[1], &desc));
    TRY(rn_buffer_fill(d->queue, pixels.buffer, 0, sizeof d->values, "", 1));
    TRY(rn_bc_decode(d->buffers[1], &pixels, &desc));
    return expect(d, pixels.buffer, red, 0, 1);
}

static rn_status run_at(desk *d, errand which) {
    static rn_status (*const bodies[ERRAND_COUNT])(desk *) = {[ERRAND_KERNEL] = launch,
                                                              [ERRAND_STREAMS] = map_and_reduce,
                                                              [ERRAND_TEXTURE] = read_texture,
                                                              [ERRAND_SEQUENCE] = replay,
                                                              [ERRAND_COPIES] = copy,
                                                              [ERRAND_SELECT] = select_and_fold,
                                                              [ERRAND_SORT] = sort,
                                                              [ERRAND_RUNS] = code_runs,
                                                              [ERRAND_BLOCKS] = code_blocks};
    for (uint32_t i = 0; i < ITEMS; i++)
        d->values[i] = i;
    TRY(rn_queue_create(d->device, &d->queue));
    TRY(make(d, 0, ITEMS));
    return bodies[which](d);
}

rn_status errand_run(errand which, rn_device *device, rn_program *program) {
    desk d = {.device = device, .program = program};
    const rn_status status = run_at(&d, which);
    rn_program_release(d.own_program);
    rn_queue_release(d.queue);
    for (size_t i = 0; i < MAX_BUFFERS; i++)
        rn_buffer_release(d.buffers[i]);
    rn_texture_release(d.texture);
    rn_sequence_release(d.sequence);
    rn_event_release(d.event);
    rn_vector_release(d.vector);
    return status;
}

rn_status errand_run_afresh(errand which) {
    rn_device *device = NULL;
    TRY(rn_device_open("cpu", &device));
    const rn_status status = errand_run(which, device, NULL);
    rn_device_release(device);
    return status;
}
