/* Lets a launch's shader reach shared textures where they are, as far as OpenGL ES allows. */
#include "backends/gl/shared_texture.h"

/* Null for any other argument. */
static const gl_shared_texture *shared_texture_at(const backend_launch *launch, uint32_t param) {
    return launch->signature->params[param].role == KERNEL_TEXTURE
               ? gl_memory_of(launch->memories[param])->shared_texture
               : NULL;
}

/* A sampler does not see its shader's stores, and stores through two images have no order. */
static bool meets_other_argument(const backend_launch *launch, uint32_t param) {
    const kernel_param *params = launch->signature->params;
    for (uint32_t i = 0; i < launch->signature->param_count; i++)
        if (i != param && params[i].role == KERNEL_TEXTURE &&
            launch->memories[i] == launch->memories[param] &&
            !(params[i].is_const && params[param].is_const))
            return true;
    return false;
}

/* A fragment shader without `precise` is of version 3.00, which cannot name a binding. */
void gl_assign_slots(const backend_launch *launch, compiler_variant *variant) {
    if (variant->is_fragment && launch->device->abilities.lacks & COMPILER_LACKS_PRECISE)
        return;
    uint32_t next_read = 0, next_written = TEXTURE_READ_SLOTS;
    for (uint32_t i = 0, known = 0; known < variant->known_count; i++) {
        const kernel_param *param = &launch->signature->params[i];
        if (param->role != KERNEL_TEXTURE && param->role != KERNEL_SAMPLER)
            continue;
        uint32_t *word = &variant->known_words[known++];
        const gl_shared_texture *shared = shared_texture_at(launch, i);
        if (!shared || meets_other_argument(launch, i))
            continue;
        if (param->is_const && next_read < TEXTURE_READ_SLOTS)
            *word |= ++next_read << FORMAT_SLOT;
        else if (param->is_write_only && shared->is_storable && next_written < TEXTURE_SLOTS)
            *word |= ++next_written << FORMAT_SLOT;
    }
}

static bool has_slot(const compiler_plan *plan, uint32_t param) {
    for (uint32_t slot = 0; slot < TEXTURE_SLOTS; slot++)
        if (plan->slot_params[slot] == param + 1)
            return true;
    return false;
}

rn_status gl_stage_arguments(gl_device *self, const compiler_plan *plan,
                             const backend_launch *launch) {
    for (uint32_t i = 0; self->shared && i < launch->signature->param_count; i++) {
        const gl_shared_texture *shared = shared_texture_at(launch, i);
        if (!shared)
            continue;
        gl_memory *memory = gl_memory_of(launch->memories[i]);
        const bool is_written = !launch->signature->params[i].is_const;
        const gl_use use = {GL_SIDE_BUFFER, is_written ? GL_ACCESS_UPDATE : GL_ACCESS_READ,
                            GL_USER_FIXED, 0, memory->size_bytes};
        TRY(has_slot(plan, i) ? gl_check_shared_texture(self, shared, is_written)
                              : gl_stage(self, memory, use));
    }
    return RN_OK;
}

bool gl_bind_slots(const compiler_plan *plan, const backend_launch *launch) {
    bool has_any = false;
    for (uint32_t slot = 0; slot < TEXTURE_SLOTS; slot++) {
        if (!plan->slot_params[slot])
            continue;
        const gl_shared_texture *shared = shared_texture_at(launch, plan->slot_params[slot] - 1U);
        if (slot < TEXTURE_READ_SLOTS)
            gl_set_input(GL_FIRST_SLOT_UNIT + slot, GL_TEXTURE_2D, shared->name);
        else
            gl.glBindImageTexture(slot - TEXTURE_READ_SLOTS, shared->name, 0, GL_FALSE, 0,
                                  GL_WRITE_ONLY, shared->format.image);
        has_any = true;
    }
    if (has_any)
        gl.glActiveTexture(GL_TEXTURE0); /* which other textures pass through */
    return has_any;
}
