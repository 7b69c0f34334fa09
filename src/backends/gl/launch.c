/* Binds a launch's buffers and arguments, and dispatches it. */
#include "backends/gl/place.h"
#include "backends/gl/shared_texture.h"

#include <string.h>

enum {
    ROW_THREADS = 32,
    DEEP_THREADS = 64 /* the least that OpenGL ES allows along z */
};

/* A GPU may allow more, but this keeps a thread's id within 32 bits. */
static const uint32_t max_groups[3] = {GL_MAX_GROUPS, GL_MAX_GROUPS, GL_MAX_GROUPS};

typedef struct launch_job {
    gl_job job;
    backend_code *code;
    const backend_launch *launch;
} launch_job;

/* Each shape costs a compile, so a kernel without groups gets one of a few. */
static void choose_group(const backend_launch *launch, uint32_t size[3]) {
    const uint64_t *end = launch->grid.end;
    const uint32_t most = launch->device->info.max_local_size[0];
    const uint32_t threads = launch->block.threads && launch->block.threads <= most
                                 ? launch->block.threads
                                 : launch->device->best_group_items;
    const bool is_row = launch->block.row_threads >= threads || end[1] * end[2] == 1 ||
                        (end[1] < threads / ROW_THREADS && end[0] >= threads);
    const bool is_deep = end[0] * end[1] < ROW_THREADS / 4 && end[2] >= DEEP_THREADS;
    size[0] = is_row                                ? threads
              : is_deep                             ? 1
              : end[0] < 4 && end[1] >= ROW_THREADS ? 2
                                                    : ROW_THREADS;
    size[1] = is_deep ? 1 : threads / size[0];
    size[2] = is_deep ? DEEP_THREADS : 1;
}

void gl_adjust_variant(const backend_launch *launch, compiler_variant *variant) {
    gpu_grid_add_facts(launch, variant);
    gl_assign_slots(launch, variant);
    if (variant->is_fragment) {
        variant->has_round_rows =
            launch->grid.rank > 1 && launch->grid.global_size[0] % FRAGMENT_MAX_LANES == 0;
        return;
    }
    variant->dynamic_local_bytes =
        (uint32_t)round_up(launch->dynamic_local_bytes, sizeof(uint32_t));
    if (!launch->uses_groups)
        choose_group(launch, variant->local_size);
}

static GLuint buffer_of(const gl_device *self, const backend_launch *launch, uint32_t number) {
    const uint32_t param_count = launch->signature->param_count;
    if (number > param_count)
        return self->status_word;
    const backend_memory *memory =
        number < param_count ? launch->memories[number] : launch->printf_memory;
    return memory ? gl_buffer_at(memory->address) : self->nothing;
}

/* A stream output is written whole. Of other buffers the kernel may read and write any part. */
static void claim_memories(gl_device *self, const compiler_plan *plan,
                           const backend_launch *launch) {
    const gl_user user = gl_user_of(launch);
    const kernel_signature *signature = launch->signature;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const kernel_param *param = &signature->params[i];
        if (!kernel_has_memory(param) || !launch->memories[i] || param->role == KERNEL_STREAM_OUT)
            continue;
        gl_memory *memory = gl_memory_of(launch->memories[i]);
        const bool is_written =
            plan->footprint.goes_elsewhere || plan->footprint.written_params & kernel_param_bit(i);
        gl_memory_use(self, memory,
                      (gl_use){GL_SIDE_BUFFER, is_written ? GL_ACCESS_UPDATE : GL_ACCESS_READ, user,
                               0, memory->size_bytes});
    }
    for (uint32_t i = 0; signature->is_stream && i < signature->param_count; i++) {
        if (signature->params[i].role != KERNEL_STREAM_OUT)
            continue;
        const gl_placement place = gl_placement_of(launch, i);
        gl_memory_use(
            self, place.memory,
            gl_placement_use(&place, GL_SIDE_BUFFER, user, 0, gl_placement_bytes(&place)));
    }
}

void gl_set_arguments(gl_device *self, const void *bytes, size_t size_bytes) {
    if (memcmp(self->argument_bytes, bytes, size_bytes) == 0)
        return;
    memcpy(self->argument_bytes, bytes, size_bytes);
    gl.glBufferSubData(GL_UNIFORM_BUFFER, 0, (GLsizeiptr)size_bytes, bytes);
}

void gl_send_block(gl_device *self, const compiler_plan *plan, const gpu_grid *grid) {
    unsigned char bytes[GL_BLOCK_BYTES];
    gpu_grid_pack(grid, &plan->block, bytes);
    if (plan->filters_textures)
        gl_name_images(grid->launch->signature, bytes);
    gl_set_arguments(self, bytes, plan->block.size_bytes);
}

