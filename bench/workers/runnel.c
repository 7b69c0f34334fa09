/* The engine that runs cases on Runnel, through its public API. */
#include "../paths.h"
#include "../protocol.h"
#include "element_types.h"
#include "engine.h"
#include "stopwatch.h"

#include <err.h>
#include <runnel/runnel.h>
#include <stdlib.h>

static struct {
    rn_device *device;
    bool tunes, is_tuned;
    const bench_plan *plan;
    rn_program *program;
    rn_kernel *kernel;
    rn_arg args[MAX_ARGS];
} engine;

static void check(rn_status status) {
    if (status != RN_OK)
        errx(status == RN_ERROR_UNSUPPORTED ? EXIT_UNABLE : EXIT_FAILURE, "%s", rn_error_message());
}

void engine_open(const char *name, const char *model) {
    (void)model;
    const char *tuned = device_after(WITH_TUNING, name);
    engine.tunes = tuned != NULL;
    check(rn_device_open(tuned ? tuned : name, &engine.device));
}

static rn_arg make_arg(const planned_arg *arg, const unsigned char *data) {
    if (arg->spec->role == ROLE_VALUE)
        return rn_arg_bytes(&arg->value, arg->element_bytes);
    if (arg->texels[0]) {
        rn_texture_desc desc = {.extent = {arg->texels[0], arg->texels[1]}, .data = data};
        desc.order = arg->spec->type == TYPE_FLOAT ? RN_ORDER_R : RN_ORDER_RGBA;
        desc.type = arg->spec->type == TYPE_UCHAR4 ? RN_CHANNEL_UNORM8 : RN_CHANNEL_F32;
        rn_texture *texture = NULL;
        check(rn_texture_create(engine.device, &desc, &texture));
        return rn_arg_texture(texture);
    }
    size_t count = arg->size_bytes / arg->element_bytes;
    rn_buffer_desc desc = element_types[arg->spec->type];
    desc.extent[0] = arg->view_start + count;
    rn_buffer *whole = NULL, *view = NULL;
    check(rn_buffer_create(engine.device, &desc, &whole));
    check(rn_buffer_slice(whole, arg->view_start, count, &view));
    rn_buffer_release(whole);
    check(rn_buffer_write(NULL, view, 0, arg->size_bytes, data));
    return rn_arg_buffer(view);
}

void engine_load(const bench_plan *plan, unsigned char *initial) {
    engine.plan = plan;
    engine.program = NULL;
    engine.is_tuned = false;
    for (size_t i = 0; i < plan->arg_count; i++)
        engine.args[i] = make_arg(&plan->args[i], initial + plan->args[i].offset_bytes);
    if (plan->spec->family == FAMILY_COPY)
        return;
    char *path = path_beside_program("../kernels/%s.%s", plan->kernel,
                                     plan->spec->family == FAMILY_STREAM ? "br" : "cl");
    check(rn_program_from_file(engine.device, path, &engine.program));
    check(rn_program_find_kernel(engine.program, plan->kernel, &engine.kernel));
    free(path);
}

void engine_unload(void) {
    for (size_t i = 0; i < engine.plan->arg_count; i++) {
        if (engine.args[i].kind == RN_ARG_BUFFER)
            rn_buffer_release(engine.args[i].as.buffer);
        else if (engine.args[i].kind == RN_ARG_TEXTURE)
            rn_texture_release(engine.args[i].as.texture);
    }
    rn_program_release(engine.program);
}

static void enqueue(const size_t local_size[2]) {
    const bench_plan *plan = engine.plan;
    if (plan->spec->family == FAMILY_COPY) {
        check(rn_buffer_copy(NULL, engine.args[1].as.buffer, 0, engine.args[0].as.buffer, 0,
                             plan->args[0].size_bytes));
    } else if (plan->spec->family == FAMILY_STREAM) {
        check(rn_kernel_launch(engine.kernel, &(rn_launch_desc){.tunes = engine.tunes}, engine.args,
                               plan->arg_count - 1));
    } else {
        rn_launch_desc desc = {.rank = plan->rank, .tunes = engine.tunes};
        for (size_t axis = 0; axis < plan->rank; axis++) {
            desc.global_size[axis] = plan->global_size[axis];
            desc.local_size[axis] = local_size[axis];
        }
        check(rn_kernel_launch(engine.kernel, &desc, engine.args, plan->arg_count));
    }
}

double engine_launch(const size_t local_size[2], bool is_timed) {
    rn_queue *queue = rn_device_queue(engine.device);
    for (int i = 0; is_timed && engine.tunes && !engine.is_tuned && i < RN_TUNING_LAUNCHES; i++)
        enqueue(local_size);
    engine.is_tuned |= is_timed;
    if (rn_device_describe(engine.device)->kind != RN_DEVICE_GPU ||
        engine.plan->spec->family == FAMILY_LAUNCH) {
        double start = now_seconds();
        enqueue(local_size);
        check(rn_queue_finish(queue));
        return now_seconds() - start;
    }
    rn_event *start = NULL, *end = NULL;
    int64_t nanoseconds = 0;
    if (is_timed)
        enqueue(local_size);
    check(rn_queue_record(queue, &start));
    enqueue(local_size);
    check(rn_queue_record(queue, &end));
    check(rn_event_elapsed(start, end, &nanoseconds));
    rn_event_release(start);
    rn_event_release(end);
    return (double)nanoseconds * 1e-9;
}

void engine_read(size_t arg_index, unsigned char *to) {
    const rn_arg *arg = &engine.args[arg_index];
    if (arg->kind == RN_ARG_TEXTURE)
        check(rn_texture_read(NULL, arg->as.texture, NULL, to, NULL));
    else
        check(rn_buffer_read(NULL, arg->as.buffer, 0, engine.plan->args[arg_index].size_bytes, to));
}
