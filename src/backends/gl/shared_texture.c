/* Where the sharing of a texture starts and ends, and what the caller's texture must be like. */
#include "backends/gl/shared_texture.h"

#include <stdlib.h>

typedef struct texture_job {
    gl_job job;
    const rn_texture_info *info;
    gl_memory *memory;
    gl_shared_texture *shared; /* null once the memory has taken it */
    GLuint name;
} texture_job;

/* These three ask about the texture that is bound. */
static GLint parameter(GLenum name) {
    GLint value = 0;
    gl.glGetTexParameteriv(GL_TEXTURE_2D, name, &value);
    return value;
}

static uint32_t level_parameter(GLenum name) {
    GLint value = 0;
    gl.glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
    return (uint32_t)value;
}

/* Stores to a texture that is not complete are dropped, and no sampler has a say in that. */
static bool can_be_image(const gl_format *format) {
    if (!format->image || !parameter(GL_TEXTURE_IMMUTABLE_FORMAT) ||
        parameter(GL_IMAGE_FORMAT_COMPATIBILITY_TYPE) != GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE)
        return false;
    const GLint shrinking = parameter(GL_TEXTURE_MIN_FILTER);
    return format->is_filterable ||
           (parameter(GL_TEXTURE_MAG_FILTER) == GL_NEAREST &&
            (shrinking == GL_NEAREST || shrinking == GL_NEAREST_MIPMAP_NEAREST));
}

static rn_status check_level(const gl_shared_texture *shared) {
    const uint32_t width = level_parameter(GL_TEXTURE_WIDTH);
    const uint32_t height = level_parameter(GL_TEXTURE_HEIGHT);
    if (width != shared->width || height != shared->height)
        return ERROR_SET(RN_ERROR_ARGUMENT, "OpenGL's texture %u has %u x %u texels, not %u x %u",
                         shared->name, width, height, shared->width, shared->height);
    const gl_format *format = &shared->format;
    const GLenum internal = level_parameter(GL_TEXTURE_INTERNAL_FORMAT);
    const bool is_unsized_bytes = internal == format->layout && format->type == GL_UNSIGNED_BYTE &&
                                  level_parameter(GL_TEXTURE_RED_SIZE) == 8;
    if (internal != format->internal && !is_unsized_bytes)
        return ERROR_SET(RN_ERROR_ARGUMENT,
                         "OpenGL's texture %u has the internal format 0x%x, not %s", shared->name,
                         internal, format->name);
    return RN_OK;
}

/* Even texelFetch() heeds these. */
static rn_status check_view(GLuint name) {
    if (parameter(GL_TEXTURE_BASE_LEVEL))
        return ERROR_SET(RN_ERROR_ARGUMENT, "OpenGL's texture %u has a base level other than 0",
                         name);
    for (GLenum channel = 0; channel < 4; channel++)
        if ((GLenum)parameter(GL_TEXTURE_SWIZZLE_R + channel) != GL_RED + channel)
            return ERROR_SET(RN_ERROR_ARGUMENT, "OpenGL's texture %u has a swizzle", name);
    return RN_OK;
}

rn_status gl_check_shared_texture(gl_device *self, const gl_shared_texture *shared,
                                  bool is_stored) {
    if (!gl.glIsTexture(shared->name))
        return ERROR_SET(RN_ERROR_ARGUMENT, "%u names no texture that %s shares", shared->name,
                         self->base.info.name);
    if (!gl_succeeded(self))
        return RN_ERROR_DEVICE; /* gl_run() reports OpenGL's error */
    gl.glBindTexture(GL_TEXTURE_2D, shared->name);
    if (gl.glGetError() != GL_NO_ERROR) /* OpenGL ES has no query for the target */
        return ERROR_SET(RN_ERROR_ARGUMENT, "OpenGL's texture %u is no GL_TEXTURE_2D",
                         shared->name);
    TRY(check_level(shared));
    TRY(check_view(shared->name));
    if (is_stored && !can_be_image(&shared->format))
        return ERROR_SET(RN_ERROR_ARGUMENT,
                         "OpenGL's texture %u is not complete: %s needs nearest filters",
                         shared->name, shared->format.name);
    return RN_OK;
}