void gl_publish_stores(void) {
    gl.glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                       GL_PIXEL_BUFFER_BARRIER_BIT);
}

rn_status gl_report_cut_loop(const gl_device *self, const backend_launch *launch) {
    return ERROR_SET(RN_ERROR_DEVICE,
                     "kernel %s: %s ends a shader's loops after 65535 iterations in all, and this "
                     "launch needs more, so its results are not valid",
                     launch->signature->name, self->model);
}

uint32_t gl_take_status(const gl_device *self) {
    uint32_t words[2] = {0};
    gl_read_words(self->status_word, words, COUNT_OF(words));
    if (words[0] | words[1])
        gl.glBufferSubData(GL_COPY_READ_BUFFER, 0, sizeof words, (uint32_t[2]){0});
    return words[0] | words[1];
}

static rn_status check_status(const gl_device *self, const backend_launch *launch) {
    const uint32_t fault = gl_take_status(self);
    if (!fault)
        return RN_OK;
    if (fault == KERNEL_CUT_LOOP)
        return gl_report_cut_loop(self, launch);
    return ERROR_SET(RN_ERROR_UNSUPPORTED,
                     "kernel %s: it followed a pointer from outside, which needs device addresses, "
                     "so its results are not valid",
                     launch->signature->name);
}

static rn_status bind(gl_device *self, backend_code *code, const gl_shape *shape,
                      const backend_launch *launch) {
    gl_bindings *bound = &self->bound;
    const bool is_same = bound->code == code && memcmp(&bound->shape, shape, sizeof *shape) == 0;
    if (!is_same)
        TRY(gl_use_code(self, code, shape));
    for (uint32_t i = 0; i < code->plan.block.buffer_count; i++) {
        const GLuint buffer = buffer_of(self, launch, code->plan.block.buffers[i]);
        if (!is_same || bound->buffers[i] != buffer)
            gl.glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffer);
        bound->buffers[i] = buffer;
    }
    bound->code = code;
    bound->shape = *shape;
    return RN_OK;
}

static rn_status dispatch(gl_device *self, backend_code *code, const backend_launch *launch) {
    claim_memories(self, &code->plan, launch);
    const kernel_block *block = &code->plan.block;
    gpu_grid grid = gpu_grid_begin(&self->base, code, launch, max_groups);
    grid.part.status_word = gl_address_of(self->status_word);
    const gl_shape shape = {{grid.threads[0], grid.threads[1], grid.threads[2]},
                            (uint32_t)round_up(launch->dynamic_local_bytes, sizeof(uint32_t)),
                            0};
    TRY(bind(self, code, &shape, launch));
    const bool has_status = /* which comes last */
        block->buffer_count && self->bound.buffers[block->buffer_count - 1] == self->status_word;
    do {
        gl_send_block(self, &code->plan, &grid);
        gl.glDispatchCompute(grid.blocks[0], grid.blocks[1], grid.blocks[2]);
    } while (gpu_grid_next(&grid));
    gl_publish_stores();
    if (self->context
            .is_software) { /* it is done by now, and saying so saves the wait a handover */
        gl.glFinish();
        self->has_finished = true;
    }
    return has_status ? check_status(self, launch) : RN_OK;
}

static rn_status run_code(gl_device *self, backend_code *code, const backend_launch *launch) {
    const compiler_plan *plan = &code->plan;
    if (plan->filters_textures || plan->fragments.pass_count)
        self->bound.code = NULL;
    TRY(gl_stage_arguments(self, plan, launch));
    if (plan->filters_textures)
        TRY(gl_bind_images(self, launch));
    const bool has_slots = gl_bind_slots(plan, launch);
    bool needs_fallback = false;
    const rn_status status = plan->fragments.pass_count
                                 ? gl_draw(self, code, launch, &needs_fallback)
                                 : dispatch(self, code, launch);
    if (has_slots) /* the caller may do anything with its textures next */
        gl.glMemoryBarrier(GL_ALL_BARRIER_BITS);
    return status == RN_OK && needs_fallback ? run_code(self, launch->fallback, launch) : status;
}

static rn_status draw_or_dispatch(gl_device *self, gl_job *job) {
    const launch_job *own = (launch_job *)job;
    return run_code(self, own->code, own->launch);
}

rn_status gl_launch(backend_device *device, backend_queue *queue, backend_code *code,
                    const backend_launch *launch) {
    (void)queue;
    return gl_run(
        device,
        &(launch_job){
            {draw_or_dispatch, .action = "launch a kernel", .minds_bindings = true}, code, launch}
             .job);
}