static rn_status check_device(const gl_device *self) {
    if (!self->is_joined)
        return ERROR_SET(RN_ERROR_ARGUMENT,
                         "%s shares nothing with the caller's context: open it with "
                         "rn_device_wrap_gl()",
                         self->base.info.name);
    if (!gl_has_compute(self))
        return ERROR_SET(RN_ERROR_UNSUPPORTED, "sharing a texture needs OpenGL ES 3.1");
    return RN_OK;
}

/* With it a texture is complete whatever its own filters and mipmaps. */
static void bind_slot_sampler(gl_device *self) {
    gl.glGenSamplers(1, &self->slot_sampler);
    gl.glSamplerParameteri(self->slot_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.glSamplerParameteri(self->slot_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    for (GLuint slot = 0; slot < TEXTURE_READ_SLOTS; slot++)
        gl.glBindSampler(GL_FIRST_SLOT_UNIT + slot, self->slot_sampler);
}

static rn_status borrow(gl_device *self, const gl_shared_texture *shared) {
    for (const gl_memory *other = self->shared; other; other = other->next_shared)
        if (other->shared_texture && other->shared_texture->name == shared->name)
            return ERROR_SET(RN_ERROR_ARGUMENT, "OpenGL's texture %u is one of %s's already",
                             shared->name, self->base.info.name);
    return gl_check_shared_texture(self, shared, false);
}

static rn_status move_to_new_texture(gl_device *self, gl_memory *memory,
                                     gl_shared_texture *shared) {
    if (greatest(shared->width, shared->height) > self->max_texture_extent)
        return ERROR_SET(RN_ERROR_UNSUPPORTED, "a texture of OpenGL has at most %u texels an axis",
                         self->max_texture_extent);
    shared->name = gl_new_texture(self, shared->format.internal, shared->width, shared->height, 0);
    shared->changed = (gl_rows){0, shared->height};
    gl_unstage(self, memory, shared);
    if (gl_succeeded(self))
        return RN_OK;
    gl.glDeleteTextures(1, &shared->name);
    return RN_ERROR_DEVICE; /* gl_run() reports OpenGL's error */
}

static rn_status start_sharing(gl_device *self, texture_job *job) {
    gl_shared_texture *shared = job->shared;
    TRY(check_device(self));
    TRY(gl_find_format(job->info, &shared->format));
    TRY(shared->is_borrowed ? borrow(self, shared)
                            : move_to_new_texture(self, job->memory, shared));
    shared->is_storable = can_be_image(&shared->format);
    if (!self->slot_sampler)
        bind_slot_sampler(self);
    gl_memory_drop_textures(job->memory);
    gl_resize_buffer(job->memory->buffer, FRAGMENT_TEXEL_BYTES);
    gl_start_sharing(self, job->memory);
    job->memory->shared_texture = shared;
    job->shared = NULL;
    return RN_OK;
}

static rn_status share(gl_device *self, gl_job *job) {
    texture_job *own = (texture_job *)job;
    if (!own->memory->shared_texture)
        TRY(start_sharing(self, own));
    own->name = own->memory->shared_texture->name;
    return RN_OK;
}

rn_status gl_share_texture(backend_device *device, const rn_texture_info *info,
                           const backend_memory *memory, const kernel_texture *texture,
                           uint32_t *name) {
    texture_job job = {{share, .action = "share a texture"},
                       info,
                       gl_memory_of(memory),
                       .shared = malloc(sizeof(gl_shared_texture))};
    if (!job.shared)
        return OUT_OF_HOST_MEMORY();
    *job.shared = (gl_shared_texture){.name = *name,
                                      .is_borrowed = *name != 0,
                                      .format_word = texture->format,
                                      .width = (uint32_t)info->extent[0],
                                      .height = (uint32_t)info->extent[1],
                                      .row_bytes = (uint32_t)texture->row_bytes,
                                      .texel_bytes = info->texel_bytes};
    const rn_status status = gl_run(device, &job.job);
    free(job.shared);
    *name = job.name;
    return status;
}

/* A binding in this context would keep the texels after the caller has deleted the texture. */
void gl_drop_shared_texture(const gl_shared_texture *shared) {
    for (GLuint unit = 0; unit < TEXTURE_SLOTS - TEXTURE_READ_SLOTS; unit++)
        gl.glBindImageTexture(unit, 0, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32UI);
    for (GLuint unit = GL_FIRST_SLOT_UNIT + TEXTURE_READ_SLOTS; unit--;)
        gl_set_input(unit, GL_TEXTURE_2D, 0);
    if (!shared->is_borrowed)
        gl.glDeleteTextures(1, &shared->name);
}
